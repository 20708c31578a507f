package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.function.AggregateFunctions;
import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.Constant;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns expressions over single rows into expressions over groups, and builds the aggregation that they then read. */
final class Grouping {
    private final Binding binding;
    private final Relation from;
    private final List<RexNode> keys;
    private final List<ImmutableBitSet> sets;
    private final boolean rollup;
    private final List<RexNode> aggregates = new ArrayList<>();

    /** Each set is a list of places among the keys. */
    Grouping(Binding binding, Relation from, List<RexNode> keys, List<List<Integer>> sets) {
        this.binding = binding;
        this.from = from;
        List<RexNode> distinct = keys.stream().distinct().toList();
        this.keys = distinct;
        this.sets = sets.stream()
                .map(set -> ImmutableBitSet.of(
                        set.stream().map(keys::get).map(distinct::indexOf).toList()))
                .distinct()
                .sorted(ImmutableBitSet.COMPARATOR)
                .toList();
        rollup = sets.size() > 1;
        if (this.sets.size() < sets.size()) {
            throw VarveException.notSupported("a repeated key in ROLLUP or CUBE, or a repeated grouping set");
        }
    }

    List<RexNode> lift(List<RexNode> expressions, String clause) {
        return IntStream.range(0, expressions.size())
                .mapToObj(i -> expressions.get(i).accept(new Lifter("Expression #" + (i + 1) + " of " + clause)))
                .toList();
    }

    private final class Lifter extends RexShuttle {
        private final String place;

        Lifter(String place) {
            this.place = place;
        }

        @Override
        public RexNode visitCall(RexCall call) {
            if (keys.contains(call) && (rollup || !(call.getOperator() instanceof Constant))) {
                return new RexInputRef(keys.indexOf(call), call.getType());
            } else if (Rex.isPredicate(call) && keys.contains(Rex.value(call))) {
                return Numbers.condition(Rex.value(call).accept(this));
            } else if (Rex.isCall(call, AggregateFunctions.ANY_VALUE)) {
                return Rex.contains(call, Rex::isAggregate) || keys.contains(Rex.operand(call, 0))
                        ? Rex.operand(call, 0).accept(this)
                        : anyValue(Rex.operand(call, 0));
            } else if (call.getOperator().getName().equals(AggregateFunctions.GROUPING)
                    && !(rollup && keys.containsAll(call.getOperands()))) {
                throw ErrorCode.MISPLACED_AGGREGATE.error(
                        "Invalid use of group function: GROUPING takes keys of a GROUP BY with ROLLUP");
            }
            return Rex.isAggregate(call) ? aggregate(call) : super.visitCall(call);
        }

        @Override
        public RexNode visitInputRef(RexInputRef field) {
            if (keys.contains(field)) {
                return new RexInputRef(keys.indexOf(field), field.getType());
            } else if ((!rollup && determined().get(field.getIndex())) || !onlyFullGroupBy()) {
                return anyValue(field);
            }
            String column = "nonaggregated column '"
                    + from.rel().getRowType().getFieldNames().get(field.getIndex()) + "'";
            throw keys.isEmpty()
                    ? ErrorCode.AGGREGATE_WITHOUT_GROUP.error("In aggregated query without GROUP BY, " + place
                            + " contains " + column + "; this is incompatible with sql_mode=only_full_group_by")
                    : ErrorCode.NOT_GROUPED.error(
                            place + " is not in GROUP BY clause and contains " + column
                                    + " which is not functionally dependent on columns in GROUP BY clause; this is incompatible with sql_mode=only_full_group_by");
        }
    }

    private boolean onlyFullGroupBy() {
        return ValueText.of(binding.session().systemVariable("sql_mode", false).value())
                .toUpperCase(Locale.ROOT)
                .contains("ONLY_FULL_GROUP_BY");
    }

    /** The fields that have one value in each group. */
    private ImmutableBitSet determined() {
        ImmutableBitSet known = RelOptUtil.InputFinder.bits(
                keys.stream().filter(RexInputRef.class::isInstance).toList(), null);
        for (int before = -1; before < known.cardinality(); ) {
            before = known.cardinality();
            for (Relation.Dependency dependency : from.dependencies()) {
                known = known.contains(dependency.from()) ? known.union(dependency.to()) : known;
            }
        }
        return known;
    }

    private RexNode anyValue(RexNode value) {
        return aggregate(
                Rex.apply(new Aggregator("FIRST", Rex.type(value), "first($0)"), Rex.type(value), List.of(value)));
    }

    private RexNode aggregate(RexNode call) {
        if (!aggregates.contains(call)) {
            aggregates.add(call);
        }
        return new RexInputRef(keys.size() + aggregates.indexOf(call), call.getType());
    }

    RelNode build() {

        List<RexNode> inputs = Stream.concat(
                        keys.stream(), aggregates.stream().flatMap(call -> ((RexCall) call).getOperands().stream()))
                .distinct()
                .toList();
        List<AggregateCall> calls = aggregates.stream()
                .map(RexCall.class::cast)
                .map(call -> ((Aggregator) call.getOperator())
                        .on(call.getOperands().stream().map(inputs::indexOf).toList(), call.getType()))
                .toList();

        RelNode input = inputs.isEmpty() ? from.rel() : BoundQuery.project(from.rel(), inputs, null);
        return LogicalAggregate.create(input, List.of(), ImmutableBitSet.range(keys.size()), sets, calls);
    }
}
