package dev.varve.client.importing;

import java.sql.SQLException;

/** The net effect of some changes of one table, which a few statements then have. */
sealed interface Pending permits KeyedPending, KeylessPending {
    void insert(Values row);

    void delete(Values row);

    /** For a row that the binlog may delete twice. */
    default void deleteIfThere(Values row) {
        delete(row);
    }

    /** Writes it into the open transaction, and starts anew. */
    void flush() throws SQLException;
}
