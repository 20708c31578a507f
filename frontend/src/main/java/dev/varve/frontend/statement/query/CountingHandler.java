package dev.varve.frontend.statement.query;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Statement;
import java.util.List;

/** A query with SQL_CALC_FOUND_ROWS. Its rows are counted first, on the same snapshot. */
public record CountingHandler(Planner planner) implements Handler<Statement.Counting> {
    @Override
    public Result run(Statement.Counting statement, Scope scope) {
        Request request = scope.request();
        scope.limitTime(request.variables().timeLimit());
        Planning planning = request.planning();
        scope.found(scope.inTurn(() -> planning.rowsOf(request.queries()
                        .limit()
                        .checked(
                                planner.planCount(statement.unlimited(), planning)
                                        .complete(planning::evaluate),
                                planning.nodes())))
                .get(0)
                .get(0)
                .asDecimal()
                .longValue());
        return scope.run(statement.statement());
    }

    @Override
    public List<ResultColumn> describe(Statement.Counting statement, Scope scope) {
        return scope.describe(statement.statement());
    }
}
