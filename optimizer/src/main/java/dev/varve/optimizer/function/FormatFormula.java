package dev.varve.optimizer.function;

import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Formula;
import dev.varve.optimizer.rex.Formula.Box;
import dev.varve.optimizer.snapshot.CalendarUnit;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Optional;

/**
 * The engine's strftime, for the specifiers that print a fixed number of digits. Texts are in the order of their times if
 * the specifiers run from larger to smaller with no gap, and whatever is larger than the first does not change.
 */
final class FormatFormula {
    static final Formula STRFTIME = new Formula.Partial(FormatFormula::print, FormatFormula::extremes);

    private record Digits(ChronoField field, int width) {}

    private static final String SPECIFIERS = "YmdHMSf";
    private static final List<Digits> DIGITS = List.of(
            new Digits(ChronoField.YEAR, 4),
            new Digits(ChronoField.MONTH_OF_YEAR, 2),
            new Digits(ChronoField.DAY_OF_MONTH, 2),
            new Digits(ChronoField.HOUR_OF_DAY, 2),
            new Digits(ChronoField.MINUTE_OF_HOUR, 2),
            new Digits(ChronoField.SECOND_OF_MINUTE, 2),
            new Digits(ChronoField.MICRO_OF_SECOND, 6));

    /** The unit of each specifier but the last. */
    private static final List<CalendarUnit> UNITS = List.of(
            CalendarUnit.YEAR,
            CalendarUnit.MONTH,
            CalendarUnit.DAY,
            CalendarUnit.HOUR,
            CalendarUnit.MINUTE,
            CalendarUnit.SECOND);

    private static final int LAST_YEAR = 9999;

    private FormatFormula() {}

    private static Optional<Value> print(List<Value> operands) {
        LocalDateTime time = TimeFormulas.time(operands.get(0));
        String format = ((Value.Text) operands.get(1)).value();
        if (time.getYear() < 1 || time.getYear() > LAST_YEAR) {
            return Optional.empty();
        }
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < format.length(); i++) {
            if (format.charAt(i) != '%') {
                text.append(format.charAt(i));
                continue;
            }
            int specifier = SPECIFIERS.indexOf(format.charAt(++i));
            if (specifier < 0) {
                return Optional.empty();
            }
            Digits digits = DIGITS.get(specifier);
            String number = Integer.toString(time.get(digits.field()));
            text.append("0".repeat(digits.width() - number.length())).append(number);
        }
        return Optional.of(Value.of(text.toString()));
    }

    private static Optional<Box> extremes(Box box) {
        String format = ((Value.Text) box.low().get(1)).value();
        StringBuilder used = new StringBuilder();
        for (int i = format.indexOf('%'); i >= 0; i = format.indexOf('%', i + 2)) {
            used.append(format.charAt(i + 1));
        }
        int first = SPECIFIERS.indexOf(used.toString());
        boolean ordered = first == 0 || (first > 0 && TimeFormulas.liesInOne(UNITS.get(first - 1), box));
        return ordered && box.isFixed(1) ? Optional.of(box) : Optional.empty();
    }
}
