package dev.varve.client.binlog;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes the rows of one table. The library finds the cells; dates and times are read here, as its own lose signs and zeros. */
final class Cells extends AbstractRowsEventDataDeserializer<EventData> {
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private final long tableId;
    private final BitSet all = new BitSet();

    Cells(TableMapEventData map) {
        super(Map.of(map.getTableId(), map));
        tableId = map.getTableId();
        all.set(0, map.getColumnTypes().length);
    }

    List<@Nullable Cell> row(ByteArrayInputStream in) throws IOException {
        Serializable[] cells = deserializeRow(tableId, all, in);
        return Arrays.asList(Arrays.copyOf(cells, cells.length, Cell[].class));
    }

    @Override
    public EventData deserialize(ByteArrayInputStream in) {
        throw new UnsupportedOperationException("Rows are read one at a time");
    }

    @Override
    protected Cell deserializeCell(ColumnType type, int meta, int length, ByteArrayInputStream in) throws IOException {
        return switch (type) {
            case TINY -> whole(in, 1);
            case SHORT -> whole(in, 2);
            case INT24 -> whole(in, 3);
            case LONG -> whole(in, 4);
            case LONGLONG -> whole(in, 8);
            case ENUM, SET -> whole(in, length);
            case FLOAT -> new Cell.Printed(real(Float.intBitsToFloat(in.readInteger(4))));
            case DOUBLE -> new Cell.Printed(real(Double.longBitsToDouble(in.readLong(8))));
            case NEWDECIMAL -> new Cell.Printed(((BigDecimal) deserializeNewDecimal(meta, in)).toPlainString());
            case YEAR -> {
                int year = in.read();
                yield new Cell.Printed(digits(year == 0 ? 0 : 1900 + year, 4));
            }
            case DATE -> {
                int date = in.readInteger(3);
                yield new Cell.Printed(date(date >> 9, (date >> 5) & 15, date & 31));
            }
            case DATETIME_V2 -> {
                long packed = bigEndian(in, 5) - (1L << 39);
                long months = packed >> 22;
                yield new Cell.Printed(date(months / 13, months % 13, (packed >> 17) & 31) + " "
                        + clock(packed & 0x1FFFF) + fraction(bigEndian(in, (meta + 1) / 2), meta));
            }
            case TIMESTAMP_V2 -> {
                long seconds = bigEndian(in, 4);
                yield new Cell.Printed((seconds == 0
                                ? "0000-00-00 00:00:00"
                                : SECONDS.format(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC)))
                        + fraction(bigEndian(in, (meta + 1) / 2), meta));
            }
            case TIME_V2 -> {
                // With its fraction it is one signed number.
                int below = Byte.SIZE * ((meta + 1) / 2);
                long signed = bigEndian(in, 3 + below / Byte.SIZE) - (1L << (23 + below));
                long size = Math.abs(signed);
                yield new Cell.Printed(
                        (signed < 0 ? "-" : "") + clock(size >> below) + fraction(size & ((1L << below) - 1), meta));
            }
            case JSON -> new Cell.Printed(JsonText.of(deserializeJson(meta, in)));
            case BIT -> new Cell.Stored(in.read((meta >> 8) + ((meta & 0xFF) == 0 ? 0 : 1)));
            case STRING -> new Cell.Stored(in.read(in.readInteger(length < 256 ? 1 : 2)));
            case VARCHAR, VAR_STRING -> new Cell.Stored(in.read(in.readInteger(meta < 256 ? 1 : 2)));
            case BLOB, GEOMETRY, VECTOR -> new Cell.Stored(in.read(in.readInteger(meta)));
            default ->
                throw new IOException(
                        "it has a " + type + " in the format before MySQL 5.6, which ALTER TABLE ... FORCE renews");
        };
    }

    private static Cell whole(ByteArrayInputStream in, int bytes) throws IOException {
        return new Cell.Whole(in.readLong(bytes), bytes);
    }

    private static long bigEndian(ByteArrayInputStream in, int bytes) throws IOException {
        return bytes == 0 ? 0 : Long.reverseBytes(in.readLong(bytes)) >>> (Long.SIZE - Byte.SIZE * bytes);
    }

    /** MySQL has an exponent only for the very large and the very small. */
    private static String real(double value) {
        BigDecimal digits = BigDecimal.valueOf(value).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -15 && exponent < 15
                ? digits.toPlainString()
                : digits.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent;
    }

    static String date(long year, long month, long day) {
        return digits(year, 4) + "-" + digits(month, 2) + "-" + digits(day, 2);
    }

    static String clock(long hours, long minutes, long seconds) {
        return digits(hours, 2) + ":" + digits(minutes, 2) + ":" + digits(seconds, 2);
    }

    private static String clock(long packed) {
        return clock(packed >> 12, (packed >> 6) & 63, packed & 63);
    }

    /** It is stored with an even number of digits. */
    static String fraction(long stored, int precision) {
        return precision == 0 ? "" : "." + digits(precision % 2 == 0 ? stored : stored / 10, precision);
    }

    private static String digits(long number, int width) {
        String text = Long.toString(number);
        return "0".repeat(Math.max(0, width - text.length())) + text;
    }
}
