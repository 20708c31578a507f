package dev.varve.optimizer.plan;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.render.RenderedQuery;
import dev.varve.optimizer.render.Source;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;

/**
 * A query planned down to its SQL. It holds nothing of a snapshot or an execution: rowsets, answers from totals and the
 * time are supplied by {@link #on}.
 *
 * @param tables as they were when it was planned
 */
public record PreparedPlan(List<ResultColumn> columns, RenderedQuery query, List<TableVersion> tables) {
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

    public boolean suits(CatalogSnapshot snapshot) {
        return tables.stream().allMatch(table -> snapshot.findTable(table.database(), table.name())
                .filter(table::describes)
                .isPresent());
    }

    public QueryPlan on(PlanContext context, Pruner pruner) {
        List<Fragment.Input> inputs =
                query.sources().stream().map(source -> input(source, pruner)).toList();
        return new QueryPlan.OnNode(columns, query.fragment(context, inputs));
    }

    private static Fragment.Input input(Source source, Pruner pruner) {
        if (source instanceof Source.TableRead read) {
            List<List<Rowset>> rowsets = pruner.select(read.access()).rowsets().stream()
                    .filter(partition -> !partition.isEmpty())
                    .toList();
            return new Fragment.TableScan(read.name(), read.access().schema(), read.columnIds(), rowsets);
        } else if (source instanceof Source.FromTotals totals) {
            List<Partition> partitions = pruner.select(totals.access()).partitions();
            return new Fragment.ConstantRows(
                    totals.name(),
                    totals.types(),
                    List.of(totals.measures().stream()
                            .map(measure -> measure.over(partitions))
                            .toList()));
        }
        return ((Source.Given) source).rows();
    }
}
