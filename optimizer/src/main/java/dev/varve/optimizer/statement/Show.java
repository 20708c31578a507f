package dev.varve.optimizer.statement;

import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * SHOW and DESCRIBE.
 *
 * @param database of FROM or IN, where the subject is not one table
 * @param table where the subject is one table
 * @param full the FULL keyword; for variables and status GLOBAL, and for CREATE DATABASE, IF NOT EXISTS
 * @param like a pattern for the first column
 * @param tail WHERE, ORDER BY and LIMIT, as a query for {@code Planner.planOver}
 * @param account of SHOW GRANTS or PROPERTY FOR; null for the connection's own
 * @param using the roles whose privileges SHOW GRANTS adds
 */
public record Show(
        Subject subject,
        @Nullable String database,
        @Nullable TableName table,
        boolean full,
        @Nullable String like,
        @Nullable Query tail,
        @Nullable AccountName account,
        List<AccountName> using)
        implements Statement {
    public Show(
            Subject subject,
            @Nullable String database,
            @Nullable TableName table,
            boolean full,
            @Nullable String like,
            @Nullable Query tail,
            @Nullable AccountName account) {
        this(subject, database, table, full, like, tail, account, List.of());
    }

    /** Such a statement keeps the warnings of the one before it. */
    public boolean isAboutWarnings() {
        return Set.of(Subject.WARNINGS, Subject.ERRORS, Subject.WARNING_COUNT, Subject.ERROR_COUNT)
                .contains(subject);
    }

    public enum Subject {
        DATABASES,
        TABLES,
        TABLE_STATUS,
        COLUMNS,
        KEYS,
        PARTITIONS,
        TEMPORARY_PARTITIONS,
        CREATE_TABLE,
        CREATE_VIEW,
        CREATE_DATABASE,
        VARIABLES,
        STATUS,
        WARNINGS,
        ERRORS,
        WARNING_COUNT,
        ERROR_COUNT,
        PROCESSLIST,
        FRONTEND_CONFIG,
        BACKENDS,
        FRONTENDS,
        RETENTION,
        RECYCLE_BIN,
        SCHEMA_CHANGES,
        ENGINES,
        CHARSET,
        COLLATION,
        PLUGINS,
        TRIGGERS,

        ROUTINE_STATUS,
        GRANTS,
        HISTORY,
        PROPERTY,
        LOADS,
        TRANSACTIONS,
        DATA,
        CATALOGS,
        /** ANALYZE TABLE, which only reports, since statistics are always current. */
        ANALYSIS
    }
}
