package dev.varve.frontend.statement.query;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Statement;
import java.util.List;

/** TRACE REASON MV, which says of each materialized view of a query's tables why it is not used. */
public record TraceViewsHandler(Planner planner, Results results) implements Handler<Statement.TraceViews> {
    @Override
    public Result run(Statement.TraceViews statement, Scope scope) {
        return results.open(scope, request -> plan(statement, request));
    }

    @Override
    public List<ResultColumn> describe(Statement.TraceViews statement, Scope scope) {
        return plan(statement, scope.withoutBeginning()).columns();
    }

    private QueryPlan plan(Statement.TraceViews statement, Request request) {
        return new QueryPlan.Constant(
                new TableBuilder<String>()
                        .text("Explain String", line -> line)
                        .build(planner
                                .explainViews(statement.query(), request.planning())
                                .complete(request.planning()::evaluate)
                                .stream()));
    }
}
