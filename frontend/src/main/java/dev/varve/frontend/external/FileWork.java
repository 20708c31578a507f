package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.Column;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.read.PlainFiles;
import dev.varve.frontend.read.StagedRows;
import dev.varve.optimizer.FileTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitioning;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.statement.FileCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One statement's work on outside files.
 *
 * <p>A call is listed and read once, however often the statement is planned. Its rows become rowsets of the store under new ids, so any
 * node can scan them and no cache can know them. They go when the statement ends, as do the copies in the scratch folder.
 */
public final class FileWork {
    private static final Logger LOG = LoggerFactory.getLogger(FileWork.class);
    private static final long PATIENCE_MILLIS = 50;

    private final ExternalFiles server;
    private final Cancellation cancellation;
    private final Map<FileCall, List<ExternalFile>> chosen = new HashMap<>();
    private final Map<FileCall, FileRows> surveyed = new HashMap<>();
    private final Map<FileCall, FileTable> staged = new HashMap<>();
    private @Nullable Path scratch;
    private int temporaries;
    private final List<Runnable> endings = new ArrayList<>();

    FileWork(ExternalFiles server, Cancellation cancellation) {
        this.server = server;
        this.cancellation = cancellation;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    Planner planner() {
        return server.planner;
    }

    /** Takes the options that say how to reach S3. */
    public Places places(CheckedOptions options) {
        return new Places(server.settings.external(), server.cluster.files().prefix(), options, cancellation);
    }

    /** The files that a call matches now, which may be none. */
    public List<ExternalFile> list(FileCall call) {
        FileSource source = explained(() -> FileSource.of(call, this));
        return source.places().filesAt(source.paths(), false);
    }

    /** Has a call read just these files. What was read before is given up. */
    public void confine(FileCall call, List<ExternalFile> files) {
        end();
        chosen.put(call, files);
    }

    FileTable table(FileCall call, boolean withRows, ZoneId zone, Instant now) {
        return explained(() -> {
            FileRows rows = surveyed.computeIfAbsent(call, this::survey);
            return !withRows
                    ? table(call, rows, List.of(), now)
                    : staged.computeIfAbsent(call, first -> table(call, rows, inTurn(() -> stage(rows, zone)), now));
        });
    }

    private FileRows survey(FileCall call) {
        if (call.upload().isPresent()) {
            return call.upload()
                    .map(server.offered::get)
                    .orElseThrow(() -> ErrorCode.INVALID.error("No upload has this token"));
        }
        FileSource source = FileSource.of(call, this);
        List<ExternalFile> files = chosen.containsKey(call)
                ? chosen.get(call)
                : source.listsOnly() ? list(call) : source.places().filesAt(source.paths(), true);
        return source.listsOnly() ? new FileList(files) : new FileSet(source, files, this);
    }

    private List<Rowset> stage(FileRows rows, ZoneId zone) {
        PlainFiles files = new PlainFiles(server.pins, server.cluster, cancellation);
        atEnd(files::close);
        StagedRows staging = new StagedRows(schemaOf(rows), files, server.allocator);
        rows.forEach(zone, staging);
        return staging.finishInFiles();
    }

    private static TableSchema schemaOf(FileRows rows) {
        List<ResultColumn> columns = rows.columns();
        FileTypes.checkDistinct(columns);
        return StagedRows.schema(IntStream.range(0, columns.size())
                .mapToObj(i ->
                        Column.of(i + 1, columns.get(i).label(), columns.get(i).type(), true))
                .toList());
    }

    private static FileTable table(FileCall call, FileRows rows, List<Rowset> rowsets, Instant now) {
        String name = call.function().name();
        return new FileTable(
                new Table(
                        0,
                        "",
                        name,
                        now,
                        TableDefinition.of(schemaOf(rows), new Partitioning.None()),
                        Partitions.EMPTY.with(Partition.empty(0, name, new Bounds.Whole(), false, now)
                                .append(rowsets, now))),
                rows.starred());
    }

    /** Where a file's bytes can be read. */
    Path fetch(ExternalFile file) {
        return file.place().fetch(file, temporary());
    }

    /** A new name in the scratch folder. */
    Path temporary() {
        return scratch().resolve(Integer.toString(temporaries++));
    }

    /** Frees the room of a temporary file, if it was made. */
    void forget(Path temporary) {
        try {
            Files.deleteIfExists(temporary);
        } catch (IOException failure) {
            LOG.warn("Cannot remove {}", temporary, failure);
        }
    }

    Path scratch() {
        if (scratch == null) {
            try {
                scratch = Files.createTempDirectory(
                        Files.createDirectories(server.settings.external().scratch()), "files");
            } catch (IOException failure) {
                throw ErrorCode.STORAGE_FAILURE.error("Cannot make a scratch folder: " + failure, failure);
            }
        }
        return scratch;
    }

    /** Does work that may open an engine for Parquet, of which the server has room for only a few. Calls must not nest. */
    <T> T inTurn(Supplier<T> work) {
        try {
            while (!server.turns.tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                cancellation.check();
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw ErrorCode.SHUTTING_DOWN.error("The server is shutting down", stopped);
        }
        try {
            return work.get();
        } finally {
            server.turns.release();
        }
    }

    <T> T explained(Supplier<T> work) {
        return FileTypes.explained(work, cancellation);
    }

    /** Runs an action when the statement ends, before its scratch folder goes. */
    void atEnd(Runnable action) {
        endings.add(action);
    }

    void end() {
        endings.forEach(Runnable::run);
        endings.clear();
        surveyed.clear();
        staged.clear();
        try {
            if (scratch != null) {
                PathUtils.deleteDirectory(scratch);
            }
        } catch (IOException failure) {
            LOG.warn("Cannot remove {}", scratch, failure);
        }
        scratch = null;
    }
}
