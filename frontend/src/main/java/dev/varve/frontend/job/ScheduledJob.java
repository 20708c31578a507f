package dev.varve.frontend.job;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.catalog.Peers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life cycle of one job.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A run begins only if the job is not paused, and has the lease and the node that it needs. A pause lets a run finish.
 *   <li>Each failed run in a row doubles the wait, from one second to a minute. The wait is never shorter than the interval.
 *   <li>The last failure is kept after later runs succeed.
 * </ul>
 */
final class ScheduledJob {
    private static final Logger LOG = LoggerFactory.getLogger(ScheduledJob.class);
    private static final Duration FIRST_BACK_OFF = Duration.ofSeconds(1);
    private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);
    private static final int MOST_DOUBLINGS = 10;

    private final Job job;
    private final Job.Schedule schedule;
    private final Peers peers;
    private final Cluster cluster;
    private final Clock clock;
    private volatile @Nullable RepeatingTask thread;
    private volatile boolean paused;

    // Guarded by this.
    private boolean running;
    private long runs;
    private int failuresInARow;
    private Instant waitingSince;
    private @Nullable Instant lastStart;
    private @Nullable Instant lastSuccess;
    private JobStatus.@Nullable Failure lastFailure;

    ScheduledJob(Job job, Peers peers, Cluster cluster, Clock clock) {
        this.job = job;
        this.schedule = job.schedule();
        this.peers = peers;
        this.cluster = cluster;
        this.clock = clock;
        this.waitingSince = clock.instant();
    }

    void start() {
        thread = new RepeatingTask(schedule.name(), this::untilNextRun, this::runOnce);
    }

    void stop() {
        Optional.ofNullable(thread).ifPresent(RepeatingTask::close);
        thread = null;
        job.halt();
    }

    void wake() {
        Optional.ofNullable(thread).ifPresent(RepeatingTask::wake);
    }

    void checkPause(boolean pause) {
        if (pause && is(Job.Trait.VITAL)) {
            throw ErrorCode.INVALID.error(
                    "The job '" + schedule.name() + "' cannot be paused, since this frontend depends on it");
        }
    }

    void setPaused(boolean pause) {
        checkPause(pause);
        paused = pause;
        wake();
    }

    /** Throws what the run does, once that is recorded. */
    void runOnce() {
        if (paused || lacksLease()) {
            job.halt();
        }
        if (lacksLease()) {
            job.standBy();
        } else if (!paused && !lacksNode()) {
            begin();
            try {
                job.run(this::report);
                end(null);
            } catch (RuntimeException | Error failure) {
                end(VarveException.from(failure));
                throw failure;
            }
        }
    }

    private boolean is(Job.Trait trait) {
        return schedule.traits().contains(trait);
    }

    private boolean lacksLease() {
        return is(Job.Trait.LEASED) && !peers.leads();
    }

    private boolean lacksNode() {
        return is(Job.Trait.NEEDS_NODE) && cluster.members().isEmpty();
    }

    private synchronized void begin() {
        running = true;
        runs++;
        lastStart = clock.instant();
    }

    private synchronized void end(@Nullable VarveException failure) {
        running = false;
        waitingSince = clock.instant();
        if (failure == null) {
            failuresInARow = 0;
            lastSuccess = waitingSince;
        } else {
            failuresInARow++;
            remember(failure.code(), failure.getMessage());
        }
    }

    private void report(String part, RuntimeException failure) {
        VarveException error = VarveException.from(failure);
        LOG.warn(
                "Background {} failed for {}: {}",
                schedule.name(),
                part,
                error.getMessage(),
                error.code().kind() == ErrorCode.Kind.INTERNAL ? failure : null);
        remember(error.code(), part + ": " + error.getMessage());
    }

    private synchronized void remember(ErrorCode code, String message) {
        lastFailure = new JobStatus.Failure(clock.instant(), code, message);
    }

    private synchronized boolean backsOff() {
        return failuresInARow > 0 && !is(Job.Trait.VITAL);
    }

    private synchronized Duration untilNextRun() {
        Duration interval = schedule.interval().get();
        if (!backsOff()) {
            return interval;
        }
        Duration doubled = FIRST_BACK_OFF.multipliedBy(1L << Math.min(failuresInARow - 1, MOST_DOUBLINGS));
        return Collections.max(List.of(interval, Collections.min(List.of(doubled, LONGEST_BACK_OFF))));
    }

    JobStatus status() {
        boolean standingBy = lacksLease();
        synchronized (this) {
            return new JobStatus(
                    schedule.name(),
                    state(standingBy),
                    is(Job.Trait.LEASED),
                    schedule.interval().get(),
                    runs,
                    failuresInARow,
                    lastStart,
                    lastSuccess,
                    Collections.max(List.of(clock.instant(), waitingSince.plus(untilNextRun()))),
                    lastFailure);
        }
    }

    private JobStatus.State state(boolean standingBy) {
        if (running) {
            return JobStatus.State.RUNNING;
        } else if (paused) {
            return JobStatus.State.PAUSED;
        } else if (standingBy) {
            return JobStatus.State.STANDING_BY;
        } else if (lacksNode()) {
            return JobStatus.State.WAITING_FOR_NODE;
        }
        return backsOff() ? JobStatus.State.BACKING_OFF : JobStatus.State.IDLE;
    }
}
