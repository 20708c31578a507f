package dev.varve.optimizer.rel;

import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Subquery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/** Reaches the queries inside expressions, which are not among an operator's inputs. */
public final class Subqueries {
    private Subqueries() {}

    /** One operator, with a function applied once to the query of each subquery in its own expressions. */
    public static RelNode map(RelNode rel, UnaryOperator<RelNode> function) {
        return map(rel, call -> true, function);
    }

    /** As {@link #map(RelNode, UnaryOperator)}, for only some of the subqueries. */
    public static RelNode map(RelNode rel, Predicate<RexCall> chosen, UnaryOperator<RelNode> function) {
        Map<Integer, RelNode> mapped = new HashMap<>();
        return rel.accept(new RexShuttle() {
            @Override
            public RexNode visitCall(RexCall written) {
                RexCall call = (RexCall) super.visitCall(written);
                if (!(call.getOperator() instanceof Subquery subquery) || !chosen.test(call)) {
                    return call;
                }
                RelNode query =
                        mapped.computeIfAbsent(subquery.query().getId(), id -> function.apply(subquery.query()));
                return query.getId() == subquery.query().getId()
                        ? call
                        : Rex.BUILDER.makeCall(
                                call.getType(),
                                new Subquery(subquery.form(), subquery.comparison(), query),
                                call.getOperands());
            }
        });
    }

    /** A plan, with {@link #map} applied to each of its operators. */
    public static RelNode mapAll(RelNode plan, UnaryOperator<RelNode> function) {
        List<RelNode> inputs =
                plan.getInputs().stream().map(input -> mapAll(input, function)).toList();
        return map(inputs.equals(plan.getInputs()) ? plan : plan.copy(plan.getTraitSet(), inputs), function);
    }

    /** Whether a subquery reads nothing of the query around it, and all its rows are needed. */
    public static boolean runsOnce(RexCall call) {
        Subquery.Form form = ((Subquery) call.getOperator()).form();
        return form != Subquery.Form.EXISTS && call.getOperands().size() == (form == Subquery.Form.VALUE ? 0 : 1);
    }
}
