package dev.varve.frontend.catalog.sql;

import com.zaxxer.hikari.HikariDataSource;
import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.CatalogStore;
import dev.varve.frontend.catalog.Edit;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A catalog in a SQLite file, for one frontend. {@link SharedJournal} keeps the same rows for several. */
public final class SqlCatalogStore implements CatalogStore {
    /** The newest format that this build reads, and the one it writes. */
    public static final int FORMAT_VERSION = 3;

    private final HikariDataSource pool;

    /** Writes come one at a time. */
    private @Nullable Statements writing;

    private SqlCatalogStore(HikariDataSource pool) {
        this.pool = pool;
    }

    /** Opens a SQLite file, making it if it is missing. {@code timeZone} is only for a new one. */
    public static SqlCatalogStore openSqlite(Path file, String timeZone) {
        CatalogDatabase database = new CatalogDatabase.Sqlite(file);
        SqlCatalogStore store = new SqlCatalogStore(database.pool(true));
        try {
            CatalogTables.prepare(database, store.pool, timeZone, false);
        } catch (RuntimeException failure) {
            store.close();
            throw failure;
        }
        return store;
    }

    static void checkFormat(int version) {
        if (version > FORMAT_VERSION) {
            throw ErrorCode.INVALID.error("The catalog has format " + version
                    + ", and this version of Varve reads up to format " + FORMAT_VERSION + ": use a newer Varve");
        }
    }

    /**
     * Stores a whole state in a catalog that has had no commit, as that of the installation {@code storeId}. The id goes
     * first, so a failure leaves a catalog that can be filled again.
     */
    public void fill(CatalogState state, String storeId) {
        try (Connection connection = pool.getConnection();
                Statements sql = new Statements(connection)) {
            if (sql.update("UPDATE head SET store_id = ? WHERE last_commit = 0", storeId) != 1) {
                throw ErrorCode.INVALID.error("The catalog is not empty, and a restore overwrites nothing");
            }
            connection.commit();
        } catch (SQLException failure) {
            throw Statements.failed("write", failure);
        }
        write(0, state, WholeState.edits(state));
    }

    @Override
    public String storeId() {
        List<String> ids = new ArrayList<>();
        try (Connection connection = pool.getConnection();
                Statements sql = new Statements(connection)) {
            sql.each("SELECT store_id FROM head", row -> ids.add(row.getString(1)));
        } catch (SQLException failure) {
            throw Statements.failed("read", failure);
        }
        return ids.get(0);
    }

    @Override
    public CatalogState load() {
        try (Connection connection = pool.getConnection();
                Statements sql = new Statements(connection)) {
            return CatalogReader.whole(sql);
        } catch (SQLException | IOException failure) {
            throw Statements.failed("read", failure);
        }
    }

    @Override
    public void write(long previousCommit, CatalogState next, List<Edit> edits) {
        boolean committing = false;
        try (Connection connection = pool.getConnection()) {
            Statements sql = writingOn(connection.unwrap(Connection.class));
            try {
                CatalogWriter.write(sql, previousCommit, next, edits);
                committing = true;
                connection.commit();
            } catch (SQLException | RuntimeException | Error failure) {
                // The pool has not seen these statements, and would not roll them back. After an I/O error,
                // SQLite also ends the transaction behind the driver's back.
                pool.evictConnection(connection);
                writing = null;
                throw failure;
            }
        } catch (SQLException failure) {
            throw committing
                    ? ErrorCode.COMMIT_OUTCOME_UNKNOWN.error(
                            "Got error during COMMIT, so its outcome is unknown: " + failure.getMessage(), failure)
                    : Statements.failed("write", failure);
        }
    }

    /** Preparing a small commit's statements costs as much as running them. They go with their connection. */
    private Statements writingOn(Connection physical) {
        if (writing == null || !writing.isOn(physical)) {
            writing = new Statements(physical);
        }
        return writing;
    }

    @Override
    public void close() {
        pool.close();
    }
}
