package dev.varve.client.load;

import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.read.BadValue;
import dev.varve.client.read.Cell;
import dev.varve.client.read.Dates;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.Numbers;
import dev.varve.client.read.Spelling;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The type of a new column, from all its values: one that gives each of them back. */
final class TypeGuess {
    private static final int WIDEST_DECIMAL = 38;
    private static final int NARROW_DECIMAL = 18;
    private static final int LONGEST_SCALE = 30;
    private static final int DOUBLE_DIGITS = 17;

    /** Digits left free for the greater values of later loads. */
    private static final int HEADROOM = 4;

    private static final Pattern CLOCK = Pattern.compile("\\d\\d:[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?");

    private enum Shape {
        TEXT("text"),
        NUMBER("numbers"),
        DATE("dates"),
        TIME("times"),
        BOOLEAN("true and false"),
        DOCUMENT("JSON");

        private final String plural;

        Shape(String plural) {
            this.plural = plural;
        }
    }

    /** The values of one shape: how many, and where the first is. */
    private static final class Sighting {
        final String place;
        final String value;
        final boolean isFirst;
        long count;

        Sighting(String place, String value, boolean isFirst) {
            this.isFirst = isFirst;
            this.place = place;
            this.value = value;
        }
    }

    private final String name;
    private final boolean named;
    private final Map<Shape, Sighting> sightings = new EnumMap<>(Shape.class);
    private final Set<ColumnType> declared = new LinkedHashSet<>();
    private boolean hasCodes;
    private boolean hasTimes;
    private boolean hasUnreadable;
    private @Nullable String firstUnreadable;
    private boolean hasFractions;
    private boolean fitsLong = true;
    private boolean fitsDouble = true;
    private int wholeDigits = 1;
    private int scale;

    /** {@code named} is false if the files give the column no name. */
    TypeGuess(String name, boolean named) {
        this.name = name;
        this.named = named;
    }

    /** Whether it has neither a name nor a value. */
    boolean isNothing() {
        return !named && sightings.isEmpty() && declared.isEmpty();
    }

    boolean hasText() {
        return sightings.containsKey(Shape.TEXT);
    }

    String name() {
        return name;
    }

    /** Where the first number or date is that cannot be read, and why. */
    @Nullable
    String firstUnreadable() {
        return firstUnreadable;
    }

    void declare(ColumnType type) {
        declared.add(type);
    }

    void add(Cell cell, Spelling spelling, InputFile file, long line) {
        if (cell.isMissing()) {
            return;
        }
        // "(5)" is a number among numbers and text among text, so it has no vote.
        boolean follows = cell.kind() == Cell.Kind.UNTYPED
                && Numbers.isAccountants(cell.text().strip());
        Shape shape = follows ? Shape.NUMBER : shape(cell);
        if (!follows) {
            sightings.computeIfAbsent(shape, unused -> new Sighting(file.place(line), cell.text(), sightings.isEmpty()))
                    .count++;
        }
        try {
            if (shape == Shape.NUMBER) {
                measure(new BigDecimal(spelling.number(cell)));
            } else if (shape == Shape.DATE) {
                Dates.Moment moment = spelling.moment(cell);
                hasUnreadable |= !moment.isInCalendar();
                hasTimes |= !moment.time().isEmpty();
                hasFractions |= !moment.fraction().isEmpty();
            } else if (shape == Shape.TIME) {
                hasFractions |= cell.text().contains(".");
            }
        } catch (BadValue leftToTheLoad) {
            // If the column gets this shape's type, the load meets the value again and reports it.
            hasUnreadable = true;
            if (firstUnreadable == null) {
                firstUnreadable = file.place(line) + ": " + leftToTheLoad.describe(name, cell.text());
            }
        }
    }

