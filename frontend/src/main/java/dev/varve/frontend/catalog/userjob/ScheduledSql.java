package dev.varve.frontend.catalog.userjob;

import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The task of running statements by a timetable: MySQL's event, Doris' job and StarRocks' task. Its notes are its runs.
 *
 * @param preserved whether it stays once no run is left
 */
public record ScheduledSql(
        Body body, Timetable timetable, boolean preserved, String comment, Instant altered, Progress progress)
        implements UserJob.Task {
    /** Statements, which may hold secrets, and the variables of the connection that wrote them. */
    public record Body(List<String> statements, String sqlMode, String collation) {
        @Override
        public String toString() {
            return statements.size() + " statements";
        }
    }

    /** How far it has come.
     *
     * @param next null if no run is left
     * @param running whether the last note is of a run that has no outcome yet
     */
    public record Progress(@Nullable Instant next, boolean running, long succeeded, long failed, long cutOff) {
        public static final Progress NONE = new Progress(null, false, 0, 0, 0);

        public Progress dueAt(@Nullable Instant time) {
            return new Progress(time, running, succeeded, failed, cutOff);
        }

        /** Once its latest run has come to a state. */
        public Progress after(JobNote.Run.State state) {
            return new Progress(
                    next,
                    state == JobNote.Run.State.RUNNING,
                    succeeded + (state == JobNote.Run.State.SUCCEEDED ? 1 : 0),
                    failed + (state == JobNote.Run.State.FAILED ? 1 : 0),
                    cutOff + (state == JobNote.Run.State.CUT_OFF ? 1 : 0));
        }
    }

    public ScheduledSql with(Progress next) {
        return new ScheduledSql(body, timetable, preserved, comment, altered, next);
    }

    public boolean isDue(Instant now) {
        return progress.next() != null && !progress.next().isAfter(now);
    }

    public boolean isFinished() {
        return progress.next() == null && !progress.running();
    }

    /** The status that a job with this task has in place of another, which differs if it is finished. */
    public UserJob.Status settled(UserJob.Status status, Instant now) {
        return isFinished()
                ? new UserJob.Status(preserved ? UserJob.State.PAUSED : UserJob.State.STOPPED, now, "")
                : status;
    }

    /** As it goes on after a pause. It leaves out the repeated runs that were due meanwhile, but not an only one. */
    public ScheduledSql resumed(Instant now, ZoneId zone) {
        return timetable.every() != null && isDue(now)
                ? with(progress.dueAt(timetable.firstFrom(now.truncatedTo(ChronoUnit.SECONDS), zone)))
                : this;
    }
}
