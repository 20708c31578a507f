package dev.varve.optimizer.plan;

import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.Planned;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.TableUse;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Exactness;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.View;
import java.util.List;
import java.util.Optional;

/**
 * A query planned down to its SQL. It holds nothing of a snapshot or an execution: rowsets, answers from totals and the
 * time are supplied by {@link #on}.
 *
 * @param tables as they were when it was planned; likewise {@code views}
 * @param materialized the views that could have answered it
 * @param uses what an account must be allowed to read, to run it
 */
public record PreparedPlan(
        List<ResultColumn> columns,
        CompiledQuery query,
        List<TableVersion> tables,
        List<View> views,
        List<TableUse> uses,
        List<View> materialized)
        implements CachedPlan {
    /** All that a plan assumes of a table. */
    public record TableVersion(
            String database, String name, long id, TableSchema schema, long rows, Exactness exactness) {
        private static final int DRIFT = 2;

        /** Below this many rows, any order of joins is quick. */
        private static final long FEW_ROWS = 100;

        public static TableVersion of(Table table) {
            return new TableVersion(
                    table.database(),
                    table.name(),
                    table.id(),
                    table.schema(),
                    table.partitions().rows(),
                    Exactness.of(table));
        }

        boolean holdsIn(CatalogSnapshot snapshot) {
            return snapshot.findWithStores(database, name)
                    .filter(this::describes)
                    .isPresent();
        }

        private boolean describes(Table table) {
            long now = table.partitions().rows();
            return table.id() == id
                    && table.schema().equals(schema)
                    && Exactness.of(table) == exactness
                    && Math.max(rows, now) <= DRIFT * Math.max(Math.min(rows, now), FEW_ROWS);
        }
    }

    /** Privileges are checked at every execution. Planning again then reports the one that is missing. */
    @Override
    public boolean suits(PlanContext context) {

        return uses.stream().allMatch(context::allows)
                && materialized.equals(context.snapshot().materializedViews())
                && views.stream().allMatch(view -> context.snapshot()
                        .findView(view.database(), view.name())
                        .equals(Optional.of(view)))
                && tables.stream().allMatch(table -> table.holdsIn(context.snapshot()));
    }

    @Override
    public int length() {
        return query.length();
    }

    @Override
    public Planned<QueryPlan> on(PlanContext context, Pruner pruner, boolean caching) {
        return query.on(columns, context, pruner, caching);
    }
}
