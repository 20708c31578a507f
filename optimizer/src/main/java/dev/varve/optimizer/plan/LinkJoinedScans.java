package dev.varve.optimizer.plan;

import dev.varve.optimizer.prune.Condition;
import dev.varve.optimizer.rel.EquiKey;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.OuterValue;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Subquery;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Tells scans which other table an equi-join or an IN takes their keys from, so that each execution can prune by it.
 *
 * <ul>
 *   <li>A <em>source</em> holds every key that its side can offer. Filters, groups and limits above it only take keys away.
 *   <li>A <em>target</em> may lose rows whose keys match nothing. So the join must not keep its unmatched rows, and on the
 *       way up no row may depend on rows with other keys, as it does under a limit or a window.
 *   <li>Neither is sought on a side that a join pads, where a key may come from no row.
 * </ul>
 */
final class LinkJoinedScans {
    /** Keys grow as projections are put into them. */
    private static final int LARGEST_KEY = 64;

    /** An expression over the fields of a relation. */
    private record Key(RelNode rel, RexNode value) {}

    private LinkJoinedScans() {}

    /** Links the scans below one operator by its own condition. */
    static RelNode apply(RelNode rel) {
        List<RelNode> inputs = new ArrayList<>(rel.getInputs());
        if (rel instanceof Join join) {
            for (EquiKey key : EquiKey.all(join)) {
                if (!join.getJoinType().generatesNullsOnRight()) {
                    inputs.set(0, link(new Key(inputs.get(0), key.left()), new Key(join.getRight(), key.right())));
                }
                if (!join.getJoinType().generatesNullsOnLeft()) {
                    inputs.set(1, link(new Key(inputs.get(1), key.right()), new Key(join.getLeft(), key.left())));
                }
            }
        } else if (rel instanceof Filter filter) {
            for (RexNode conjunct : RelOptUtil.conjunctions(filter.getCondition())) {
                if (Rex.operator(conjunct) instanceof Subquery subquery
                        && subquery.form() == Subquery.Form.ANY
                        && subquery.comparison().equals("=")) {
                    RexNode compared = Rex.operand(conjunct, ((RexCall) conjunct).operandCount() - 1);
                    Key listed = new Key(
                            subquery.query(), RexInputRef.of(0, subquery.query().getRowType()));
                    inputs.set(0, link(new Key(inputs.get(0), compared), listed));
                }
            }
        }
        return withInputs(rel, inputs);
    }

    private static RelNode link(Key target, Key other) {
        return source(other).map(source -> linked(target, source)).orElse(target.rel());
    }

    private static Optional<Key> source(Key key) {
        if (!isPlain(key.value())) {
            return Optional.empty();
        } else if (key.rel() instanceof Scan) {
            return Optional.of(key);
        }
        for (int input = 0; input < key.rel().getInputs().size(); input++) {
            Optional<Key> below = below(key, input);
            if (below.isPresent()) {
                return source(below.get());
            }
        }
        return Optional.empty();
    }

    private static RelNode linked(Key target, Key source) {
        RelNode rel = target.rel();
        if (!isPlain(target.value()) || !Condition.follows(target.value()) || readsOtherRows(rel)) {
            return rel;
        } else if (rel instanceof Scan scan) {
            TableAccess other = ((Scan) source.rel()).access().unlinked();
            return new Scan(
                    scan.getCluster(),
                    scan.access().linked(new TableAccess.Link(target.value(), other, source.value())));
        }
        List<RelNode> inputs = new ArrayList<>(rel.getInputs());
        for (int input = 0; input < inputs.size(); input++) {
            int side = input;
            below(target, side).or(() -> equated(target, side)).ifPresent(key -> inputs.set(side, linked(key, source)));
        }
        return withInputs(rel, inputs);
    }

    private static boolean readsOtherRows(RelNode rel) {
        return (rel instanceof Sort sort && (sort.fetch != null || sort.offset != null))
                || (rel instanceof Project project && project.containsOver());
    }

    private static boolean isPlain(RexNode key) {
        return key.nodeCount() <= LARGEST_KEY
                && Rex.isMovable(key)
                && !RexOver.containsOver(key)
                && !Rex.contains(key, part -> Rex.operator(part) instanceof OuterValue);
    }

    /** The same key over one input, if every row takes it from a row of that input. */
    private static Optional<Key> below(Key key, int side) {
        RelNode rel = key.rel();
        RelNode input = rel.getInput(side);
        ImmutableBitSet fields = RelOptUtil.InputFinder.bits(key.value());
        RexNode value = null;
        if (rel instanceof Filter || rel instanceof Sort) {
            value = key.value();
        } else if (rel instanceof Project project) {
            value = RelOptUtil.pushPastProject(key.value(), project);
        } else if (rel instanceof Aggregate aggregate
                && Aggregate.isSimple(aggregate)
                && !fields.isEmpty()
                && fields.length() <= aggregate.getGroupCount()) {
            value = key.value().accept(new RexShuttle() {
                @Override
                public RexNode visitInputRef(RexInputRef field) {
                    return new RexInputRef(aggregate.getGroupSet().nth(field.getIndex()), field.getType());
                }
            });
        } else if (rel instanceof Join join && !fields.isEmpty()) {
            int width = join.getLeft().getRowType().getFieldCount();
            if (side == 0 && fields.length() <= width && !join.getJoinType().generatesNullsOnLeft()) {
                value = key.value();
            } else if (side == 1
                    && fields.nth(0) >= width
                    && !join.getJoinType().generatesNullsOnRight()) {
                value = RexUtil.shift(key.value(), -width);
            }
        }
        return Optional.ofNullable(value).map(found -> new Key(input, found));
    }

    /** What an inner join equates, on one side, with a key from the other. */
    private static Optional<Key> equated(Key key, int side) {
        if (!(key.rel() instanceof Join join) || join.getJoinType() != JoinRelType.INNER) {
            return Optional.empty();
        }
        return below(key, 1 - side).flatMap(other -> EquiKey.all(join).stream()
                .filter(pair -> (side == 0 ? pair.right() : pair.left()).equals(other.value()))
                .map(pair -> new Key(join.getInput(side), side == 0 ? pair.left() : pair.right()))
                .findFirst());
    }

    private static RelNode withInputs(RelNode rel, List<RelNode> inputs) {
        return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
    }
}
