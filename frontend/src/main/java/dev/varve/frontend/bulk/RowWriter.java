package dev.varve.frontend.bulk;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.load.AutoNumbers;
import dev.varve.frontend.load.StreamedLoad;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Turns records into checked batches of a table's rows, and gives those to a load. A bad record leaves nothing behind. */
final class RowWriter implements AutoCloseable {
    private static final int BATCH_ROWS = 8192;
    private static final int BATCH_BYTES = 4 << 20;
    private static final int LONGEST_QUOTE = 128;
    private static final Set<ErrorCode> NOT_THE_RECORDS_FAULT =
            Set.of(ErrorCode.NOT_SUPPORTED, ErrorCode.TABLE_ACCESS_DENIED, ErrorCode.UNKNOWN_TABLE, ErrorCode.CONFLICT);

    /** The derived values of one record. */
    record Computed(List<Value> values, List<DataType> types) {
        static final Computed NOTHING = new Computed(List.of(), List.of());
    }

    private final Sources sources;
    private final StreamedLoad load;
    private final AutoNumbers numbers;
    private final VectorSchemaRoot batch;
    private final ColumnWriter[] writers;

    /** For a column that nothing feeds. */
    private final Value[] constants;

    /** Whether a delete has to give the column a value. */
    private final boolean[] identifies;

    private final boolean deletes;
    /** Throws if this load may not delete. */
    private final Runnable beforeDelete;

    private boolean hasDeleted;
    private int rows;
    private long bytes;

    RowWriter(
            Sources sources,
            Runnable beforeDelete,
            StreamedLoad load,
            AutoNumbers numbers,
            BufferAllocator allocator,
            Instant now,
            ZoneId zone) {
        this.numbers = numbers;
        this.sources = sources;
        this.load = load;
        this.beforeDelete = beforeDelete;
        this.deletes = sources.hasDeletes();
        TableSchema schema = sources.table().schema();
        List<Column> columns = schema.columns();
        constants = IntStream.range(0, columns.size())
                .mapToObj(i -> sources.fieldOf(i) == Sources.NONE && sources.derivedOf(i) == Sources.NONE
                        ? columns.get(i).defaultAt(now, zone)
                        : Value.NULL)
                .toArray(Value[]::new);
        identifies = new boolean[columns.size()];
        Stream.concat(schema.keyColumns().stream(), Stream.ofNullable(schema.sequenceColumn()))
                .forEach(id -> identifies[schema.position(id)] = true);
        batch = VectorSchemaRoot.create(Vectors.schema(schema.types()), allocator);
        writers = IntStream.range(0, columns.size())
                .mapToObj(i -> new ColumnWriter(columns.get(i), batch.getVector(i), now, zone))
                .toArray(ColumnWriter[]::new);
    }

    /** Returns why the record is bad, if it is. {@code number} counts the records. */
    @Nullable
    VarveException write(Fields fields, Computed computed, long number) {
        int column = writers.length - 1;
        try {
            boolean deleted = deletes && isDelete(fields, computed, number);
            if (deleted && !hasDeleted) {
                beforeDelete.run();
                hasDeleted = true;
            }
            for (column = 0; column < writers.length; column++) {
                ColumnWriter writer = writers[column];
                if (deletes && column == writers.length - 1) {
                    writer.write(rows, Value.of(deleted ? 1 : 0));
                } else if (deleted && !identifies[column]) {
                    writer.write(rows, afterDelete(writer));
                } else if (writer.column().isAutoIncrement()) {
                    writer.write(rows, numbers.orNext(value(column, fields, computed, number)));
                } else if (sources.fieldOf(column) != Sources.NONE) {
                    writer.write(rows, fields, sources.fieldOf(column), number);
                } else {
                    writer.write(rows, value(column, fields, computed, number));
                }
            }
        } catch (VarveException bad) {
            if (NOT_THE_RECORDS_FAULT.contains(bad.code()) || bad.code().kind() != ErrorCode.Kind.USER) {
                throw bad;
            }
            Arrays.stream(writers).forEach(writer -> writer.rewind(rows));
            return located(bad, fields, sources.fieldOf(column));
        }
        bytes += fields.used();
        if (++rows == BATCH_ROWS || bytes >= BATCH_BYTES) {
            flush();
        }
        return null;
    }

    /** What a partial update that brings a deleted key back finds in a column that it leaves out. */
    private Value afterDelete(ColumnWriter writer) {
        if (writer.column().isAutoIncrement()) {
            return numbers.orNext(Value.NULL);
        }
        return writer.column().lacksDefault() ? Value.NULL : writer.defaultValue();
    }

    private Value value(int column, Fields fields, Computed computed, long number) {
        int at = sources.derivedOf(column);
        if (at != Sources.NONE) {
            return writers[column]
                    .assignment()
                    .convert(computed.values().get(at), computed.types().get(at), number);
        }
        return sources.fieldOf(column) == Sources.NONE
                ? constants[column]
                : writers[column].read(fields, sources.fieldOf(column), number);
    }

    private boolean isDelete(Fields fields, Computed computed, long number) {
        int field = sources.fieldOf(writers.length - 1);
        Value mark = field == Sources.NONE
                ? computed.values().get(sources.derivedOf(writers.length - 1))
                : fields.kind(field) == Fields.Kind.TEXT ? Value.of(fields.text(field)) : Value.NULL;
        return switch (mark.isNull() ? "0" : Sources.fold(ValueText.of(mark))) {
            case "1", "true", "delete" -> true;
            case "0", "false", "upsert" -> false;
            default -> throw ErrorCode.BAD_VALUE.error("The mark of a delete must be 0 or 1 at row " + number);
        };
    }

    /** Adds the line, and the value if a field is to blame. */
    static VarveException located(VarveException bad, Fields fields, int field) {
        return located(
                bad,
                fields.line(),
                field == Sources.NONE || fields.kind(field) != Fields.Kind.TEXT
                        ? ""
                        : ", value " + quoted(fields.text(field)));
    }

    /** Adds the line and the whole record, where no one field is to blame. */
    static VarveException located(VarveException bad, Fields fields) {
        return located(
                bad,
                fields.line(),
                ", values "
                        + quoted(IntStream.range(0, fields.expected())
                                .mapToObj(fields::text)
                                .collect(Collectors.joining("', '"))));
    }

    private static VarveException located(VarveException bad, long line, String detail) {
        return bad.code().error(bad.getMessage() + " (line " + line + detail + ")");
    }

    private static String quoted(String text) {
        return "'" + text.substring(0, Math.min(text.length(), LONGEST_QUOTE)) + "'";
    }

    void flush() {
        if (rows > 0) {
            batch.setRowCount(rows);
            load.add(Vectors.serialize(batch), rows);
            batch.getFieldVectors().forEach(FieldVector::reset);
            rows = 0;
            bytes = 0;
        }
    }

    @Override
    public void close() {
        batch.close();
    }
}
