package dev.varve.optimizer.rel;

import dev.varve.optimizer.rex.Rex;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** Two expressions that a join equates, each over the fields of its own input. */
public record EquiKey(RexNode left, RexNode right) {
    public static List<EquiKey> all(Join join) {
        return RelOptUtil.conjunctions(join.getCondition()).stream()
                .flatMap(conjunct -> of(join, conjunct).stream())
                .toList();
    }

    /** What one conjunct of a join's condition equates, if it is such an equality. */
    public static Optional<EquiKey> of(Join join, RexNode conjunct) {
        if (!conjunct.isA(SqlKind.EQUALS) || !Rex.isMovable(conjunct)) {
            return Optional.empty();
        }
        int width = join.getLeft().getRowType().getFieldCount();
        for (int side = 0; side < 2; side++) {
            RexNode left = Rex.operand(conjunct, side);
            RexNode right = Rex.operand(conjunct, 1 - side);
            ImmutableBitSet leftFields = RelOptUtil.InputFinder.bits(left);
            if (!leftFields.isEmpty()
                    && leftFields.length() <= width
                    && RelOptUtil.InputFinder.bits(right).nextSetBit(0) >= width) {
                return Optional.of(new EquiKey(left, RexUtil.shift(right, -width)));
            }
        }
        return Optional.empty();
    }
}
