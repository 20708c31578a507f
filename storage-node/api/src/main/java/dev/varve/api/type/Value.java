package dev.varve.api.type;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.jspecify.annotations.Nullable;

/**
 * One SQL value. Each type has one form: integers of up to 64 signed bits are {@link Int}; DECIMAL, LARGEINT and BIGINT
 * UNSIGNED are {@link Decimal} at the type's scale; JSON is {@link Text}. So two values of one type are equal exactly
 * when SQL groups them together.
 *
 * <p>The order is the one that keys, partition bounds and statistics use: NULL is least and text compares as its UTF-8
 * bytes. Numbers compare with numbers, and dates with date-times; other mixtures are a programming error.
 */
public sealed interface Value extends Comparable<Value> {
    Value NULL = new Null();

    long MICROS_PER_SECOND = 1_000_000L;
    long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    /** Has one instance, {@link #NULL}. */
    final class Null implements Value {
        private Null() {}

        @Override
        public String toString() {
            return "NULL";
        }
    }

    record Int(long value) implements Value {}

    record Decimal(BigDecimal value) implements Value {}

    record Real(double value) implements Value {}

    record Text(String value) implements Value {}

    record Bytes(ByteString value) implements Value {}

    record Date(int epochDay) implements Value {
        public LocalDate toLocalDate() {
            return LocalDate.ofEpochDay(epochDay);
        }
    }

    /** Microseconds since 1970-01-01 00:00:00, with no zone. */
    record DateTime(long micros) implements Value {
        public LocalDateTime toLocalDateTime() {
            return LocalDateTime.ofEpochSecond(
                    Math.floorDiv(micros, MICROS_PER_SECOND),
                    (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000,
                    ZoneOffset.UTC);
        }
    }

    /** A signed duration, as MySQL's TIME is. */
    record Time(long micros) implements Value {}

    static Value of(long value) {
        return new Int(value);
    }

    static Value of(@Nullable String text) {
        return text == null ? NULL : new Text(text);
    }

    static Date of(LocalDate date) {
        return new Date((int) date.toEpochDay());
    }

    static DateTime of(LocalDateTime time) {
        return new DateTime(
                time.toEpochSecond(ZoneOffset.UTC) * MICROS_PER_SECOND + time.getLong(ChronoField.MICRO_OF_SECOND));
    }

    default boolean isNull() {
        return this instanceof Null;
    }

    /** A number, exactly. */
    default BigDecimal asDecimal() {
        if (this instanceof Int number) {
            return BigDecimal.valueOf(number.value());
        }
        return this instanceof Real number ? BigDecimal.valueOf(number.value()) : ((Decimal) this).value();
    }

    /** A date-time, or a date at its midnight. */
    default DateTime asDateTime() {
        return this instanceof Date date ? new DateTime(date.epochDay() * MICROS_PER_DAY) : (DateTime) this;
    }

    @Override
    default int compareTo(Value other) {
        if (isNull() || other.isNull()) {
            return Boolean.compare(other.isNull(), isNull());
        } else if (this instanceof Int a && other instanceof Int b) {
            return Long.compare(a.value(), b.value());
        } else if (this instanceof Date || this instanceof DateTime) {
            return Long.compare(asDateTime().micros(), other.asDateTime().micros());
        } else if (this instanceof Text text) {
            return compareCodePoints(text.value(), ((Text) other).value());
        } else if (this instanceof Real a && other instanceof Real b) {
            return Double.compare(a.value() + 0.0, b.value() + 0.0);
        } else if (this instanceof Bytes bytes) {
            return bytes.value().compareTo(((Bytes) other).value());
        } else if (this instanceof Time time) {
            return Long.compare(time.micros(), ((Time) other).micros());
        }
        return asDecimal().compareTo(other.asDecimal());
    }

    /** String.compareTo orders by UTF-16 units, which differs from UTF-8 above U+FFFF. */
    private static int compareCodePoints(String a, String b) {
        int shared = Math.min(a.length(), b.length());
        for (int i = 0; i < shared; i++) {
            if (a.charAt(i) != b.charAt(i)) {
                return Integer.compare(a.codePointAt(i), b.codePointAt(i));
            }
        }
        return Integer.compare(a.length(), b.length());
    }
}
