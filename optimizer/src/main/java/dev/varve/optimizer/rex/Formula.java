package dev.varve.optimizer.rex;

import dev.varve.api.type.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A {@link Scalar} as Java computes it, for folding constants and for judging rows by their least and greatest values.
 * Rows are skipped and filters dropped on its word, so it must give exactly the engine's value, in the form of the call's
 * type. The call is NULL if any operand is, and a formula is never asked about NULL.
 */
public sealed interface Formula {
    /** Empty where the engine would fail, or might differ. */
    Optional<Value> at(List<Value> operands);

    /** A function of one operand that never falls as that rises, and has a value everywhere. */
    record Rising(UnaryOperator<Value> function) implements Formula {
        @Override
        public Optional<Value> at(List<Value> operands) {
            return Optional.of(function.apply(operands.get(0)));
        }
    }

    /** A function that may wrap around, fail or be NULL. */
    record Partial(Function<List<Value>, Optional<Value>> function, Extremes extremes) implements Formula {
        @Override
        public Optional<Value> at(List<Value> operands) {
            return function.apply(operands);
        }
    }

    /** Where to look for a function's bounds while each operand stays within a range. */
    @FunctionalInterface
    interface Extremes {
        /** For a function that keeps one direction along each operand, and has values all between any two that it has. */
        Extremes AT_THE_ENDS = Optional::of;

        /**
         * A box at whose corners the function is as low and as high as anywhere in the given one. If it has a value at each
         * of those corners, it has one everywhere in the given box. Empty if none is known.
         */
        Optional<Box> of(Box operands);
    }

    /** For each operand, its least and its greatest value. */
    record Box(List<Value> low, List<Value> high) {
        public static Box of(Value low, Value high) {
            return new Box(List.of(low), List.of(high));
        }

        public boolean isFixed(int operand) {
            return low.get(operand).compareTo(high.get(operand)) == 0;
        }
    }
}
