package dev.varve.optimizer.rex;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/**
 * A query inside an expression, planned apart and left for the engine to decorrelate. The operands are the outer values
 * that it reads as {@link OuterValue}s, then, for ANY and ALL, the value compared. So to Calcite it is an ordinary call.
 */
public final class Subquery extends SqlFunction {
    public enum Form {
        /** The engine fails it if it has a second row. */
        VALUE,
        EXISTS,
        ANY,
        ALL
    }

    private final Form form;
    private final String comparison;
    private final RelNode query;

    /** {@code comparison} is empty except for ANY and ALL. */
    public Subquery(Form form, String comparison, RelNode query) {
        super(
                (comparison + " " + form).strip() + " SUBQUERY",
                SqlKind.OTHER_FUNCTION,
                null,
                null,
                null,
                SqlFunctionCategory.SYSTEM);
        this.form = form;
        this.comparison = comparison;
        this.query = query;
    }

    public Form form() {
        return form;
    }

    public String comparison() {
        return comparison;
    }

    public RelNode query() {
        return query;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Subquery that && super.equals(that) && query.getId() == that.query.getId();
    }

    @Override
    public int hashCode() {
        return query.getId();
    }
}
