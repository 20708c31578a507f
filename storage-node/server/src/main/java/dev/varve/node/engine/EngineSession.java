package dev.varve.node.engine;

import static java.util.Objects.requireNonNull;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.table.Positions;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.node.batch.PackedRows;
import dev.varve.node.sql.EngineSql;
import dev.varve.node.sql.Selects;
import dev.varve.node.store.FileStore;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBResultSet;
import org.duckdb.ProfilerPrintFormat;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One job's connection to the engine, with its temporary tables. One thread at a time uses and closes it; any thread may
 * cancel it. Cancelling is final: the running call and all later ones fail.
 */
public final class EngineSession implements AutoCloseable, FileStore.Reader {
    private static final Logger LOG = LoggerFactory.getLogger(EngineSession.class);
    public static final int BATCH_ROWS = 8192;

    /** For rows that may be long. */
    public static final int SMALL_BATCH_ROWS = 512;

    /** A result with many columns comes in batches of fewer rows. */
    private static final int BATCH_CELLS = 64 * BATCH_ROWS;

    private static final Executor SOON = CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS, Runnable::run);

    private final Engine engine;
    private final long began = System.nanoTime();
    private final List<BatchFeed> feeds = new ArrayList<>();
    private final List<FileStream> fileStreams = new ArrayList<>();
    private final List<ArrowArrayStream> streams = new ArrayList<>();
    private final Profiles profiles = new Profiles();
    private @Nullable EngineSession parent;
    private volatile @Nullable Link link;
    private final List<String> sharedTables = new ArrayList<>();
    private final List<Runnable> afterClose = new ArrayList<>();
    private final List<String> lent = new ArrayList<>();

    /** The files and databases that its queries read. */
    private final Set<String> sources = new HashSet<>();

    /** Whether the session has named something that ends with it, so that its SQL will not come again. */
    private boolean passing;

    /** Whether its connection holds nothing that the next session must not find. */
    private boolean clean = true;

    /** Those that have not been read to their end. */
    private int openCursors;

    private boolean groupsWidely;

    /** Whether it has asked for a file for which there was no room. */
    private boolean overdrawn;

    // Guarded by this.
    private final List<EngineSession> forks = new ArrayList<>();
    private boolean cancelled;
    private volatile @Nullable DuckDBConnection busy;

    EngineSession(Engine engine) {
        this.engine = engine;
    }

    public BufferAllocator allocator() {
        return engine.allocator();
    }

    public Profiles profiles() {
        return profiles;
    }

    /** Makes {@link #profiles} hold the steps of each later query. */
    public void time() {
        passing = true;
        clean = false;
        profiles.time();
        execute(EngineSql.profile(true));
    }

    /** A name that no relation or database has. */
    public String newName() {
        passing = true;
        return engine.newName();
    }

    /** Which instance of the engine the session runs on. What was stored in an earlier one is gone. */
    public int generation() {
        return call(connection -> requireNonNull(link).generation());
    }

    /** Runs an action once no statement of this session can still be running. */
    @Override
    public void afterClose(Runnable action) {
        afterClose.add(action);
    }

    /** A table function that reads the files of some rowsets, in their order. Empty if the node has no room for them all, so that they must be {@link #streamed}. */
    public Optional<String> parquet(List<Rowset> files, FileStore store) {
        return store.verified(files, this)
                .map(paths -> parquet(files, paths))
                .or(() -> files.size() == 1 && !overdrawn
                        ? Optional.of(parquetAnyway(files.get(0), store))
                        : Optional.empty());
    }

    /** The same for one file, with or without room. */
    String parquetAnyway(Rowset file, FileStore store) {
        overdrawn = true;
        return parquet(List.of(file), List.of(store.verifiedAnyway(file, this)));
    }

    private String parquet(List<Rowset> files, List<Path> paths) {
        IntStream.range(0, paths.size()).forEach(i -> engine.footers().note(paths.get(i), files.get(i)));
        files.forEach(file -> reads(((Rowset.Parquet) file.data()).path()));
        IntStream.range(0, paths.size())
                .forEach(i -> profiles.stores(paths.get(i).toString(), files.get(i)));
        return EngineSql.parquet(paths);
    }

    /** SQL for a relation of the rows of some files, which are fetched and let go of one after another. It can be read any number of times. */
    public String streamed(Schema schema, List<Rowset> files, FileStore store, FileStream.Query query) {
        passing = true;
        FileStream stream = new FileStream(this, files, store, query);
        fileStreams.add(stream);
        String name = engine.lentRows()
                .lend(
                        newName(),
                        schema,
                        stream,
                        files.stream().mapToLong(Rowset::liveRows).sum());
        lent.add(name);
        return EngineSql.lentRows(name);
    }

    /** A session that is cancelled with this one, and shares nothing else with it. Any thread may ask for one. */
    synchronized EngineSession helper() {
        checkNotCancelled();
        EngineSession helper = engine.session();
        forks.add(helper);
        helper.afterClose(() -> dismiss(helper));
        return helper;
    }

    private synchronized void dismiss(EngineSession helper) {
        forks.remove(helper);
    }

    /** Says that a query reads a database or a file, which {@link Engine#forget} will be told of. */
    public void reads(String source) {
        sources.add(source);
    }

    /** Says that the next query has few aggregates and many rows: see {@link EngineSql#groupWidely}. */
    public void groupWidely() {
        groupsWidely = true;
    }

    /** Runs a statement for its effect. */
    public void execute(String sql) {
        call(connection -> {
            requireNonNull(link).groupWidely(false);
            try (Statement statement = connection.createStatement()) {
                return statement.execute(sql);
            }
        });
    }

    /** Runs a statement that writes rows, and returns how many it wrote. */
    public long update(String sql) {
        return call(connection -> {
            requireNonNull(link).groupWidely(false);
            try (Statement statement = connection.createStatement()) {
                return statement.executeLargeUpdate(sql);
            }
        });
    }

    /** Keeps a query's rows, in its order, in a table that spills. Returns the table's name. */
    public String materialize(String query) {
        String table = newName();
        clean = false;
        update(EngineSql.createTemporary(table, query));
        return table;
    }

    /** As {@link #materialize}, in a table that forks can read too. */
    public String share(String query) {
        String table = newName();
        sharedTables.add(table);
        update(EngineSql.create(table, query));
        return table;
    }

    /** A session for another thread, which is cancelled with this one. Close it first. */
    public synchronized EngineSession fork() {
        checkNotCancelled();
        EngineSession fork = engine.session();
        fork.parent = this;
        forks.add(fork);
        return fork;
    }

    /** A fork must run on the instance that has its parent's tables. */
    @Nullable
    Link linkOfParent() {
        return parent == null ? null : parent.link;
    }

    /** Names a relation of at least one batch, which can be read once. The batches are made on demand and closed. */
    public String feed(Iterator<VectorSchemaRoot> batches) {
        return feed(batches.next(), batches);
    }

    private String feed(VectorSchemaRoot first, Iterator<VectorSchemaRoot> rest) {
        String view = newName();
        clean = false;
        // Exported before anything can fail, so that closing the session closes the first batch.
        BatchFeed feed = new BatchFeed(first, rest, allocator());
        ArrowArrayStream stream = ArrowArrayStream.allocateNew(allocator());
        Data.exportArrayStream(allocator(), feed, stream);
        feeds.add(feed);
        streams.add(stream);
        return call(connection -> {
            try {
                connection.registerArrowStream(view, stream);
            } catch (RuntimeException wrapped) {
                if (wrapped.getCause() instanceof SQLException failure) {
                    throw failure;
                }
                throw wrapped;
            }
            return view;
        });
    }

    /** SQL for a relation of the rows of at least one part, which can be read any number of times. */
    public String relation(Schema schema, List<PackedRows> parts) {
        // The report of a query tells tables apart, but not lent rows.
        if (!LentRows.suits(schema) || profiles.isTimed()) {
            return materialize(Selects.all(feed(PackedRows.inBatches(parts).stream()
                    .map(some -> PackedRows.join(some, schema, allocator()))
                    .iterator())));
        }
        String name =
                engine.lentRows().lend(call(connection -> requireNonNull(link).id()), schema, parts);
        lent.add(name);
        return EngineSql.lentRows(name);
    }

    public InlineRows.Decoded inlineRows(Rowset rowset) {
        return engine.inlineRows().of(rowset, allocator());
    }

    /** Lends delete vectors to {@link EngineSql#IS_LIVE} until the session closes, and returns their number. */
    public long lend(List<Positions> dead, long[] firstRows) {
        passing = true;
        long number = engine.liveRows().lend(dead, firstRows);
        afterClose(() -> engine.liveRows().takeBack(number));
        return number;
    }

    /** Starts a query. Close its cursor before the session's next statement. */
    public Cursor query(String sql) {
        return query(sql, allocator(), BATCH_ROWS);
    }

    /** With its batches counted against {@code memory}. */
    public Cursor query(String sql, BufferAllocator memory, int mostRows) {
        return call(connection -> {
            Link held = requireNonNull(link);
            AutoCloseable owned;
            DuckDBResultSet result;
            if (!passing && Link.mayKeep(sql)) {
                result = (DuckDBResultSet)
                        held.prepared(sql, sources, groupsWidely).executeQuery();
                owned = result;
            } else {
                held.groupWidely(groupsWidely);
                Statement statement = connection.createStatement();
                result = (DuckDBResultSet) statement.executeQuery(sql);
                owned = statement;
            }
            groupsWidely = false;
            int rows = Math.min(
                    mostRows, Math.max(1, BATCH_CELLS / result.getMetaData().getColumnCount()));
            return new Cursor(owned, (ArrowReader) result.arrowExportStream(memory, rows));
        });
    }

    /** All the rows of a query with a small result. */
    public List<List<Value>> rows(String sql, List<DataType> types) {
        List<List<Value>> rows = new ArrayList<>();
        try (Cursor cursor = query(sql)) {
            for (VectorSchemaRoot batch = cursor.next(); batch != null; batch = cursor.next()) {
                for (int row = 0; row < batch.getRowCount(); row++) {
                    rows.add(Vectors.row(batch, types, row));
                }
            }
        }
        return rows;
    }

    /** The batches of a query, computed as they are read. */
    public final class Cursor implements AutoCloseable {
        private final AutoCloseable result;
        private final ArrowReader reader;
        private boolean ended;

        private Cursor(AutoCloseable result, ArrowReader reader) {
            openCursors++;
            this.result = result;
            this.reader = reader;
        }

        /** The next batch, valid until the next call. Null at the end. */
        public @Nullable VectorSchemaRoot next() {
            Optional<VectorSchemaRoot> batch = call(connection ->
                    reader.loadNextBatch() ? Optional.of(reader.getVectorSchemaRoot()) : Optional.empty());
            if (batch.isEmpty() && !ended) {
                ended = true;
                openCursors--;
                call(connection -> {
                    profiles.add(connection.getProfilingInformation(ProfilerPrintFormat.JSON));
                    return true;
                });
            }
            return batch.orElse(null);
        }

        @Override
        public void close() {
            Link.release(reader);
            Link.release(result);
        }
    }

    public synchronized void cancel() {
        if (!cancelled) {
            cancelled = true;
            forks.forEach(EngineSession::cancel);
            interruptUntilIdle();
        }
    }

    /** DuckDB forgets an interrupt when a statement starts, so one that comes just too early must be repeated. */
    private synchronized void interruptUntilIdle() {
        if (busy != null) {
            engine.interrupts().offer(busy);
            SOON.execute(this::interruptUntilIdle);
        }
    }

    private interface Call<T> {
        T run(DuckDBConnection connection) throws SQLException, IOException;
    }

    private <T> T call(Call<T> work) {
        try {
            if (link == null) {
                link = engine.connect(this);
            }
            enter(link.connection());
            T result = work.run(link.connection());
            // An interrupt can close a stream between two fetches, which then looks as if it had ended.
            checkNotCancelled();
            return result;
        } catch (SQLException | IOException failure) {
            clean = false;
            if (link != null && EngineErrors.isFatal(failure)) {
                engine.invalidate(link);
            }
            checkNotCancelled();
            throw Stream.concat(
                            feeds.stream().map(BatchFeed::failure),
                            fileStreams.stream().map(FileStream::failure))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseGet(() -> EngineErrors.translate(failure));
        } finally {
            leave();
        }
    }

    /** Whether it is inside a call, and so old. It takes no lock. */
    boolean hasWorkedFor(Duration time) {
        return busy != null && System.nanoTime() - began > time.toNanos();
    }

    private synchronized void enter(DuckDBConnection connection) {
        checkNotCancelled();
        busy = connection;
    }

    private synchronized void leave() {
        busy = null;
    }

    private synchronized boolean isCancelled() {
        return cancelled;
    }

    @Override
    public synchronized void checkNotCancelled() {
        if (cancelled) {
            throw EngineErrors.interrupted();
        }
    }

    /** Drops the session's tables. */
    @Override
    public void close() {
        fileStreams.forEach(FileStream::close);
        fileStreams.clear();
        // Before the link goes to another session, which would use the same names.
        lent.forEach(engine.lentRows()::takeBack);
        lent.clear();
        if (link != null) {
            for (String table : Stream.concat(sharedTables.stream(), engine.takeUndropped(link).stream())
                    .toList()) {
                drop(table, link);
            }
            engine.links().giveBack(link, clean && openCursors == 0 && !isCancelled());
            link = null;
        }
        for (ArrowArrayStream stream : streams) {
            // DuckDB takes a stream over when it reads it. One that was never read is still ours.
            if (stream.snapshot().release != 0) {
                stream.release();
            }
            stream.close();
        }
        afterClose.forEach(Runnable::run);
        afterClose.clear();
        streams.clear();
        feeds.clear();
        engine.forget(this);
    }

    /** Even that takes memory, so while another statement holds all of it, the table is left to a later session. */
    private void drop(String table, Link held) {
        try (Statement statement = held.connection().createStatement()) {
            statement.execute(EngineSql.drop(table));
        } catch (SQLException failure) {
            LOG.debug("Cannot drop a table of the query engine yet", failure);
            engine.dropLater(table, held);
        }
    }
}
