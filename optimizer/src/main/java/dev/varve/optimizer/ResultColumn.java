package dev.varve.optimizer;

import dev.varve.api.type.DataType;
import org.jspecify.annotations.Nullable;

/** A column of a result. {@code origin} is null unless it is a table's column, unchanged. */
public record ResultColumn(
        String label,
        DataType type,
        boolean nullable,
        @Nullable Origin origin) {
    public record Origin(
            String database,
            String table,
            String tableAlias,
            String column,
            boolean primaryKey,
            boolean autoIncrement) {
        public Origin(String database, String table, String tableAlias, String column, boolean primaryKey) {
            this(database, table, tableAlias, column, primaryKey, false);
        }
    }

    public static ResultColumn of(String label, DataType type) {
        return new ResultColumn(label, type, true, null);
    }
}
