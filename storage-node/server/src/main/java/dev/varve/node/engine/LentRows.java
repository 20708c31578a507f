package dev.varve.node.engine;

import static java.util.Objects.requireNonNull;

import dev.varve.node.batch.PackedRows;
import dev.varve.node.sql.EngineSql;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Date;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBTableFunctionState;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * A table function, by which the engine reads rows that Java holds. An Arrow stream costs a view and, to be read twice, a table: several
 * milliseconds of work on the engine's catalog, which is most of a dashboard's refresh. This costs only a copy of the values. They are on
 * the heap, so no thread of the engine can outlive them.
 *
 * <p>A name is looked up again at each scan, so a prepared statement reads whatever rows have that name by then. A name holds the columns and
 * their types, so those never differ from what the statement was prepared for.
 */
final class LentRows implements DuckDBTableFunction<String, LentRows.Scan, Void> {
    /** A string of up to so many bytes is held in its slot of a vector, behind its length. */
    private static final int LONGEST_INLINED = 12;

    private static final int STRING_SLOT = 16;

    /** Rows that can be read any number of times. */
    interface Source {
        Parts open();
    }

    /** One reading of them. */
    interface Parts {
        /** Null at the end. */
        @Nullable
        PackedRows next();

        default void close() {}
    }

    private record Relation(Schema schema, Source source, long rows) {}

    /** Where one scan is. One thread at a time uses it. */
    static final class Scan implements DuckDBTableFunctionState {
        private final Relation relation;
        private final Parts parts;
        private @Nullable PackedRows part;
        private int row;

        private Scan(Relation relation) {
            this.relation = relation;
            parts = relation.source().open();
        }

        @Override
        public void close() {
            parts.close();
        }
    }

    private final Map<String, Relation> relations = new ConcurrentHashMap<>();

    /** For every connection to the same instance. */
    void register(Connection connection) throws SQLException {
        try (DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
            function.withName(EngineSql.LENT_ROWS)
                    .withParameter(String.class)
                    .withFunction(this)
                    .register(connection);
        }
    }

    /** The driver writes no binary string. */
    static boolean suits(Schema schema) {
        return schema.getFields().stream().noneMatch(field -> field.getType() instanceof ArrowType.Binary);
    }

    /**
     * Lends some rows until their name is taken back. An owner gets the same name again for as many rows of the same kind, within a factor
     * of eight, since a plan depends on their number.
     */
    String lend(long owner, Schema schema, List<PackedRows> parts) {
        long rows = parts.stream().mapToLong(PackedRows::rows).sum();
        StringBuilder kind =
                new StringBuilder().append(owner).append(' ').append((Long.SIZE - Long.numberOfLeadingZeros(rows)) / 3);
        for (Field field : schema.getFields()) {
            kind.append(' ').append(field.getName()).append(' ').append(engineType(field.getType()));
            if (field.getType() instanceof ArrowType.Decimal decimal) {
                kind.append(decimal.getPrecision()).append('.').append(decimal.getScale());
            }
        }
        Relation relation = new Relation(
                schema,
                () -> {
                    Iterator<PackedRows> each = parts.iterator();
                    return () -> each.hasNext() ? each.next() : null;
                },
                rows);
        for (int number = 0; ; number++) {
            String name = number + " " + kind;
            if (relations.putIfAbsent(name, relation) == null) {
                return name;
            }
        }
    }

    /** Lends about so many rows that are made on demand, under a name that is used only once. */
    String lend(String name, Schema schema, Source source, long rows) {
        relations.put(name, new Relation(schema, source, rows));
        return name;
    }

    void takeBack(String name) {
        relations.remove(name);
    }

    private static DuckDBColumnType engineType(ArrowType type) {
        if (type instanceof ArrowType.Int integer) {
            return switch (integer.getBitWidth()) {
                case Byte.SIZE -> DuckDBColumnType.TINYINT;
                case Short.SIZE -> DuckDBColumnType.SMALLINT;
                case Integer.SIZE -> DuckDBColumnType.INTEGER;
                default -> DuckDBColumnType.BIGINT;
            };
        } else if (type instanceof ArrowType.FloatingPoint real) {
            return real.getPrecision() == FloatingPointPrecision.SINGLE
                    ? DuckDBColumnType.FLOAT
                    : DuckDBColumnType.DOUBLE;
        }
        return switch (type.getTypeID()) {
            case Decimal -> DuckDBColumnType.DECIMAL;
            case Date -> DuckDBColumnType.DATE;
            case Timestamp -> DuckDBColumnType.TIMESTAMP;
            case Utf8 -> DuckDBColumnType.VARCHAR;
            default -> throw new IllegalArgumentException("No rows of the type " + type + " can be lent");
        };
    }

