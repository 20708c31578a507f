package dev.varve.frontend.catalog.userjob;

import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.time.Instant;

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
    public record Owner(AccountName account, String timeZone, SqlDialect dialect) {}

    public enum State {
        RUNNING,
        PAUSED,
        /** For good. It is listed for some days more. */
        STOPPED
    }

    /** Its state, and since when.
     *
     * @param reason why it is not running, or what keeps a running job from getting on; empty if nothing does */
    public record Status(State state, Instant since, String reason) {}

    /** What a job does, and how far it has come. */
    public sealed interface Task permits RoutineLoad, Pipe {}

    public static UserJob begin(long id, long databaseId, String name, Owner owner, Instant now, Task task) {
        return new UserJob(id, databaseId, name, owner, now, 0, 0, new Status(State.RUNNING, now, ""), task);
    }

    public State state() {
        return status.state();
    }

    /** As its worker changes it. */
    public UserJob advanced(Status nextStatus, Task nextTask) {
        return new UserJob(id, databaseId, name, owner, created, revision, version + 1, nextStatus, nextTask);
    }

    /** As a user changes it. */
    public UserJob revised(Status nextStatus, Task nextTask) {
        return new UserJob(id, databaseId, name, owner, created, revision + 1, version + 1, nextStatus, nextTask);
    }
}
