package dev.varve.frontend.job.backup;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.node.StorageNode;
import dev.varve.api.table.FileNames;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.base.Futures;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.catalog.Pins;
import dev.varve.optimizer.snapshot.Table;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts the files of a {@link Parcel} into the store, under new names. They are a writer's, as those of a load are, so what a
 * crash leaves is swept.
 */
public final class Delivery implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);

    private final Pins.Writer writer;
    private final StorageNode node;

    /** By the path in the backup. */
    private final Map<String, Rowset.Parquet> stored = new HashMap<>();

    public Delivery(Pins pins, Cluster cluster) {
        node = cluster.any();
        writer = pins.writer();
    }

    /**
     * Reads and verifies every file.
     *
     * @param ids of the new tables, by those in the backup
     * @param check throws to end the work
     */
    public void receive(Parcel parcel, InputStream in, Map<Long, Long> ids, Runnable check) throws IOException {
        Map<String, Long> owners = new HashMap<>();
        for (Table table : parcel.database().withStores()) {
            table.partitions().stored().stream()
                    .flatMap(partition -> partition.rowsets().stream())
                    .forEach(rowset -> {
                        if (rowset.data() instanceof Rowset.Parquet file) {
                            owners.putIfAbsent(file.path(), requireNonNull(ids.get(table.id())));
                        }
                    });
        }
        for (Map.Entry<String, Holding> file : parcel.files().entrySet()) {
            copy(file.getValue(), requireNonNull(owners.get(file.getKey())), in, check);
        }
    }

    private void copy(Holding held, long tableId, InputStream in, Runnable check) throws IOException {
        Rowset.Parquet file = (Rowset.Parquet) held.rowset().data();
        String path = FileNames.newPath(tableId, writer.id(), "parquet");
        stored.put(file.path(), new Rowset.Parquet(path, file.checksum()));
        CRC32C checksum = new CRC32C();
        long size = held.rowset().bytes();
        for (long offset = 0; offset < size; offset += BackupSource.CHUNK_BYTES) {
            check.run();
            int length = (int) Math.min(BackupSource.CHUNK_BYTES, size - offset);
            byte[] part = in.readNBytes(length);
            checksum.update(part);
            boolean last = offset + length == size;
            if (part.length < length || (last && checksum.getValue() != file.checksum())) {
                throw ErrorCode.DAMAGED_FILE.error("The backup's " + held.describe()
                        + (part.length < length ? " is cut short" : " has a wrong checksum"));
            }
            Futures.get(node.writePart(tableId, path, offset, ByteString.wrap(part), last));
        }
    }

    /** A rowset of the parcel as this store has it. Its id is new, since caches may know the old one. {@code tag} is an id that nothing else has. */
    public Rowset delivered(Rowset rowset, long tag) {
        Rowset.Data data =
                rowset.data() instanceof Rowset.Parquet file ? requireNonNull(stored.get(file.path())) : rowset.data();
        String id =
                data instanceof Rowset.Parquet file ? FileNames.nameOf(file.path()) : FileNames.newName(writer.id());
        return new Rowset(
                        id,
                        data,
                        rowset.schemaVersion(),
                        rowset.rowCount(),
                        rowset.bytes(),
                        rowset.stats(),
                        rowset.weakColumns(),
                        rowset.condition(),
                        rowset.dead(),
                        rowset.merged())
                .copy(tag);
    }

    /** Deletes the files, which no commit may hold. */
    public void discard() {
        try {
            Futures.get(node.deleteFiles(
                    stored.values().stream().map(Rowset.Parquet::path).toList()));
        } catch (RuntimeException failure) {
            LOG.warn("The files of a failed restore stay until the next sweep", failure);
        }
    }

    @Override
    public void close() {
        writer.close();
    }
}
