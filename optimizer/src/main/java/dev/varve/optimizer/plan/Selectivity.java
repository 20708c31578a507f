package dev.varve.optimizer.plan;

import dev.varve.api.type.Value;
import dev.varve.optimizer.prune.Condition;
import dev.varve.optimizer.prune.Domain;
import dev.varve.optimizer.prune.Outcomes;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Subquery;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The share of rows that a predicate keeps, taking columns to be independent and their values evenly spread. */
record Selectivity(IntFunction<ColumnFacts> columns) {
    private static final double GUESS = 0.25;
    private static final double INEQUALITY_GUESS = 1.0 / 3;
    private static final double PATTERN_GUESS = 0.08;
    private static final int SLICES = 32;

    /** A comparison of an expression with a constant, and the share of the expression's values below the constant. */
    private record Limit(RexNode value, Value bound, boolean upper, double share) {}

    double of(RexNode predicate) {
        if (!(predicate instanceof RexCall call)) {
            return predicate.isAlwaysFalse() ? 0 : 1;
        }
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case AND -> conjunction(operands);
            case OR -> disjunction(operands);
            case NOT -> Math.max(0, known(operands.get(0)) - of(operands.get(0)));
            default -> {
                Outcomes outcomes =
                        Condition.of(call).over(column -> columns.apply(column).domain());
                yield !outcomes.mayBeTrue() ? 0 : !outcomes.mayBeFalse() && !outcomes.mayBeUnknown() ? 1 : test(call);
            }
        };
    }

    /** The facts of a column among the rows that meet a condition. */
    ColumnFacts narrowed(int column, RexNode condition) {
        ColumnFacts facts = columns.apply(column);
        List<RexNode> own = RelOptUtil.conjunctions(condition).stream()
                .filter(conjunct -> RelOptUtil.InputFinder.bits(conjunct).equals(ImmutableBitSet.of(column)))
                .toList();
        if (own.isEmpty() || facts.nullFraction() >= 1) {
            return facts;
        }
        Value min = facts.min();
        Value max = facts.max();
        for (RexNode conjunct : own) {
            Limit limit = limit(conjunct);
            if (limit == null || !(limit.value() instanceof RexInputRef)) {
                continue;
            }
            Value bound = min instanceof Value.DateTime ? limit.bound().asDateTime() : limit.bound();
            if (bound.getClass().equals(min.getClass()) && bound.compareTo(min) >= 0 && bound.compareTo(max) <= 0) {
                min = limit.upper() ? min : bound;
                max = limit.upper() ? bound : max;
            }
        }
        double share = Math.min(1, conjunction(own) / (1 - facts.nullFraction()));
        boolean onlyNull = own.stream().anyMatch(conjunct -> conjunct.isA(SqlKind.IS_NULL));
        return new ColumnFacts(onlyNull ? 1 : facts.distinct() * share, onlyNull ? 1 : 0, min, max);
    }

    private ColumnFacts facts(RexNode value) {
        return new ExpressionFacts(columns).of(value);
    }

    private double test(RexCall call) {
        List<RexNode> operands = call.getOperands();
        if (call.getOperator() instanceof Subquery subquery) {
            return SubquerySelectivity.of(subquery, () -> facts(operands.get(operands.size() - 1)))
                    .orElse(INEQUALITY_GUESS);
        } else if (operands.stream().anyMatch(Rex::isPredicate)) {
            return GUESS;
        } else if (Rex.isCall(call, Comparisons.IN)) {
            return in(operands.get(0), operands.subList(1, operands.size()));
        } else if (Rex.isCall(call, Comparisons.LIKE)) {
            boolean plain = Rex.valueOf(operands.get(1)) instanceof Value.Text pattern
                    && pattern.value().chars().noneMatch(character -> character == '%' || character == '_');
            return Math.max(equality(operands), plain ? 0 : PATTERN_GUESS * known(call));
        }
        return switch (call.getKind()) {
            case IS_NULL -> facts(operands.get(0)).nullFraction();
            case EQUALS, IS_NOT_DISTINCT_FROM -> equality(operands);
            case NOT_EQUALS -> Math.max(known(call) - equality(operands), known(call) * GUESS);
            case LESS_THAN, LESS_THAN_OR_EQUAL -> order(call, operands.get(0), operands.get(1));
            case GREATER_THAN, GREATER_THAN_OR_EQUAL -> order(call, operands.get(1), operands.get(0));
            default -> GUESS;
        };
    }

    /** The share of rows for which a predicate is true or false. */
    private double known(RexNode predicate) {
        boolean strict = (predicate.isA(SqlKind.BINARY_COMPARISON) && !predicate.isA(SqlKind.IS_NOT_DISTINCT_FROM))
                || Rex.isCall(predicate, Comparisons.IN)
                || Rex.isCall(predicate, Comparisons.LIKE);
        return !strict
                ? 1
                : RelOptUtil.InputFinder.bits(predicate).asList().stream()
                        .mapToDouble(column -> 1 - columns.apply(column).nullFraction())
                        .reduce(1, (a, b) -> a * b);
    }

    /** Two limits on one expression are one range, not two independent events. */
    private double conjunction(List<RexNode> conjuncts) {
        Map<RexNode, Double> from = new LinkedHashMap<>();
        Map<RexNode, Double> to = new LinkedHashMap<>();
        double share = 1;
        for (RexNode conjunct : conjuncts) {
            Limit limit = limit(conjunct);
            if (limit == null) {
                share *= of(conjunct);
            } else {
                from.merge(limit.value(), limit.upper() ? 0 : limit.share(), Math::max);
                to.merge(limit.value(), limit.upper() ? limit.share() : 1, Math::min);
            }
        }
        for (Map.Entry<RexNode, Double> end : to.entrySet()) {
            share *= Math.max(0, end.getValue() - from.getOrDefault(end.getKey(), 0.0))
                    * (1 - facts(end.getKey()).nullFraction());
        }
        return share;
    }

    /** Equalities on one expression exclude each other, and other alternatives are independent. */
    private double disjunction(List<RexNode> alternatives) {
        boolean exclusive = alternatives.stream()
                .allMatch(alternative -> alternative.isA(SqlKind.EQUALS)
                        && Rex.operand(alternative, 0).equals(Rex.operand(alternatives.get(0), 0)));
        return alternatives.stream()
                .mapToDouble(this::of)
                .reduce(0, (a, b) -> exclusive ? Math.min(1, a + b) : a + b - a * b);
    }

    private @Nullable Limit limit(RexNode predicate) {
        if (!predicate.isA(SqlKind.ORDER_COMPARISON)) {
            return null;
        }
        int side = Rex.isFixed(Rex.operand(predicate, 1)) ? 0 : 1;
        Domain fixed = Condition.domain(Rex.operand(predicate, 1 - side), column -> Domain.ANY);
        Value bound = fixed.low();
        if (bound == null || !fixed.isPoint()) {
            return null;
        }
        boolean upper = (predicate.isA(SqlKind.LESS_THAN) || predicate.isA(SqlKind.LESS_THAN_OR_EQUAL)) == (side == 0);
        boolean strict = predicate.isA(SqlKind.LESS_THAN) || predicate.isA(SqlKind.GREATER_THAN);
        RexNode value = Rex.operand(predicate, side);
        OptionalDouble share = facts(value).shareBelow(bound, upper != strict);
        return share.isEmpty() ? null : new Limit(value, bound, upper, share.getAsDouble());
    }

    /** The chance that one side is below the other. */
    private double order(RexCall comparison, RexNode lower, RexNode higher) {
        if (limit(comparison) != null) {
            return conjunction(List.of(comparison));
        }
        ColumnFacts low = facts(lower);
        ColumnFacts high = facts(higher);
        double start = low.position(low.min());
        double width = low.position(low.max()) - start;
        double end = high.position(high.max());
        double span = end - high.position(high.min());
        double share = IntStream.range(0, SLICES)
                .mapToDouble(slice -> Math.max(0, Math.min((end - start - width * (slice + 0.5) / SLICES) / span, 1)))
                .average()
                .orElseThrow();
        return (Double.isNaN(share) || low.min() instanceof Value.Text ? INEQUALITY_GUESS : share) * known(comparison);
    }

    private double equality(List<RexNode> sides) {
        ColumnFacts left = facts(sides.get(0));
        ColumnFacts right = facts(sides.get(1));
        return (1 - left.nullFraction()) * (1 - right.nullFraction()) / Math.max(left.distinct(), right.distinct());
    }

    /** Items that repeat or lie outside the range find no rows. */
    private double in(RexNode value, List<RexNode> items) {
        ColumnFacts facts = facts(value);
        Domain range = facts.domain();
        double found = (double) items.stream()
                .distinct()
                .filter(item -> range.mayEqual(Condition.domain(item, column -> Domain.ANY)))
                .count();
        return Math.min(1, found / facts.distinct()) * (1 - facts.nullFraction());
    }
}
