package dev.varve.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Collects any number of rows in bounded memory, and loads all of them or none. The server sees nothing before {@code finish},
 * and the connection stays free for other statements until then. It is for one thread at a time.
 */
public interface RowAppender extends AutoCloseable {
    /** Adds a row of the values that {@code PreparedStatement.setObject} takes. A row that is refused leaves no trace. */
    void append(@Nullable Object... values) throws SQLException;

    /** Loads the rows, into the open transaction if there is one, and returns their number. This closes the appender. */
    long finish() throws SQLException;

    /** As {@link #finish()}, but fails and loads nothing if a load in the table's database already has this label. */
    long finish(String label) throws SQLException;

    /** Discards the rows, unless they were loaded. */
    @Override
    void close() throws SQLException;
}
