package dev.varve.optimizer.rel;

import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;

/** In the recursive part of a common table expression, the rows that the last round added. */
public final class WorkTable extends Leaf {
    public WorkTable(RelOptCluster cluster, RelDataType type) {
        super(cluster, type);
    }
}
