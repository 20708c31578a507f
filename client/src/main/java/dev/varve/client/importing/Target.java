package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import java.sql.SQLException;
import java.util.List;

/** The database in Varve that an import fills. */
record Target(Session session, String database) {
    Target {
        if (database.isEmpty()) {
            throw new Failure("--database is empty");
        }
    }

    /** Makes the session take values as {@link Source} gives them: TIMESTAMPs in UTC, and an id of 0 as 0. */
    void prepare() throws SQLException {
        session.run(
                "SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO', foreign_key_checks = 0,"
                        + " autocommit = 1, sql_safe_updates = 0, max_execution_time = 0, query_timeout = 0");
    }

    String sql(String table) {
        return new TableName(database, table).sql();
    }

    /** {@code collation} may be empty. */
    void createIfMissing(String collation) throws SQLException {
        session.createDatabaseIfMissing(
                database, collation.isEmpty() ? "" : " COLLATE " + TableName.identifier(collation));
    }

    /** Its tables, without views. */
    List<String> tables() throws SQLException {
        return session.strings(
                "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND table_type <> 'VIEW'",
                database);
    }

    /** To the recycle bin, if it is a table. */
    void drop(String name) throws SQLException {
        session.run("DROP " + (tables().contains(name) ? "TABLE" : "VIEW") + " IF EXISTS " + sql(name));
    }
}
