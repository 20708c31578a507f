package dev.varve.frontend.job.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.table.FileNames;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.base.Futures;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.read.PlainFiles;
import dev.varve.optimizer.snapshot.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** Lets Iceberg's own code write the metadata of a table with one snapshot, in memory, under names that belong to the store. */
final class SnapshotWriter implements TableOperations {
    private final InMemoryFileIO memory = new InMemoryFileIO();
    private final List<String> paths = new CopyOnWriteArrayList<>();
    private final String prefix;
    private final long tableId;
    private final PlainFiles files;
    private TableMetadata metadata;

    private SnapshotWriter(Table table, UUID id, String prefix, PlainFiles files) {
        this.prefix = prefix;
        this.tableId = table.id();
        this.files = files;
        Schema schema = IcebergSchemas.of(table.schema());
        metadata = TableMetadata.buildFromEmpty(2)
                .assignUUID(id.toString())
                .setLocation(prefix + FileNames.folder(tableId))
                .setCurrentSchema(schema, schema.highestFieldId())
                .addPartitionSpec(PartitionSpec.unpartitioned())
                .setDefaultPartitionSpec(-1)
                .addSortOrder(SortOrder.unsorted())
                .setDefaultSortOrder(-1)
                .build();
    }

    /** Stores a snapshot of the files that have all the table's rows. The caller keeps the table pinned. */
    static TableMetadata write(Table table, List<Rowset> rows, UUID id, PlainFiles files, Cluster cluster) {
        TableSchema schema = table.schema();
        SnapshotWriter writer = new SnapshotWriter(table, id, cluster.files().prefix(), files);
        AppendFiles append = new BaseTable(writer, table.name(), report -> {}).newFastAppend();
        rows.forEach(file -> append.appendFile(IcebergSchemas.file(file, files.location(file), schema)));
        append.commit();
        for (String path : writer.paths) {
            Futures.get(cluster.any().writeFile(path, writer.bytesOf(path)));
        }
        String path = files.newPath(table.id(), "metadata.json");
        String json = TableMetadataParser.toJson(writer.metadata);
        Futures.get(cluster.any().writeFile(path, ByteString.wrap(json.getBytes(UTF_8))));
        return TableMetadataParser.fromJson(writer.prefix + path, json);
    }

    private ByteString bytesOf(String path) {
        try (InputStream in = memory.newInputFile(prefix + path).newStream()) {
            return ByteString.wrap(in.readAllBytes());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    @Override
    public TableMetadata current() {
        return metadata;
    }

    @Override
    public TableMetadata refresh() {
        return metadata;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        metadata = next;
    }

    @Override
    public FileIO io() {
        return memory;
    }

    @Override
    public String metadataFileLocation(String suggested) {
        String path = files.newPath(tableId, "avro");
        paths.add(path);
        return prefix + path;
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(metadata.location(), metadata.properties());
    }
}
