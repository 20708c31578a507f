package dev.varve.optimizer.rex;

import dev.varve.api.routine.LenientTimes;
import dev.varve.api.routine.Routine;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.TypedValue;
import java.math.BigInteger;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/** Reads any value as a date or a time, as MySQL does where one is wanted. What is neither becomes NULL. */
public final class Temporals {
    public static final long LONGEST_TIME = LenientTimes.LONGEST_TIME;

    /** The engine reads the usual spelling itself. */
    private static final String USUAL_SPELLING =
            "CASE WHEN regexp_full_match($0, '\\d{4}-\\d\\d-\\d\\d(?:[ T](?:[01]\\d|2[0-3]):\\d\\d:\\d\\d(?:\\.\\d{1,6})?)?') THEN TRY_CAST($0 AS TIMESTAMP) ELSE make_timestamp($1) END";

    private static final Pattern ENDS_WITH_OFFSET = Pattern.compile(":\\d.*[+-]\\d\\d:\\d\\d\\s*\\z");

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
        }
        boolean number = type.kind().isNumeric();
        String text = known == null ? "" : ValueText.of(known);
        if (known != null
                && type.kind() != TypeKind.JSON
                && !ENDS_WITH_OFFSET.matcher(text).find()) {
            Value time = number && !known.isNull()
                    ? LenientTimes.moment(known.asDecimal())
                    : LenientTimes.moment(text, ZoneOffset.UTC);
            return Rex.constant(time, time instanceof Value.Date ? DataType.DATE : DataType.datetime(scale(value)));
        }
        DataType result = DataType.datetime(scale(value));
        return number
                ? Rex.call(
                        "TO_DATETIME",
                        result,
                        "make_timestamp($0)",
                        Routines.call(Routine.NUMBER_TO_DATETIME, DataType.BIGINT, Numbers.digits(value)))
                : Rex.call(
                        "TO_DATETIME",
                        result,
                        USUAL_SPELLING,
                        unquoted(value),
                        Routines.call(
                                Routine.TEXT_TO_DATETIME, DataType.BIGINT, unquoted(value), StatementClock.zone()));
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
        }
        boolean number = type.kind().isNumeric();
        DataType result = Types.time(scale(value));
        if (known != null && !known.isNull() && type.kind() != TypeKind.JSON) {
            return Rex.constant(
                    number ? LenientTimes.duration(known.asDecimal()) : LenientTimes.duration(ValueText.of(known)),
                    result);
        }
        return number
                ? Routines.call(Routine.NUMBER_TO_TIME, result, Numbers.digits(value))
                : Routines.call(Routine.TEXT_TO_TIME, result, unquoted(value));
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

    /** A constant text brings only the digits that it was written with. */
    private static int scale(RexNode value) {
        return Rex.valueOf(value) instanceof Value.Text text
                ? TypedValue.fractionDigits(text.value())
                : scale(Rex.type(value));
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
