package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Tells which expressions may be computed for rows that the query, as it was written, never computes them for. */
public final class Totality {
    private static final Set<String> SAFE =
            Set.of("CASE", "COALESCE", "AS_NUMBER", Comparisons.IN, Comparisons.LIKE, Temporals.ZONE_SHIFT);

    /** The calls with a formula that can overflow a number. */
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "DIV", "CAST");

    private Totality() {}

    /** Whether no row can make the expression fail. False when that is not known. */
    public static boolean neverFails(RexNode expression) {
        return !Rex.contains(expression, node -> node instanceof RexCall call && !isSafe(call));
    }

    private static boolean isSafe(RexCall call) {
        if (!(call.getOperator() instanceof Scalar scalar)) {
            return call.getOperator() instanceof Constant
                    || (Rex.isPredicate(call) && !(call.getOperator() instanceof Subquery));
        } else if (scalar.formula() == null) {
            return SAFE.contains(scalar.getName());
        }
        DataType type = Rex.type(call);
        if (!ARITHMETIC.contains(scalar.getName()) || !Types.isExact(type)) {
            return true;
        }
        // A decimal's type has room for every result, unless it was capped.
        return type.kind() == TypeKind.DECIMAL ? type.length() < DataType.MAX_PRECISION : scalar.rising() != null;
    }
}
