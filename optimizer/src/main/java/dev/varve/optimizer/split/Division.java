package dev.varve.optimizer.split;

import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.rel.Counter;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Subqueries;
import dev.varve.optimizer.rel.Summary;
import dev.varve.optimizer.rel.Unnest;
import dev.varve.optimizer.rex.Aggregator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/**
 * A relation whose rows are the union of those that it gives for each share of one scan. That holds when
 *
 * <ul>
 *   <li>only filters, projections, unnests and joins lie above the scan, and no join pads its side with NULLs: whether a row of the
 *       other side has a match is not known from one share;
 *   <li>all else in it is repeatable. Each node computes the other inputs and the subqueries for itself, so they must not
 *       depend on chance or on the order in which rows arrive.
 * </ul>
 *
 * @param part the relation, with that scan marked as divided
 */
public record Division(RelNode part, Scan scan) {
    /** Divides the scan that reads more rows than all the others together, since every node repeats those. */
    static Optional<Division> of(RelNode rel, Pruner pruner) {
        List<RelNode> below = Subqueries.below(rel);
        if (!below.stream().allMatch(Division::isRepeatable)) {
            return Optional.empty();
        }
        List<Scan> scans = below.stream()
                .filter(Scan.class::isInstance)
                .map(Scan.class::cast)
                .toList();
        ToLongFunction<Scan> rows = scan -> pruner.select(scan.access()).rows();
        long total = scans.stream().mapToLong(rows).sum();
        return scans.stream()
                .filter(scan -> scans.size() == 1 || 2 * rows.applyAsLong(scan) > total)
                .findFirst()
                .flatMap(scan -> divided(rel, scan).map(part -> new Division(part, scan)));
    }

    private static Optional<RelNode> divided(RelNode rel, Scan scan) {
        if (rel.getId() == scan.getId()) {
            return Optional.of(scan.divided());
        }
        for (int side = 0; side < rel.getInputs().size(); side++) {
            Optional<RelNode> input = distributes(rel, side) ? divided(rel.getInput(side), scan) : Optional.empty();
            if (input.isPresent()) {
                List<RelNode> inputs = new ArrayList<>(rel.getInputs());
                inputs.set(side, input.get());
                return Optional.of(rel.copy(rel.getTraitSet(), inputs));
            }
        }
        return Optional.empty();
    }

    public static boolean distributes(RelNode rel, int side) {
        if (rel instanceof Join join) {
            return side == 0
                    ? !join.getJoinType().generatesNullsOnLeft()
                    : join.getJoinType().projectsRight() && !join.getJoinType().generatesNullsOnRight();
        }
        return rel instanceof Filter || rel instanceof Project || rel instanceof Unnest;
    }

    private static boolean isRepeatable(RelNode rel) {
        if (rel instanceof Aggregate aggregate) {
            return aggregate.getAggCallList().stream()
                    .allMatch(call -> Aggregator.of(call).is(Aggregator.Trait.REPEATABLE));
        } else if (rel instanceof Sort sort) {
            return sort.fetch == null && sort.offset == null;
        } else if (rel instanceof Filter || rel instanceof Project || rel instanceof Join) {
            return calls(rel).allMatch(call -> call.getOperator().isDeterministic() && !(call instanceof RexOver));
        }
        return rel instanceof Scan
                || rel instanceof GivenRows
                || rel instanceof Summary
                || rel instanceof Unnest
                || rel instanceof Counter
                || rel instanceof SetOp;
    }

    private static Stream<RexCall> calls(RelNode rel) {
        return Subqueries.expressions(rel).stream().flatMap(Division::calls);
    }

    private static Stream<RexCall> calls(RexNode node) {
        return node instanceof RexCall call
                ? Stream.concat(Stream.of(call), call.getOperands().stream().flatMap(Division::calls))
                : Stream.empty();
    }
}
