package dev.varve.frontend.job.pipe;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.UserJobEditor;
import dev.varve.frontend.catalog.userjob.JobNote;
import dev.varve.frontend.catalog.userjob.JobNote.PipeFile;
import dev.varve.frontend.catalog.userjob.Pipe;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.external.ExternalFile;
import dev.varve.frontend.external.Place;
import dev.varve.frontend.job.user.Shift;
import dev.varve.frontend.job.user.Worker;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.FileStatement;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Lists a pipe's path, and runs its INSERT on the files that it has not met, a batch at a time.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Each commit holds the rows of some files and a note for each of them. A file has one note at most.
 *   <li>If a batch fails, its halves are loaded one after the other, until the fault is one file's. That file is noted and passed over.
 *   <li>A file that changes after it was loaded is loaded again only where its rows replace those with their keys. Elsewhere that would
 *       repeat rows, so it is noted as an error.
 * </ul>
 */
final class PipeWorker implements Worker {
    /** A file in a folder that changed more lately may still be being written. */
    private static final Duration SETTLED_AFTER = Duration.ofSeconds(2);

    private static final int MOST_NOTES = 2 * Place.MOST_FILES;
    private static final int LONGEST_ERROR = 500;
    /** Users' errors that are no file's fault. */
    private static final Set<ErrorCode> OF_THE_PIPE = Set.of(
            ErrorCode.PRIVILEGE_NEEDED,
            ErrorCode.TABLE_ACCESS_DENIED,
            ErrorCode.UNKNOWN_TABLE,
            ErrorCode.UNKNOWN_DATABASE,
            ErrorCode.VIEW_INVALID,
            ErrorCode.OPTION_PREVENTS,
            ErrorCode.CONFLICT,
            ErrorCode.LOCK_WAIT_TIMEOUT,
            ErrorCode.INTERRUPTED);

    private final Pipes server;
    private final Shift shift;
    private final Pipe pipe;
    private final PipeOptions options;
    private final FileStatement.CreatePipe definition;
    /** The numbers of the notes, by the URLs of their files. */
    private final Map<String, Long> numbers = new HashMap<>();

    PipeWorker(Pipes server, Shift shift) {
        this.server = server;
        this.shift = shift;
        pipe = (Pipe) shift.job().task();
        options = PipeOptions.of(pipe.properties());
        definition = (FileStatement.CreatePipe)
                server.planner().parse(pipe.sql(), false).next();
    }

    private SortedMap<Long, JobNote> notes(CatalogState state) {
        return state.jobs().notesOf(shift.job().id());
    }

    @Override
    public Duration step() {
        CatalogState state = server.catalog().current();
        WriteContext context = context(state);
        boolean replaces = Pipes.target(new TableName(null, pipe.table()), context.view())
                .schema()
                .keyModel()
                .replaces();
        Instant now = context.planning().now();
        SortedMap<Long, JobNote> notes = notes(state);
        numbers.clear();
        notes.forEach((number, note) -> numbers.put(((PipeFile) note).url(), number));
        List<ExternalFile> listed = server.files().of(shift.cancellation()).list(definition.files());
        List<ExternalFile> fresh = new ArrayList<>();
        List<ExternalFile> changed = new ArrayList<>();
        boolean unsettled = false;
        for (ExternalFile file : listed) {
            PipeFile known = numbers.containsKey(file.url()) ? (PipeFile) notes.get(numbers.get(file.url())) : null;
            if (known != null && known.version().equals(file.version())) {
                continue;
            }
            if (file.mayGrow() && Duration.between(file.modified(), now).abs().compareTo(SETTLED_AFTER) < 0) {
                unsettled = true;
            } else {
                (known != null && known.wasLoaded() && !replaces ? changed : fresh).add(file);
            }
        }
        if (!changed.isEmpty()) {
            shift.advance(
                    shift.progressed(pipe),
                    noting(
                            changed,
                            now,
                            "It changed after it was loaded; ALTER PIPE ... RETRY FILE loads all its rows again",
                            true));
        }
        // Of two rows with one key, that of the later file wins.
        fresh.sort(Comparator.comparing(ExternalFile::modified));
        batches(fresh).forEach(this::load);
        forgetOldest(listed);
        if (!options.watches() && !unsettled) {
            shift.advance(
                    shift.job()
                            .advanced(new UserJob.Status(UserJob.State.PAUSED, now, ""), pipe.with(Pipe.Rest.FINISHED)),
                    nothing -> {});
        } else if (!shift.job().status().reason().isEmpty()) {
            shift.advance(shift.progressed(pipe), nothing -> {});
        }
        return !options.watches() && !unsettled
                ? Duration.ZERO
                : unsettled ? Collections.min(List.of(SETTLED_AFTER, options.interval())) : options.interval();
    }

