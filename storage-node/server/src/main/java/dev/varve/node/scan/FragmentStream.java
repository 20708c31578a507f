package dev.varve.node.scan;

import dev.varve.api.StorageNode;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.ResultStream;
import dev.varve.api.table.Column;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.node.batch.Batches;
import dev.varve.node.engine.EngineSession;
import dev.varve.node.engine.Sql;
import dev.varve.node.store.FileStore;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Runs one fragment: each input becomes a common table expression in front of its SQL. */
public final class FragmentStream implements ResultStream {
    private final EngineSession session;
    private final FileStore store;
    private final Fragment fragment;
    private final IntFunction<StorageNode> peers;
    private final Executor threads;
    private final CompletableFuture<Void> cancelled = new CompletableFuture<>();
    private EngineSession.@Nullable Cursor cursor;
    private boolean ended;

    public FragmentStream(
            EngineSession session,
            FileStore store,
            Fragment fragment,
            IntFunction<StorageNode> peers,
            Executor threads) {
        this.session = session;
        this.store = store;
        this.fragment = fragment;
        this.peers = peers;
        this.threads = threads;
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
        if (ended) {
            return null;
        }
        if (cursor == null) {
            // Not materialized, so that each use of an input gets its own filters and columns pushed into the scan.
            String inputs =
                    Sql.list(fragment.inputs(), input -> input.name() + " AS NOT MATERIALIZED (" + define(input) + ")");
            cursor = session.query(inputs.isEmpty() ? fragment.sql() : "WITH " + inputs + " " + fragment.sql());
        }
        VectorSchemaRoot batch = cursor.next();
        if (batch == null) {
            close();
        }
        return batch;
    }

    private String define(Fragment.Input input) {
        if (input instanceof Fragment.TableScan scan) {
            List<Column> columns = scan.schema().columns(scan.columnIds());
            return project(
                    columns,
                    Batches::name,
                    "(" + new Scans(session, store, scan.schema()).merged(columns, scan.partitions()) + ")");
        } else if (input instanceof Fragment.Gather gather) {
            return gather(gather);
        }
        Fragment.ConstantRows constant = (Fragment.ConstantRows) input;
        List<Column> columns = numbered(constant.types());
        if (columns.isEmpty() || constant.rows().isEmpty()) {
            return nulls(columns, constant.rows().size());
        }
        String feed = session.feed(Stream.of(constant)
                .map(given -> Vectors.batch(given.types(), given.rows(), session.allocator()))
                .iterator());
        return project(columns, Scans::computed, session.materialize("FROM " + feed));
    }

    /** Collects the rows of all shares in a table that spills. So a lost peer fails the query before its first row. */
    private String gather(Fragment.Gather gather) {
        List<Column> columns = numbered(gather.types());
        String table = session.materialize(nulls(columns, 0));
        try (Gatherer gatherer = new Gatherer(cancelled)) {
            gatherer.start(gather.shares(), peers, threads);
            for (List<ByteString> chunk = gatherer.next(); !chunk.isEmpty(); chunk = gatherer.next()) {
                String feed = session.feed(chunk.stream()
                        .map(batch -> Batches.decode(batch, session.allocator()))
                        .iterator());
                session.update("INSERT INTO " + table + " FROM " + feed);
            }
        }
        return "FROM " + table;
    }

    private static List<Column> numbered(List<DataType> types) {
        return IntStream.range(0, types.size())
                .mapToObj(i -> Column.of(i, "", types.get(i), true))
                .toList();
    }

    private static String nulls(List<Column> columns, int rows) {
        return project(columns, column -> Sql.literal(Value.NULL, column.type()), "range(" + rows + ")");
    }

    /** SQL has no relation without columns, so such an input gets one that nothing reads. */
    private static String project(List<Column> columns, Function<Column, String> expression, String from) {
        String outputs = Sql.list(columns, column -> expression.apply(column) + " AS " + Batches.name(column));
        return "SELECT " + (columns.isEmpty() ? "true AS present" : outputs) + " FROM " + from;
    }

    @Override
    public void cancel() {
        session.cancel();
        cancelled.complete(null);
    }

    @Override
    public void close() {
        ended = true;
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
        session.close();
    }
}
