package dev.varve.frontend.catalog.userjob;

import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Every user's job, as of one commit. Those of a database in the recycle bin are here too.
 *
 * @param notes by the id of their job, and then by a number that grows
 */
public record UserJobs(PSortedMap<Long, UserJob> byId, PMap<Long, PSortedMap<Long, JobNote>> notes) {
    public static final UserJobs NONE = new UserJobs(TreePMap.empty(), HashTreePMap.empty());

    public Optional<UserJob> find(long id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** Oldest first. */
    public Stream<UserJob> ofKind(Class<? extends UserJob.Task> kind) {
        return byId.values().stream().filter(job -> kind.isInstance(job.task()));
    }

    /** One that has not ended. */
    public Optional<UserJob> named(Class<? extends UserJob.Task> kind, long databaseId, String name) {
        return ofKind(kind)
                .filter(job -> job.databaseId() == databaseId
                        && job.name().equalsIgnoreCase(name)
                        && job.state() != UserJob.State.STOPPED)
                .findFirst();
    }

    public PSortedMap<Long, JobNote> notesOf(long jobId) {
        return notes.getOrDefault(jobId, TreePMap.empty());
    }

    public UserJobs with(UserJob job) {
        return new UserJobs(byId.plus(job.id(), job), notes);
    }

    /** It leaves the job's notes. */
    public UserJobs without(long jobId) {
        return new UserJobs(byId.minus(jobId), notes);
    }

    public UserJobs with(long jobId, long number, JobNote note) {
        return new UserJobs(byId, notes.plus(jobId, notesOf(jobId).plus(number, note)));
    }

    public UserJobs without(long jobId, long number) {
        PSortedMap<Long, JobNote> rest = notesOf(jobId).minus(number);
        return new UserJobs(byId, rest.isEmpty() ? notes.minus(jobId) : notes.plus(jobId, rest));
    }

    /** As a restore leaves them. Scheduled SQL is paused, since it might delete or send out again the rows that were just brought back. */
    public UserJobs restored(Instant now) {
        UserJobs result = this;
        for (UserJob job : ofKind(ScheduledSql.class)
                .filter(job -> job.state() == UserJob.State.RUNNING)
                .toList()) {
            result = result.with(job.revised(
                    new UserJob.Status(UserJob.State.PAUSED, now, "Paused by a restore from a backup"), job.task()));
        }
        return result;
    }
}
