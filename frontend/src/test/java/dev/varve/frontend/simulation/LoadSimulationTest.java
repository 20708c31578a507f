package dev.varve.frontend.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;

/** The load protocol under ten thousand schedules. Run one alone with {@code -Dseed=N}. */
class LoadSimulationTest {
    private static final int SCHEDULES = 10_000;
    private static final int LEAST_RUNS_OF_A_FEATURE = 50;

    @Test
    void everyLoadEndsAndStoresEachRowOnceOrNothing() {
        Long only = Long.getLong("seed");
        Map<Schedule.Feature, Integer> runs = new EnumMap<>(Schedule.Feature.class);
        for (long seed : only == null ? LongStream.range(0, SCHEDULES).toArray() : new long[] {only}) {
            // A dead node never frees its batches, so each schedule leaves its allocator open.
            Schedule schedule = new Schedule(seed, new RootAllocator());
            try {
                schedule.run();
            } catch (RuntimeException | AssertionError failure) {
                throw new AssertionError("seed " + seed + ": " + failure.getMessage(), failure);
            }
            schedule.features.forEach(feature -> runs.merge(feature, 1, Integer::sum));
        }
        if (only == null) {
            assertThat(runs)
                    .containsOnlyKeys(Schedule.Feature.values())
                    .allSatisfy((feature, count) ->
                            assertThat(count).as("%s", feature).isGreaterThan(LEAST_RUNS_OF_A_FEATURE));
        }
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        for (long seed = 0; seed < 50; seed++) {
            assertThat(new Schedule(seed, new RootAllocator()).run())
                    .isEqualTo(new Schedule(seed, new RootAllocator()).run());
        }
    }
}
