package dev.varve.optimizer.bind;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.rex.Claim;
import dev.varve.optimizer.rex.Fields;
import dev.varve.optimizer.rex.OuterValue;
import dev.varve.optimizer.rex.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Collects the values that one subquery takes from the queries around it. They become the operands of its call.
 *
 * <p>A value reaches a subquery only from the query right around it, so one from further out is passed in by each in between.
 */
final class Correlation {
    /** The engine's time to bind a subquery doubles with each one that it is inside. */
    private static final int MAX_DEPTH = 12;

    /** Stands for the subquery, whichever names are seen from it. */
    private static final class Operands {
        private final List<RexNode> values = new ArrayList<>();
    }

    /** The correlation of the query right around this one. */
    private final @Nullable Correlation parent;

    private final Operands operands;
    /** Each value is in the subquery's own terms. */
    private final Scope.Names names;

    Correlation(Scope enclosing) {
        parent = enclosing.surroundings().outer();
        operands = new Operands();
        names = name -> enclosing.findForSubquery(name).map(this::pass);
        if (depth() > MAX_DEPTH) {
            throw ErrorCode.TOO_DEEP.error(
                    "Too high level of nesting for select: the limit is " + MAX_DEPTH + " subqueries");
        }
    }

    private Correlation(Correlation same, Scope.Names names) {
        parent = same.parent;
        operands = same.operands;
        this.names = names;
    }

    private int depth() {
        return parent == null ? 1 : parent.depth() + 1;
    }

    /**
     * The same subquery, with only the names that one around it sees: for a part that was written there. For null, which is the
     * outermost query, with none.
     */
    Correlation seeing(@Nullable Correlation home) {
        return new Correlation(
                this, home == null ? Scope.Names.NONE : name -> home.find(name).map(value -> carry(value, home)));
    }

    private RexNode carry(RexNode value, Correlation home) {
        return operands.equals(home.operands)
                ? value
                : pass(requireNonNull(parent).carry(value, home));
    }

    /** Whether both are of one subquery, or both of none. */
    static boolean areSame(@Nullable Correlation first, @Nullable Correlation second) {
        return first == null ? second == null : second != null && first.operands.equals(second.operands);
    }

    Optional<RexNode> find(Syntax.Name name) {
        return names.find(name);
    }

    /** How the subquery refers to a value of the enclosing query. */
    RexNode pass(RexNode value) {
        return Fields.through(value, this::operand);
    }

    private RexNode operand(RexNode value) {
        List<RexNode> values = operands.values;
        if (!values.contains(value)) {
            values.add(value);
        }
        return Rex.apply(new OuterValue(values.indexOf(value), Claim.of(value)), Rex.type(value), List.of());
    }

    List<RexNode> values() {
        return List.copyOf(operands.values);
    }
}
