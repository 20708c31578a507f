package dev.varve.api.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.varve.api.ErrorCode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDate;

/** Prints values as MySQL does. */
public final class ValueText {
    private static final MathContext FLOAT_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);

    private ValueText() {}

    /** The text of a value of a known type. NULL prints as the word. */
    public static String of(Value value, DataType type) {
        if (value instanceof Value.Real real && type.kind() == TypeKind.FLOAT) {
            return real(new BigDecimal(finite(real)).round(FLOAT_DIGITS));
        } else if (value instanceof Value.DateTime time && !type.hidesZeroFraction()) {
            return dateTime(time, type.scale());
        } else if (value instanceof Value.Time time) {
            return time(time.micros(), type.scale());
        }
        return of(value);
    }

    /** The text of a value on its own: a fraction of a second is printed only when it is not zero. */
    public static String of(Value value) {
        if (value instanceof Value.Text text) {
            return text.value();
        } else if (value instanceof Value.Int number) {
            return Long.toString(number.value());
        } else if (value instanceof Value.Decimal number) {
            return number.value().toPlainString();
        } else if (value instanceof Value.Real number) {
            return real(new BigDecimal(NumberOutput.toString(finite(number), true)));
        } else if (value instanceof Value.Date date) {
            return date.toLocalDate().toString();
        } else if (value instanceof Value.DateTime time) {
            return dateTime(time, time.micros() % Value.MICROS_PER_SECOND == 0 ? 0 : 6);
        } else if (value instanceof Value.Time time) {
            return time(time.micros(), time.micros() % Value.MICROS_PER_SECOND == 0 ? 0 : 6);
        } else if (value instanceof Value.Bytes bytes) {
            return new String(bytes.value().toArray(), UTF_8);
        }
        return "NULL";
    }

    /** MySQL has no infinity and no NaN. */
    private static double finite(Value.Real real) {
        if (!Double.isFinite(real.value())) {
            throw ErrorCode.VALUE_OUT_OF_RANGE.error("DOUBLE value is out of range");
        }
        return real.value();
    }

    private static String real(BigDecimal shortest) {
        BigDecimal number = shortest.stripTrailingZeros();
        int point = number.precision() - number.scale();
        if (point >= -14 && (point <= 15 || number.scale() > 0)) {
            return number.toPlainString();
        }
        return number.movePointLeft(point - 1).stripTrailingZeros().toPlainString() + "e" + (point - 1);
    }

    private static String dateTime(Value.DateTime time, int scale) {
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(time.micros(), Value.MICROS_PER_DAY));
        return date + " " + time(Math.floorMod(time.micros(), Value.MICROS_PER_DAY), scale);
    }

    private static String time(long micros, int scale) {
        long seconds = Math.abs(micros) / Value.MICROS_PER_SECOND;
        StringBuilder text = new StringBuilder(micros < 0 ? "-" : "");
        appendTwoDigits(text, seconds / 3600).append(':');
        appendTwoDigits(text, seconds / 60 % 60).append(':');
        appendTwoDigits(text, seconds % 60);
        if (scale > 0) {
            String padded = Long.toString(Value.MICROS_PER_SECOND + Math.abs(micros) % Value.MICROS_PER_SECOND);
            text.append('.').append(padded, 1, 1 + scale);
        }
        return text.toString();
    }

    private static StringBuilder appendTwoDigits(StringBuilder text, long number) {
        return (number < 10 ? text.append('0') : text).append(number);
    }
}
