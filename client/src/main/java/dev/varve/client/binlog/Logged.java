package dev.varve.client.binlog;

import java.nio.ByteBuffer;

/** What an event of the binlog means to a follower. */
public sealed interface Logged permits Logged.Mark, Logged.Statement, Logged.Unreadable, RowEvent {
    enum Mark implements Logged {
        /** Nothing but the position may have changed. */
        OTHER,
        /** The server has no more to send for now. */
        IDLE,
        /** Some or all of the rows that this transaction has logged were taken back. */
        UNDONE,
        /** The transaction's rows wait for a later XA COMMIT or XA ROLLBACK. */
        PREPARED
    }

    /**
     * SQL, other than that which starts or ends a transaction.
     *
     * @param database the session's
     * @param collation the number of one of the character set that {@code sql} is in
     */
    record Statement(String database, ByteBuffer sql, int collation) implements Logged {}

    /** Changes that the log does not spell out. {@code cause} completes "The binlog has". */
    record Unreadable(String cause) implements Logged {}
}
