package dev.varve.optimizer.plan;

import static java.util.Objects.requireNonNullElse;

import dev.varve.api.type.Value;
import dev.varve.optimizer.prune.Condition;
import dev.varve.optimizer.prune.Domain;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Temporals;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;

/** Works out the facts of an expression from those of its columns. */
record ExpressionFacts(IntFunction<ColumnFacts> columns) {
    /** Functions with few values, whose ranges pruning does not follow. */
    private static final Map<String, Integer> FEW_VALUES =
            Map.of("DAYOFWEEK", 7, "DAYNAME", 7, "MONTHNAME", 12, "WEEK", 54, "WEEKOFYEAR", 53, "SIGN", 3);

    private static final int VALUES_PER_CHARACTER = 10;

    /** A change of zone hides the steps of a function from pruning, and hardly matters to an estimate. */
    private static final RexShuttle WITHOUT_ZONES = new RexShuttle() {
        @Override
        public RexNode visitCall(RexCall call) {
            return Rex.isCall(call, Temporals.ZONE_SHIFT) ? Rex.operand(call, 0).accept(this) : super.visitCall(call);
        }
    };

    ColumnFacts of(RexNode expression) {
        RexNode value = expression.accept(WITHOUT_ZONES);
        if (value instanceof RexInputRef column) {
            return columns.apply(column.getIndex());
        }
        ImmutableBitSet used = RelOptUtil.InputFinder.bits(value);
        Domain range = Condition.domain(value, column -> columns.apply(column).domain());
        double nulls = used.asList().stream()
                .mapToDouble(column -> columns.apply(column).nullFraction())
                .max()
                .orElse(0);
        ColumnFacts facts = new ColumnFacts(
                combinations(value),
                range.mayBeValue() ? Math.min(nulls, Math.nextDown(1.0)) : 1,
                requireNonNullElse(range.low(), Value.NULL),
                requireNonNullElse(range.high(), Value.NULL));
        facts = facts.atMost(range.isPoint() ? 1 : facts.room());
        facts = facts.atMost(used.asList().stream()
                .mapToDouble(column -> columns.apply(column).groups())
                .reduce(1, (a, b) -> a * b));
        return used.cardinality() == 1 && facts.distinct() > 1 ? facts.atMost(steps(value, used.nth(0))) : facts;
    }

    /** A function has no more values than its operands have combinations. */
    private double combinations(RexNode node) {
        if (node instanceof RexInputRef column) {
            return columns.apply(column.getIndex()).distinct();
        } else if (Rex.isPredicate(node)) {
            return 2;
        }
        RexCall call = (RexCall) node;
        double product = call.getOperands().stream()
                .distinct()
                .mapToDouble(this::combinations)
                .reduce(1, (a, b) -> a * b);
        if ((Rex.isCall(call, "SUBSTRING") || Rex.isCall(call, "LEFT") || Rex.isCall(call, "RIGHT"))
                && Rex.valueOf(Rex.operand(call, call.operandCount() - 1)) instanceof Value.Int length) {
            return Math.min(product, Math.pow(VALUES_PER_CHARACTER, (double) length.value()));
        }
        return Math.min(product, FEW_VALUES.getOrDefault(call.getOperator().getName(), Integer.MAX_VALUE));
    }

    /** How many steps a function such as DATE_TRUNC takes over a column of times, by the width of one of them. */
    private double steps(RexNode value, int column) {
        ColumnFacts times = columns.apply(column);
        boolean days = times.min() instanceof Value.Date;
        if (!(days || times.min() instanceof Value.DateTime) || times.max().isNull()) {
            return Double.POSITIVE_INFINITY;
        }
        long unit = days ? Value.MICROS_PER_DAY : 1;
        LongFunction<Value> at = days ? day -> new Value.Date((int) day) : Value.DateTime::new;
        long first = times.min().asDateTime().micros() / unit;
        long last = times.max().asDateTime().micros() / unit;
        long second = endOfStep(value, at, first, last) + 1;
        return second > last
                ? 1
                : 1 + Math.ceil((last - second + 1.0) / (endOfStep(value, at, second, last) - second + 1.0));
    }

    private static long endOfStep(RexNode value, LongFunction<Value> at, long start, long limit) {
        long low = start;
        long high = limit;
        while (low < high) {
            long middle = low + (high - low + 1) / 2;
            Domain stretch = new Domain(false, true, at.apply(start), at.apply(middle));
            if (Condition.domain(value, column -> stretch).isPoint()) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }
}
