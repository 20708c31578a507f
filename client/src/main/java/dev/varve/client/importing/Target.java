package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Session;
import java.sql.SQLException;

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
}
