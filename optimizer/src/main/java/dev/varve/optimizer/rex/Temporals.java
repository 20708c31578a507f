package dev.varve.optimizer.rex;

import dev.varve.api.routine.LenientTimes;
import dev.varve.api.routine.Routine;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.TypedValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexNode;

/** Reads any value as a date or a time, as MySQL does where one is wanted. What is neither becomes NULL. */
public final class Temporals {
    public static final long LONGEST_TIME = LenientTimes.LONGEST_TIME;

    /** The name of the calls that move their first operand to another time zone, and are NULL only if it is. */
    public static final String ZONE_SHIFT = "CONVERT_TZ";

    /** More than any two time zones are apart. */
    public static final long WIDEST_SHIFT = 32 * 3600 * Value.MICROS_PER_SECOND;

    /** The engine reads the usual spelling itself. */
    private static final String USUAL_SPELLING =
            "CASE WHEN regexp_full_match($0, '\\d{4}-\\d\\d-\\d\\d(?:[ T](?:[01]\\d|2[0-3]):\\d\\d:\\d\\d(?:\\.\\d{1,6})?)?') THEN TRY_CAST($0 AS TIMESTAMP) ELSE make_timestamp($1) END";

    private static final Pattern ENDS_WITH_OFFSET = Pattern.compile(":\\d.*[+-]\\d\\d:\\d\\d\\s*\\z");

    private static final int LAST_YEAR = 9999;

    static final String TO_DATETIME = "TO_DATETIME";
    static final String JSON_TIME = "JSON_TIME";
    static final String IN_CALENDAR = "IN_CALENDAR";
    /** How the names start of the calls that count an interval's units, and are NULL for too many. */
    public static final String SPAN_OF = "SPAN OF ";
    /** The name of the call that moves a time, and is NULL past {@link #LONGEST_TIME}. */
    public static final String WITHIN_TIME = "MOVED_TIME";
    /** The name of the call that caps a count of microseconds at {@link #LONGEST_TIME}. */
    public static final String CAPPED_TIME = "CAPPED_TIME";

    private Temporals() {}

    /** A DATE or a date and time, whichever the value is. A constant text keeps only the precision that it was written with. */
    public static RexNode temporal(RexNode value) {
        DataType type = Rex.type(value);
        Value known = Rex.valueOf(value);
        if (type.kind().hasDate()) {
            return value;
        } else if (!Types.isScalar(type)) {
            throw Nested.unfit(type, DataType.datetime(0));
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
            if (!isLost(value, time)) {
                return Rex.constant(
                        time,
                        time instanceof Value.Date
                                ? DataType.DATE
                                : DataType.datetime(
                                        time.isNull() && !number && !known.isNull()
                                                ? Types.MAX_TIME_SCALE
                                                : scale(value)));
            }
        }
        DataType result = DataType.datetime(scale(value));
        return number
                ? Rex.call(
                        TO_DATETIME,
                        result,
                        "make_timestamp($0)",
                        Routines.call(Routine.NUMBER_TO_DATETIME, DataType.BIGINT, Numbers.digits(value)))
                : Rex.call(
                        TO_DATETIME,
                        result,
                        USUAL_SPELLING,
                        unquoted(value),
                        Routines.call(
                                Routine.TEXT_TO_DATETIME, DataType.BIGINT, unquoted(value), StatementClock.zone()));
    }

    /** For a value that may be a date whose month or day is 0: its digits as YYYYMMDD, which are NULL if it is none. */
    public static Optional<RexNode> partialDate(RexNode value) {
        Value date = Rex.valueOf(temporal(value));
        if (Types.isTemporal(Rex.type(value)) || Rex.kind(value) == TypeKind.NULL || (date != null && !date.isNull())) {
            return Optional.empty();
        }
        boolean number = Rex.kind(value).isNumeric();
        return Optional.of(Routines.call(
                Routine.PARTIAL_DATE,
                DataType.BIGINT,
                number ? Numbers.digits(value) : unquoted(value),
                Rex.of(number ? 1 : 0)));
    }

    /** As {@link #temporal}, for a function that in MySQL also reads a date whose month or day is 0. A row with one is refused. */
    public static RexNode wholeDate(RexNode value, String function) {
        RexNode temporal = temporal(value);
        return partialDate(value)
                .map(digits -> Rex.call(
                        "WHOLE_DATE",
                        Rex.type(temporal),
                        "coalesce($0, CASE WHEN $1 IS NOT NULL THEN "
                                + SqlText.refusal(function + " of a date whose month or day is 0") + " END)",
                        temporal,
                        digits))
                .orElse(temporal);
    }

    public static RexNode date(RexNode value) {
        RexNode temporal = temporal(value);
        return Rex.kind(temporal) == TypeKind.DATE
                ? temporal
                : Rex.rising("DATE", DataType.DATE, Template.CAST, Temporals::dateOf, temporal);
    }

    public static RexNode dateTime(RexNode value) {
        RexNode temporal = temporal(value);
        return Rex.kind(temporal) == TypeKind.DATE ? dateTime(temporal, DataType.datetime(0)) : temporal;
    }

    /** A date and time, rounded to the scale of a type. */
    public static RexNode dateTime(RexNode value, DataType target) {
        RexNode temporal = temporal(value);
        if (Rex.type(temporal).scale() <= target.scale()) {
            return Rex.rising("CAST", target, Template.CAST, Value::asDateTime, temporal);
        }
        long step = step(target.scale());
        return onTheCalendar(floor(temporal, target, step / 2, step));
    }

