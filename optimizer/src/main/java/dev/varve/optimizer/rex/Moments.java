package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import java.time.ZoneId;
import java.util.Set;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/**
 * Keeps the moment of a TIMESTAMP, which its local time does not tell in the hour that repeats.
 *
 * <ul>
 *   <li>A field of that type holds UTC: in a table, and in the rows of any query but one that a client reads.
 *   <li>An expression of that type is in the session's zone, and is a moment that is {@link #shown}. So whatever copies, sorts or
 *       groups it takes the moment back out, and never converts a local time.
 * </ul>
 */
public final class Moments {
    /** The calls that give one of their TIMESTAMP operands, as do the aggregates and windows of that type. */
    private static final Set<String> CHOICES = Set.of("CASE", "COALESCE", "GREATEST", "LEAST", "ANY_VALUE", "CAST");

    private Moments() {}

    /** A field as an expression. */
    public static RexNode shown(RexNode field, ZoneId zone) {
        return isTimestamp(field) ? Temporals.fromUtc(field, zone) : field;
    }

    /** An expression as a field holds it. */
    public static RexNode stored(RexNode value, ZoneId zone) {
        if (!isTimestamp(value) || Value.NULL.equals(Rex.valueOf(value))) {
            return value;
        } else if (isShown(value)) {
            return Rex.operand(value, 0);
        }
        return isChoice(value)
                ? Rex.withOperands((RexCall) value, operand -> stored(operand, zone))
                : Temporals.toUtc(value, zone);
    }

    /** A function's result, as an expression must be. A time that was computed from a TIMESTAMP is a DATETIME. */
    public static RexNode settled(RexNode result, ZoneId zone) {
        if (!isTimestamp(result) || isShown(result)) {
            return result;
        } else if (isChoice(result)) {
            return shown(stored(result, zone), zone);
        }
        return Rex.operator(result) instanceof Scalar ? local(result) : result;
    }

    /** A TIMESTAMP as the DATETIME that it shows as; any other value as it is. */
    public static RexNode local(RexNode value) {
        return isTimestamp(value)
                ? Temporals.dateTime(value, DataType.datetime(Rex.type(value).scale()))
                : value;
    }

    /** The moment that a value shows, or else the value. */
    static RexNode behind(RexNode value) {
        return isShown(value) ? Rex.operand(value, 0) : value;
    }

    static boolean isShown(RexNode value) {
        return Rex.isCall(value, Temporals.ZONE_SHIFT) && isTimestamp(value);
    }

    private static boolean isChoice(RexNode value) {
        return value instanceof RexCall call
                && (call.getOperator() instanceof Aggregator
                        || CHOICES.contains(call.getOperator().getName()))
                && call.getOperands().stream().anyMatch(Moments::isTimestamp);
    }

    private static boolean isTimestamp(RexNode node) {
        return !Rex.isPredicate(node) && Rex.kind(node) == TypeKind.TIMESTAMP;
    }
}
