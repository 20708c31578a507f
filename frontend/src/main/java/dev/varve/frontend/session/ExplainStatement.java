package dev.varve.frontend.session;

import dev.varve.api.query.Work;
import dev.varve.frontend.system.TableBuilder;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.statement.Query;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** EXPLAIN, and EXPLAIN ANALYZE, which runs the query as a SELECT would and throws its rows away. */
final class ExplainStatement {
    private static final double NANOS_PER_MILLI = 1e6;

    private ExplainStatement() {}

    /** Only an analysis that is {@code run} reads rows. The columns are the same either way. */
    static QueryPlan plan(Statement.Explain explain, StatementContext context, Services services, boolean run) {
        boolean analyze = explain.analyze() && run;
        // First, so that counting the rows of each step does not warm the files for it.
        List<String> measured = analyze ? measure(explain.query(), context, services) : List.of();
        List<String> steps = services.planner().explain(explain.query(), context, analyze);
        return new QueryPlan.Constant(new TableBuilder<String>()
                .text("Explain String", line -> line)
                .build(Stream.of(context.engines().explain(explain.query()), steps, measured)
                        .flatMap(List::stream)));
    }

    private static List<String> measure(Query query, StatementContext context, Services services) {
        long start = System.nanoTime();
        QueryPlan plan = context.engines().plan(query, OptionalLong.empty());
        long planned = System.nanoTime();
        long rows = 0;
        Work work = Work.NONE;
        if (plan instanceof QueryPlan.Constant constant) {
            rows = constant.result().rows().size();
        } else {
            try (FragmentRows result = FragmentRows.start(services.cluster(), plan, context.cancellation())) {
                while (result.nextInPlace() != null) {
                    rows++;
                }
                work = result.work();
            }
        }
        long end = System.nanoTime();
        return List.of(
                "Returned: rows=" + rows,
                String.format(
                        Locale.ROOT,
                        "Time: planning=%.2fms running=%.2fms",
                        (planned - start) / NANOS_PER_MILLI,
                        (end - planned) / NANOS_PER_MILLI),
                "Read: files=" + work.files() + " decoded=" + work.decoded() + " inline_rowsets=" + work.inlineRowsets()
                        + " rows=" + work.rows() + " bytes=" + work.bytes(),
                "Cache: hits=" + work.cacheHits() + " misses=" + work.cacheMisses()
                        + (context.cachesResults() ? "" : " (off)"));
    }
}
