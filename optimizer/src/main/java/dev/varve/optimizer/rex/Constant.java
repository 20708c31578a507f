package dev.varve.optimizer.rex;

import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;

/** A constant. Calcite's literals cannot hold every MySQL value, so it is an operator with no operands. */
public final class Constant extends SqlFunction {
    private final Value value;
    private final boolean numeric;

    Constant(Value value, boolean numeric) {
        super(describe(value), SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
        this.value = value;
        this.numeric = numeric;
    }

    private static String describe(Value value) {
        if (value instanceof Value.Bytes bytes) {
            return "x'" + bytes.value() + "'";
        }
        boolean bare = value.isNull()
                || value instanceof Value.Int
                || value instanceof Value.Decimal
                || value instanceof Value.Real;
        return bare ? ValueText.of(value) : "'" + ValueText.of(value) + "'";
    }

    public Value value() {
        return value;
    }

    /** Whether it was written in hexadecimal or bits, and so is a number wherever one is wanted. */
    public boolean numeric() {
        return numeric;
    }

    @Override
    public SqlSyntax getSyntax() {
        return SqlSyntax.FUNCTION_ID;
    }
}
