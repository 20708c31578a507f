package dev.varve.frontend.statement.pipe;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.userjob.Pipe;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.external.ExternalFiles;
import dev.varve.frontend.job.pipe.PipeOptions;
import dev.varve.frontend.job.pipe.Pipes;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.system.NamedPipe;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.FileStatement;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;

/** CREATE PIPE. One that replaces a pipe into the same table keeps its record of files, so that new keys or a mended query repeat no rows. */
record CreatePipeHandler(Catalog catalog, ExternalFiles files) implements ControlHandler<FileStatement.CreatePipe> {
    private static final int MOST_PIPES = 100;

    @Override
    public void apply(FileStatement.CreatePipe statement, Scope scope) {
        Request request = scope.beforeDefinition();
        CatalogView view = request.view();
        TableName written = statement.insert().table();
        String database = view.databaseOr(
                statement.pipe().database() != null ? statement.pipe().database() : written.database());
        Table table = Pipes.target(new TableName(database, written.name()), view);
        if (written.database() != null && !written.database().equals(database)) {
            throw ErrorCode.INVALID.error("A pipe must be in the database of its table");
        }
        String name = statement.pipe().name();
        Names.check(name, "pipe", ErrorCode.WRONG_TABLE_NAME);
        Pipe pipe = new Pipe(
                statement.text(), table.name(), PipeOptions.merged(List.of(), statement.properties()), Pipe.Rest.NONE);
        // A wrong path or key fails now, and not in the background.
        files.of(request.cancellation()).list(statement.files());
        catalog.change(editor -> {
            long databaseId = editor.snapshot().database(database).id();
            UserJob old =
                    editor.jobs().current().named(Pipe.class, databaseId, name).orElse(null);
            if (old != null && !statement.orReplace()) {
                request.warnings()
                        .failUnless(
                                statement.ifNotExists(),
                                ErrorCode.JOB_EXISTS.error("Pipe '" + name + "' already exists"));
                return;
            } else if (old == null && editor.jobs().current().ofKind(Pipe.class).count() >= MOST_PIPES) {
                throw ErrorCode.OUT_OF_RESOURCES.error("Too many pipes: the limit is " + MOST_PIPES);
            } else if (old != null && !NamedPipe.isOwned(old, view.access())) {
                view.access().require(Privilege.SUPER);
            }
            if (old != null && ((Pipe) old.task()).table().equals(pipe.table())) {
                UserJob next = old.revised(new UserJob.Status(UserJob.State.RUNNING, editor.now(), ""), pipe);
                editor.jobs()
                        .put(new UserJob(
                                next.id(),
                                databaseId,
                                name,
                                request.asOwner(),
                                next.created(),
                                next.revision(),
                                next.version(),
                                next.status(),
                                pipe));
                return;
            } else if (old != null) {
                editor.jobs().delete(old.id());
            }
            editor.jobs()
                    .put(UserJob.begin(editor.reserveId(), databaseId, name, request.asOwner(), editor.now(), pipe));
        });
    }
}
