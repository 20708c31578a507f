package dev.varve.optimizer.bind;

import dev.varve.api.VarveException;
import dev.varve.optimizer.rel.LateralJoin;
import dev.varve.optimizer.rex.OuterValue;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Subquery;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;

/** Builds the joins in which one side may have to be computed anew for each row of the other. */
record Joins(Surroundings surroundings) {
    /** The engine cannot run a subquery in an outer join's condition, but it can inside the padded side. */
    RelNode outer(RelNode left, RelNode right, JoinRelType type, RexNode condition) {
        if (!Rex.contains(condition, part -> Rex.operator(part) instanceof Subquery)) {
            return LogicalJoin.create(left, right, List.of(), condition, Set.of(), type);
        } else if (type == JoinRelType.FULL || surroundings.outer() != null) {
            throw VarveException.notSupported(
                    "a subquery in the ON of a FULL JOIN, or of an outer join inside a subquery");
        } else if (type == JoinRelType.LEFT) {
            return lateral(
                    left,
                    right,
                    type,
                    condition,
                    new Correlation(new Scope(surroundings, "", Scope.Names.NONE, null, null)));
        }
        int leftWidth = left.getRowType().getFieldCount();
        int rightWidth = right.getRowType().getFieldCount();
        RelNode swapped = outer(right, left, JoinRelType.LEFT, condition.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return RexUtil.shift(field, field.getIndex() < leftWidth ? rightWidth : -leftWidth);
            }
        }));
        List<RexNode> fields = new ArrayList<>(Rex.BUILDER.identityProjects(swapped.getRowType()));
        Collections.rotate(fields, leftWidth);
        return BoundQuery.project(swapped, fields, null);
    }

    /** The condition moves into the right side, which sees the left's values through {@code correlation}. */
    RelNode lateral(RelNode left, RelNode right, JoinRelType type, RexNode condition, Correlation correlation) {
        if (type.generatesNullsOnLeft()) {
            throw VarveException.notSupported(type + " JOIN LATERAL");
        }
        int width = left.getRowType().getFieldCount();
        RexNode inside = condition.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return field.getIndex() < width ? correlation.pass(field) : RexUtil.shift(field, -width);
            }

            @Override
            public RexNode visitCall(RexCall call) {
                return call.getOperator() instanceof OuterValue ? correlation.pass(call) : super.visitCall(call);
            }
        });
        return new LateralJoin(left, BoundQuery.filter(right, inside), type, correlation.values());
    }
}
