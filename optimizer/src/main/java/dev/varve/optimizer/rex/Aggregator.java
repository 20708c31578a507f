package dev.varve.optimizer.rex;

import dev.varve.api.type.DataType;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/** A function of many rows, with a template like a {@link Scalar}'s. Over a window, the template has the OVER clause too. */
public final class Aggregator extends SqlAggFunction {
    private final String template;

    public Aggregator(String name, DataType type, String template) {
        super(
                name,
                null,
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(Rex.relType(type)),
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.template = template;
    }

    /** A call on some fields of an aggregation's input. */
    public AggregateCall on(List<Integer> fields, RelDataType type) {
        return AggregateCall.create(
                SqlParserPos.ZERO,
                this,
                false,
                false,
                false,
                List.of(),
                fields,
                -1,
                null,
                RelCollations.EMPTY,
                type,
                getName().toLowerCase(Locale.ROOT));
    }

    public String template() {
        return template;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Aggregator that && super.equals(that) && template.equals(that.template);
    }

    @Override
    public int hashCode() {
        return 31 * super.hashCode() + template.hashCode();
    }
}
