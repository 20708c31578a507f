package dev.varve.frontend.statement.system;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.JobNote.PipeFile;
import dev.varve.frontend.catalog.userjob.Pipe;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.statement.Request;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import java.util.Optional;
import java.util.SortedMap;
import java.util.stream.Stream;

/** A pipe in a live database. Its errors may quote files that were read with its owner's keys, so only the owner and SUPER see or steer it. */
public record NamedPipe(UserJob job, String database, SortedMap<Long, JobNote> notes) {
    static Stream<NamedPipe> all(CatalogState state, Access access) {
        return state.jobs()
                .ofKind(Pipe.class)
                .filter(job -> isOwned(job, access))
                .flatMap(job -> state.snapshot().findDatabase(job.databaseId()).stream()
                        .map(database ->
                                new NamedPipe(job, database.name(), state.jobs().notesOf(job.id()))));
    }

    public static boolean isOwned(UserJob job, Access access) {
        return job.owner().account().equals(access.name()) || access.has(Privilege.SUPER);
    }

    /** Empty if there is none and {@code ifExists} excuses that. */
    public static Optional<NamedPipe> find(TableName name, boolean ifExists, CatalogState state, Request request) {
        String database = request.view().databaseOf(name);
        Optional<NamedPipe> found = all(state, request.view().access())
                .filter(each ->
                        each.database.equals(database) && each.job.name().equalsIgnoreCase(name.name()))
                .findFirst();
        if (found.isEmpty()) {
            request.warnings()
                    .failUnless(
                            ifExists,
                            ErrorCode.UNKNOWN_JOB.error("Unknown pipe '" + database + "." + name.name() + "'"));
        }
        return found;
    }

    public Pipe pipe() {
        return (Pipe) job.task();
    }

    Stream<PipeFile> files() {
        return notes.values().stream().map(PipeFile.class::cast);
    }
}
