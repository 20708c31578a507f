package dev.varve.optimizer.rewrite;

import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Scalar;
import dev.varve.optimizer.rex.Template;
import dev.varve.optimizer.snapshot.CalendarUnit;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/**
 * A division of time into periods, of some seconds or else of some months. All are counted from the same Monday, as {@link CalendarUnit}'s are.
 * A call has a grain if it gives one value for all the times of each period. Calls are told apart by their SQL, so an unknown one has none.
 */
record Grain(long seconds, long months) {
    private static final long DAY = 86_400;
    private static final Pattern FLOOR = Pattern.compile(
            "date_trunc\\('(?<unit>\\w+)', \\$0\\)|time_bucket\\(INTERVAL (?<count>\\d+) (?<units>\\w+), \\$0, TIMESTAMP '0001-01-01'\\)");
    private static final Pattern FIELD =
            Pattern.compile("(?i)(year|quarter|month|day|dayofyear|hour|minute)\\(\\$0\\)");

    private static Grain of(CalendarUnit unit, long count) {
        LocalDateTime start = LocalDateTime.of(2001, 1, 1, 0, 0);
        return unit.compareTo(CalendarUnit.MONTH) < 0
                ? new Grain(ChronoUnit.SECONDS.between(start, unit.plus(start, 1)) * count, 0)
                : new Grain(0, ChronoUnit.MONTHS.between(start, unit.plus(start, 1)) * count);
    }

    /** Of a call that gives the start of its operand's period. */
    static Optional<Grain> ofFloor(RexNode call) {
        Matcher floor = FLOOR.matcher(sql(call));
        if (floor.matches()) {
            return CalendarUnit.named(Objects.requireNonNullElseGet(floor.group("unit"), () -> floor.group("units")))
                    .map(unit -> of(unit, floor.group("count") == null ? 1 : Long.parseLong(floor.group("count"))));
        }
        return Rex.isCall(call, "DATE") && isCast(call) ? Optional.of(new Grain(DAY, 0)) : Optional.empty();
    }

    /** With respect to the call's first operand. */
    static Optional<Grain> of(RexNode call) {
        Matcher field = FIELD.matcher(sql(call));
        if (field.matches()) {
            return Optional.of(of(CalendarUnit.named(field.group(1)).orElse(CalendarUnit.DAY), 1));
        } else if (sql(call).equals("strftime($0, $1)")
                && Rex.valueOf(Rex.operand(call, 1)) instanceof Value.Text format) {
            String fields = Pattern.compile("%-?(.)")
                    .matcher(format.value())
                    .results()
                    .map(specifier -> specifier.group(1))
                    .collect(Collectors.joining());
            return Stream.of(
                            Map.entry("[%Yy]*", CalendarUnit.YEAR),
                            Map.entry("[%YymbB]*", CalendarUnit.MONTH),
                            Map.entry("[%YymbBdjaAw]*", CalendarUnit.DAY),
                            Map.entry("[%YymbBdjaAwHIp]*", CalendarUnit.HOUR),
                            Map.entry("[%YymbBdjaAwHIpM]*", CalendarUnit.MINUTE))
                    .filter(each -> fields.matches(each.getKey()))
                    .findFirst()
                    .map(each -> of(each.getValue(), 1));
        }
        return ofFloor(call);
    }

    /** A time without the calls around it that leave its value as it is. */
    static RexNode bare(RexNode time) {
        boolean same = Rex.isCall(time, "CAST")
                && isCast(time)
                && Rex.kind(time) != TypeKind.DATE
                && Rex.kind(time).hasDate()
                && Rex.type(time).scale() >= Rex.type(Rex.operand(time, 0)).scale();
        return same ? bare(Rex.operand(time, 0)) : time;
    }

    private static boolean isCast(RexNode call) {
        return sql(call).equals(Template.CAST.engine())
                && !Rex.isPredicate(Rex.operand(call, 0))
                && Rex.kind(Rex.operand(call, 0)).hasDate();
    }

    private static String sql(RexNode call) {
        return Rex.operator(call) instanceof Scalar scalar ? scalar.template().engine() : "";
    }

    /** Whether each of its periods is made of whole periods of another. */
    boolean isMadeOf(Grain finer) {
        return finer.months > 0
                ? months > 0 && months % finer.months == 0
                : (months > 0 ? DAY : seconds) % finer.seconds == 0;
    }

    boolean beginsAt(Value time) {
        LocalDateTime at = time.asDateTime().toLocalDateTime();
        return months + seconds <= Integer.MAX_VALUE
                && (months > 0
                                ? CalendarUnit.MONTH.floor(at, (int) months)
                                : CalendarUnit.SECOND.floor(at, (int) seconds))
                        .equals(at);
    }
}
