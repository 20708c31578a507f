package dev.varve.optimizer.split;

import dev.varve.optimizer.rel.Gather;
import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.Partial;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Computes an aggregation in two steps, by each call's {@link Partial}: states for each share, then their merge, which has the row type of the original. */
public final class SplitAggregate {
    private final Aggregate aggregate;
    private final ImmutableBitSet keys;
    private final List<AggregateCall> states = new ArrayList<>();
    private final List<String> combinations = new ArrayList<>();

    private SplitAggregate(Aggregate aggregate) {
        this.aggregate = aggregate;
        this.keys = keys(aggregate);
    }

    /** The fields that shares group by. */
    static ImmutableBitSet keys(Aggregate aggregate) {
        return aggregate.getAggCallList().stream()
                .map(call -> ImmutableBitSet.of(arguments(call, partial(call).keys())))
                .reduce(aggregate.getGroupSet(), ImmutableBitSet::union);
    }

    /** The fields for each of whose values a call keeps a state, which may so be as large as the rows. */
    static ImmutableBitSet counted(Aggregate aggregate) {
        return ImmutableBitSet.of(aggregate.getAggCallList().stream()
                .filter(call ->
                        !partial(call).state().isEmpty() && !Aggregator.of(call).is(Aggregator.Trait.FEW_KEYS))
                .flatMap(call -> arguments(call, partial(call).keys()).stream())
                .toList());
    }

    /**
     * A running value belongs to one grouping, so it cannot serve a ROLLUP. A list of rows would be shuffled if the shares grouped by
     * the operands of another call.
     */
    public static boolean applies(Aggregate aggregate) {
        return aggregate.getRowType().getFieldCount() > 0
                && aggregate.getAggCallList().stream().allMatch(call -> Aggregator.of(call)
                        .partial()
                        .filter(partial -> partial.running().isEmpty() || Aggregate.isSimple(aggregate))
                        .isPresent())
                && (!Aggregator.keepsRows(aggregate) || keys(aggregate).equals(aggregate.getGroupSet()));
    }

    /** {@code part} takes the place of the aggregation's input. */
    static RelNode over(Aggregate aggregate, RelNode part) {
        SplitAggregate split = new SplitAggregate(aggregate);
        return split.over(part, first -> new Gather(first, List.copyOf(split.combinations)));
    }

    /** The same two steps within one fragment. */
    static RelNode inPlace(Aggregate aggregate) {
        return merging(aggregate, first -> first);
    }

    /** The second step, over states that come from elsewhere. {@code states} is given the first step, and answers with rows that merge as its own would. */
    public static RelNode merging(Aggregate aggregate, Function<Aggregate, RelNode> states) {
        return new SplitAggregate(aggregate).over(aggregate.getInput(), states);
    }

    private RelNode over(RelNode part, Function<Aggregate, RelNode> gather) {
        List<List<Integer>> fields =
                aggregate.getAggCallList().stream().map(this::addState).toList();
        RelNode gathered = gather.apply(LogicalAggregate.create(part, List.of(), keys, null, states));
        List<RexNode> values = new ArrayList<>(Rex.BUILDER.identityProjects(gathered.getRowType()));
        List<Integer> group = gathered(aggregate.getGroupSet().asList());
        List<AggregateCall> merges = new ArrayList<>();
        for (AggregateCall call : aggregate.getAggCallList()) {
            List<Integer> own = fields.get(merges.size());
            List<Integer> operands = new ArrayList<>(own);
            for (Partial.Running running : partial(call).running()) {
                values.add(running.over(
                        own.stream().map(values::get).toList(),
                        group.stream().map(values::get).toList()));
                operands.add(values.size() - 1);
            }
            merges.add(partial(call).merge().on(operands, call.getType()).withName(call.getName()));
        }
        return LogicalAggregate.create(
                values.size() == gathered.getRowType().getFieldCount()
                        ? gathered
                        : LogicalProject.create(gathered, List.of(), values, (List<String>) null, Set.of()),
                List.of(),
                ImmutableBitSet.of(group),
                aggregate.getGroupSets().stream()
                        .map(set -> ImmutableBitSet.of(gathered(set.asList())))
                        .toList(),
                merges);
    }

    /** Returns the positions of the call's keys and state in the gathered rows. */
    private List<Integer> addState(AggregateCall call) {
        Partial partial = partial(call);
        List<Integer> fields = new ArrayList<>(gathered(arguments(call, partial.keys())));
        int first = keys.cardinality() + states.size();
        for (Partial.State column : partial.state()) {
            fields.add(keys.cardinality() + states.size());
            states.add(column.function().on(arguments(call, column.operands())));
            combinations.add(Template.shifted(column.combined(), first));
        }
        return fields;
    }

    /** The positions of some keys in the gathered rows. */
    private List<Integer> gathered(List<Integer> fields) {
        return fields.stream().map(keys::indexOf).toList();
    }

    private static Partial partial(AggregateCall call) {
        return Aggregator.of(call).partial().orElseThrow();
    }

    private static List<Integer> arguments(AggregateCall call, List<Integer> operands) {
        return operands.stream().map(call.getArgList()::get).toList();
    }
}
