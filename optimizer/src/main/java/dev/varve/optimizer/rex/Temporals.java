package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TemporalText;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.TypedValue;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.calcite.rex.RexNode;

/** Reads any value as a date or a time, as MySQL does where one is wanted. What is neither becomes NULL. */
public final class Temporals {
    public static final long LONGEST_TIME = (839 * 3600L - 1) * Value.MICROS_PER_SECOND;

    private static final String FROM_TEXT = """
            CASE WHEN regexp_full_match($0, '\\d{4}-\\d\\d-\\d\\d(?:[ T](?:[01]\\d|2[0-3]):\\d\\d:\\d\\d(?:\\.\\d+)?)?') THEN TRY_CAST($0 AS TIMESTAMP) \
            ELSE try_strptime(rtrim(regexp_replace(regexp_replace(regexp_replace(trim($0), \
            '^(\\d\\d|\\d{4})(\\d\\d)(\\d\\d)(?:(\\d\\d)(\\d\\d)(\\d\\d))?(\\.\\d*)?$', '\\1-\\2-\\3-\\4-\\5-\\6\\7'), \
            '[^ T\\d[:punct:]].*', ''), '\\D+', '-', 'g'), '-'), \
            ['%y-%m-%d', '%y-%m-%d-%H-%M', '%y-%m-%d-%H-%M-%S', '%y-%m-%d-%H-%M-%S-%f', \
            '%Y-%m-%d', '%Y-%m-%d-%H', '%Y-%m-%d-%H-%M', '%Y-%m-%d-%H-%M-%S', '%Y-%m-%d-%H-%M-%S-%f']) END""";

    /** $1 is the text with the packed form hhmmss spelled out, and $2 is the text read as a date and time. */
    private static final String TIME_FROM_TEXT = """
            CASE WHEN regexp_full_match($1, '-?\\d{1,4}:[0-5]?\\d(?::[0-5]?\\d(?:\\.\\d*)?)?') \
            THEN (CASE WHEN $1 LIKE '-%' THEN -1 ELSE 1 END) * least(3020399000000, CAST(1000000 * (\
            abs(CAST(split_part($1, ':', 1) AS BIGINT)) * 3600 + CAST(split_part($1, ':', 2) AS BIGINT) * 60 \
            + CAST('0' || split_part($1, ':', 3) AS DECIMAL(18,6))) AS BIGINT)) \
            WHEN contains($0, ':') OR length($0) >= 12 THEN epoch_us($2) - epoch_us(CAST($2 AS DATE)) END""";

    private Temporals() {}

    /** A DATE or a date and time, whichever the value is. A constant text keeps only the precision that it was written with. */
    public static RexNode temporal(RexNode value) {
        DataType type = Rex.type(value);
        Value known = Rex.valueOf(value);
        if (type.kind().hasDate()) {
            return value;
        } else if (type.kind() == TypeKind.TIME) {
            return Rex.call(
                    "TODAY_AT",
                    DataType.datetime(type.scale()),
                    "CAST($0 AS DATE) + to_microseconds($1)",
                    StatementClock.LOCAL.now(),
                    value);
        } else if (known == null) {
            return Rex.call("TO_DATETIME", DataType.datetime(scale(type)), FROM_TEXT, unquoted(value));
        }
        String text = ValueText.of(known).strip();
        Value.DateTime time = TemporalText.dateTime(text, ZoneOffset.UTC);
        if (time == null) {
            return Rex.constant(Value.NULL, DataType.datetime(0));
        }
        boolean dateOnly = text.length() <= "0000-00-00".length() && time.micros() % Value.MICROS_PER_DAY == 0;
        return dateOnly
                ? Rex.constant(dateOf(time))
                : Rex.constant(time, DataType.datetime(TypedValue.fractionDigits(text)));
    }

    public static RexNode date(RexNode value) {
        RexNode temporal = temporal(value);
        return Rex.kind(temporal) == TypeKind.DATE
                ? temporal
                : Rex.rising("DATE", DataType.DATE, "$0", Temporals::dateOf, temporal);
    }

    public static RexNode dateTime(RexNode value) {
        RexNode temporal = temporal(value);
        return Rex.kind(temporal) == TypeKind.DATE ? dateTime(temporal, DataType.datetime(0)) : temporal;
    }

    /** A date and time, rounded to the scale of a type. */
    public static RexNode dateTime(RexNode value, DataType target) {
        RexNode temporal = temporal(value);
        if (Rex.type(temporal).scale() <= target.scale()) {
            return Rex.rising("CAST", target, "$0", Value::asDateTime, temporal);
        }
        long step = step(target.scale());
        return floor(temporal, target, step / 2, step);
    }

