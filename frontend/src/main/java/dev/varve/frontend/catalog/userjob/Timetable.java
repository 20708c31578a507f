package dev.varve.frontend.catalog.userjob;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When scheduled SQL runs: once, or at {@code starts} and after each further period.
 *
 * @param ends the last moment at which a run may be due
 */
public record Timetable(
        Instant starts, @Nullable Period every, @Nullable Instant ends) {
    /** No run is due later, so that every zone can show its time. */
    public static final Instant LAST = Instant.parse("9999-12-31T00:00:00Z");

    /** MySQL's units, each with the sizes of the fields that its text has, in months or seconds. The catalog stores these names. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    public enum Unit {
        YEAR(true, 12),
        QUARTER(true, 3),
        MONTH(true, 1),
        YEAR_MONTH(true, 12, 1),
        WEEK(false, 604_800),
        DAY(false, 86_400),
        HOUR(false, 3600),
        MINUTE(false, 60),
        SECOND(false, 1),
        DAY_HOUR(false, 86_400, 3600),
        DAY_MINUTE(false, 86_400, 3600, 60),
        DAY_SECOND(false, 86_400, 3600, 60, 1),
        HOUR_MINUTE(false, 3600, 60),
        HOUR_SECOND(false, 3600, 60, 1),
        MINUTE_SECOND(false, 60, 1);

        private final boolean ofMonths;
        private final List<Integer> fields;

        Unit(boolean ofMonths, Integer... fields) {
            this.ofMonths = ofMonths;
            this.fields = List.of(fields);
        }

        public List<Integer> fields() {
            return fields;
        }
    }

    /** {@code length} is in months or seconds, as the unit is. */
    public record Period(long length, Unit unit) {
        /** As it stands between EVERY and the unit. */
        public String amount() {
            if (unit.fields.size() == 1) {
                return Long.toString(length / unit.fields.get(0));
            }
            StringBuilder text = new StringBuilder("'");
            long rest = length;
            for (int size : unit.fields) {
                text.append(rest / size).append(unit.ofMonths ? '-' : size == Unit.DAY.fields.get(0) ? ' ' : ':');
                rest %= size;
            }
            return text.substring(0, text.length() - 1) + "'";
        }

        /** Whole days and months keep the time of day when a zone's clocks change. */
        private ChronoUnit step() {
            return unit.ofMonths
                    ? ChronoUnit.MONTHS
                    : length % Duration.ofDays(1).toSeconds() == 0 ? ChronoUnit.DAYS : ChronoUnit.SECONDS;
        }

        private long steps() {
            return step() == ChronoUnit.DAYS ? Duration.ofSeconds(length).toDays() : length;
        }

        public Instant after(Instant time, ZoneId zone) {
            return time.atZone(zone).plus(steps(), step()).toInstant();
        }
    }

    /** The first run that is due at or after a moment, if there is one. Each is counted from the start, so the 31st comes back after a short month. */
    public @Nullable Instant firstFrom(Instant moment, ZoneId zone) {
        if (every == null) {
            return starts.isBefore(moment) ? null : starts;
        }
        ZonedDateTime first = starts.atZone(zone);
        long periods = Math.max(0, every.step().between(first, moment.atZone(zone)) / every.steps() - 1);
        Instant due;
        do {
            due = first.plus(periods++ * every.steps(), every.step()).toInstant();
        } while (due.isBefore(moment));
        return due.isAfter(ends != null ? ends : LAST) ? null : due;
    }

    public boolean isOver(Instant now) {
        return every == null ? starts.isBefore(now) : ends != null && ends.isBefore(now);
    }
}
