package dev.varve.frontend.statement.query;

import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.system.Listings;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Show;
import dev.varve.sql.LikePattern;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** SHOW and DESCRIBE: lists the subject, then applies LIKE, WHERE, ORDER BY and LIMIT. */
public record ShowHandler(Planner planner, Listings listings, Results results) implements Handler<Show> {
    @Override
    public Result run(Show statement, Scope scope) {
        return results.open(scope, request -> plan(statement, request));
    }

    @Override
    public List<ResultColumn> describe(Show statement, Scope scope) {
        return plan(statement, scope.withoutBeginning()).columns();
    }

    private QueryPlan plan(Show show, Request request) {
        MemoryTable all = listings.of(show, request);
        Stream<List<Value>> rows = all.rows().stream();
        String like = show.like();
        if (like != null) {
            boolean ofNames = Set.of(
                            Show.Subject.DATABASES,
                            Show.Subject.TABLES,
                            Show.Subject.TABLE_STATUS,
                            Show.Subject.RETENTION,
                            Show.Subject.RECYCLE_BIN)
                    .contains(show.subject());
            rows = rows.filter(row -> new LikePattern(like, !ofNames).matches(ValueText.of(row.get(0))));
        }
        return ListingHandler.withTail(new MemoryTable(all.columns(), rows.toList()), show.tail(), planner, request);
    }
}
