package dev.varve.optimizer.rel;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;

/** The rows that its input gives for each share of its {@link Scan#isDivided divided} scan, all together and in no order. */
public final class Gather extends SingleRel {
    public Gather(RelNode part) {
        super(part.getCluster(), part.getCluster().traitSet(), part);
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Gather(sole(inputs));
    }
}
