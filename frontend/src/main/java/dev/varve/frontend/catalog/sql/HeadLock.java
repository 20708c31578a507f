package dev.varve.frontend.catalog.sql;

import dev.varve.api.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.LoggerFactory;

/**
 * Runs the transactions that change a shared catalog, one at a time among all frontends: each first locks the row of {@code head}.
 * So whoever gets the lock knows that every earlier transaction has ended, also one whose connection was lost.
 */
final class HeadLock implements AutoCloseable {
    private final CatalogConnection writes;

    /** Fair, so that commits cannot starve the heartbeat. */
    private final ReentrantLock local = new ReentrantLock(true);

    /** A transaction that has the lock. Closing it rolls back what is not committed. */
    final class Held implements AutoCloseable {
        private final Connection connection;
        private final Statements sql;
        private boolean ended;
        private boolean closed;

        private Held(Connection connection) {
            this.connection = connection;
            this.sql = new Statements(connection);
            local.lock();
        }

        Statements sql() {
            return sql;
        }

        void commit() throws SQLException {
            connection.commit();
            ended = true;
        }

        @Override
        public void close() {
            if (closed) {
                return;
            }
            closed = true;
            try {
                if (ended) {
                    sql.close();
                } else {
                    writes.discard();
                }
            } catch (SQLException lost) {
                LoggerFactory.getLogger(HeadLock.class).debug("Cannot close statements on the catalog", lost);
                writes.discard();
            } finally {
                local.unlock();
            }
        }
    }

    /** Takes over the connection. */
    HeadLock(CatalogConnection writes) {
        this.writes = writes;
    }

    /** A connection that was lost while idle is replaced. */
    Held acquire() throws SQLException {
        local.lock();
        try {
            for (int attempt = 1; ; attempt++) {
                Held held = new Held(writes.get());
                try {
                    held.sql.update("UPDATE head SET last_commit = last_commit");
                    return held;
                } catch (SQLException | RuntimeException failure) {
                    held.close();
                    if (attempt == 2
                            || (failure instanceof SQLException refusal
                                    && refusal.getErrorCode() == ErrorCode.LOCK_WAIT_TIMEOUT.number())) {
                        throw failure;
                    }
                }
            }
        } finally {
            local.unlock();
        }
    }

    /** Runs several transactions with no other of this frontend between them. */
    void withoutOthers(Runnable work) {
        local.lock();
        try {
            work.run();
        } finally {
            local.unlock();
        }
    }

    @Override
    public void close() {
        writes.close();
    }
}
