package dev.varve.optimizer.plan;

import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Rex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** The share of rows that a predicate keeps, taking columns to be independent and their values evenly spread. */
record Selectivity(IntFunction<ColumnFacts> columns) {
    private static final double GUESS = 0.25;

    double of(RexNode predicate) {
        if (!(predicate instanceof RexCall call)) {
            return predicate.isAlwaysFalse() ? 0 : 1;
        }
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case AND -> conjunction(operands);
            case OR ->
                1 - operands.stream().mapToDouble(operand -> 1 - of(operand)).reduce(1, (a, b) -> a * b);
            case NOT -> 1 - of(operands.get(0));
            case IS_NULL ->
                operands.get(0) instanceof RexInputRef column
                        ? columns.apply(column.getIndex()).nullFraction()
                        : GUESS;
            case EQUALS, IS_NOT_DISTINCT_FROM -> equality(operands);
            case NOT_EQUALS -> 1 - equality(operands);
            default ->
                Rex.isCall(call, Comparisons.IN)
                        ? Math.min(1, (operands.size() - 1) * equality(operands.subList(0, 1)))
                        : conjunction(List.of(call));
        };
    }

    /** Two limits on one column are one range, not two independent events. */
    private double conjunction(List<RexNode> conjuncts) {
        Map<Integer, Double> from = new HashMap<>();
        Map<Integer, Double> to = new HashMap<>();
        double share = 1;
        for (RexNode conjunct : conjuncts) {
            Limit limit = limit(conjunct);
            if (limit == null) {
                share *= conjuncts.size() == 1 ? GUESS : of(conjunct);
            } else {
                from.merge(limit.column(), limit.upper() ? 0 : limit.share(), Math::max);
                to.merge(limit.column(), limit.upper() ? limit.share() : 1, Math::min);
            }
        }
        for (Map.Entry<Integer, Double> end : to.entrySet()) {
            ColumnFacts facts = columns.apply(end.getKey());
            share *= Math.max(end.getValue() - from.getOrDefault(end.getKey(), 0.0), 1 / facts.distinct())
                    * (1 - facts.nullFraction());
        }
        return share;
    }

    private record Limit(int column, boolean upper, double share) {}

    private @Nullable Limit limit(RexNode predicate) {
        if (!predicate.isA(SqlKind.ORDER_COMPARISON)) {
            return null;
        }
        int side = Rex.operand(predicate, 0) instanceof RexInputRef ? 0 : 1;
        Value bound = Rex.valueOf(Rex.operand(predicate, 1 - side));
        if (bound == null || !(Rex.operand(predicate, side) instanceof RexInputRef column)) {
            return null;
        }
        boolean less = predicate.isA(SqlKind.LESS_THAN) || predicate.isA(SqlKind.LESS_THAN_OR_EQUAL);
        OptionalDouble share = columns.apply(column.getIndex()).shareBelow(bound);
        return share.isEmpty() ? null : new Limit(column.getIndex(), less == (side == 0), share.getAsDouble());
    }

    private double equality(List<RexNode> sides) {
        return sides.stream()
                .filter(RexInputRef.class::isInstance)
                .map(side -> columns.apply(((RexInputRef) side).getIndex()))
                .mapToDouble(facts -> (1 - facts.nullFraction()) / facts.distinct())
                .min()
                .orElse(GUESS);
    }
}
