package dev.varve.frontend.job.scheduled;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.JobNote.Run;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.catalog.userjob.UserJobs;
import dev.varve.frontend.job.user.Shift;
import dev.varve.frontend.job.user.Worker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the runs of {@link ScheduledSql}.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A run is claimed before its first statement, by a commit that moves the job on to its next time. Only one frontend's claim can
 *       succeed, and nothing takes it back. So no run happens twice.
 *   <li>A step stores the outcome of the run that it claimed. So a run that has none when a step begins has lost its frontend.
 * </ul>
 */
public record ScheduledWorker(Shift shift, Catalog catalog, Clock clock, Connector connector) implements Worker {
    /** A run that is due just at the end of a timetable still begins this much later. */
    private static final Duration GRACE = Duration.ofMinutes(1);

    private static final Logger LOG = LoggerFactory.getLogger(ScheduledWorker.class);

    /** Runs statements on a new connection of their owner, up to the first that fails, and returns how many rows they changed. */
    public interface Connector {
        long run(ScheduledSql.Body body, UserJob.Owner owner, String database, Cancellation cancellation);
    }

    @Override
    public Duration step() {
        UserJob job = shift.job();
        ScheduledSql sql = (ScheduledSql) job.task();
        Instant now = clock.instant();
        if (sql.progress().running()) {
            Map.Entry<Long, JobNote> last = lastNote(catalog.current().jobs());
            end(
                    last.getKey(),
                    ((Run) last.getValue())
                            .failed(
                                    now,
                                    ErrorCode.INTERRUPTED.error(
                                            "The run was cut off: its frontend was lost. What it had committed stays, and it is not run again")));
        } else if (sql.timetable().every() != null && sql.timetable().isOver(now.minus(GRACE))) {
            ScheduledSql over = sql.with(sql.progress().dueAt(null));
            shift.advance(job.advanced(over.settled(job.status(), now), over), notes -> {});
        } else if (sql.isDue(now)) {
            Run run = new Run(
                    now,
                    requireNonNull(sql.progress().next()),
                    now,
                    job.owner().account(),
                    Run.State.RUNNING,
                    0,
                    0,
                    "");
            Instant next =
                    sql.timetable().firstFrom(now.plusNanos(1), job.owner().zone());
            AtomicLong number = new AtomicLong();
            shift.advance(shift.progressed(sql.with(sql.progress().dueAt(next).after(run.state()))), notes -> {
                notes.note(job.id(), run, Run.MOST_KEPT);
                number.set(lastNote(notes.current()).getKey());
            });
            end(number.get(), outcome(run, sql.body()));
        }
        return Duration.ZERO;
    }

    private Run outcome(Run run, ScheduledSql.Body body) {
        try {
            long rows =
                    connector.run(body, shift.job().owner(), shift.database(catalog.current()), shift.cancellation());
            return run.succeeded(clock.instant(), rows);
        } catch (RuntimeException | Error failure) {
            VarveException error = VarveException.from(failure);
            // The message may quote a row, so it is not logged.
            LOG.warn(
                    "A run of '{}' ended with error {}; see information_schema.task_runs",
                    shift.job().name(),
                    error.code().number(),
                    error.code().kind() == ErrorCode.Kind.INTERNAL ? error : null);
            return run.failed(clock.instant(), error);
        }
    }

    /** The first outcome that is stored for a run stays. */
    private void end(long number, Run run) {
        shift.amend((stored, notes) -> {
            ScheduledSql sql = (ScheduledSql) stored.task();
            if (!sql.progress().running() || lastNote(notes.current()).getKey() != number) {
                throw Shift.overtaken();
            }
            notes.putNote(stored.id(), number, run);
            ScheduledSql next = sql.with(sql.progress().after(run.state()));
            return stored.advanced(next.settled(stored.status(), run.at()), next);
        });
    }

    private Map.Entry<Long, JobNote> lastNote(UserJobs jobs) {
        return Optional.ofNullable(jobs.notesOf(shift.job().id()).lastEntry()).orElseThrow(Shift::overtaken);
    }
}