    /** NULL for a time that was rounded up into the year 10000. */
    private static RexNode onTheCalendar(RexNode dateTime) {
        Value end = Value.of(LocalDateTime.of(10_000, 1, 1, 0, 0));
        Value known = Rex.valueOf(dateTime);
        if (known != null) {
            return known.compareTo(end) < 0 ? dateTime : Rex.constant(Value.NULL, Rex.type(dateTime));
        }
        Formula formula = new Formula.Partial(
                operands -> Optional.of(operands.get(0)).filter(time -> time.compareTo(end) < 0),
                Formula.Extremes.AT_THE_ENDS);
        return Rex.call("CAST", Rex.type(dateTime), "nullif($0, TIMESTAMP '10000-01-01')", formula, dateTime);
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
        DataType result = Types.time(
                known instanceof Value.Text text && text.value().matches("-?\\d+\\.\\d+")
                        ? Math.min(new BigDecimal(text.value()).scale(), Types.MAX_TIME_SCALE)
                        : scale(value));
        if (known != null && !known.isNull() && type.kind() != TypeKind.JSON) {
            Value time = number ? LenientTimes.duration(known.asDecimal()) : LenientTimes.duration(ValueText.of(known));
            if (!isLost(value, time)) {
                return Rex.constant(time, result);
            }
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
        Value known = Rex.valueOf(temporal);
        if (known != null) {
            return known.isNull() ? temporal : Rex.constant(inCalendar(known), Rex.type(temporal));
        }
        return Rex.call(
                IN_CALENDAR,
                Rex.type(temporal),
                "CASE WHEN $0 >= DATE '0000-01-01' AND $0 < DATE '10000-01-01' THEN $0 END",
                new Formula.Partial(operands -> Optional.of(inCalendar(operands.get(0))), Formula.Extremes.AT_THE_ENDS),
                temporal);
    }

    private static Value inCalendar(Value time) {
        int year = time.asDateTime().toLocalDateTime().getYear();
        return year >= 0 && year <= LAST_YEAR ? time : Value.NULL;
    }

    /** A time in UTC, as a clock in a zone shows it. */
    public static RexNode fromUtc(RexNode utc, ZoneId zone) {
        return shift(utc, zone, 1, "timezone($1, timezone('UTC', $0))");
    }

    /** The engine settles the times that a change of the clocks skips or repeats otherwise than MySQL, so a routine does. */
    public static RexNode toUtc(RexNode local, ZoneId zone) {
        return shift(
                local,
                zone,
                -1,
                "make_timestamp(CAST(" + Routine.CONVERT_TZ.sql("CAST(epoch_us($0) AS VARCHAR)", "$1", "'UTC'")
                        + " AS BIGINT))");
    }

    private static RexNode shift(RexNode time, ZoneId zone, int direction, String byRules) {
        if (!(zone.normalized() instanceof ZoneOffset offset)) {
            return Rex.call(ZONE_SHIFT, Rex.type(time), byRules, time, Rex.of(zone.getId()));
        }
        long micros = Value.MICROS_PER_SECOND * offset.getTotalSeconds() * direction;
        return micros == 0
                ? time
                : Rex.rising(
                        ZONE_SHIFT,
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

    /** A constant string brings only the digits that it was written with. */
    public static int scale(RexNode value) {
        Value known = Rex.valueOf(value);
        return (known instanceof Value.Text && Rex.kind(value).isText()) || known instanceof Value.Bytes
                ? TypedValue.fractionDigits(ValueText.of(known))
                : scale(Rex.type(value));
    }

    /** Whether a write would take a constant for NULL, or read only its start. It is then read as a column is, so that only a row that reaches it fails. */
    private static boolean isLost(RexNode constant, Value read) {
        return (Numbers.isStrict(constant) || Rex.kind(constant).isBinary())
                && !Value.NULL.equals(Rex.valueOf(constant))
                && (read.isNull()
                        || (Rex.valueOf(constant) instanceof Value.Text text
                                && !LenientTimes.isReadWhole(text.value(), read instanceof Value.Time)));
    }

    private static long step(int scale) {
        return BigInteger.TEN.pow(Types.MAX_TIME_SCALE - scale).longValue();
    }

    private static Value dateOf(Value time) {
        return new Value.Date((int) Math.floorDiv(time.asDateTime().micros(), Value.MICROS_PER_DAY));
    }

    private static RexNode unquoted(RexNode value) {
        return Rex.kind(value) == TypeKind.JSON
                ? Rex.call(JSON_TIME, DataType.TEXT, "CASE WHEN $0 LIKE '\"%' THEN trim($0, '\"') END", value)
                : Texts.text(value);
    }

    /** The operand of {@link #inCalendar}, and any other value as it is. */
    public static RexNode withoutCalendarCheck(RexNode temporal) {
        return Rex.isCall(temporal, IN_CALENDAR) ? Rex.operand(temporal, 0) : temporal;
    }

    /** The start of a period, in the type of the times that the period holds. */
    public static RexNode startAs(RexNode start, DataType type) {
        return type.equals(Rex.type(start))
                ? start
                : Rex.rising(
                        "CAST",
                        type,
                        Template.CAST,
                        time -> type.kind() == TypeKind.DATE
                                ? Value.of(time.asDateTime().toLocalDateTime().toLocalDate())
                                : time.asDateTime(),
                        start);
    }
}
