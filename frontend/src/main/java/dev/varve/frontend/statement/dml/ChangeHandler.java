package dev.varve.frontend.statement.dml;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.client.Result.Done;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.write.rows.ChangeWriter;
import dev.varve.frontend.write.rows.Outcome;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.optimizer.ChangePlan;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Change;
import java.util.function.Function;

/** UPDATE and DELETE. */
public record ChangeHandler(WritePath path, Planner planner, RowWriters writers) implements Handler<Change> {
    @Override
    public Result run(Change statement, Scope scope) {
        return path.run(new Steps(statement, scope, planner, writers), scope);
    }

    private record Steps(Change change, Scope scope, Planner planner, RowWriters writers) implements WriteSteps {
        @Override
        public Target target(Request request, boolean again) {
            Table table = planner.target(change, request.planning());
            Targets.announce(
                    scope.operation(),
                    Operation.Load.Type.UPDATE_OR_DELETE,
                    new TableName(table.database(), table.name()),
                    null,
                    request.view());
            // A table that LOCK TABLES forbids is the first fault to report.
            scope.connection().transactions().checkLocked(table);
            if (!change.isRestricted() && request.variables().isOn("sql_safe_updates")) {
                throw ErrorCode.UNSAFE_CHANGE.error(
                        "You are using safe update mode and you tried to change a table without a WHERE or LIMIT");
            }
            return new Target(table, Turn.ofAttempt(again));
        }

        @Override
        public Plan plan(Table table, Request request, Function<Table, TableLocks.Hold> holds) {
            ChangePlan plan = planner.plan(change, request.planning()).complete(request.planning()::evaluate);
            WriteSteps.same(table, plan.table());
            if (plan.known() == null) {
                request.queries().limit().check(plan.rows());
            }
            return new Computed(() -> {
                ChangeWriter.Written written =
                        writers.change(plan, request.writing(), holds).write();
                String info = plan.assigned().isEmpty()
                        ? ""
                        : "Rows matched: " + written.matched() + "  Changed: " + written.changed() + "  Warnings: 0";
                return new Outcome(new Done(written.changed(), written.matched(), info), written.work());
            });
        }
    }
}
