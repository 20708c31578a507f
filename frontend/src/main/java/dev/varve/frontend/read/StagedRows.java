package dev.varve.frontend.read;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnStats;
import dev.varve.api.table.FileNames;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Layout;
import dev.varve.api.type.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;

/** Collects rows as the input of a fragment: inline while they are few, and otherwise in files of the store. */
public final class StagedRows implements Consumer<List<Value>> {
    /** No table has this id. */
    private static final long TABLE = 0;

    private static final long BATCH_BYTES = 1 << 20;
    private static final long HELD_BYTES = 16 << 20;
    private static final int BYTES_PER_VALUE = 16;

    private final TableSchema schema;
    private final PlainFiles files;
    private final BufferAllocator allocator;
    private final List<List<Value>> rows = new ArrayList<>();
    private final List<Rowset> inline = new ArrayList<>();
    private final List<Rowset> written = new ArrayList<>();
    private long rowBytes;

    /** The fields of a query, which are c0, c1 and so on to the engine. */
    StagedRows(List<DataType> types, PlainFiles files, BufferAllocator allocator) {
        this(
                schema(IntStream.range(0, types.size())
                        .mapToObj(i -> Column.of(i, "f" + i, types.get(i), true))
                        .toList()),
                files,
                allocator);
    }

    public StagedRows(TableSchema schema, PlainFiles files, BufferAllocator allocator) {
        this.schema = schema;
        this.files = files;
        this.allocator = allocator;
    }

    public static TableSchema schema(List<Column> columns) {
        return new TableSchema(
                0,
                columns,
                KeyModel.DUPLICATE,
                List.of(),
                null,
                List.of(),
                List.of(),
                List.of(),
                TableSchema.Compression.LZ4);
    }

    @Override
    public void accept(List<Value> row) {
        rows.add(row);
        for (Value value : row) {
            rowBytes += BYTES_PER_VALUE
                    + (value instanceof Value.Text text
                            ? text.value().length()
                            : value instanceof Value.Bytes bytes ? bytes.value().size() : 0);
        }
        if (rowBytes >= BATCH_BYTES) {
            pack();
        }
    }

    private void pack() {
        try (VectorSchemaRoot batch = Vectors.batch(schema.types(), rows, allocator)) {
            List<Field> named = schema.columns().stream()
                    .map(column -> Layout.of(column.type()).field("c" + column.id()))
                    .toList();
            ByteString arrow = Vectors.serialize(new VectorSchemaRoot(named, batch.getFieldVectors(), rows.size()));
            // A scan reads from these only which columns are stored.
            Map<Integer, ColumnStats> stats =
                    schema.columns().stream().collect(Collectors.toMap(Column::id, column -> ColumnStats.EMPTY));
            inline.add(new Rowset(
                    FileNames.newName("staged"),
                    new Rowset.Inline(arrow),
                    0,
                    rows.size(),
                    arrow.size(),
                    stats,
                    Set.of()));
        }
        rows.clear();
        rowBytes = 0;
        if (inline.stream().mapToLong(Rowset::bytes).sum() >= HELD_BYTES) {
            write();
        }
    }

    private void write() {
        written.addAll(files.write(TABLE, schema, List.of(List.copyOf(inline))));
        inline.clear();
    }

    /** All the rows in files, which have the statistics that a plan rests on. */
    public List<Rowset> finishInFiles() {
        if (!rows.isEmpty()) {
            pack();
        }
        if (!inline.isEmpty()) {
            write();
        }
        return List.copyOf(written);
    }

    Fragment.Input finish(String name) {
        if (!rows.isEmpty()) {
            pack();
        }
        return Fragment.TableScan.of(
                name,
                schema,
                schema.columns().stream().map(Column::id).toList(),
                List.of(Stream.concat(written.stream(), inline.stream()).toList()));
    }
}
