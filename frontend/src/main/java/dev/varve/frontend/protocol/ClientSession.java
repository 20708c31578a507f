package dev.varve.frontend.protocol;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Collation;
import dev.varve.api.type.Value;
import dev.varve.optimizer.ResultColumn;
import java.io.InputStream;
import java.time.Duration;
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

    /** Checks one statement, in which question marks stand for values. */
    Prepared prepare(String sql);

    void useDatabase(String name);

    /** The columns of a table in the current database, for COM_FIELD_LIST. */
    List<ResultColumn> fields(String table);

    /** Rolls back and forgets variables and prepared statements, keeping the database. */
    void reset();

    Status status();

    /** How long the client may stay silent between commands. */
    Duration idleLimit();

    /** Called after login, with the collation that the client asked for. A reset goes back to it. */
    void collateBy(Collation collation);

    /** Called after login, if the connection is encrypted. */
    void encryptedWith(Encryption encryption);

    /** Called after login, if the client can send files. */
    void readsFilesThrough(LocalFiles client);

    /** Gives the id of the next statement, which counts if that is a write with autocommit. */
    void identifyNext(@Nullable WriteId id);

    /** Interrupts the running statement, if there is one. */
    void cancel();

    @Override
    void close();

    record Status(boolean autocommit, boolean inTransaction, int warnings) {}

    /** The names of a TLS version and cipher, or empty strings. */
    record Encryption(String version, String cipher) {
        public static final Encryption NONE = new Encryption("", "");
    }

    /** A prepared statement. Resetting or closing its session closes it too. */
    interface Prepared extends AutoCloseable {
        int parameterCount();

        /** As far as they are known without values. An execution's own may differ. */
        List<ResultColumn> columns();

        Result execute(List<Value> parameters);

        @Override
        void close();
    }

    /** The files of a client, for LOAD DATA LOCAL. */
    interface LocalFiles {
        LocalFiles NONE = (name, check) -> {
            throw ErrorCode.LOCAL_FILES_DISABLED.error(
                    "Loading local data is disabled in the client; start the shell with --local-infile, or set the driver's option for it");
        };

        /** Asks for a file. {@code check} is run while a read waits, and throws to end the wait. */
        LocalFile open(String name, Runnable check);
    }

    /** Closing it discards what the client has yet to send. */
    abstract class LocalFile extends InputStream {
        @Override
        public abstract void close();
    }

    sealed interface Result {}

    /** {@code matchedRows} is what a client that asked for FOUND_ROWS is told in place of {@code affectedRows}. */
    record Done(long affectedRows, long matchedRows, String info, InsertId insertId) implements Result {
        public Done(long affectedRows, long matchedRows, String info) {
            this(affectedRows, matchedRows, info, InsertId.NONE);
        }

        public Done(long affectedRows, String info) {
            this(affectedRows, affectedRows, info);
        }
    }

    /**
     * The AUTO_INCREMENT value that a write reports to its client.
     *
     * @param remembered whether LAST_INSERT_ID() gives it from now on
     */
    record InsertId(long value, boolean remembered) {
        public static final InsertId NONE = new InsertId(0, false);
    }

    /** A result set. The protocol always closes it, and until then its snapshot stays pinned. */
    non-sealed interface Rows extends Result, AutoCloseable {
        List<ResultColumn> columns();

        /** Blocks for the next row; null at the end. */
        @Nullable
        List<Value> next();

        /** As {@link #next}, without a copy: the row is valid only until the next one is asked for, or the close. */
        default @Nullable List<Value> nextInPlace() {
            return next();
        }

        /** Makes this a cursor: until its next row is asked for, the session is idle and may run other statements. */
        void pause();

        @Override
        void close();
    }
}
