package dev.varve.frontend.catalog.userjob;

import dev.varve.api.VarveException;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.time.Instant;
import java.time.ZoneId;

/**
 * A job that a statement has defined, such as a routine load. The catalog stores it, so its progress can commit with its rows.
 *
 * @param name unique among the jobs of its kind and database that have not ended
 * @param revision rises with each change by a user, which makes the job's worker start afresh
 * @param version rises with every change. A worker commits only on top of the version that it has read
 */
public record UserJob(
        long id,
        long databaseId,
        String name,
        Owner owner,
        Instant created,
        long revision,
        long version,
        Status status,
        Task task) {
    /** Whose privileges it has, at each moment, and the zone and dialect in which its SQL was written. */
    public record Owner(AccountName account, String timeZone, SqlDialect dialect) {
        public ZoneId zone() {
            return ZoneId.of(timeZone);
        }
    }

    public enum State {
        RUNNING,
        PAUSED,
        /** For good. It is listed for some days more. */
        STOPPED
    }

    /** Its state, and since when.
     *
     * @param reason why it is not running, or what keeps a running job from getting on; empty if nothing does */
    public record Status(State state, Instant since, String reason) {
        private static final int LONGEST_REASON = 2000;

        public static String reasonOf(VarveException error) {
            return error.getMessage()
                    .substring(0, Math.min(LONGEST_REASON, error.getMessage().length()));
        }
    }

    /** What a job does, and how far it has come. */
    public sealed interface Task permits RoutineLoad, Pipe, ScheduledSql {}

    public static UserJob begin(long id, long databaseId, String name, Owner owner, Instant now, Task task) {
        return new UserJob(id, databaseId, name, owner, now, 0, 0, new Status(State.RUNNING, now, ""), task);
    }

    public State state() {
        return status.state();
    }

    /** Scheduled SQL has work only while a run is due, or has no outcome yet. */
    public boolean hasWork(Instant now) {
        return task instanceof ScheduledSql sql
                ? sql.progress().running() || (state() == State.RUNNING && sql.isDue(now))
                : state() == State.RUNNING;
    }

    /** Under another name or owner, which is part of some other change. */
    public UserJob as(long nextDatabaseId, String nextName, Owner nextOwner) {
        return new UserJob(id, nextDatabaseId, nextName, nextOwner, created, revision, version, status, task);
    }

    /** As its worker changes it, or a user who leaves the work in progress alone. */
    public UserJob advanced(Status nextStatus, Task nextTask) {
        return new UserJob(id, databaseId, name, owner, created, revision, version + 1, nextStatus, nextTask);
    }

    /** As a user changes it. */
    public UserJob revised(Status nextStatus, Task nextTask) {
        return new UserJob(id, databaseId, name, owner, created, revision + 1, version + 1, nextStatus, nextTask);
    }
}