    @Override
    public String bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        String name = info.getParameter(0).getString();
        Relation relation = requireNonNull(relations.get(name));
        for (Field field : relation.schema().getFields()) {
            try (DuckDBLogicalType type = field.getType() instanceof ArrowType.Decimal decimal
                    ? DuckDBLogicalType.decimal(decimal.getPrecision(), decimal.getScale())
                    : DuckDBLogicalType.of(engineType(field.getType()))) {
                info.addResultColumn(field.getName(), type);
            }
        }
        info.setCardinality(relation.rows(), false);
        return name;
    }

    @Override
    public Scan init(DuckDBTableFunctionInitInfo info) {
        info.setMaxThreads(1);
        return new Scan(requireNonNull(relations.get(info.<String>getBindData())));
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter out) {
        Scan scan = info.getInitData();

        List<Field> fields = scan.relation.schema().getFields();
        for (int column = 0; column < fields.size(); column++) {
            VectorBytes.makeAllPresent(out.vector(column));
        }
        int written = 0;
        while (written < out.capacity()) {
            PackedRows part = scan.part != null ? scan.part : scan.parts.next();
            if (part == null) {
                break;
            }
            scan.part = part;
            int count = (int) Math.min(part.rows() - scan.row, out.capacity() - written);
            for (int column = 0; column < fields.size(); column++) {
                copy(part.column(column), scan.row, count, fields.get(column).getType(), out.vector(column), written);
            }
            written += count;
            scan.row += count;
            if (scan.row == part.rows()) {
                scan.part = null;
                scan.row = 0;
            }
        }
        return written;
    }

    private static void copy(
            PackedRows.Packed values, int from, int count, ArrowType type, DuckDBWritableVector out, int at) {
        ByteBuffer memory = VectorBytes.of(out);
        int width = type instanceof ArrowType.Decimal decimal ? widthOf(decimal) : values.width();
        if (width == 0) {
            copyStrings(values, from, count, out, at);
        } else if (width == values.width()) {
            memory.put(at * width, values.data(), from * width, count * width);
        } else {
            ByteBuffer wide = ByteBuffer.wrap(values.data()).order(ByteOrder.nativeOrder());
            for (int i = 0; i < count; i++) {
                long unscaled = wide.getLong(values.start(from + i));
                switch (width) {
                    case Short.BYTES -> memory.putShort((at + i) * width, (short) unscaled);
                    case Integer.BYTES -> memory.putInt((at + i) * width, (int) unscaled);
                    default -> memory.putLong((at + i) * width, unscaled);
                }
            }
        }
        BitSet nulls = values.nulls();
        for (int row = nulls.nextSetBit(from); row >= 0 && row < from + count; row = nulls.nextSetBit(row + 1)) {
            out.setNull((long) at + row - from);
        }
    }

    /** Arrow holds every decimal in 16 bytes, and the engine in as few as its digits need. */
    private static int widthOf(ArrowType.Decimal decimal) {
        int digits = decimal.getPrecision();
        return digits <= 4 ? Short.BYTES : digits <= 9 ? Integer.BYTES : digits <= 18 ? Long.BYTES : 2 * Long.BYTES;
    }

    /** The driver has zeroed the slots, as the engine needs behind a short string. */
    private static void copyStrings(PackedRows.Packed values, int from, int count, DuckDBWritableVector out, int at) {
        ByteBuffer slots = VectorBytes.of(out);
        for (int i = 0; i < count; i++) {
            int start = values.start(from + i);
            int length = values.ends()[from + i] - start;
            if (length > LONGEST_INLINED) {
                byte[][] rest = new byte[count - i][];
                for (int row = from + i; row < from + count; row++) {
                    rest[row - from - i] = Arrays.copyOfRange(values.data(), values.start(row), values.ends()[row]);
                }
                out.setStringUtf8Batch((long) at + i, rest);
                return;
            }
            slots.putInt((at + i) * STRING_SLOT, length)
                    .put((at + i) * STRING_SLOT + Integer.BYTES, values.data(), start, length);
        }
    }
}