    private WriteContext context(CatalogState state) {
        return shift.context(state, shift.job().owner().timeZone());
    }

    private List<List<ExternalFile>> batches(List<ExternalFile> files) {
        List<List<ExternalFile>> batches = new ArrayList<>();
        long bytes = 0;
        for (int from = 0, to = 0; to < files.size(); ) {
            bytes += files.get(to++).size();
            if (to == files.size() || to - from == options.batchFiles() || bytes >= options.batchBytes()) {
                batches.add(files.subList(from, to));
                from = to;
                bytes = 0;
            }
        }
        return batches;
    }

    private void load(List<ExternalFile> batch) {
        Instant began = context(server.catalog().current()).planning().now();
        try {
            insert(batch, began);
        } catch (VarveException failure) {
            shift.cancellation().check();
            if (failure.code() == ErrorCode.NO_DATA) {
                shift.advance(shift.progressed(pipe), noting(batch, began, "", false));
            } else if (failure.code().kind() != ErrorCode.Kind.USER || OF_THE_PIPE.contains(failure.code())) {
                throw failure;
            } else if (batch.size() > 1) {
                load(batch.subList(0, batch.size() / 2));
                load(batch.subList(batch.size() / 2, batch.size()));
            } else {
                String message = failure.getMessage();
                shift.advance(
                        shift.progressed(pipe),
                        noting(batch, began, message.substring(0, Math.min(LONGEST_ERROR, message.length())), false));
            }
        }
    }

    private void insert(List<ExternalFile> batch, Instant began) {
        try (Pins.Reader pin = server.catalog().pinCurrent()) {
            WriteContext context = context(pin.state());
            Table table = Pipes.target(new TableName(null, pipe.table()), context.view());
            server.files().of(shift.cancellation()).confine(definition.files(), batch);
            List<WrittenLoad> written = server.writers()
                    .insert(context.queries().withColumnsByName(definition.insert()), table, context)
                    .write();
            shift.advance(table, written, shift.progressed(pipe), noting(batch, began, "", true));
        }
    }

    /** It may be applied more than once, so it changes nothing but the editor. An empty file adds no rows, so it may still be filled. */
    private Consumer<UserJobEditor> noting(List<ExternalFile> files, Instant began, String error, boolean loaded) {
        long id = shift.job().id();
        Instant now = context(server.catalog().current()).planning().now().truncatedTo(ChronoUnit.MILLIS);
        return jobs -> files.forEach(file -> {
            SortedMap<Long, JobNote> notes = jobs.current().notesOf(id);
            long number = numbers.getOrDefault(file.url(), notes.isEmpty() ? 1 : notes.lastKey() + 1);
            boolean before = notes.get(number) instanceof PipeFile earlier && earlier.wasLoaded();
            jobs.putNote(
                    id,
                    number,
                    new PipeFile(
                            now,
                            file.url(),
                            file.version(),
                            file.size(),
                            file.modified().truncatedTo(ChronoUnit.MILLIS),
                            began.truncatedTo(ChronoUnit.MILLIS),
                            error,
                            before || (loaded && file.size() > 0)));
        });
    }

    /** Only the notes of files that have gone are ever forgotten. */
    private void forgetOldest(List<ExternalFile> listed) {
        SortedMap<Long, JobNote> notes = notes(server.catalog().current());
        if (notes.size() > MOST_NOTES) {
            Set<String> present = listed.stream().map(ExternalFile::url).collect(Collectors.toSet());
            List<Long> gone = notes.entrySet().stream()
                    .filter(note -> !present.contains(((PipeFile) note.getValue()).url()))
                    .limit(notes.size() - MOST_NOTES)
                    .map(Map.Entry::getKey)
                    .toList();
            shift.advance(
                    shift.progressed(pipe),
                    jobs -> gone.forEach(number -> jobs.forget(shift.job().id(), number)));
        }
    }
}
