package dev.varve.frontend.statement.pipe;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Words;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.UserJobEditor;
import dev.varve.frontend.catalog.userjob.JobNote.PipeFile;
import dev.varve.frontend.catalog.userjob.Pipe;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.pipe.PipeOptions;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.system.NamedPipe;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code ALTER PIPE name SUSPEND | RESUME | RETRY ALL | RETRY FILE 'url' | SET (...)}, and {@code DROP PIPE}. */
record AlterPipe(TableName pipe, boolean ifExists, Action action) implements Command {
    static final List<Syntax<AlterPipe>> SYNTAX = List.of(
            new Syntax<>(AlterPipe.class, List.of("ALTER", "PIPE"), in -> read(in, AlterPipe::action)),
            new Syntax<>(AlterPipe.class, List.of("DROP", "PIPE"), in -> read(in, rest -> new Drop())));

    sealed interface Action {}

    record Drop() implements Action {}

    record Suspend() implements Action {}

    record Resume() implements Action {}

    /** With no {@code url}, every file whose rows were never loaded. */
    record Retry(@Nullable String url) implements Action {}

    record SetProperties(List<Property> properties) implements Action {}

    private static AlterPipe read(Words in, Function<Words, Action> action) {
        boolean ifExists = in.accept("IF", "EXISTS");
        return new AlterPipe(in.tableName(), ifExists, action.apply(in));
    }

    private static Action action(Words in) {
        if (in.accept("SUSPEND")) {
            return new Suspend();
        } else if (in.accept("RESUME", "IF", "SUSPENDED") || in.accept("RESUME")) {
            return new Resume();
        } else if (in.accept("RETRY", "ALL")) {
            return new Retry(null);
        } else if (in.accept("RETRY", "FILE")) {
            return new Retry(in.string());
        }
        in.expect("SET");
        in.accept("PROPERTY");
        return new SetProperties(in.propertyList());
    }

    static ControlHandler<AlterPipe> handler(Catalog catalog) {
        return (statement, scope) -> {
            Request request = scope.beforeDefinition();
            catalog.change(editor -> NamedPipe.find(statement.pipe, statement.ifExists, editor.state(), request)
                    .ifPresent(found -> statement.apply(found, editor)));
        };
    }

    private void apply(NamedPipe found, CatalogEditor editor) {
        UserJob job = found.job();
        Pipe task = found.pipe();
        if (action instanceof Drop) {
            editor.jobs().delete(job.id());
            return;
        } else if (action instanceof Retry retry) {
            forget(retry, found, editor.jobs());
        } else if (action instanceof SetProperties set) {
            task = new Pipe(
                    task.sql(), task.table(), PipeOptions.merged(task.properties(), set.properties()), task.rest());
        }
        boolean suspended =
                action instanceof Suspend || (task.rest() == Pipe.Rest.SUSPENDED && !(action instanceof Resume));
        boolean staysFinished = task.rest() == Pipe.Rest.FINISHED
                && action instanceof SetProperties
                && !PipeOptions.of(task.properties()).watches();
        Pipe.Rest rest = suspended ? Pipe.Rest.SUSPENDED : staysFinished ? Pipe.Rest.FINISHED : Pipe.Rest.NONE;
        editor.jobs()
                .put(job.revised(
                        new UserJob.Status(
                                rest == Pipe.Rest.NONE ? UserJob.State.RUNNING : UserJob.State.PAUSED,
                                editor.now(),
                                ""),
                        task.with(rest)));
    }

    /** A file without a note is new to the pipe. */
    private static void forget(Retry retry, NamedPipe found, UserJobEditor jobs) {
        List<Long> numbers = found.notes().entrySet().stream()
                .filter(note -> note.getValue() instanceof PipeFile file
                        && !file.error().isEmpty()
                        && (retry.url() == null ? !file.wasLoaded() : file.url().equals(retry.url())))
                .map(Map.Entry::getKey)
                .toList();
        if (retry.url() != null && numbers.isEmpty()) {
            throw ErrorCode.INVALID.error("Pipe '" + found.job().name()
                    + "' has no file of that name in the state ERROR; see information_schema.pipe_files");
        }
        numbers.forEach(number -> jobs.forget(found.job().id(), number));
    }
}
