package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import java.sql.SQLException;
import java.util.List;

/**
 * One read-only snapshot of a MySQL database. It gives TIMESTAMPs in UTC, and DDL in one spelling whatever the server's modes.
 * Its failures say that they are MySQL's.
 */
final class Source implements AutoCloseable {
    private final Session session;
    private final String database;

    Source(SourceUrl url) {
        database = url.database();
        session = new Session(url.connect());
        try {
            session.run("USE " + TableName.identifier(database));
            // MySQL waits while Varve takes rows or commits them.
            session.run(
                    "SET time_zone = '+00:00', sql_mode = '', sql_quote_show_create = 1, sql_select_limit = 18446744073709551615,"
                            + " net_write_timeout = 86400, wait_timeout = 86400 /*!50708 , max_execution_time = 0 */");
            session.run("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            renew();
        } catch (SQLException failure) {
            close();
            throw failed(failure);
        }
    }

    /** Takes a later snapshot. */
    void renew() throws SQLException {
        session.run("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
        session.run("SAVEPOINT unlocked");
    }

    static Failure failed(SQLException failure) {
        return new Failure(
                Failure.isLostConnection(failure)
                        ? "The connection to MySQL was lost"
                        : "MySQL: " + Failure.reason(failure),
                failure);
    }

    String database() {
        return database;
    }

    /** For a caller that tells MySQL's errors apart. */
    Session session() {
        return session;
    }

    List<List<String>> rows(String query, Object... parameters) {
        try {
            return session.rows(query, parameters);
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** Lets ALTER TABLE proceed on the tables that were read, and keeps the snapshot. */
    void unlockTables() {
        try {
            session.run("ROLLBACK TO SAVEPOINT unlocked");
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** Without reading the rest of a result. */
    @Override
    public void close() {
        try {
            session.connection().abort(Runnable::run);
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }
}
