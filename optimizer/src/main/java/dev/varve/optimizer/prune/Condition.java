package dev.varve.optimizer.prune;

import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Constant;
import dev.varve.optimizer.rex.Formula;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Scalar;
import dev.varve.optimizer.rex.Temporals;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/**
 * A predicate, evaluated over domains rather than values. Whatever it does not understand may have any outcome, so a
 * wrong answer can only keep rows that need not be read.
 */
public interface Condition {
    /** {@code columns} gives the domain of each column, by position. */
    Outcomes over(IntFunction<Domain> columns);

    static Condition of(RexNode predicate) {
        if (!(predicate instanceof RexCall call)) {
            Outcomes fixed = predicate.isAlwaysTrue()
                    ? Outcomes.TRUE
                    : predicate.isAlwaysFalse() ? Outcomes.TRUE.not() : Outcomes.ANY;
            return columns -> fixed;
        }
        List<RexNode> operands = call.getOperands();
        return switch (call.getKind()) {
            case AND -> fold(operands, Outcomes.TRUE, Outcomes::and);
            case OR -> fold(operands, Outcomes.TRUE.not(), Outcomes::or);
            case NOT -> negated(of(operands.get(0)));
            case IS_NULL ->
                columns -> {
                    Domain domain = domain(operands.get(0), columns);
                    return new Outcomes(domain.mayBeNull(), domain.mayBeValue(), false);
                };
            case EQUALS,
                    NOT_EQUALS,
                    LESS_THAN,
                    LESS_THAN_OR_EQUAL,
                    GREATER_THAN,
                    GREATER_THAN_OR_EQUAL,
                    IS_NOT_DISTINCT_FROM ->
                columns -> compare(call.getKind(), domain(operands.get(0), columns), domain(operands.get(1), columns));
            default ->
                Rex.isCall(call, Comparisons.IN)
                        ? in(operands.get(0), operands.subList(1, operands.size()))
                        : Rex.isCall(call, Comparisons.LIKE) ? PrefixMatch.of(operands) : columns -> Outcomes.ANY;
        };
    }

    /** Whether every part of an expression is one that {@link #of} can judge from any bounds, open ones too. */
    static boolean understands(RexNode node) {
        if (!(node instanceof RexCall call) || call.getOperator() instanceof Constant) {
            return true;
        }
        boolean known =
                switch (call.getKind()) {
                    case AND,
                            OR,
                            NOT,
                            IS_NULL,
                            EQUALS,
                            NOT_EQUALS,
                            LESS_THAN,
                            LESS_THAN_OR_EQUAL,
                            GREATER_THAN,
                            GREATER_THAN_OR_EQUAL,
                            IS_NOT_DISTINCT_FROM -> true;
                    default ->
                        Rex.isCall(call, Comparisons.IN)
                                || (call.getOperator() instanceof Scalar scalar && scalar.rising() != null);
                };
        return known && call.getOperands().stream().allMatch(Condition::understands);
    }

    /** Whether {@link #domain} can bound an expression by the bounds of its columns. */
    static boolean follows(RexNode value) {
        if (Rex.isCall(value, Temporals.ZONE_SHIFT)) {
            return follows(Rex.operand(value, 0));
        }
        return !(value instanceof RexCall call)
                || call.getOperator() instanceof Constant
                || (Rex.formulaOf(call) != null && call.getOperands().stream().allMatch(Condition::follows));
    }

    private static Condition negated(Condition condition) {
        return columns -> condition.over(columns).not();
    }

    private static Condition fold(List<RexNode> operands, Outcomes start, BinaryOperator<Outcomes> combine) {
        List<Condition> parts = operands.stream().map(Condition::of).toList();
        return columns -> parts.stream().map(part -> part.over(columns)).reduce(start, combine);
    }

    private static Outcomes compare(SqlKind kind, Domain left, Domain right) {
        boolean below = left.mayBeBelow(right);
        boolean equal = left.mayEqual(right);
        boolean above = right.mayBeBelow(left);
        boolean unknown = left.mayBeNull() || right.mayBeNull();
        return switch (kind) {
            case EQUALS -> new Outcomes(equal, below || above, unknown);
            case LESS_THAN -> new Outcomes(below, equal || above, unknown);
            case GREATER_THAN -> new Outcomes(above, equal || below, unknown);
            case IS_NOT_DISTINCT_FROM ->
                new Outcomes(
                        equal || (left.mayBeNull() && right.mayBeNull()),
                        below
                                || above
                                || (left.mayBeNull() && right.mayBeValue())
                                || (left.mayBeValue() && right.mayBeNull()),
                        false);
            default -> compare(kind.negateNullSafe(), left, right).not();
        };
    }

    private static Condition in(RexNode operand, List<RexNode> items) {
        NavigableSet<Value> values = new TreeSet<>();
        for (RexNode item : items) {
            Value value = Rex.valueOf(item);
            if (value == null) {
                return columns -> Outcomes.ANY;
            }
            values.add(value);
        }
        boolean listsNull = values.remove(Value.NULL);
        return columns -> {
            Domain domain = domain(operand, columns);
            Value nearest = values.ceiling(domain.low() == null ? Value.NULL : domain.low());
            Outcomes equal = compare(SqlKind.EQUALS, domain, Domain.of(nearest == null ? Value.NULL : nearest));
            boolean mayMiss = domain.mayBeValue() && (nearest == null || equal.mayBeFalse());
            return new Outcomes(equal.mayBeTrue(), mayMiss && !listsNull, domain.mayBeNull() || (mayMiss && listsNull));
        };
    }

    static Domain domain(RexNode value, IntFunction<Domain> columns) {
        if (value instanceof RexInputRef column) {
            return columns.apply(column.getIndex());
        } else if (Rex.operator(value) instanceof Constant constant) {
            return Domain.of(constant.value());
        }
        Formula formula = Rex.formulaOf(value);
        if (formula != null) {
            return Images.of(
                    formula,
                    ((RexCall) value)
                            .getOperands().stream()
                                    .map(operand -> domain(operand, columns))
                                    .toList());
        }
        return Rex.isCall(value, Temporals.ZONE_SHIFT)
                ? domain(Rex.operand(value, 0), columns).widened(Temporals.WIDEST_SHIFT)
                : Domain.ANY;
    }
}
