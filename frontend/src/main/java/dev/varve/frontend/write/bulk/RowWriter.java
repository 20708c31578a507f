package dev.varve.frontend.write.bulk;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.read.Queries;
import dev.varve.frontend.write.StreamedLoad;
import dev.varve.frontend.write.rows.AutoNumbers;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Turns records into checked batches of a table's rows, and gives those to a load. A bad record leaves nothing behind. */
final class RowWriter implements AutoCloseable {
    private static final int BATCH_ROWS = 8192;
    private static final int BATCH_BYTES = 4 << 20;

    /** Each batch of a partial update may become a rowset for each column, so those are larger. */
    private static final int PARTIAL_CELLS = 2 << 20;

    private static final int PARTIAL_BYTES = 16 << 20;
    private static final int LONGEST_QUOTE = 128;
    private static final Set<String> DELETE_WORDS = Set.of("1", "true", "delete");
    private static final Set<String> UPSERT_WORDS = Set.of("0", "false", "upsert");
    private static final Set<ErrorCode> NOT_THE_RECORDS_FAULT =
            Set.of(ErrorCode.NOT_SUPPORTED, ErrorCode.TABLE_ACCESS_DENIED, ErrorCode.UNKNOWN_TABLE, ErrorCode.CONFLICT);

    /** The derived values of one record. */
    record Computed(List<Value> values, List<DataType> types) {
        static final Computed NOTHING = new Computed(List.of(), List.of());
    }

    private final Sources sources;
    private final ObjIntConsumer<ByteString> batches;
    private final AutoNumbers numbers;
    private final VectorSchemaRoot batch;
    private final ColumnWriter[] writers;

    private final Omissions omissions;
    private final Destinations destinations;
    private final @Nullable Sieve sieve;
    private final BufferAllocator allocator;
    private final @Nullable PartialRows partial;
    private final int mostRows;
    private final int mostBytes;

    private final boolean deletes;
    private final boolean direct;

    /** Takes the rows in place of the load, if each must be played against the stored ones. */
    private final @Nullable Consumer<List<Value>> upsert;

    /** Throws if this load may not delete. */
    private final Runnable beforeDelete;

    private boolean hasDeleted;
    private int rows;
    private long bytes;

    /** Whole rows go to {@code batches}, each with its number of rows. Only a partial update needs the load itself. */
    RowWriter(
            Sources sources,
            Omissions omissions,
            Destinations destinations,
            @Nullable Sieve sieve,
            Runnable beforeDelete,
            StreamedLoad load,
            ObjIntConsumer<ByteString> batches,
            AutoNumbers numbers,
            BufferAllocator allocator,
            Queries queries,
            @Nullable Consumer<List<Value>> upsert) {
        this.upsert = upsert;
        this.numbers = numbers;
        this.sources = sources;
        this.batches = batches;
        this.beforeDelete = beforeDelete;
        this.deletes = sources.hasDeletes();
        TableSchema schema = sources.table().schema();
        List<Column> columns = schema.columns();
        this.omissions = omissions;
        this.destinations = destinations;
        this.sieve = sieve;
        this.allocator = allocator;
        partial = omissions.isPartial()
                ? new PartialRows(schema, load, allocator, omissions.rankColumn(), queries)
                : null;
        mostRows = partial == null ? BATCH_ROWS : Math.max(BATCH_ROWS, PARTIAL_CELLS / columns.size());
        mostBytes = partial == null ? BATCH_BYTES : PARTIAL_BYTES;
        batch = VectorSchemaRoot.create(Vectors.schema(schema.types()), allocator);
        writers = IntStream.range(0, columns.size())
                .mapToObj(i -> new ColumnWriter(
                        columns.get(i),
                        queries.planning().now(),
                        queries.planning().zone()))
                .toArray(ColumnWriter[]::new);
        direct = partial == null
                && !deletes
                && IntStream.range(0, writers.length)
                        .allMatch(
                                i -> sources.fieldOf(i) == i && !columns.get(i).isAutoIncrement());
    }

