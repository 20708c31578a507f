package dev.varve.frontend.statement.query;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Query;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A SHOW statement that is a {@link Command}: it lists some rows, and then applies WHERE, ORDER BY and LIMIT. */
public record ListingHandler<C extends ListingHandler.Listing>(
        Planner planner, Results results, BiFunction<C, Request, MemoryTable> rows) implements Handler<C> {
    public interface Listing extends Command {
        @Override
        default boolean isAudited() {
            return false;
        }

        @Nullable
        Query tail();
    }

    @Override
    public Result run(C statement, Scope scope) {
        return results.open(scope, request -> plan(statement, request));
    }

    @Override
    public List<ResultColumn> describe(C statement, Scope scope) {
        return plan(statement, scope.withoutBeginning()).columns();
    }

    private QueryPlan plan(C statement, Request request) {
        return withTail(rows.apply(statement, request), statement.tail(), planner, request);
    }

    static QueryPlan withTail(MemoryTable all, @Nullable Query tail, Planner planner, Request request) {
        if (tail != null) {
            return planner.planOver(all, tail, request.planning()).complete(request.planning()::evaluate);
        }
        return new QueryPlan.Constant(new MemoryTable(
                all.columns(),
                all.rows().stream()
                        .limit(Results.defaultLimit(request).orElse(Long.MAX_VALUE))
                        .toList()));
    }
}
