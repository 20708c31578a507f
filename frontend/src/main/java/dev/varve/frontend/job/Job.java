package dev.varve.frontend.job;

import dev.varve.frontend.base.config.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Work that a frontend does by itself, again and again. {@link Jobs} decides when, and remembers how it went. */
public interface Job {
    enum Trait {
        /** Of the frontends that share a catalog, only the one that holds the lease runs it. */
        LEASED,
        /** It waits while no storage node is alive, and runs at once when the nodes change. */
        NEEDS_NODE,
        /** The frontend depends on it, so it cannot be paused and does not back off. */
        VITAL
    }

    /**
     * When a job runs.
     *
     * @param name in lower case, as users see it
     * @param interval from the end of one run to the start of the next
     * @param wokenBy the settings whose change cuts that wait short
     */
    record Schedule(String name, Supplier<Duration> interval, Set<Trait> traits, List<Setting> wokenBy) {
        public static Schedule every(Duration interval, String name, Trait... traits) {
            return new Schedule(name, () -> interval, Set.of(traits), List.of());
        }
    }

    /** Takes the failures that hold back only a part of a run, such as one table. */
    interface Problems {
        void report(String part, RuntimeException failure);
    }

    Schedule schedule();

    /**
     * One run. If it throws, the next one comes later than usual. The lease can pass to another frontend at any time, so a leased
     * job confirms it inside each commit.
     */
    void run(Problems problems);

    /** Is called in place of a run while another frontend holds the lease. */
    default void standBy() {}

    /** Ends what its runs have left going. Is called when it stops, and in place of a run while it is paused or lacks the lease. */
    default void halt() {}

    /** A job whose work lives in another class. */
    static Job of(Schedule schedule, Runnable work) {
        return new Job() {
            @Override
            public Schedule schedule() {
                return schedule;
            }

            @Override
            public void run(Problems problems) {
                work.run();
            }
        };
    }
}
