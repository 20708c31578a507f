package dev.varve.frontend.statement.routine;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.catalog.userjob.UserJobs;
import dev.varve.frontend.job.routine.RoutineLoads;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Map;

/** {@code CREATE ROUTINE LOAD job ON table ... FROM KAFKA (...)}. */
record CreateRoutineLoad(TableName job, TableName table, Definition definition) implements Command {
    static final Syntax<CreateRoutineLoad> SYNTAX =
            new Syntax<>(CreateRoutineLoad.class, List.of("CREATE", "ROUTINE", "LOAD"), CreateRoutineLoad::read);

    private static final int MOST_JOBS = 100;

    private static CreateRoutineLoad read(Words in) {
        TableName job = in.tableName();
        if (!in.accept("ON")) {
            throw VarveException.notSupported("a routine load into several tables; name one with ON");
        }
        return new CreateRoutineLoad(job, in.tableName(), Definition.read(in));
    }

    static ControlHandler<CreateRoutineLoad> handler(Catalog catalog, RoutineLoads loads) {
        return (statement, scope) -> statement.run(scope.beforeDefinition(), catalog, loads);
    }

    private void run(Request request, Catalog catalog, RoutineLoads loads) {
        CatalogView view = request.view();
        String database = view.databaseOr(job.database() != null ? job.database() : table.database());
        TableName named = new TableName(database, table.name());
        RoutineLoads.authorize(view);
        view.require(named, Privilege.INSERT);
        Names.check(job.name(), "routine load", ErrorCode.WRONG_TABLE_NAME);
        if (table.database() != null && !table.database().equals(database)) {
            throw ErrorCode.INVALID.error("A routine load must be in the database of its table");
        }
        Table target = view.writableTable(named);
        long databaseId = view.snapshot().database(database).id();
        checkFree(view.state().jobs(), databaseId);
        RoutineLoad load = loads.prepare(
                job.name(),
                request.asOwner(),
                definition.appliedTo(new RoutineLoad(
                        target.id(), target.name(), Map.of(), List.of(), List.of(), "", RoutineLoad.Progress.NONE)),
                definition.source(),
                target,
                request.writing());
        request.cancellation().check();
        catalog.change(editor -> {
            checkFree(editor.jobs().current(), databaseId);
            editor.current(target);
            editor.jobs()
                    .put(UserJob.begin(
                            editor.reserveId(), databaseId, job.name(), request.asOwner(), editor.now(), load));
        });
    }

    private void checkFree(UserJobs jobs, long databaseId) {
        if (jobs.named(RoutineLoad.class, databaseId, job.name()).isPresent()) {
            throw ErrorCode.JOB_EXISTS.error("Routine load '" + job.name() + "' already exists");
        } else if (jobs.ofKind(RoutineLoad.class)
                        .filter(each -> each.state() != UserJob.State.STOPPED)
                        .count()
                >= MOST_JOBS) {
            throw ErrorCode.OUT_OF_RESOURCES.error("Too many routine loads: the limit is " + MOST_JOBS);
        }
    }
}
