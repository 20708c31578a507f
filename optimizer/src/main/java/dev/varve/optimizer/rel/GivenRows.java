package dev.varve.optimizer.rel;

import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.rex.Rex;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;

/** Rows that travel with the plan. With no columns, it is the one row of a SELECT that has no FROM. */
public final class GivenRows extends Leaf {
    public static final MemoryTable ONE_EMPTY_ROW = new MemoryTable(List.of(), List.of(List.of()));

    private final MemoryTable table;

    public GivenRows(RelOptCluster cluster, MemoryTable table) {
        super(
                cluster,
                Rex.rowType(table.columns().stream().map(ResultColumn::label).toList(), table.types()));
        this.table = table;
    }

    public MemoryTable table() {
        return table;
    }
}
