package dev.varve.frontend.statement.query;

import dev.varve.api.query.Step;
import dev.varve.api.query.Work;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.read.FragmentRows;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Query;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** EXPLAIN, and EXPLAIN ANALYZE, which runs the query as a SELECT would and throws its rows away. */
public record ExplainHandler(Planner planner, Results results) implements Handler<Statement.Explain> {
    private static final double NANOS_PER_MILLI = 1e6;

    @Override
    public Result run(Statement.Explain statement, Scope scope) {
        return results.open(
                scope,
                request -> statement.analyze()
                        ? scope.inTurn(() -> explain(statement.query(), request, true))
                        : explain(statement.query(), request, false));
    }

    @Override
    public List<ResultColumn> describe(Statement.Explain statement, Scope scope) {
        return explain(statement.query(), scope.withoutBeginning(), false).columns();
    }

    private QueryPlan explain(Query query, Request request, boolean analyze) {
        Run run = analyze ? measure(query, request) : new Run(List.of(), List.of());
        List<String> steps =
                planner.explain(query, request.planning(), run.steps()).complete(request.planning()::evaluate);
        return new QueryPlan.Constant(new TableBuilder<String>()
                .text("Explain String", line -> line)
                .build(Stream.of(request.queries().explainEngine(query), steps, run.totals())
                        .flatMap(List::stream)));
    }

    private record Run(List<Step> steps, List<String> totals) {}

    private Run measure(Query query, Request request) {
        long start = System.nanoTime();
        QueryPlan plan = request.queries().plan(query, OptionalLong.empty());
        long planned = System.nanoTime();
        long rows = 0;
        Work work = Work.NONE;
        if (plan instanceof QueryPlan.Constant constant) {
            rows = constant.result().rows().size();
        } else {
            try (FragmentRows result = results.engines().startTimed(plan, request.cancellation())) {
                while (result.nextInPlace() != null) {
                    rows++;
                }
                work = result.work();
            }
        }
        long end = System.nanoTime();
        return new Run(
                work.runs(),
                List.of(
                        "Returned: rows=" + rows,
                        String.format(
                                Locale.ROOT,
                                "Time: planning=%.2fms running=%.2fms",
                                (planned - start) / NANOS_PER_MILLI,
                                (end - planned) / NANOS_PER_MILLI),
                        "Read: files=" + work.files() + " decoded=" + work.decoded() + " inline_rowsets="
                                + work.inlineRowsets() + " rows=" + work.rows() + " bytes=" + work.bytes(),
                        "Memory: bytes=" + work.memory(),
                        "Cache: hits=" + work.cacheHits() + " misses=" + work.cacheMisses()
                                + (request.planning().cachesResults() ? "" : " (off)")));
    }
}
