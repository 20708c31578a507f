package dev.varve.frontend.wire.mysql;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.api.type.WireType;
import dev.varve.optimizer.ResultColumn;
import java.time.LocalDateTime;
import java.util.List;

/** Writes a row in the form that prepared statements use. Each value has exactly the width of its declared type. */
final class BinaryRow {
    /** The bits at the start of the null bitmap that mean nothing. */
    private static final int UNUSED_BITS = 2;

    private BinaryRow() {}

    /** Leaves the packet to be ended. */
    static PacketWriter write(List<ResultColumn> columns, List<Value> row, PacketWriter out) {
        Value[] values = row.toArray(new Value[0]);
        byte[] nulls = new byte[(columns.size() + UNUSED_BITS + 7) / 8];
        for (int i = 0; i < columns.size(); i++) {
            if (values[i].isNull()) {
                nulls[(i + UNUSED_BITS) / 8] |= (byte) (1 << ((i + UNUSED_BITS) % 8));
            }
        }
        out.begin().fixed(1, 0).raw(nulls);
        for (int i = 0; i < columns.size(); i++) {
            if (!values[i].isNull()) {
                write(values[i], columns.get(i).type(), out);
            }
        }
        return out;
    }

    private static PacketWriter write(Value value, DataType type, PacketWriter out) {
        WireType wire = type.declaration().wire(type).type();
        return switch (wire) {
            case TINY, SHORT, YEAR, INT24, LONG, LONGLONG ->
                out.fixed(
                        wire.width(),
                        value instanceof Value.Int number
                                ? number.value()
                                : value.asDecimal().longValue());
            case FLOAT -> out.fixed(wire.width(), Float.floatToIntBits((float) finite(value)));
            case DOUBLE -> out.fixed(wire.width(), Double.doubleToLongBits(finite(value)));
            case DATE, DATETIME, TIMESTAMP -> dateTime(value.asDateTime().toLocalDateTime(), out);
            case TIME -> time(((Value.Time) value).micros(), out);
            case NULL, BIT, DECIMAL, OLD_DECIMAL, JSON, TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB, VAR_STRING, STRING ->
                out.text(value, type);
        };
    }

    private static double finite(Value value) {
        double number = value instanceof Value.Real real
                ? real.value()
                : value.asDecimal().doubleValue();
        if (!Double.isFinite(number)) {
            throw ErrorCode.VALUE_OUT_OF_RANGE.error("DOUBLE value is out of range");
        }
        return number;
    }

    private static PacketWriter dateTime(LocalDateTime time, PacketWriter out) {
        long micros = time.toLocalTime().toNanoOfDay() / 1000;
        int length = micros == 0 ? 4 : micros % Value.MICROS_PER_SECOND == 0 ? 7 : 11;
        out.fixed(1, length)
                .fixed(2, time.getYear())
                .fixed(1, time.getMonthValue())
                .fixed(1, time.getDayOfMonth());
        return micros == 0 ? out : clock(micros, out);
    }

    private static PacketWriter time(long micros, PacketWriter out) {
        long size = Math.abs(micros);
        out.fixed(1, size % Value.MICROS_PER_SECOND == 0 ? 8 : 12)
                .fixed(1, micros < 0 ? 1 : 0)
                .fixed(4, size / Value.MICROS_PER_DAY);
        return clock(size % Value.MICROS_PER_DAY, out);
    }

    /** Hour, minute and second, then microseconds unless there are none. */
    private static PacketWriter clock(long micros, PacketWriter out) {
        long seconds = micros / Value.MICROS_PER_SECOND;
        long fraction = micros % Value.MICROS_PER_SECOND;
        return out.fixed(1, seconds / 3600)
                .fixed(1, seconds / 60 % 60)
                .fixed(1, seconds % 60)
                .fixed(fraction == 0 ? 0 : 4, fraction);
    }
}
