package dev.varve.optimizer.function;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Formula;
import dev.varve.optimizer.rex.Formula.Box;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The {@link Formula}s of exact arithmetic. */
final class NumberFormulas {
    private static final int LARGEINT_BITS = 128;

    private NumberFormulas() {}

    /** An operator whose result has an exact type. */
    static Formula of(String operator, DataType type) {
        return switch (operator) {
            case "+" -> everywhere(BigDecimal::add, type);
            case "-" -> everywhere(BigDecimal::subtract, type);
            case "*" -> everywhere(BigDecimal::multiply, type);
            case "DIV" ->
                division(
                        BigDecimal::divideToIntegralValue,
                        type,
                        box -> box.isFixed(1) ? Optional.of(box) : Optional.empty());
            case "%" -> division(BigDecimal::remainder, type, NumberFormulas::remainders);
            default -> throw new IllegalArgumentException(operator);
        };
    }

    private static Formula everywhere(BinaryOperator<BigDecimal> operator, DataType type) {
        return new Formula.Partial(operands -> apply(operator, operands, type), Formula.Extremes.AT_THE_ENDS);
    }

    private static Formula division(BinaryOperator<BigDecimal> operator, DataType type, Formula.Extremes extremes) {
        return new Formula.Partial(
                operands ->
                        operands.get(1).asDecimal().signum() == 0 ? Optional.empty() : apply(operator, operands, type),
                extremes);
    }

    /** A remainder of integers rises until the quotient changes, and has the sign of the dividend. */
    private static Optional<Box> remainders(Box box) {
        BigDecimal low = box.low().get(0).asDecimal();
        BigDecimal high = box.high().get(0).asDecimal();
        Value divisor = box.low().get(1);
        BigDecimal size = divisor.asDecimal().abs();
        if (!box.isFixed(1) || size.signum() == 0) {
            return Optional.empty();
        } else if (low.divideToIntegralValue(size).compareTo(high.divideToIntegralValue(size)) == 0) {
            return Optional.of(box);
        }
        BigDecimal greatest = size.subtract(BigDecimal.ONE);
        return Optional.of(new Box(
                List.of(new Value.Decimal(low.signum() < 0 ? greatest.negate() : BigDecimal.ZERO), divisor),
                List.of(new Value.Decimal(high.signum() > 0 ? greatest : BigDecimal.ZERO), divisor)));
    }

    private static Optional<Value> apply(BinaryOperator<BigDecimal> operator, List<Value> operands, DataType type) {
        BigDecimal result = operator.apply(
                        operands.get(0).asDecimal(), operands.get(1).asDecimal())
                .setScale(type.scale(), RoundingMode.HALF_UP);
        int bits = result.unscaledValue().bitLength();
        if (type.kind() == TypeKind.BIGINT) {
            return bits < Long.SIZE ? Optional.of(Value.of(result.longValue())) : Optional.empty();
        }
        boolean fits =
                type.kind() == TypeKind.LARGEINT ? bits < LARGEINT_BITS - 1 : result.precision() <= type.length();
        return fits ? Optional.of(new Value.Decimal(result)) : Optional.empty();
    }
}
