package dev.varve.optimizer.split;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.optimizer.function.AggregateFunctions;
import dev.varve.optimizer.rel.Gather;
import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Computes an aggregation in two steps: partial results for each share, then their merge. The merge has the row type of the
 * original. The average of exact numbers is bound as a SUM over a COUNT, so it is still rounded once, after the merge.
 */
final class SplitAggregate {
    private enum Merge {
        /** The function of the partial results is the function of all the rows. */
        AGAIN,
        /** As {@link #AGAIN} where there are keys. With none, an empty share would offer a NULL that no row holds. */
        ANY_ROW,
        ADD_COUNTS,
        DIVIDE_SUMS,
        /** Repeated rows do not count, so shares group by the arguments too, and only the merge calls the function. */
        BY_GROUPING,
        NONE
    }

    private final Aggregate aggregate;
    private final ImmutableBitSet keys;
    private final List<AggregateCall> partials = new ArrayList<>();

    private SplitAggregate(Aggregate aggregate) {
        this.aggregate = aggregate;
        this.keys = keys(aggregate);
    }

    /** The fields that shares group by. */
    static ImmutableBitSet keys(Aggregate aggregate) {
        return aggregate.getAggCallList().stream()
                .filter(call -> merge(call) == Merge.BY_GROUPING)
                .map(call -> ImmutableBitSet.of(call.getArgList()))
                .reduce(aggregate.getGroupSet(), ImmutableBitSet::union);
    }

    static boolean applies(Aggregate aggregate) {
        boolean grouped = !keys(aggregate).isEmpty();
        return aggregate.getRowType().getFieldCount() > 0
                && aggregate.getAggCallList().stream()
                        .map(SplitAggregate::merge)
                        .allMatch(merge -> merge != Merge.NONE && (grouped || merge != Merge.ANY_ROW));
    }

    /** Whether every node gets the very same value from the same rows. A sum of DOUBLEs depends on their order. */
    static boolean isRepeatable(AggregateCall call) {
        return merge(call) != Merge.NONE
                && merge(call) != Merge.ANY_ROW
                && (Rex.type(call.getType()).kind() != TypeKind.DOUBLE
                        || Set.of("MIN", "MAX").contains(call.getAggregation().getName()));
    }

    /** {@code part} takes the place of the aggregation's input. */
    static RelNode over(Aggregate aggregate, RelNode part) {
        return new SplitAggregate(aggregate).over(part);
    }

    private RelNode over(RelNode part) {
        List<AggregateCall> merges = new ArrayList<>();
        aggregate.getAggCallList().forEach(call -> merges.add(split(call)));
        return LogicalAggregate.create(
                new Gather(LogicalAggregate.create(part, List.of(), keys, null, partials)),
                List.of(),
                ImmutableBitSet.of(gathered(aggregate.getGroupSet().asList())),
                aggregate.getGroupSets().stream()
                        .map(set -> ImmutableBitSet.of(gathered(set.asList())))
                        .toList(),
                merges);
    }

    private static Merge merge(AggregateCall call) {
        return switch (call.getAggregation().getName()) {
            case "SUM", "MIN", "MAX", "BIT_AND", "BIT_OR", "BIT_XOR" -> Merge.AGAIN;
            case "FIRST" -> Merge.ANY_ROW;
            case "COUNT" -> Merge.ADD_COUNTS;
            case "AVG" -> Merge.DIVIDE_SUMS;
            case "COUNT_DISTINCT",
                    "SUM_DISTINCT",
                    "AVG_DISTINCT",
                    "MIN_DISTINCT",
                    "MAX_DISTINCT",
                    "APPROX_COUNT_DISTINCT",
                    "NDV",
                    AggregateFunctions.GROUPING -> Merge.BY_GROUPING;
            default -> Merge.NONE;
        };
    }

    /** Adds the partial results that a call needs, and returns the call that merges them. */
    private AggregateCall split(AggregateCall call) {
        List<Integer> arguments = call.getArgList();
        return switch (merge(call)) {
            case AGAIN, ANY_ROW -> call.withArgList(List.of(partial(call)));
            case ADD_COUNTS ->
                call("SUM", DataType.BIGINT, "coalesce(sum($0), 0)", List.of(partial(call)))
                        .withName(call.getName());
            case DIVIDE_SUMS ->
                call(
                                "AVG",
                                DataType.DOUBLE,
                                "sum($0) / sum($1)",
                                List.of(
                                        partial(call("SUM", DataType.DOUBLE, "sum($0)", arguments)),
                                        partial(call("COUNT", DataType.BIGINT, "count($0)", arguments))))
                        .withName(call.getName());
            case BY_GROUPING -> call.withArgList(gathered(arguments));
            case NONE -> throw new IllegalArgumentException(call + " has no partial result");
        };
    }

    /** Returns the partial result's position in the gathered rows. */
    private int partial(AggregateCall call) {
        partials.add(call);
        return keys.cardinality() + partials.size() - 1;
    }

    /** The positions of some keys in the gathered rows. */
    private List<Integer> gathered(List<Integer> fields) {
        return fields.stream().map(keys::indexOf).toList();
    }

    private static AggregateCall call(String name, DataType type, String template, List<Integer> arguments) {
        return new Aggregator(name, type, template).on(arguments, Rex.relType(type));
    }
}
