package dev.varve.frontend.protocol;

import dev.varve.api.type.Value;
import dev.varve.optimizer.ResultColumn;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One logged-in connection, as the MySQL protocol sees it. Calls may block, so they run off the event loop, one at a
 * time; only {@link #cancel} and {@link #status} may overlap another. Failures are {@link VarveException}s.
 */
public interface ClientSession extends AutoCloseable {
    /** The results of a query text. Each {@code next()} runs one statement; {@code hasNext()} does not fail. */
    Iterator<Result> execute(String sql, boolean allowMany);

    void useDatabase(String name);

    /** The columns of a table in the current database, for COM_FIELD_LIST. */
    List<ResultColumn> fields(String table);

    /** Rolls back and forgets variables, keeping the database. */
    void reset();

    Status status();

    /** Interrupts the running statement, if there is one. */
    void cancel();

    @Override
    void close();

    record Status(boolean autocommit, boolean inTransaction, int warnings) {}

    sealed interface Result {}

    /** {@code matchedRows} is what a client that asked for FOUND_ROWS is told in place of {@code affectedRows}. */
    record Done(long affectedRows, long matchedRows, String info) implements Result {
        public Done(long affectedRows, String info) {
            this(affectedRows, affectedRows, info);
        }
    }

    /** A result set. The protocol always closes it, and until then its snapshot stays pinned. */
    non-sealed interface Rows extends Result, AutoCloseable {
        List<ResultColumn> columns();

        /** Blocks for the next row; null at the end. */
        @Nullable
        List<Value> next();

        @Override
        void close();
    }
}
