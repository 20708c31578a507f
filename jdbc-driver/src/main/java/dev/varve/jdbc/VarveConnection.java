package dev.varve.jdbc;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a Varve connection offers beyond JDBC; get it from {@code connection.unwrap(VarveConnection.class)}. Names are plain
 * text, never quoted or qualified. A null database is the connection's current one.
 */
public interface VarveConnection {
    /** Begins a load into the named columns or, if none is named, into all of them in the table's order. */
    RowAppender appender(@Nullable String database, String table, String... columns) throws SQLException;

    /** The table's partitions in one snapshot: ranges by their bounds, lists by name. None if it is not partitioned. */
    List<VarvePartition> partitions(@Nullable String database, String table) throws SQLException;
}