    /** Returns why the record is bad, if it is. {@code number} counts the records. */
    @Nullable
    VarveException write(Fields fields, Computed computed, long number) {
        int blamed = Sources.NONE;
        try {
            boolean deleted = isDelete(fields, computed, number);
            if (direct && writeDirectly(fields, number)) {
                return added(fields);
            }
            if (deleted && !hasDeleted) {
                beforeDelete.run();
                hasDeleted = true;
            }
            for (int column = 0; column < writers.length; column++) {
                ColumnWriter writer = writers[column];
                int field = sources.fieldOf(column);
                blamed = field;
                boolean omitted =
                        field == Sources.NONE ? sources.isUnmapped(column) : fields.kind(field) == Fields.Kind.ABSENT;
                if (deletes && column == writers.length - 1) {
                    writer.write(rows, Value.of(deleted ? 1 : 0));
                } else if (deleted && !sources.table().schema().identifies(writer.column())) {
                    writer.write(rows, afterDelete(writer));
                } else if (field != Sources.NONE && !omitted && !writer.column().isAutoIncrement()) {
                    writer.write(rows, fields, field, number);
                } else {
                    Value value = omitted ? omissions.value(column, deleted) : value(column, fields, computed, number);
                    writer.write(rows, writer.column().isAutoIncrement() ? numbers.orNext(value) : value);
                }
                if (partial != null) {
                    partial.setOmitted(
                            rows,
                            column,
                            omitted
                                    && (!deleted || sources.table().schema().identifies(writer.column()))
                                    && omissions.isKept(column));
                }
            }
            blamed = Sources.NONE;
            destinations.check(writers, rows);
            if (partial != null) {
                partial.setDeleted(rows, deleted);
            }
        } catch (VarveException bad) {
            if (NOT_THE_RECORDS_FAULT.contains(bad.code()) || bad.code().kind() != ErrorCode.Kind.USER) {
                throw bad;
            }

            return located(bad, fields, blamed);
        }
        return added(fields);
    }

    /** The short way, where each field is the column in its place. False if the record needs the long one, if only to say what is wrong. */
    private boolean writeDirectly(Fields fields, long number) {
        try {
            for (int column = 0; column < writers.length; column++) {
                if (fields.kind(column) == Fields.Kind.ABSENT) {
                    return false;
                }
                writers[column].write(rows, fields, column, number);
            }
            destinations.check(writers, rows);
            return true;
        } catch (VarveException bad) {
            return false;
        }
    }

    private @Nullable VarveException added(Fields fields) {
        if (sieve != null) {
            sieve.add(fields.line());
        }
        bytes += fields.used();
        if (++rows == mostRows || bytes >= mostBytes) {
            flush();
        }
        return null;
    }

    /** What a partial update that brings a deleted key back finds in a column that it leaves out. */
    private Value afterDelete(ColumnWriter writer) {
        if (writer.column().isAutoIncrement()) {
            return numbers.orNext(Value.NULL);
        }
        return writer.column().lacksDefault() || writer.column().defaultValue() instanceof Column.Default.Computed
                ? Value.NULL
                : writer.defaultValue();
    }

    private Value value(int column, Fields fields, Computed computed, long number) {
        int at = sources.derivedOf(column);
        if (at != Sources.NONE) {
            return writers[column]
                    .assignment()
                    .convert(computed.values().get(at), computed.types().get(at), number);
        }
        return writers[column].read(fields, sources.fieldOf(column), number);
    }

    private boolean isDelete(Fields fields, Computed computed, long number) {
        int derived = deletes ? sources.derivedOf(writers.length - 1) : Sources.NONE;
        if (derived != Sources.NONE) {
            return isDelete(computed.values().get(derived), number);
        }
        BitSet marks = sources.marks();
        for (int field = marks.nextSetBit(0); field >= 0; field = marks.nextSetBit(field + 1)) {
            if (fields.kind(field) == Fields.Kind.TEXT && isDelete(Value.of(fields.text(field)), number)) {
                return true;
            }
        }
        return false;
    }

    /** Where no row can be deleted, a key that only has a mark's name is as any other that matches no column. */
    private boolean isDelete(Value mark, long number) {
        String word = mark.isNull() ? "0" : Sources.fold(ValueText.of(mark));
        if (DELETE_WORDS.contains(word)) {
            if (!deletes) {
                throw Sources.cannotDelete();
            }
            return true;
        } else if (deletes && !UPSERT_WORDS.contains(word)) {
            throw ErrorCode.BAD_VALUE.error("The mark of a delete must be 0 or 1 at row " + number);
        }
        return false;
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
            for (int column = 0; column < writers.length; column++) {
                writers[column].buffer().copyTo(batch.getVector(column), rows);
            }
            batch.setRowCount(rows);
            if (partial != null) {
                partial.write(batch);
            } else if (upsert != null) {
                List<DataType> all = sources.table().schema().types();
                (sieve != null
                                ? sieve.sift(batch, all)
                                : IntStream.range(0, rows)
                                        .mapToObj(row -> Vectors.row(batch, all, row))
                                        .toList())
                        .forEach(upsert);
            } else if (sieve != null) {
                List<DataType> types = sources.table().schema().types();
                try (VectorSchemaRoot sifted = Vectors.batch(types, sieve.sift(batch, types), allocator)) {
                    batches.accept(Vectors.serialize(sifted), sifted.getRowCount());
                }
            } else {
                batches.accept(Vectors.serialize(batch), rows);
            }
            batch.clear();
            rows = 0;
            bytes = 0;
        }
    }

    /** Forgets the rows that no batch holds yet. */
    void discard() {
        rows = 0;
        bytes = 0;
    }

    @Override
    public void close() {
        batch.close();
    }
}
