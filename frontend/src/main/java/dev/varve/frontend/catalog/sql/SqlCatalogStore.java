package dev.varve.frontend.catalog.sql;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.CatalogStore;
import dev.varve.frontend.catalog.Edit;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The catalog as rows of a SQL database. docs/architecture.md describes the tables. */
public final class SqlCatalogStore implements CatalogStore {
    /** The newest format that this build reads, and the one it writes. */
    public static final int FORMAT_VERSION = 1;

    private static final List<String> TABLES = List.of(
            "head (format_version INT NOT NULL, last_commit BIGINT NOT NULL, next_id BIGINT NOT NULL, time_zone TEXT NOT NULL, store_id TEXT NOT NULL)",
            "dbs (id INTEGER PRIMARY KEY, name TEXT NOT NULL)",
            "tbls (id INTEGER PRIMARY KEY, db_id BIGINT NOT NULL, name TEXT NOT NULL, created_at BIGINT NOT NULL, definition TEXT NOT NULL,"
                    + " drop_order BIGINT, dropped_at BIGINT)",
            "parts (id INTEGER PRIMARY KEY, table_id BIGINT NOT NULL, name TEXT NOT NULL, bounds TEXT NOT NULL, made_by_load BOOLEAN NOT NULL,"
                    + " version BIGINT NOT NULL, updated_at BIGINT NOT NULL, drop_order BIGINT, dropped_at BIGINT)",
            "rowsets (partition_id BIGINT NOT NULL, place INT NOT NULL, id TEXT NOT NULL, commit_number BIGINT NOT NULL, schema_version INT NOT NULL,"
                    + " row_count BIGINT NOT NULL, bytes BIGINT NOT NULL, path TEXT, checksum BIGINT, column_stats TEXT NOT NULL, inline_rows BLOB)",
            "views (db_id BIGINT NOT NULL, name TEXT NOT NULL, created_at BIGINT NOT NULL, definition TEXT NOT NULL, PRIMARY KEY (db_id, name))",
            "accounts (name TEXT NOT NULL, host TEXT NOT NULL, password_hash TEXT NOT NULL, grants TEXT NOT NULL, PRIMARY KEY (name, host))",
            "labels (db_id BIGINT NOT NULL, name TEXT NOT NULL, transaction_id BIGINT NOT NULL, committed_at BIGINT NOT NULL, PRIMARY KEY (db_id, name))",
            "prepared_loads (transaction_id BIGINT PRIMARY KEY, db_id BIGINT NOT NULL, label TEXT NOT NULL, table_id BIGINT NOT NULL, expires_at BIGINT NOT NULL)",
            "receipts (client TEXT PRIMARY KEY, sequence BIGINT NOT NULL, affected_rows BIGINT NOT NULL, matched_rows BIGINT NOT NULL, written_at BIGINT NOT NULL) WITHOUT ROWID");

    /** A folder of this format may lack it. */
    private static final String EVENTS =
            "partition_events (number INTEGER PRIMARY KEY, happened_at BIGINT NOT NULL, table_id BIGINT NOT NULL, db_name TEXT NOT NULL,"
                    + " table_name TEXT NOT NULL, partition_name TEXT, bounds TEXT NOT NULL, action TEXT NOT NULL, cause TEXT NOT NULL, account TEXT, row_count BIGINT NOT NULL, bytes BIGINT NOT NULL)";

    private final HikariDataSource pool;

    /** Writes come one at a time. */
    private @Nullable Statements writing;

    private SqlCatalogStore(HikariDataSource pool) {
        this.pool = pool;
    }

    /** Opens a SQLite file, making it if it is missing. {@code timeZone} is only for a new one. */
    public static SqlCatalogStore openSqlite(Path file, String timeZone) {
        SQLiteConfig sqlite = new SQLiteConfig();
        // Most of what is written is inline rows, which fill many pages.
        sqlite.setPageSize(16 << 10);
        // Or the driver would follow each INSERT with a query for its row id.
        sqlite.setGetGeneratedKeys(false);
        sqlite.setJournalMode(SQLiteConfig.JournalMode.WAL);
        sqlite.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        SQLiteDataSource source = new SQLiteDataSource(sqlite);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        HikariConfig config = new HikariConfig();
        config.setPoolName("catalog");
        config.setDataSource(source);
        config.setMaximumPoolSize(1);
        config.setAutoCommit(false);
        SqlCatalogStore store;
        try {
            store = new SqlCatalogStore(new HikariDataSource(config));
        } catch (HikariPool.PoolInitializationException unreadable) {
            throw ErrorCode.STORAGE_FAILURE.error(
                    "Cannot open the catalog " + file + ": " + unreadable.getMessage(), unreadable);
        }
        try {
            store.prepare(timeZone);
        } catch (RuntimeException failure) {
            store.close();
            throw failure;
        }
        return store;
    }

    private void prepare(String timeZone) {
        try (Connection connection = pool.getConnection();
                Statements sql = new Statements(connection)) {
            sql.update("CREATE TABLE IF NOT EXISTS " + TABLES.get(0));
            List<Integer> versions = new ArrayList<>();
            sql.each("SELECT format_version FROM head", row -> versions.add(row.getInt(1)));
            if (versions.isEmpty()) {
                for (String table : TABLES.subList(1, TABLES.size())) {
                    sql.update("CREATE TABLE " + table);
                }
                sql.update("CREATE INDEX rowsets_in_order ON rowsets (partition_id, place)");
                sql.update(
                        "INSERT INTO head VALUES (?, 0, 1, ?, ?)",
                        FORMAT_VERSION,
                        timeZone,
                        UUID.randomUUID().toString());
            } else {
                checkFormat(versions.get(0));
            }
            sql.update("CREATE TABLE IF NOT EXISTS " + EVENTS);
            connection.commit();
        } catch (SQLException failure) {
            throw failed("open", failure);
        }
    }

    static void checkFormat(int version) {
        if (version > FORMAT_VERSION) {
            throw ErrorCode.INVALID.error("The data folder has format " + version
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
            throw failed("write", failure);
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
            throw failed("read", failure);
        }
        return ids.get(0);
    }

    @Override
    public CatalogState load() {
        try (Connection connection = pool.getConnection();
                Statements sql = new Statements(connection)) {
            return new CatalogReader(sql).read();
        } catch (SQLException | IOException failure) {
            throw failed("read", failure);
        }
    }

    @Override
    public void write(long previousCommit, CatalogState next, List<Edit> edits) {
        boolean committing = false;
        try (Connection connection = pool.getConnection()) {
            Statements sql = writingOn(connection.unwrap(Connection.class));
            try {
                if (sql.update(
                                "UPDATE head SET last_commit = ?, next_id = ?, time_zone = ? WHERE last_commit = ?",
                                next.commit(),
                                next.nextId(),
                                next.timeZone(),
                                previousCommit)
                        != 1) {
                    throw new SQLException("another process has changed it since commit " + previousCommit);
                }
                for (Edit edit : edits) {
                    CatalogWriter.apply(sql, edit, next.commit());
                }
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
                    : failed("write", failure);
        }
    }

    /** Preparing a small commit's statements costs as much as running them. They go with their connection. */
    private Statements writingOn(Connection physical) {
        if (writing == null || !writing.isOn(physical)) {
            writing = new Statements(physical);
        }
        return writing;
    }

    private static VarveException failed(String verb, Exception cause) {
        return ErrorCode.STORAGE_FAILURE.error("Cannot " + verb + " the catalog: " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
        pool.close();
    }
}
