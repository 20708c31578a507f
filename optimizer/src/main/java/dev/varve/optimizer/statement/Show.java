package dev.varve.optimizer.statement;

import org.jspecify.annotations.Nullable;

/**
 * SHOW and DESCRIBE.
 *
 * @param database of FROM or IN, where the subject is not one table
 * @param table where the subject is one table
 * @param full the FULL keyword, or for variables and status GLOBAL
 * @param like a pattern for the first column
 * @param tail WHERE, ORDER BY and LIMIT, as a query for {@code Planner.planOver}
 */
public record Show(
        Subject subject,
        @Nullable String database,
        @Nullable TableName table,
        boolean full,
        @Nullable String like,
        @Nullable Query tail)
        implements Statement {
    public enum Subject {
        DATABASES,
        TABLES,
        TABLE_STATUS,
        COLUMNS,
        KEYS,
        PARTITIONS,
        CREATE_TABLE,
        CREATE_DATABASE,
        VARIABLES,
        STATUS,
        WARNINGS,
        ERRORS,
        PROCESSLIST,
        FRONTEND_CONFIG,
        BACKENDS,
        ENGINES,
        CHARSET,
        COLLATION,
        PLUGINS,
        TRIGGERS,
        EVENTS,
        ROUTINE_STATUS,
        GRANTS
    }
}
