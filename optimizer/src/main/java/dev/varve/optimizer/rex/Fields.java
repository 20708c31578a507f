package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import java.time.ZoneId;
import java.util.function.UnaryOperator;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;

/** Moves values between the expressions of a query and its fields, where a {@link Moments TIMESTAMP} and a {@link WideDecimals wide number} have another form. */
public final class Fields {
    private Fields() {}

    /** An expression as a field holds it. */
    public static RexNode holding(RexNode value, ZoneId zone) {
        return WideDecimals.behind(Moments.stored(value, zone));
    }

    /** A field as an expression of its column's type. */
    public static RexNode read(RexNode field, DataType column, ZoneId zone) {
        return column.kind() == TypeKind.DECIMAL && Rex.kind(field).isText()
                ? WideDecimals.of(field, column.scale())
                : Moments.shown(field, zone);
    }

    /** What a value was {@link #read} from, or else the value. */
    public static RexNode behind(RexNode value) {
        return WideDecimals.behind(Moments.behind(value));
    }

    /** Applies a function that moves values to what is {@link #behind} one. */
    public static RexNode through(RexNode value, UnaryOperator<RexNode> move) {
        RexNode field = behind(value);
        return field.equals(value)
                ? move.apply(value)
                : Rex.withOperands((RexCall) value, operand -> operand.equals(field) ? move.apply(operand) : operand);
    }
}
