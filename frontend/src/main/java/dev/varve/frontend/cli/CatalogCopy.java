package dev.varve.frontend.cli;

import dev.varve.client.Failure;
import dev.varve.client.Scratch;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.catalog.sql.CatalogFile;
import dev.varve.frontend.catalog.sql.SqlCatalogStore;
import dev.varve.node.store.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Reads a catalog that no server is using, by way of a copy in SQLite, so that it is verified as a file is and stays as it was. */
final class CatalogCopy {
    /** A frontend renews its lease several times in this. */
    private static final Duration QUIET = Duration.ofSeconds(3);

    private CatalogCopy() {}

    /** SQLite writes to a catalog that it opens after a crash. */
    static CatalogFile of(DataFolder folder, Scratch scratch) {
        Path copy = scratch.resolve("catalog.db");
        copy(folder.catalog(), copy);
        if (Files.exists(CatalogFile.log(folder.catalog()))) {
            copy(CatalogFile.log(folder.catalog()), CatalogFile.log(copy));
        }
        return CatalogFile.read(copy, folder.catalog());
    }

    /** Without the original's permissions, which may be read-only. */
    private static void copy(Path from, Path to) {
        try (InputStream in = Files.newInputStream(from)) {
            Files.copy(in, to);
        } catch (IOException cause) {
            throw Disk.failure("make a temporary copy of", from, cause);
        }
    }

    /** A shared catalog has the tables of a file, and some more. */
    static CatalogFile of(CatalogDatabase shared, Scratch scratch) {
        Path copy = scratch.resolve("catalog.db");
        SqlCatalogStore.openSqlite(copy, "UTC").close();
        try (Connection from = shared.connect(false);
                Connection to = new CatalogDatabase.Sqlite(copy).connect(true)) {
            requireCurrentAndUnused(shared, from);
            from.setAutoCommit(false);
            for (List<String> table :
                    rows(to, "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")) {
                copy(table.get(0), from, to);
            }
            to.commit();
        } catch (SQLException failure) {
            throw new Failure("Cannot read the catalog " + shared + ": " + Failure.reason(failure), failure);
        }
        return CatalogFile.read(copy, Path.of("in MySQL"));
    }

    /** A running frontend deletes files, which would then seem to be missing. */
    private static void requireCurrentAndUnused(CatalogDatabase shared, Connection catalog) throws SQLException {
        if (!rows(catalog, "SELECT format_version FROM head")
                .equals(List.of(List.of("" + SqlCatalogStore.FORMAT_VERSION)))) {
            throw new Failure(
                    "The catalog " + shared
                            + " has another format than this version of Varve; check it with the version that its frontends run");
        }
        List<List<String>> leases = rows(catalog, "SELECT * FROM frontends");
        if (!leases.isEmpty()) {
            try {
                Thread.sleep(QUIET.toMillis());
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
                throw new Failure("The check was interrupted", stopped);
            }
            if (!leases.equals(rows(catalog, "SELECT * FROM frontends"))) {
                throw new Failure(
                        "The catalog " + shared + " is in use by a frontend; stop them all first, or check a backup");
            }
        }
    }

    private static void copy(String table, Connection from, Connection to) throws SQLException {
        List<List<String>> columns = rows(to, "SELECT name, type FROM pragma_table_info('" + table + "')");
        String names = columns.stream().map(column -> "`" + column.get(0) + "`").collect(Collectors.joining(", "));
        try (Statement clear = to.createStatement();
                Statement query = from.createStatement();
                PreparedStatement insert = to.prepareStatement("INSERT INTO " + table + " (" + names + ") VALUES (?"
                        + ", ?".repeat(columns.size() - 1) + ")")) {
            clear.execute("DELETE FROM " + table);
            query.setFetchSize(Integer.MIN_VALUE);
            try (ResultSet row = query.executeQuery("SELECT " + names + " FROM `" + table + "`")) {
                while (row.next()) {
                    for (int i = 1; i <= columns.size(); i++) {
                        // SQLite makes numbers of the texts that a column of numbers is given.
                        insert.setObject(
                                i, columns.get(i - 1).get(1).contains("BLOB") ? row.getBytes(i) : row.getString(i));
                    }
                    insert.executeUpdate();
                }
            }
        }
    }

    private static List<List<String>> rows(Connection connection, String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(String.valueOf(result.getString(i)));
                }
                rows.add(row);
            }
        }
        return rows;
    }
}
