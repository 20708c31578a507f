package dev.varve.optimizer.rel;

import dev.varve.optimizer.rex.Rex;
import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Each row of the left with every row that the right gives for it. The right reads {@code outerValues}, as a subquery does. */
public final class LateralJoin extends BiRel {
    private final JoinRelType type;
    private final List<RexNode> outerValues;

    public LateralJoin(RelNode left, RelNode right, JoinRelType type, List<RexNode> outerValues) {
        super(left.getCluster(), left.getTraitSet(), left, right);
        this.type = type;
        this.outerValues = outerValues;
        rowType = Rex.TYPES
                .builder()
                .addAll(left.getRowType().getFieldList())
                .addAll(right.getRowType().getFieldList())
                .uniquify()
                .build();
    }

    public JoinRelType type() {
        return type;
    }

    /** Expressions over the left's fields. */
    public List<RexNode> outerValues() {
        return outerValues;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new LateralJoin(inputs.get(0), inputs.get(1), type, outerValues);
    }

    @Override
    public RelNode accept(RexShuttle shuttle) {
        List<RexNode> values = shuttle.apply(outerValues);
        return values.equals(outerValues) ? this : new LateralJoin(left, right, type, values);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("type", type).item("outerValues", outerValues);
    }
}
