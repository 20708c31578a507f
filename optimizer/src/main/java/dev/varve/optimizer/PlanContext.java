package dev.varve.optimizer;

import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TemporaryTables;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.VersionClause;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** All that planning one statement may see. Every answer stays the same for the length of the statement. */
public interface PlanContext {
    CatalogSnapshot snapshot();

    @Nullable
    String database();

    /** When the statement began. */
    Instant now();

    ZoneId zone();

    /** The connection's, which literals have. */
    default Collation collation() {
        return Collation.BYTES;
    }

    default SqlDialect dialect() {
        return SqlDialect.MYSQL;
    }

    /** The digits that a division adds after the point. */
    default int divisionDigits() {
        return 4;
    }

    /** The most rounds of a recursive query. */
    default long recursionLimit() {
        return 1000;
    }

    /** Fails with MySQL's error for an unknown name. */
    TypedValue systemVariable(String name, boolean global);

    /** NULL when never set. */
    TypedValue userVariable(String name);

    long connectionId();

    /** As {@code name@host}. */
    String user();

    /** The account that the user logged in as, in the same form. */
    default String account() {
        return user();
    }

    /** A context that has no accounts allows everything. */
    default boolean allows(TableUse use) {
        return true;
    }

    /** Whether nodes may keep and reuse the results of the session's queries. */
    boolean cachesResults();

    /** Whether nodes may keep the files that the session reads in their hot tiers, and read them from there. */
    boolean usesHotTier();

    /** When a query is answered from a materialized view that it does not name. */
    enum ViewUse {
        NEVER,
        BY_COST,
        WHEN_POSSIBLE,
        OR_FAIL
    }

    default ViewUse viewUse() {
        return ViewUse.BY_COST;
    }

    /** They hide tables of their names, except from views. */
    default TemporaryTables temporaryTables() {
        return TemporaryTables.NONE;
    }

    /** For CURRENT_ROLE(). */
    default String roles() {
        return "NONE";
    }

    /** For FOUND_ROWS(). */
    default long foundRows() {
        return 0;
    }

    /** For ROW_COUNT(). */
    long lastRowCount();

    /** A table of information_schema, by its name in any case. */
    Optional<MemoryTable> systemTable(String name);

    /** An earlier version of a table. */
    default Table past(Table table, VersionClause version) {
        throw VarveException.notSupported("AS OF in this place");
    }

    /** Reads outside files. Without {@code rows}, only the columns are needed. */
    default FileTable files(FileCall call, boolean rows) {
        throw VarveException.notSupported(call.function() + "() in this place");
    }

    /** The ids of the storage nodes that were alive when the statement began. */
    List<Integer> nodes();

    /** Whether a node must fetch a file before it first reads it, so that a rowset should keep to one node. */
    default boolean nodesFetchFiles() {
        return false;
    }
}
