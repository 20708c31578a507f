package dev.varve.optimizer.snapshot;

import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Optional;

/** The units that time is partitioned and truncated by. Weeks start on Monday. */
public enum CalendarUnit {
    SECOND(ChronoUnit.SECONDS, 1),
    MINUTE(ChronoUnit.MINUTES, 1),
    HOUR(ChronoUnit.HOURS, 1),
    DAY(ChronoUnit.DAYS, 1),
    WEEK(ChronoUnit.DAYS, 7),
    MONTH(ChronoUnit.MONTHS, 1),
    QUARTER(ChronoUnit.MONTHS, 3),
    YEAR(ChronoUnit.MONTHS, 12);

    /** Periods are counted from this Monday. */
    private static final LocalDateTime ORIGIN = LocalDateTime.of(1, 1, 1, 0, 0);

    private final ChronoUnit base;
    private final int multiple;

    CalendarUnit(ChronoUnit base, int multiple) {
        this.base = base;
        this.multiple = multiple;
    }

    /** The unit with this name, in any case. */
    public static Optional<CalendarUnit> named(String name) {
        return Arrays.stream(values())
                .filter(unit -> unit.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public LocalDateTime plus(LocalDateTime time, long count) {
        return time.plus(count * multiple, base);
    }

    /** The start of the period of {@code count} units that holds a time. */
    public LocalDateTime floor(LocalDateTime time, int count) {
        long elapsed = base.between(ORIGIN, time);
        if (ORIGIN.plus(elapsed, base).isAfter(time)) {
            elapsed--;
        }
        long step = (long) count * multiple;
        return ORIGIN.plus(Math.floorDiv(elapsed, step) * step, base);
    }

    public boolean isUnderADay() {
        return compareTo(DAY) < 0;
    }
}
