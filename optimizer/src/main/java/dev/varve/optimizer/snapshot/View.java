package dev.varve.optimizer.snapshot;

import static java.util.Objects.requireNonNull;

import dev.varve.api.type.Collation;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stored query. It is bound anew at each use.
 *
 * @param sql the query. A table without a database is in the view's own
 * @param columns the view's labels
 * @param selected the query's own labels
 * @param sources for each table and view that the query names, its columns when the view was made. The query sees only those
 * @param asInvoker whether its tables are read with the reader's privileges, rather than the definer's
 * @param collation of its literals
 * @param dialect that of the session that made it
 */
public record View(
        String database,
        String name,
        Instant created,
        String sql,
        List<String> columns,
        List<String> selected,
        Map<TableName, List<String>> sources,
        AccountName definer,
        boolean asInvoker,
        Collation collation,
        SqlDialect dialect,
        @Nullable Materialization materialization) {
    public View with(Materialization other) {
        return new View(
                database, name, created, sql, columns, selected, sources, definer, asInvoker, collation, dialect,
                other);
    }

    public boolean isMaterialized() {
        return materialization != null;
    }

    /** Of a view that {@link #isMaterialized is} one. */
    public Materialization materialized() {
        return requireNonNull(materialization);
    }

    public View renamed(String newName) {
        return named(database, newName);
    }

    View named(String newDatabase, String newName) {
        // A table that the query names without a database is now found in the new one.
        Map<TableName, List<String>> moved = new HashMap<>(sources);
        sources.forEach((table, seen) -> {
            if (database.equals(table.database())) {
                moved.putIfAbsent(new TableName(newDatabase, table.name()), seen);
            }
        });
        return new View(
                newDatabase,
                newName,
                created,
                sql,
                columns,
                selected,
                Map.copyOf(moved),
                definer,
                asInvoker,
                collation,
                dialect,
                materialization);
    }
}
