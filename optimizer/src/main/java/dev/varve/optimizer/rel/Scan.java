package dev.varve.optimizer.rel;

import dev.varve.api.table.Column;
import dev.varve.optimizer.rex.Rex;
import java.util.List;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rex.RexNode;

/** The rows of a table that meet a condition, with all its columns. */
public final class Scan extends Leaf {
    private final TableAccess access;
    private final boolean divided;

    public Scan(RelOptCluster cluster, TableAccess access) {
        this(cluster, access, false);
    }

    private Scan(RelOptCluster cluster, TableAccess access, boolean divided) {
        super(
                cluster,
                Rex.rowType(
                        access.schema().columns().stream().map(Column::name).toList(),
                        access.schema().types()));
        this.access = access;
        this.divided = divided;
    }

    public TableAccess access() {
        return access;
    }

    /** Whether each node that runs the plan reads only its share of the rows. */
    public boolean isDivided() {
        return divided;
    }

    public Scan divided() {
        return new Scan(getCluster(), access, true);
    }

    public Scan where(RexNode condition) {
        RexNode both = Rex.and(List.of(access.condition(), condition));
        return new Scan(getCluster(), access.withCondition(both));
    }
}