    /** A date and time, with the digits past a scale cut off. */
    public static RexNode truncated(RexNode dateTime, int scale) {
        return floor(dateTime, DataType.datetime(scale), 0, step(scale));
    }

    private static RexNode floor(RexNode dateTime, DataType target, long bias, long step) {
        String micros = "(epoch_us($0) + " + bias + ")";
        String template =
                "make_timestamp(" + micros + " - (" + micros + " % " + step + " + " + step + ") % " + step + ")";
        return Rex.rising(
                "CAST",
                target,
                template,
                time -> new Value.DateTime(Math.floorDiv(time.asDateTime().micros() + bias, step) * step),
                dateTime);
    }

    /** A TIME: a duration as it is, or the time of day of a date. */
    public static RexNode time(RexNode value) {
        DataType type = Rex.type(value);
        Value known = Rex.valueOf(value);
        if (type.kind() == TypeKind.TIME) {
            return value;
        } else if (type.kind().hasDate()) {
            return Rex.call("TIME", Types.time(type.scale()), "epoch_us($0) - epoch_us(CAST($0 AS DATE))", value);
        } else if (known == null) {
            RexNode text = unquoted(value);
            RexNode spelled = Rex.call("SPELL_TIME", DataType.TEXT, """
                    CASE WHEN regexp_full_match($0, '-?\\d{1,7}(?:\\.\\d*)?') \
                    THEN regexp_replace(regexp_replace($0, '^(-?)', '\\1000000'), '^(-?)0*(\\d+?)(\\d\\d)(\\d\\d)(\\.\\d*)?$', '\\1\\2:\\3:\\4\\5') \
                    ELSE trim($0) END""", text);
            return Rex.call("TIME", Types.time(scale(type)), TIME_FROM_TEXT, text, spelled, temporal(value));
        }
        String text = ValueText.of(known);
        Value.Time time = TemporalText.time(text);
        if (time == null) {
            return time(temporal(value));
        }
        return Rex.constant(
                new Value.Time(Math.max(-LONGEST_TIME, Math.min(time.micros(), LONGEST_TIME))),
                Types.time(TypedValue.fractionDigits(text)));
    }

    /** A TIME, rounded to a scale. */
    public static RexNode time(RexNode value, int scale) {
        long step = step(scale);
        return Rex.call(
                "CAST",
                Types.time(scale),
                "($0 + sign($0) * CAST(" + step / 2 + " AS BIGINT)) // " + step + " * " + step,
                time(value));
    }

    /** NULL outside the years 0 to 9999, as the result of MySQL's date arithmetic is. */
    public static RexNode inCalendar(RexNode temporal) {
        return Rex.call(
                "IN_CALENDAR",
                Rex.type(temporal),
                "CASE WHEN $0 >= DATE '0000-01-01' AND $0 < DATE '10000-01-01' THEN $0 END",
                temporal);
    }

    /** A time in UTC, as a clock in a zone shows it. */
    public static RexNode fromUtc(RexNode utc, ZoneId zone) {
        return shift(utc, zone, 1, "timezone($1, timezone('UTC', $0))");
    }

    public static RexNode toUtc(RexNode local, ZoneId zone) {
        return shift(local, zone, -1, "timezone('UTC', timezone($1, $0))");
    }

    private static RexNode shift(RexNode time, ZoneId zone, int direction, String byRules) {
        if (!(zone.normalized() instanceof ZoneOffset offset)) {
            return Rex.call("CONVERT_TZ", Rex.type(time), byRules, time, Rex.of(zone.getId()));
        }
        long micros = Value.MICROS_PER_SECOND * offset.getTotalSeconds() * direction;
        return micros == 0
                ? time
                : Rex.rising(
                        "CONVERT_TZ",
                        Rex.type(time),
                        "$0 + to_microseconds(" + micros + ")",
                        value -> new Value.DateTime(value.asDateTime().micros() + micros),
                        time);
    }

    /** The digits of a fraction of a second that a value of some other type may bring. */
    public static int scale(DataType type) {
        return Types.isExact(type) || Types.isTemporal(type)
                ? Math.min(type.scale(), Types.MAX_TIME_SCALE)
                : Types.MAX_TIME_SCALE;
    }

    private static long step(int scale) {
        return BigInteger.TEN.pow(Types.MAX_TIME_SCALE - scale).longValue();
    }

    private static Value dateOf(Value time) {
        return new Value.Date((int) Math.floorDiv(time.asDateTime().micros(), Value.MICROS_PER_DAY));
    }

    private static RexNode unquoted(RexNode value) {
        return Rex.kind(value) == TypeKind.JSON
                ? Rex.call("UNQUOTE", DataType.TEXT, "trim($0, '\"')", value)
                : Texts.text(value);
    }
}
