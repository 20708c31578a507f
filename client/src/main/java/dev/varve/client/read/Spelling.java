package dev.varve.client.read;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How one column of one file writes numbers and dates. An option settles that, or else the first value that has only one
 * reading; a value with two makes it look ahead for such a one. Once settled it never changes, so every pass reads alike.
 */
public final class Spelling {
    private final boolean presumesPoint;
    private final Consumer<Predicate<String>> search;
    private Numbers.@Nullable Mark mark;
    private Dates.@Nullable Order order;
    private boolean searchedForMark;
    private boolean searchedForOrder;

    /**
     * @param presumesPoint whether 1.234 has a decimal point unless the column has shown otherwise
     * @param search shows the column's values to a test until one passes
     */
    Spelling(ReadOptions options, boolean presumesPoint, Consumer<Predicate<String>> search) {
        this.presumesPoint = presumesPoint;
        this.search = search;
        mark = ReadOptions.choice("--decimal", options.decimal, List.of(Numbers.Mark.values()));
        order = ReadOptions.choice("--date-order", options.dateOrder, List.of(Dates.Order.values()));
    }

    /** The number in a program's spelling. */
    public String number(Cell cell) throws BadValue {
        String text = cell.text().strip();
        if (Numbers.isPlain(text)
                && (mark == Numbers.Mark.POINT || cell.kind() == Cell.Kind.NUMBER || text.indexOf('.') < 0)) {
            return text;
        }
        String point = Numbers.Mark.POINT.read(text);
        String comma = Numbers.Mark.COMMA.read(text);
        if (point == null && comma == null) {
            throw new BadValue("is not a number; if it means no value, give it to --null");
        } else if (point != null && (point.equals(comma) || cell.kind() == Cell.Kind.NUMBER)) {
            return point;
        }
        if (mark == null && !settlesMark(text)) {
            if (presumesPoint && text.indexOf(',') < 0) {
                mark = Numbers.Mark.POINT;
            } else if (!searchedForMark) {
                searchedForMark = true;
                search.accept(this::settlesMark);
            }
        }
        if (mark == null) {
            throw new BadValue("may be " + point + " or " + comma + "; give --decimal point or --decimal comma", true);
        }
        String number = mark == Numbers.Mark.POINT ? point : comma;
        if (number == null) {
            throw new BadValue("does not fit the column's decimal "
                    + mark.name().toLowerCase(Locale.ROOT) + "; --decimal chooses the mark");
        }
        return number;
    }

    private boolean settlesMark(String text) {
        boolean point = Numbers.Mark.POINT.read(text) != null;
        if (point == (Numbers.Mark.COMMA.read(text) != null)) {
            return false;
        }
        mark = point ? Numbers.Mark.POINT : Numbers.Mark.COMMA;
        return true;
    }

    public Dates.Moment moment(Cell cell) throws BadValue {
        String text = cell.text().strip();
        boolean depends = Dates.dependsOnOrder(text);
        if (depends && order == null && !settlesOrder(text) && Dates.read(text, Dates.Order.DMY) != null) {
            if (!searchedForOrder) {
                searchedForOrder = true;
                search.accept(this::settlesOrder);
            }
            if (order == null) {
                throw new BadValue(
                        "may have the day or the month first; give --date-order dmy or --date-order mdy", true);
            }
        }
        Dates.Moment moment = Dates.read(text, Objects.requireNonNullElse(order, Dates.Order.DMY));
        if (moment != null) {
            return moment;
        } else if (depends && order != null) {
            throw new BadValue("is not a date in the column's order, "
                    + order.name().toLowerCase(Locale.ROOT) + "; --date-order chooses the order");
        }
        throw new BadValue(
                Numbers.isPlain(text)
                        ? "is a number, not a date; save the column as dates, such as 2024-01-31"
                        : "is not a date with a four-digit year, such as 2024-01-31");
    }

    private boolean settlesOrder(String text) {
        boolean dayFirst = Dates.read(text, Dates.Order.DMY) != null;
        if (dayFirst == (Dates.read(text, Dates.Order.MDY) != null)) {
            return false;
        }
        order = dayFirst ? Dates.Order.DMY : Dates.Order.MDY;
        return true;
    }
}
