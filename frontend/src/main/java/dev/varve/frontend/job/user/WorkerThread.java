package dev.varve.frontend.job.user;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.userjob.UserJob;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one revision of a job, shift after shift, and stores why a shift failed. Each failure in a row doubles the wait before the next. */
final class WorkerThread {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerThread.class);
    private static final Duration FIRST_BACK_OFF = Duration.ofMillis(250);
    private static final int MOST_DOUBLINGS = 5;

    /** They are counted as a user's, but pass by themselves. */
    private static final Set<ErrorCode> PASSING =
            Set.of(ErrorCode.CONFLICT, ErrorCode.LOCK_WAIT_TIMEOUT, ErrorCode.INTERRUPTED);

    private final UserJob first;
    private final Catalog catalog;
    private final Clock clock;
    private final BiFunction<Supplier<Cancellation>, UserJob, Shift> shifts;
    private final Function<Shift, Worker> workers;
    private final Thread thread;
    private final CountDownLatch stop = new CountDownLatch(1);
    /** Each step has its own, since every load adds a listener to it. */
    private volatile Cancellation current = new Cancellation();

    private int failuresInARow;

    WorkerThread(
            UserJob job,
            Catalog catalog,
            Clock clock,
            BiFunction<Supplier<Cancellation>, UserJob, Shift> shifts,
            Function<Shift, Worker> workers) {
        this.first = job;
        this.catalog = catalog;
        this.clock = clock;
        this.shifts = shifts;
        this.workers = workers;
        thread = new Thread(this::run, "varve-job-" + job.id());
        thread.setDaemon(true);
        thread.start();
    }

    long revision() {
        return first.revision();
    }

    private void run() {
        while (!isStopped()) {
            try {
                Optional<UserJob> job = stillRunning(catalog.certain());
                if (job.isEmpty()) {
                    return;
                }
                work(shifts.apply(() -> current, job.get()));
            } catch (RuntimeException | Error failure) {
                if (!isStopped()) {
                    record(VarveException.from(failure));
                    rest(FIRST_BACK_OFF.multipliedBy(1L << Math.min(failuresInARow++, MOST_DOUBLINGS)));
                }
            }
        }
    }

    private Optional<UserJob> stillRunning(CatalogState state) {
        return state.jobs()
                .find(first.id())
                .filter(job -> job.revision() == first.revision() && job.hasWork(clock.instant()));
    }

    private void work(Shift shift) {
        try (Worker worker = workers.apply(shift)) {
            for (current = new Cancellation();
                    !isStopped() && shift.job().hasWork(clock.instant());
                    current = new Cancellation()) {
                Duration wait;
                try {
                    wait = worker.step();
                } finally {
                    current.end();
                }
                failuresInARow = 0;
                rest(wait);
            }
        }
    }

    private boolean isStopped() {
        return stop.getCount() == 0;
    }

    @SuppressWarnings("CheckReturnValue") // The loops look at the latch.
    private void rest(Duration wait) {
        try {
            stop.await(wait.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException interrupted) {
            stop();
        }
    }

    private void record(VarveException error) {
        if (PASSING.contains(error.code())) {
            return;
        }
        boolean pauses = error.code().kind() == ErrorCode.Kind.USER;
        String reason = UserJob.Status.reasonOf(error);
        try {
            boolean isNews = catalog.commit(editor -> {
                Optional<UserJob> changed = stillRunning(editor.state())
                        .filter(job -> pauses || !job.status().reason().equals(reason));
                changed.ifPresent(job -> editor.jobs()
                        .put(job.advanced(
                                pauses
                                        ? new UserJob.Status(UserJob.State.PAUSED, editor.now(), reason)
                                        : new UserJob.Status(
                                                job.state(), job.status().since(), reason),
                                job.task())));
                return changed.isPresent();
            });
            if (isNews) {
                // The reason may quote a row, so it is not logged.
                LOG.warn(
                        "The job '{}' {} after error {}",
                        first.name(),
                        pauses ? "has paused" : "will try again",
                        error.code().number(),
                        error.code().kind() == ErrorCode.Kind.INTERNAL ? error : null);
            }
        } catch (VarveException unstored) {
            LOG.warn(
                    "The job '{}' failed with error {}, which cannot be stored: {}",
                    first.name(),
                    error.code().number(),
                    unstored.getMessage());
        }
    }

    /** The thread is not interrupted, since it may be committing for others. */
    void stop() {
        stop.countDown();
        current.cancel(ErrorCode.INTERRUPTED.error("The job was stopped"));
    }

    boolean hasEnded() {
        return !thread.isAlive();
    }

    void join() {
        try {
            thread.join();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
