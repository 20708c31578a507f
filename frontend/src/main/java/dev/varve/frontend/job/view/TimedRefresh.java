package dev.varve.frontend.job.view;

import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.job.Job;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.View;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;

/** Refreshes the materialized views that have an interval. Runs that were missed are made up for by one. */
public final class TimedRefresh implements Job {
    public static final String NAME = "view_refresh";

    private static final Duration RETRY_AFTER = Duration.ofMinutes(1);

    private final Catalog catalog;
    private final Refresher refresher;
    private final Clock clock;
    private final Map<View, Instant> retries = new HashMap<>();

    public TimedRefresh(Catalog catalog, Refresher refresher, Clock clock) {
        this.catalog = catalog;
        this.refresher = refresher;
        this.clock = clock;
    }

    @Override
    public Schedule schedule() {
        return Schedule.every(Duration.ofSeconds(1), NAME, Trait.LEASED, Trait.NEEDS_NODE);
    }

    @Override
    public void run(Problems problems) {
        retries.values().removeIf(time -> !time.isAfter(clock.instant()));
        for (View view : catalog.current().snapshot().materializedViews()) {
            if (!retries.containsKey(view)
                    && next(view).filter(time -> !time.isAfter(clock.instant())).isPresent()) {
                try {
                    refresher.refresh(view, new Cancellation());
                } catch (VarveException failure) {
                    retries.put(view, clock.instant().plus(RETRY_AFTER));
                    problems.report("view " + view.database() + "." + view.name(), failure);
                }
            }
        }
    }

    /** The first time after its last refresh that is a whole number of intervals from its start. */
    public static Optional<Instant> next(View view) {
        Materialization how = view.materialized();
        if (!how.active() || !(how.refresh() instanceof Materialization.Every every)) {
            return Optional.empty();
        }
        ZoneId zone = ZoneId.of(how.timeZone());
        Instant last = Objects.requireNonNullElse(how.refreshed(), view.created());
        LocalDateTime start = Objects.requireNonNullElse(every.start(), LocalDateTime.ofInstant(view.created(), zone));
        // Hours and less are counted in real time, so a change of the clocks neither skips nor repeats them.
        LongFunction<Instant> run = number -> every.unit().isUnderADay()
                ? start.atZone(zone)
                        .toInstant()
                        .plus(Duration.between(start, every.unit().plus(start, number * every.count())))
                : every.unit().plus(start, number * every.count()).atZone(zone).toInstant();
        // An estimate, since months and days differ in length.
        long number = Math.max(
                0, Duration.between(run.apply(0), last).dividedBy(Duration.between(run.apply(0), run.apply(1))) - 1);
        while (number > 0 && run.apply(number).isAfter(last)) {
            number--;
        }
        while (!run.apply(number).isAfter(last)) {
            number++;
        }
        return Optional.of(run.apply(number));
    }
}