    private Shape shape(Cell cell) {
        String text = cell.text().strip();
        if (cell.kind() == Cell.Kind.NUMBER) {
            return Shape.NUMBER;
        } else if (cell.kind() == Cell.Kind.DOCUMENT) {
            return Shape.DOCUMENT;
        } else if (cell.kind() == Cell.Kind.UNTYPED) {
            if (Numbers.isCode(text)) {
                hasCodes = true;
                return Shape.TEXT;
            } else if (Numbers.looksLikeOne(text)) {
                return Shape.NUMBER;
            } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
                return Shape.BOOLEAN;
            }
        }
        return Dates.looksLikeOne(text) ? Shape.DATE : CLOCK.matcher(text).matches() ? Shape.TIME : Shape.TEXT;
    }

    private void measure(BigDecimal number) {
        int whole = number.precision() - number.scale();
        wholeDigits = Math.max(wholeDigits, whole);
        scale = Math.max(scale, number.scale());
        fitsLong &= whole <= NARROW_DECIMAL || number.toBigInteger().bitLength() < Long.SIZE;
        fitsDouble &= number.precision() <= DOUBLE_DIGITS && Math.abs(whole) <= 308;
    }

    /** A column that is mostly of one type has stray values. Unless their rows may be skipped, the user has to decide. */
    ColumnType type(boolean skipsBadRows) {
        if (!declared.isEmpty()) {
            if (declared.size() > 1) {
                throw new Failure("The files give column " + Failure.quote(name) + " the types "
                        + declared.stream().map(ColumnType::sql).collect(Collectors.joining(" and "))
                        + "; choose one with --type");
            }
            return declared.iterator().next();
        }
        long values = sightings.values().stream()
                .mapToLong(sighting -> sighting.count)
                .sum();
        Shape most = sightings.entrySet().stream()
                .filter(entry -> 2 * entry.getValue().count > values)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(Shape.TEXT);
        if (most == Shape.TEXT
                || (hasCodes && most == Shape.NUMBER)
                || (most == Shape.DOCUMENT && sightings.size() > 1)) {
            return ColumnType.TEXT;
        }
        sightings.forEach((shape, stray) -> {
            if (shape != most && !skipsBadRows) {
                throw new Failure(stray.place + ": column " + Failure.quote(name) + " holds mostly " + most.plural
                        + ", but here " + Failure.quote(stray.value) + "; give --type " + Failure.quote(name + "=TEXT")
                        + " or another type, --null if it means no value, or --skip-bad-rows"
                        + (stray.isFirst ? "; if this line is the header, give --header-line" : ""));
            }
        });
        return switch (most) {
            case NUMBER -> number();
            case DATE -> temporal();
            case TIME -> ColumnType.parse(hasFractions ? "TIME(6)" : "TIME");
            case BOOLEAN -> ColumnType.parse("BOOLEAN");
            case DOCUMENT -> ColumnType.parse("JSON");
            case TEXT -> ColumnType.TEXT;
        };
    }

    /** A type that takes every value, which is text if no other does. */
    ColumnType widest() {
        if (hasUnreadable || sightings.size() + Math.min(1, declared.size()) > 1) {
            return ColumnType.TEXT;
        } else if (declared.size() <= 1) {
            return type(false);
        } else if (declared.stream()
                .allMatch(type -> type.kind() == ColumnType.Kind.DATE || type.kind() == ColumnType.Kind.DATETIME)) {
            return ColumnType.parse("DATETIME(6)");
        } else if (!declared.stream().allMatch(type -> type.kind().isNumber())) {
            return declared.stream().anyMatch(type -> type.kind() == ColumnType.Kind.BINARY)
                    ? ColumnType.parse("BLOB")
                    : ColumnType.TEXT;
        } else if (declared.stream().anyMatch(type -> type.kind() == ColumnType.Kind.REAL)) {
            return ColumnType.parse("DOUBLE");
        }
        return ColumnType.parse(
                declared.stream().noneMatch(type -> type.sql().matches("DECIMAL.*|LARGEINT|BIGINT UNSIGNED"))
                        ? "BIGINT"
                        : "DECIMAL(" + WIDEST_DECIMAL + ","
                                + declared.stream()
                                        .mapToInt(ColumnType::scale)
                                        .max()
                                        .orElse(0) + ")");
    }

    /** The type of a column that has to hold dates, whatever else is in it. */
    ColumnType temporal() {
        return declared.stream()
                .filter(type -> type.kind() == ColumnType.Kind.DATE || type.kind() == ColumnType.Kind.DATETIME)
                .max(Comparator.comparing(ColumnType::kind).thenComparing(ColumnType::scale))
                .orElse(ColumnType.parse(
                        hasFractions ? "DATETIME(6)" : hasTimes || !declared.isEmpty() ? "DATETIME" : "DATE"));
    }

    private ColumnType number() {
        int digits = wholeDigits + scale;
        if (scale == 0 && fitsLong) {
            return ColumnType.parse("BIGINT");
        } else if (digits <= WIDEST_DECIMAL && scale <= LONGEST_SCALE) {
            return ColumnType.parse("DECIMAL(" + (digits + HEADROOM <= NARROW_DECIMAL ? NARROW_DECIMAL : WIDEST_DECIMAL)
                    + "," + scale + ")");
        }
        return fitsDouble ? ColumnType.parse("DOUBLE") : ColumnType.TEXT;
    }
}
