package dev.varve.frontend.statement.routine;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.routine.RoutineLoads;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.system.ListedLoad;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;

/** {@code ALTER ROUTINE LOAD FOR job ...}. Only the owner may, since a new address would be sent the job's secrets. */
record AlterRoutineLoad(TableName job, Definition definition) implements Command {
    static final Syntax<AlterRoutineLoad> SYNTAX = new Syntax<>(
            AlterRoutineLoad.class,
            List.of("ALTER", "ROUTINE", "LOAD", "FOR"),
            in -> new AlterRoutineLoad(in.tableName(), Definition.read(in)));

    static ControlHandler<AlterRoutineLoad> handler(Catalog catalog, RoutineLoads loads) {
        return (statement, scope) -> statement.run(scope.beforeDefinition(), catalog, loads);
    }

    private void run(Request request, Catalog catalog, RoutineLoads loads) {
        CatalogView view = request.view();
        ListedLoad found = ListedLoad.named(job, view.state(), view);
        UserJob old = found.job();
        if (!found.isOwnedBy(view.access())) {
            view.access().require(Privilege.SUPER);
        } else if (old.state() != UserJob.State.PAUSED) {
            throw ErrorCode.INVALID.error("Routine load '" + old.name() + "' is running; pause it first");
        }
        RoutineLoad load = loads.prepare(
                old.name(),
                old.owner(),
                definition.appliedTo(found.load()),
                definition.source(),
                view.writableTable(new TableName(found.database(), found.table())),
                request.writing());
        catalog.change(editor -> {
            if (editor.jobs()
                    .current()
                    .find(old.id())
                    .filter(now -> now.version() == old.version())
                    .isEmpty()) {
                throw ErrorCode.CONFLICT.error(
                        "Routine load '" + old.name() + "' changed while the statement ran; try again");
            }
            editor.jobs().put(old.revised(old.status(), load));
        });
    }
}
