package dev.varve.optimizer.rewrite;

import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Subqueries;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Scans, joins, filters and projections in one form, however they were written: the product of some tables, left joins in order, and then one filter.
 * Its expressions read the columns of all its tables, side by side.
 */
record FlatQuery(List<Member> members, List<RexNode> conjuncts, List<RexNode> outputs) {
    /** Each projection may repeat the expressions below it, so they could grow without limit. */
    private static final int LARGEST_EXPRESSION = 2000;

    /** @param on null unless it is the right side of a left join */
    record Member(Scan scan, int offset, @Nullable List<RexNode> on) {
        TableName name() {
            return new TableName(scan.access().database(), scan.access().name());
        }

        ImmutableBitSet fields() {
            return ImmutableBitSet.range(offset, offset + scan.getRowType().getFieldCount());
        }
    }

    /** Empty also if it reads a table twice, or other than whole and as it now is. */
    static Optional<FlatQuery> of(RelNode rel) {
        return of(rel, 0)
                .filter(flat ->
                        flat.members.stream().map(Member::name).distinct().count() == flat.members.size());
    }

    private static Optional<FlatQuery> of(RelNode rel, int offset) {
        if (rel instanceof Scan scan) {
            TableAccess access = scan.access();
            return access.past() != null
                            || access.coverage() != null
                            || !access.partitions().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new FlatQuery(
                            List.of(new Member(scan, offset, null)),
                            List.of(),
                            scan.getRowType().getFieldList().stream()
                                    .<RexNode>map(field -> new RexInputRef(offset + field.getIndex(), field.getType()))
                                    .toList()));
        } else if (!Subqueries.expressions(rel).stream()
                .allMatch(value -> Rex.isMovable(value) && !RexOver.containsOver(value))) {
            return Optional.empty();
        } else if (rel instanceof Filter filter) {
            return of(filter.getInput(), offset)
                    .flatMap(input -> over(RelOptUtil.conjunctions(filter.getCondition()), input.outputs)
                            .map(more -> new FlatQuery(input.members, both(input.conjuncts, more), input.outputs)));
        } else if (rel instanceof Project project) {
            return of(project.getInput(), offset).flatMap(input -> over(project.getProjects(), input.outputs)
                    .map(outputs -> new FlatQuery(input.members, input.conjuncts, outputs)));
        }
        return rel instanceof Join join
                ? of(join.getLeft(), offset)
                        .flatMap(left -> of(join.getRight(), left.end()).flatMap(right -> joined(join, left, right)))
                : Optional.empty();
    }

    private static Optional<FlatQuery> joined(Join join, FlatQuery left, FlatQuery right) {
        List<RexNode> outputs = both(left.outputs, right.outputs);
        Optional<List<RexNode>> on =
                over(RelOptUtil.conjunctions(join.getCondition()), outputs).map(own -> both(right.conjuncts, own));
        if (join.getJoinType() == JoinRelType.INNER) {
            return on.map(all -> new FlatQuery(both(left.members, right.members), both(left.conjuncts, all), outputs));
        }
        // A value that is computed below the join would not be NULL where the join pads.
        boolean plain = join.getJoinType() == JoinRelType.LEFT
                && right.members.size() == 1
                && right.outputs.stream().allMatch(RexInputRef.class::isInstance);
        return on.filter(all -> plain)
                .map(all -> new FlatQuery(
                        both(
                                left.members,
                                List.of(new Member(right.members.get(0).scan(), left.end(), all))),
                        left.conjuncts,
                        outputs));
    }

    /** The place after its last column. */
    int end() {
        return members.get(members.size() - 1).fields().length();
    }

    Optional<Member> member(TableName name) {
        return members.stream().filter(member -> member.name().equals(name)).findFirst();
    }

    private static Optional<List<RexNode>> over(List<RexNode> values, List<RexNode> inputs) {
        return Optional.of(values.stream()
                        .map(value -> withFields(value, field -> inputs.get(field.getIndex())))
                        .toList())
                .filter(all -> all.stream().allMatch(value -> value.nodeCount() <= LARGEST_EXPRESSION));
    }

    static RexNode withFields(RexNode value, Function<RexInputRef, RexNode> replacement) {
        return value.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef field) {
                return replacement.apply(field);
            }
        });
    }

    private static <T> List<T> both(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
