package dev.varve.optimizer.bind;

import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.rex.OuterValue;
import dev.varve.optimizer.rex.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** Collects the values that one subquery takes from the queries around it. They become the operands of its call. */
final class Correlation {
    private final Scope enclosing;
    private final List<RexNode> values = new ArrayList<>();

    Correlation(Scope enclosing) {
        this.enclosing = enclosing;
    }

    Optional<RexNode> find(Syntax.Name name) {
        return enclosing.find(name).map(this::pass);
    }

    /** How the subquery refers to a value of the enclosing query. */
    RexNode pass(RexNode value) {
        if (!values.contains(value)) {
            values.add(value);
        }
        return Rex.apply(new OuterValue(values.indexOf(value)), Rex.type(value), List.of());
    }

    List<RexNode> values() {
        return List.copyOf(values);
    }
}
