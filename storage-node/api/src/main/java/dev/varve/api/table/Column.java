package dev.varve.api.table;

import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A table's column.
 *
 * @param id names the column in files and statistics; never reused within a table
 * @param merge how rows with an equal key combine, in an AGGREGATE table; otherwise null
 * @param fill what the column reads as in rowsets written before it was added
 */
public record Column(
        int id,
        String name,
        DataType type,
        boolean nullable,
        Default defaultValue,
        @Nullable Merge merge,
        Value fill,
        String comment) {
    public enum Merge {
        SUM,
        MIN,
        MAX,
        REPLACE,
        REPLACE_IF_NOT_NULL
    }

    /** What a row gets when a load leaves the column out. */
    public sealed interface Default {
        /** NULL if the column allows it, otherwise an error. */
        record None() implements Default {}

        /** A value that already has the column's type, as stored. */
        record Constant(Value value) implements Default {}

        record CurrentTimestamp() implements Default {}
    }

    public static Column of(int id, String name, DataType type, boolean nullable) {
        return new Column(id, name, type, nullable, new Default.None(), null, Value.NULL, "");
    }

    public Assignment assignment(ZoneId zone) {
        return new Assignment(name, type, nullable, zone);
    }
}
