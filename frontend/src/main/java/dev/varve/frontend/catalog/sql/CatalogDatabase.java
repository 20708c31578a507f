package dev.varve.frontend.catalog.sql;

import dev.varve.api.ErrorCode;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.sqlite.SQLiteConfig;

/** The SQL database that holds a catalog, and how to connect to it. */
public sealed interface CatalogDatabase {
    /** A new connection, for commits or else, with autocommit, for reading alone. */
    Connection connect(boolean forCommits) throws SQLException;

    /** A file, which is made if it is missing. */
    record Sqlite(Path file) implements CatalogDatabase {
        @Override
        public Connection connect(boolean forCommits) throws SQLException {
            SQLiteConfig sqlite = new SQLiteConfig();
            // Most of what is written is inline rows, which fill many pages.
            sqlite.setPageSize(16 << 10);
            // Or the driver would follow each INSERT with a query for its row id.
            sqlite.setGetGeneratedKeys(false);
            sqlite.setJournalMode(SQLiteConfig.JournalMode.WAL);
            sqlite.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
            // Neither an old password hash nor a purged row may stay behind in a free page.
            sqlite.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "ON");
            Connection connection = sqlite.createConnection("jdbc:sqlite:" + file.toUri());
            connection.setAutoCommit(!forCommits);
            return connection;
        }

        @Override
        public String toString() {
            return file.toString();
        }
    }

    /** A MySQL server. If the password is empty, the URL's own is used. */
    record MySql(String url, String password) implements CatalogDatabase {
        /** How long a frontend that has stopped can keep the others from committing. */
        private static final int SILENT_SECONDS = 15;

        /** How long to wait while the server or a table is locked against writes, as for a backup. */
        private static final int LOCKED_SECONDS = 2;

        private static final Duration CONNECTING = Duration.ofSeconds(10);
        private static final Duration ANSWERING = Duration.ofSeconds(60);

        public MySql {
            if (!url.startsWith("jdbc:mysql:")) {
                throw ErrorCode.INVALID.error(
                        "--catalog must be a URL such as jdbc:mysql://HOST:3306/DATABASE?user=NAME");
            }
        }

        @Override
        public Connection connect(boolean forCommits) throws SQLException {
            Properties config = new Properties();
            if (!password.isEmpty()) {
                config.setProperty("password", password);
            }
            config.setProperty("connectTimeout", "" + CONNECTING.toMillis());
            config.setProperty("socketTimeout", "" + ANSWERING.toMillis());
            config.setProperty("useServerPrepStmts", "true");
            config.setProperty("cachePrepStmts", "true");
            config.setProperty("prepStmtCacheSize", "64");
            config.setProperty("useLocalSessionState", "true");
            config.setProperty("rewriteBatchedStatements", "true");
            // A connection that came back by itself would go on outside its transaction.
            config.setProperty("autoReconnect", "false");
            config.setProperty(
                    "sessionVariables",
                    "sql_mode='STRICT_ALL_TABLES',innodb_lock_wait_timeout=" + 3 * SILENT_SECONDS
                            + ",lock_wait_timeout=" + LOCKED_SECONDS
                            + (forCommits
                                    ? Stream.of("wait", "net_read", "net_write")
                                            .map(name -> "," + name + "_timeout=" + SILENT_SECONDS)
                                            .collect(Collectors.joining())
                                    : ""));
            Connection connection = DriverManager.getConnection(url, config);
            try {
                connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
                connection.setAutoCommit(!forCommits);
            } catch (SQLException failure) {
                connection.close();
                throw failure;
            }
            return connection;
        }

        /** Fails if a catalog would not be safe here. */
        void checkFit(Statements sql) throws SQLException {
            sql.each(
                    "SELECT DATABASE(), @@innodb_flush_log_at_trx_commit = 1 AND (NOT @@log_bin OR @@sync_binlog = 1)",
                    row -> {
                        if (row.getString(1) == null) {
                            throw ErrorCode.INVALID.error(
                                    "--catalog must name a database, as in jdbc:mysql://HOST:3306/DATABASE");
                        } else if (!row.getBoolean(2)) {
                            throw ErrorCode.INVALID.error(
                                    "The MySQL server at " + this
                                            + " can lose commits in a crash; set innodb_flush_log_at_trx_commit and sync_binlog to 1");
                        }
                    });
            List<String> columns = sql.list(
                    "SELECT CONCAT(table_name, '.', column_name) FROM information_schema.columns WHERE table_schema = DATABASE()",
                    row -> row.getString(1));
            if (!columns.isEmpty() && !columns.contains("head.store_id")) {
                throw ErrorCode.INVALID.error(
                        "The database " + this + " has tables that are not Varve's; give --catalog an empty one");
            }
        }

        /** Without the parts that can hold a password. */
        @Override
        public String toString() {
            return url.replaceFirst("[?;&].*", "").replaceFirst("//.*@", "//").replaceAll("\\(.*\\)", "(...)");
        }
    }
}
