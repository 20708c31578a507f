package dev.varve.frontend.catalog.sql;

import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One connection to a catalog, opened again when it is next needed after a failure. Its owner lets one thread use it at a time.
 * A pool would connect in the background, and keep a writer waiting for a database that is known to refuse.
 */
final class CatalogConnection implements AutoCloseable {
    interface Opener {
        Connection open() throws SQLException;
    }

    private final Opener opener;
    private volatile @Nullable Connection connection;
    private volatile boolean closed;

    CatalogConnection(Opener opener) {
        this.opener = opener;
    }

    Connection get() throws SQLException {
        Connection open = connection;
        if (open == null && !closed) {
            open = opener.open();
            connection = open;
        }
        if (open == null || closed) {
            discard();
            throw new SQLException("it is closed");
        }
        return open;
    }

    /** Rolls back what is not committed. */
    void discard() {
        Connection open = connection;
        connection = null;
        try {
            if (open != null) {
                open.close();
            }
        } catch (SQLException lost) {
            LoggerFactory.getLogger(CatalogConnection.class).debug("Cannot close a connection to the catalog", lost);
        }
    }

    @Override
    public void close() {
        closed = true;
        discard();
    }
}
