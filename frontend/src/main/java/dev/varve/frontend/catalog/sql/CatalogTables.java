package dev.varve.frontend.catalog.sql;

import dev.varve.api.ErrorCode;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Makes a catalog's tables. docs/architecture.md describes them. {@code ID} is a whole number that is the key, {@code WORD} a
 * text that is short enough for a key, and {@code ANY KEY} a key that only the database needs.
 */
final class CatalogTables {
    private static final String HEAD =
            "head (format_version INT NOT NULL, last_commit BIGINT NOT NULL, next_id BIGINT NOT NULL, time_zone TEXT NOT NULL, store_id TEXT NOT NULL, ANY KEY)";

    private static final List<String> STATE = List.of(
            "dbs (id ID, name TEXT NOT NULL)",
            "tbls (id ID, db_id BIGINT NOT NULL, name TEXT NOT NULL, created_at BIGINT NOT NULL, definition TEXT NOT NULL,"
                    + " drop_order BIGINT, dropped_at BIGINT)",
            "parts (id ID, table_id BIGINT NOT NULL, name TEXT NOT NULL, bounds TEXT NOT NULL, made_by_load BOOLEAN NOT NULL,"
                    + " version BIGINT NOT NULL, updated_at BIGINT NOT NULL, drop_order BIGINT, dropped_at BIGINT)",
            "rowsets (partition_id BIGINT NOT NULL, place INT NOT NULL, id TEXT NOT NULL, commit_number BIGINT NOT NULL, schema_version INT NOT NULL,"
                    + " row_count BIGINT NOT NULL, bytes BIGINT NOT NULL, path TEXT, checksum BIGINT, column_stats TEXT NOT NULL, inline_rows BLOB, ANY KEY, IN ORDER)",
            "views (db_id BIGINT NOT NULL, name WORD NOT NULL, created_at BIGINT NOT NULL, definition TEXT NOT NULL, PRIMARY KEY (db_id, name))",
            "accounts (name WORD NOT NULL, host WORD NOT NULL, password_hash TEXT NOT NULL, grants TEXT NOT NULL, PRIMARY KEY (name, host))",
            "labels (db_id BIGINT NOT NULL, name WORD NOT NULL, transaction_id BIGINT NOT NULL, committed_at BIGINT NOT NULL, PRIMARY KEY (db_id, name))",
            "prepared_loads (transaction_id BIGINT PRIMARY KEY, db_id BIGINT NOT NULL, label TEXT NOT NULL, table_id BIGINT NOT NULL, expires_at BIGINT NOT NULL)",
            "receipts (client WORD PRIMARY KEY, sequence BIGINT NOT NULL, affected_rows BIGINT NOT NULL, matched_rows BIGINT NOT NULL, written_at BIGINT NOT NULL) WITHOUT ROWID");

    /** A catalog of an earlier format may lack these. */
    private static final List<String> ADDED = List.of(
            "db_collations (id ID, name TEXT NOT NULL)",
            "insert_ids (client WORD PRIMARY KEY, sequence BIGINT NOT NULL, insert_id BIGINT NOT NULL, remembered BOOLEAN NOT NULL) WITHOUT ROWID",
            "publications (id ID, table_id BIGINT NOT NULL, commit_number BIGINT NOT NULL, expires_at BIGINT NOT NULL)",
            "partition_events (number ID, happened_at BIGINT NOT NULL, table_id BIGINT NOT NULL, db_name TEXT NOT NULL,"
                    + " table_name TEXT NOT NULL, partition_name TEXT, bounds TEXT NOT NULL, action TEXT NOT NULL, cause TEXT NOT NULL, account TEXT, row_count BIGINT NOT NULL, bytes BIGINT NOT NULL)");

    /** What frontends tell each other. None of it is part of a state or a backup. */
    private static final List<String> SHARING = List.of(
            "commits (number ID, token BIGINT NOT NULL, touched TEXT)",
            "frontends (id WORD PRIMARY KEY, slot INT NOT NULL, address TEXT NOT NULL, version TEXT NOT NULL, joined_at BIGINT NOT NULL,"
                    + " leads BOOLEAN NOT NULL, beat BIGINT NOT NULL, seen_commit BIGINT NOT NULL, pinned_commit BIGINT NOT NULL)",
            "claims (place BIGINT NOT NULL, frontend TEXT NOT NULL, number BIGINT NOT NULL, table_id BIGINT NOT NULL, mode TEXT NOT NULL, ANY KEY)");

    private CatalogTables() {}

    /**
     * Makes what is missing, and refuses a newer format. MySQL commits each CREATE, so the head's row comes last, and has a
     * fixed key in case two frontends start at once. {@code timeZone} is only for a new catalog.
     */
    static void prepare(CatalogDatabase database, CatalogConnection writes, String timeZone, boolean shared) {
        Connection connection;
        try {
            connection = writes.get();
        } catch (SQLException unreachable) {
            throw ErrorCode.STORAGE_FAILURE.error(
                    "Cannot open the catalog " + database + ": " + Statements.reason(unreachable), unreachable);
        }
        try (Statements sql = new Statements(connection)) {
            if (database instanceof CatalogDatabase.MySql mysql) {
                mysql.checkFit(sql);
            }
            sql.update(database.createTable(HEAD));
            List<Integer> versions = sql.list("SELECT format_version FROM head", row -> row.getInt(1));
            versions.forEach(SqlCatalogStore::checkFormat);
            for (String table : Stream.of(
                            versions.isEmpty() ? STATE : List.<String>of(), ADDED, shared ? SHARING : List.<String>of())
                    .flatMap(List::stream)
                    .toList()) {
                sql.update(database.createTable(table));
            }
            if (versions.isEmpty()) {
                boolean sqlite = database instanceof CatalogDatabase.Sqlite;
                if (sqlite) {
                    sql.update("CREATE INDEX rowsets_in_order ON rowsets (partition_id, place)");
                }
                sql.update(
                        sqlite
                                ? "INSERT INTO head VALUES (?, 0, 1, ?, ?)"
                                : "INSERT IGNORE INTO head (format_version, last_commit, next_id, time_zone, store_id, row_id) VALUES (?, 0, 1, ?, ?, 1)",
                        SqlCatalogStore.FORMAT_VERSION,
                        timeZone,
                        UUID.randomUUID().toString());
            } else if (versions.get(0) < SqlCatalogStore.FORMAT_VERSION) {
                // Each format only adds to the one before. An older Varve would overlook what it adds, so it must now
                // refuse.
                sql.update("UPDATE head SET format_version = ?", SqlCatalogStore.FORMAT_VERSION);
            }
            connection.commit();
        } catch (SQLException failure) {
            throw Statements.failed("open", failure);
        }
    }
}
