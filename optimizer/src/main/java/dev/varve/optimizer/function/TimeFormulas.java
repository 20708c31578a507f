package dev.varve.optimizer.function;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Formula;
import dev.varve.optimizer.rex.Formula.Box;
import dev.varve.optimizer.snapshot.CalendarUnit;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalField;
import java.util.List;
import java.util.Optional;

/** The {@link Formula}s of the parts of a time, and of adding to one. */
final class TimeFormulas {
    /** Every part is at its least on this Monday, and at its greatest at the end of this Sunday in a leap year. */
    private static final Box WHOLE_CYCLE =
            Box.of(Value.of(LocalDateTime.of(2001, 1, 1, 0, 0)), Value.of(LocalDateTime.of(2000, 12, 31, 23, 59, 59)));

    static final Formula DAYS_BETWEEN = new Formula.Partial(
            days -> Optional.of(
                    Value.of((long) ((Value.Date) days.get(0)).epochDay() - ((Value.Date) days.get(1)).epochDay())),
            Formula.Extremes.AT_THE_ENDS);

    private TimeFormulas() {}

    /** A part that starts again with each larger unit. */
    static Formula part(String unit) {
        return switch (unit) {
            case "QUARTER" -> cyclic(IsoFields.QUARTER_OF_YEAR, 0, CalendarUnit.YEAR);
            case "MONTH" -> cyclic(ChronoField.MONTH_OF_YEAR, 0, CalendarUnit.YEAR);
            case "DAYOFYEAR" -> cyclic(ChronoField.DAY_OF_YEAR, 0, CalendarUnit.YEAR);
            case "DAY" -> cyclic(ChronoField.DAY_OF_MONTH, 0, CalendarUnit.MONTH);
            case "WEEKDAY" -> cyclic(ChronoField.DAY_OF_WEEK, -1, CalendarUnit.WEEK);
            case "HOUR" -> cyclic(ChronoField.HOUR_OF_DAY, 0, CalendarUnit.DAY);
            case "MINUTE" -> cyclic(ChronoField.MINUTE_OF_HOUR, 0, CalendarUnit.HOUR);
            case "SECOND" -> cyclic(ChronoField.SECOND_OF_MINUTE, 0, CalendarUnit.MINUTE);
            default -> throw new IllegalArgumentException(unit);
        };
    }

    private static Formula cyclic(TemporalField field, int offset, CalendarUnit cycle) {
        return new Formula.Partial(
                operands -> Optional.of(Value.of(time(operands.get(0)).getLong(field) + offset)),
                box -> Optional.of(liesInOne(cycle, box) ? box : WHOLE_CYCLE));
    }

    /** Whether the first operand stays within one year, month or other unit. */
    static boolean liesInOne(CalendarUnit unit, Box box) {
        return unit.floor(time(box.low().get(0)), 1)
                .equals(unit.floor(time(box.high().get(0)), 1));
    }

    /** A time, moved by a count of months or of microseconds in the direction of {@code sign}. */
    static Formula moved(int sign, boolean months, DataType type) {
        boolean date = type.kind() == TypeKind.DATE;
        return new Formula.Partial(
                operands -> {
                    long count = sign * ((Value.Int) operands.get(1)).value();
                    Value.DateTime moved = months
                            ? Value.of(time(operands.get(0)).plusMonths(count))
                            : new Value.DateTime(operands.get(0).asDateTime().micros() + count);
                    return Optional.of(date ? Value.of(moved.toLocalDateTime().toLocalDate()) : moved);
                },
                months && !date ? TimeFormulas::wholeDays : Formula.Extremes.AT_THE_ENDS);
    }

    /** The last days of a month can all move to one day, each keeping its time, so only whole days stay in order. */
    private static Optional<Box> wholeDays(Box box) {
        LocalDateTime first = CalendarUnit.DAY.floor(time(box.low().get(0)), 1);
        LocalDateTime last =
                CalendarUnit.DAY.floor(time(box.high().get(0)), 1).plusDays(1).minusNanos(1000);
        return Optional.of(new Box(
                List.of(Value.of(first), box.low().get(1)),
                List.of(Value.of(last), box.high().get(1))));
    }

    static LocalDateTime time(Value value) {
        return value.asDateTime().toLocalDateTime();
    }
}
