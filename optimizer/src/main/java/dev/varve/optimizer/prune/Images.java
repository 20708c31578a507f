package dev.varve.optimizer.prune;

import static java.util.Objects.requireNonNull;

import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Formula;
import dev.varve.optimizer.rex.Formula.Box;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The values that a function may take, given those that its operands may. */
final class Images {
    private Images() {}

    static Domain of(Formula formula, List<Domain> operands) {
        boolean mayBeNull = false;
        boolean bounded = true;
        for (Domain operand : operands) {
            if (!operand.mayBeValue()) {
                return Domain.ONLY_NULL;
            }
            mayBeNull |= operand.mayBeNull();
            bounded &= operand.low() != null && operand.high() != null;
        }
        if (formula instanceof Formula.Rising rising) {
            return operands.get(0).map(rising.function());
        } else if (!bounded) {
            return Domain.ANY;
        }
        Box box = new Box(
                operands.stream().map(operand -> requireNonNull(operand.low())).toList(),
                operands.stream().map(operand -> requireNonNull(operand.high())).toList());
        boolean point = IntStream.range(0, operands.size()).allMatch(box::isFixed);
        Optional<Box> extremes = point
                ? Optional.of(box)
                : ((Formula.Partial) formula).extremes().of(box);
        if (extremes.isEmpty()) {
            return Domain.ANY;
        }
        List<Value> values = new ArrayList<>();
        for (List<Value> corner : corners(extremes.get())) {
            Value value = formula.at(corner).orElse(null);
            if (value == null || value.isNull()) {
                return point && value != null ? Domain.ONLY_NULL : Domain.ANY;
            }
            values.add(value);
        }
        return new Domain(mayBeNull, true, Collections.min(values), Collections.max(values));
    }

    private static List<List<Value>> corners(Box box) {
        List<List<Value>> corners = new ArrayList<>(List.of(box.low()));
        for (int operand = 0; operand < box.low().size(); operand++) {
            for (int i = box.isFixed(operand) ? 0 : corners.size(); i > 0; i--) {
                List<Value> opposite = new ArrayList<>(corners.get(i - 1));
                opposite.set(operand, box.high().get(operand));
                corners.add(opposite);
            }
        }
        return corners;
    }
}
