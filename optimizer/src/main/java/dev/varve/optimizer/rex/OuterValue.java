package dev.varve.optimizer.rex;

import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSyntax;

/** Inside a {@link Subquery}, one of that call's operands. */
public final class OuterValue extends SqlFunction {
    private final int index;
    private final Claim claim;

    public OuterValue(int index, Claim claim) {
        super("outer#" + index, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
        this.index = index;
        this.claim = claim;
    }

    Claim claim() {
        return claim;
    }

    public int index() {
        return index;
    }

    @Override
    public SqlSyntax getSyntax() {
        return SqlSyntax.FUNCTION_ID;
    }
}
