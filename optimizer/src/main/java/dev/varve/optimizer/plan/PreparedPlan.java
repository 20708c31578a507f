package dev.varve.optimizer.plan;

import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.TableUse;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.render.RenderedQuery;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.split.Shares;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A query planned down to its SQL. It holds nothing of a snapshot or an execution: rowsets, answers from totals and the
 * time are supplied by {@link #on}.
 *
 * @param split the same query for several nodes, used by each execution that reads enough rows
 * @param tables as they were when it was planned; likewise {@code views}
 * @param uses what an account must be allowed to read, to run it
 */
public record PreparedPlan(
        List<ResultColumn> columns,
        RenderedQuery query,
        Optional<RenderedQuery> split,
        List<TableVersion> tables,
        List<View> views,
        List<TableUse> uses) {
    /** All that a plan assumes of a table. */
    public record TableVersion(String database, String name, long id, TableSchema schema, long rows) {
        private static final int DRIFT = 2;

        /** Below this many rows, any order of joins is quick. */
        private static final long FEW_ROWS = 100;

        public static TableVersion of(Table table) {
            return new TableVersion(
                    table.database(),
                    table.name(),
                    table.id(),
                    table.schema(),
                    table.partitions().rows());
        }

        boolean describes(Table table) {
            long now = table.partitions().rows();
            return table.id() == id
                    && table.schema().equals(schema)
                    && Math.max(rows, now) <= DRIFT * Math.max(Math.min(rows, now), FEW_ROWS);
        }
    }

    /** Privileges are checked at every execution. Planning again then reports the one that is missing. */
    public boolean suits(PlanContext context) {

        return uses.stream().allMatch(context::allows)
                && views.stream().allMatch(view -> context.snapshot()
                        .findView(view.database(), view.name())
                        .equals(Optional.of(view)))
                && tables.stream().allMatch(table -> context.snapshot()
                        .findTable(table.database(), table.name())
                        .filter(table::describes)
                        .isPresent());
    }

    /** The characters of SQL that it holds. */
    int length() {
        return Stream.concat(Stream.of(query), split.stream().flatMap(RenderedQuery::withParts))
                .mapToInt(rendered -> rendered.sql().length())
                .sum();
    }

    public QueryPlan on(PlanContext context, Pruner pruner) {
        Fragments fragments = new Fragments(context, pruner);
        if (split.isEmpty() || !pays(split.get(), pruner)) {
            return new QueryPlan.OnNode(columns, fragments.whole(query, List.of()));
        }
        RenderedQuery spread = split.get();
        return spread.dividedRead().isPresent()
                ? new QueryPlan.Divided(columns, nodes -> fragments.shares(spread, nodes))
                : new QueryPlan.Gathering(columns, nodes -> fragments.whole(spread, nodes));
    }

    private static boolean pays(RenderedQuery split, Pruner pruner) {
        return split.withParts()
                .flatMap(part -> part.dividedRead().stream())
                .anyMatch(read -> Shares.pay(read.access(), pruner));
    }
}
