package dev.varve.optimizer.prune;

import dev.varve.api.table.Bounds;
import dev.varve.api.table.ColumnStats;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Values that a column or an expression may take: perhaps NULL, and perhaps anything from {@code low} to {@code high},
 * both included. A null end is open. It may overstate, never understate.
 */
public record Domain(
        boolean mayBeNull,
        boolean mayBeValue,
        @Nullable Value low,
        @Nullable Value high) {
    public static final Domain ANY = new Domain(true, true, null, null);
    static final Domain ONLY_NULL = new Domain(true, false, null, null);

    public static Domain of(Value value) {
        return value.isNull() ? ONLY_NULL : new Domain(false, true, value, value);
    }

    public static Domain of(ColumnStats stats) {
        return stats.max().isNull() ? ONLY_NULL : new Domain(stats.nullCount() > 0, true, stats.min(), stats.max());
    }

    /** Whether it holds exactly one value, besides perhaps NULL. */
    public boolean isPoint() {
        return mayBeValue && low != null && high != null && low.compareTo(high) == 0;
    }

    /** The image under a function that never falls. */
    Domain map(UnaryOperator<Value> rising) {
        return new Domain(
                mayBeNull,
                mayBeValue,
                low == null ? null : rising.apply(low),
                high == null ? null : rising.apply(high));
    }

    /** For dates and times that may move either way by up to so many microseconds. */
    Domain widened(long micros) {
        return new Domain(
                mayBeNull,
                mayBeValue,
                low == null ? null : new Value.DateTime(low.asDateTime().micros() - micros),
                high == null ? null : new Value.DateTime(high.asDateTime().micros() + micros));
    }

    /** Whether some value here may be below some value there. */
    boolean mayBeBelow(Domain other) {
        return mayBeValue && other.mayBeValue && (low == null || other.high == null || low.compareTo(other.high) < 0);
    }

    public boolean mayEqual(Domain other) {
        return mayBeValue && other.mayBeValue && reaches(other) && other.reaches(this);
    }

    private boolean reaches(Domain other) {
        return high == null || other.low == null || high.compareTo(other.low) >= 0;
    }

    /**
     * What one partition column may hold within a range of tuples. A column is bounded only while those before it are
     * fixed.
     */
    static Domain within(Bounds.Range range, int column) {
        Tuple upper = range.upper();
        for (int i = 0; i < column; i++) {
            if (upper == null || range.lower().get(i).compareTo(upper.get(i)) != 0) {
                return ANY;
            }
        }
        Value low = range.lower().get(column);
        Value high = upper == null ? null : upper.get(column);
        if (high != null && high.isNull()) {
            return ONLY_NULL;
        }
        if (upper != null
                && high != null
                && upper.values().stream().skip(column + 1L).allMatch(Value::isNull)) {
            high = before(high);
        }
        return new Domain(low.isNull(), true, low.isNull() ? null : low, high);
    }

    /** The value before an upper bound. One that has no predecessor stays included. */
    private static Value before(Value value) {
        if (value instanceof Value.Date date) {
            return new Value.Date(date.epochDay() - 1);
        } else if (value instanceof Value.DateTime time) {
            return new Value.DateTime(time.micros() - 1);
        } else if (value instanceof Value.Decimal number) {
            return new Value.Decimal(number.value().subtract(number.value().ulp()));
        }
        return value instanceof Value.Int number && number.value() > Long.MIN_VALUE
                ? Value.of(number.value() - 1)
                : value;
    }
}
