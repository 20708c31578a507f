package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.rex.Claim;
import dev.varve.optimizer.rex.OuterValue;
import dev.varve.optimizer.rex.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** Collects the values that one subquery takes from the queries around it. They become the operands of its call. */
final class Correlation {
    /** The engine's time to bind a subquery doubles with each one that it is inside. */
    private static final int MAX_DEPTH = 12;

    private final Scope enclosing;
    private final int depth;
    private final List<RexNode> values = new ArrayList<>();

    Correlation(Scope enclosing) {
        this(enclosing, depthIn(enclosing.surroundings()) + 1);
    }

    private Correlation(Scope enclosing, int depth) {
        this.enclosing = enclosing;
        this.depth = depth;
        if (depth > MAX_DEPTH) {
            throw ErrorCode.TOO_DEEP.error(
                    "Too high level of nesting for select: the limit is " + MAX_DEPTH + " subqueries");
        }
    }

    /** As deep as one inside some surroundings, but with nothing to see. */
    static Correlation sealed(Surroundings surroundings) {
        return new Correlation(
                new Scope(surroundings.inside(null), "", Scope.Names.NONE, null, null), depthIn(surroundings));
    }

    private static int depthIn(Surroundings surroundings) {
        Correlation outer = surroundings.outer();
        return outer == null ? 0 : outer.depth;
    }

    Optional<RexNode> find(Syntax.Name name) {
        return enclosing.findForSubquery(name).map(this::pass);
    }

    /** How the subquery refers to a value of the enclosing query. */
    RexNode pass(RexNode value) {
        if (!values.contains(value)) {
            values.add(value);
        }
        return Rex.apply(new OuterValue(values.indexOf(value), Claim.of(value)), Rex.type(value), List.of());
    }

    List<RexNode> values() {
        return List.copyOf(values);
    }
}
