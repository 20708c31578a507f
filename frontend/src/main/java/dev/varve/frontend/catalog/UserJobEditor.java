package dev.varve.frontend.catalog;

import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.catalog.userjob.UserJobs;
import java.util.List;
import org.pcollections.PSortedMap;

/** The part of a {@link CatalogEditor} that changes users' jobs. */
public final class UserJobEditor {
    private final List<Edit> edits;
    private UserJobs jobs;

    UserJobEditor(UserJobs jobs, List<Edit> edits) {
        this.jobs = jobs;
        this.edits = edits;
    }

    public UserJobs current() {
        return jobs;
    }

    public void put(UserJob job) {
        jobs = jobs.with(job);
        edits.add(new Edit.PutJob(job));
    }

    /** With its notes. */
    public void delete(long jobId) {
        jobs.notesOf(jobId).keySet().forEach(number -> forget(jobId, number));
        jobs = jobs.without(jobId);
        edits.add(new Edit.DeleteJob(jobId));
    }

    /** Adds a note, and forgets the oldest beyond a count. */
    public void note(long jobId, JobNote note, int mostKept) {
        PSortedMap<Long, JobNote> before = jobs.notesOf(jobId);
        putNote(jobId, before.isEmpty() ? 1 : before.lastKey() + 1, note);
        if (before.size() >= mostKept) {
            forget(jobId, before.firstKey());
        }
    }

    public void putNote(long jobId, long number, JobNote note) {
        jobs = jobs.with(jobId, number, note);
        edits.add(new Edit.PutNote(jobId, number, note));
    }

    public void forget(long jobId, long number) {
        jobs = jobs.without(jobId, number);
        edits.add(new Edit.DeleteNote(jobId, number));
    }

    void deleteAllOf(long databaseId) {
        jobs.byId().values().stream()
                .filter(job -> job.databaseId() == databaseId)
                .forEach(job -> delete(job.id()));
    }
}
