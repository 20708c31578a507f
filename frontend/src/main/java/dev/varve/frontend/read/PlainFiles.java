package dev.varve.frontend.read;

import dev.varve.api.table.Column;
import dev.varve.api.table.FileNames;
import dev.varve.api.table.KeyOverlap;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.Futures;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.catalog.Pins;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Gives rows as Parquet files that any program can read. Most of a table's own files are such; the rest of its rows are written again:
 * inline rowsets, those that share keys or hold dead rows or deletes, and those that lack a column which is not NULL in them,
 * or hold it in an earlier layout.
 */
public final class PlainFiles implements AutoCloseable {
    private static final long BYTES_PER_JOB = 256L << 20;

    private final Pins pins;
    private final Cluster cluster;
    private final Cancellation cancellation;
    private final Pins.Writer writer;
    private final Queue<String> made = new ConcurrentLinkedQueue<>();
    private volatile long keptBefore;

    public PlainFiles(Pins pins, Cluster cluster, Cancellation cancellation) {
        this.cancellation = cancellation;
        this.pins = pins;
        this.cluster = cluster;
        this.writer = pins.writer();
    }

    /** The caller keeps the rowsets pinned. Only {@code columnIds} need be right in the files. */
    public List<Rowset> of(long tableId, TableSchema schema, List<Integer> columnIds, List<List<Rowset>> partitions) {
        List<Column> columns = schema.columns(columnIds);
        List<Rowset> files = new ArrayList<>();
        List<List<Rowset>> job = new ArrayList<>();
        long bytes = 0;
        for (List<Rowset> partition : partitions) {
            for (List<Rowset> unit : KeyOverlap.units(schema, partition)) {
                if (unit.size() == 1 && isPlain(unit.get(0), columns)) {
                    files.add(unit.get(0));
                    continue;
                }
                job.add(unit);
                bytes += unit.stream().mapToLong(Rowset::bytes).sum();
                if (bytes >= BYTES_PER_JOB) {
                    files.addAll(write(tableId, schema, job));
                    job = new ArrayList<>();
                    bytes = 0;
                }
            }
        }
        files.addAll(job.isEmpty() ? List.of() : write(tableId, schema, job));
        return files;
    }

    private static boolean isPlain(Rowset rowset, List<Column> columns) {
        return rowset.data() instanceof Rowset.Parquet
                && rowset.hasExactStats()
                && columns.stream()
                        .allMatch(column -> rowset.stats().containsKey(column.id())
                                ? rowset.schemaVersion() >= column.widenedAt()
                                : column.fill().isNull());
    }

    /** Writes the rows of some units of {@link KeyOverlap} again, whatever their files are like. */
    public List<Rowset> write(long tableId, TableSchema schema, List<List<Rowset>> units) {
        cancellation.check();
        List<Rowset> files = Futures.get(cluster.any().flatten(writer.id(), tableId, schema, units));
        files.forEach(file -> made.add(((Rowset.Parquet) file.data()).path()));
        return files;
    }

    /** A path for a file that goes when these do. */
    public String newPath(long tableId, String extension) {
        String path = FileNames.newPath(tableId, writer.id(), extension);
        made.add(path);
        return path;
    }

    /** Where other programs find a file. */
    public String location(Rowset file) {
        return cluster.files().prefix() + ((Rowset.Parquet) file.data()).path();
    }

    /** Makes the files that were written outlast every pin on an earlier commit. */
    public void keepForReadersBefore(long commit) {
        keptBefore = commit;
    }

    /** Gives up the files that were written. */
    @Override
    public void close() {
        pins.retire(keptBefore, List.copyOf(made));
        writer.close();
    }
}
