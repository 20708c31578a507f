package dev.varve.optimizer.prune;

import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** What statistics say of an expression over a table's columns, for the rows of one rowset. */
public final class KnownValues {
    private KnownValues() {}

    /** No value is outside it. NULL is the least value. */
    public record Span(Value least, Value greatest) {}

    /** Null if they set no limits. */
    public static @Nullable Span span(RexNode expression, Rowset rowset, TableSchema schema) {
        Domain domain = Condition.domain(expression, position -> Pruner.domain(rowset, schema, position));
        if (!domain.mayBeValue()) {
            return new Span(Value.NULL, Value.NULL);
        }
        Value low = domain.low();
        Value high = domain.high();
        return low == null || high == null ? null : new Span(domain.mayBeNull() ? Value.NULL : low, high);
    }

    /** The value that it has in every row, or else null. Zero has two signs, so no floating-point value is known. */
    public static @Nullable Value only(RexNode expression, Rowset rowset, TableSchema schema) {
        Span span = span(expression, rowset, schema);
        return span != null && span.least().equals(span.greatest()) && !(span.least() instanceof Value.Real)
                ? span.least()
                : null;
    }
}
