package dev.varve.optimizer.rel;

import java.util.List;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.SingleRel;

/**
 * Random rows that a statement computes once, however often it reads them. The input reads no outer value, and no rule moves
 * anything into it. Each use has an input of its own, and the engine gets the first.
 */
public final class Once extends SingleRel {
    private final int key;

    /** Uses with equal keys have the same rows. */
    public Once(RelNode input, int key) {
        super(input.getCluster(), input.getTraitSet(), input);
        this.key = key;
    }

    public int key() {
        return key;
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Once(sole(inputs), key);
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        return super.explainTerms(writer).item("key", key);
    }
}
