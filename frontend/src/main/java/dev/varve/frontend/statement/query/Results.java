package dev.varve.frontend.statement.query;

import dev.varve.api.query.Fragment;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.account.Allowance;
import dev.varve.frontend.read.Engines;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.statement.Limit;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/** Starts the plans of statements that give rows. */
public record Results(Engines engines, StalledResults stalled) {
    /** Plans a query under the connection's time limit, and waits for its first rows. */
    public Result.Rows open(Scope scope, Function<Request, QueryPlan> planner) {
        Request request = scope.request();
        scope.limitTime(request.variables().timeLimit());
        scope.quietIfAsked();
        QueryPlan plan = planner.apply(request);

        // System tables and health checks answer however busy the server is.
        boolean light = plan instanceof QueryPlan.Constant
                || (plan instanceof QueryPlan.OnNode onNode
                        && onNode.fragment().inputs().stream().allMatch(Fragment.ConstantRows.class::isInstance));
        Allowance allowance = request.view().access().allowance();
        Supplier<Result.Rows> start = () -> new ResultRows(
                plan,
                engines,
                request.cancellation(),
                scope.connection()::disconnect,
                stalled,
                scope.operation(),
                light ? allowance.without(Limit.MAX_RESULT_ROWS) : allowance);
        return light ? start.get() : scope.inTurn(start);
    }

    /** The most rows of a query that has no LIMIT of its own. */
    static OptionalLong defaultLimit(Request request) {
        return request.variables().limit(SystemVariable.SELECT_LIMIT);
    }
}
