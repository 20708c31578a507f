package dev.varve.optimizer.statement;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the fields of a file become a table's columns.
 *
 * @param fields their names, in order; none for the table's own columns. One that names no column is only for expressions
 * @param derived computed in order, each from the fields and those before it
 * @param where keeps the rows for which it is true
 */
public record Mapping(
        List<String> fields,
        List<Derived> derived,
        @Nullable Expression where) {
    public record Derived(String name, Expression value) {}

    /** An expression whose arithmetic reads text as exact decimals, where it would otherwise read doubles. */
    public record Exact(Expression value) implements Expression {}

    public Mapping with(Derived more) {
        return new Mapping(
                fields, Stream.concat(derived.stream(), Stream.of(more)).toList(), where);
    }
}
