package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** mysqldump, out and back in. */
@Tag("programs")
class DumpIT {
    @TempDir
    static Path folder;

    private static VarveProcess server;

    @BeforeAll
    static void start() throws Exception {
        server = VarveProcess.serve(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"--opt", "--single-transaction --hex-blob --routines --events --complete-insert"})
    void aRestoredDatabaseHasTheSameRowsPartitionsAndViews(String options) throws Exception {
        try (Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE shop",
                    "USE shop",
                    "SET time_zone = 'Asia/Tokyo'",
                    """
                    CREATE TABLE events (ts DATETIME(3) NOT NULL, seen TIMESTAMP NULL, note VARCHAR(30) DEFAULT 'it''s', raw BLOB,
                        price DECIMAL(12, 2), ratio DOUBLE, big BIGINT UNSIGNED, doc JSON) COMMENT 'by day'
                    PARTITION BY date_trunc('day', ts)""",
                    """
                    INSERT INTO events VALUES
                        ('2031-01-01 10:00:00.125', '2031-01-01 01:00:00', '杭州😀 \\\\ '' "\\n;', x'00ff275cc3', -1.5, 1e-300, 18446744073709551615, '{"a": "é"}'),
                        ('2031-01-03', NULL, '', '', NULL, NULL, 0, NULL)""",
                    """
                    CREATE TABLE `stock level` (year INT NOT NULL, item CHAR(3) NOT NULL, PRIMARY KEY (year, item))
                    PARTITION BY RANGE (year) (PARTITION old VALUES LESS THAN (2030), PARTITION unused VALUES LESS THAN (2031), PARTITION rest VALUES LESS THAN MAXVALUE)""",
                    "INSERT INTO `stock level` VALUES (2020, 'a'), (2040, 'b')",
                    "CREATE TABLE latest (id INT NOT NULL, state VARCHAR(9)) UNIQUE KEY (id) DISTRIBUTED BY HASH (id) BUCKETS 2",
                    "INSERT INTO latest VALUES (1, 'old'), (1, 'new')",
                    "CREATE VIEW daily AS SELECT DATE(ts) AS day, SUM(price) AS total FROM events GROUP BY 1");
            assertThat(sql.lines("SHOW FULL TABLES")).hasSize(4).contains("daily VIEW");
            List<List<List<String>>> before = contents(sql);
            Path dump = dump((options + " --databases shop").split(" ", -1));
            sql.run("DROP DATABASE shop");
            restore(dump);
            sql.run("USE shop");
            assertThat(contents(sql)).isEqualTo(before);
            sql.run("DROP DATABASE shop");
        }
    }

    @Test
    void eventsComeBackThroughEitherShell() throws Exception {
        try (Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE timed",
                    "USE timed",
                    "SET time_zone = 'Asia/Tokyo', sql_mode = ''",
                    "CREATE EVENT one ON SCHEDULE AT '2999-01-01' COMMENT 'it''s */' DO SELECT /*+ SET_VAR(time_zone = 'UTC') */ ';' -- why",
                    "SET sql_dialect = 'doris'",
                    "CREATE JOB many ON SCHEDULE EVERY '1:30' HOUR_MINUTE DO BEGIN DELETE FROM t; INSERT INTO t VALUES (1 / 3); END");
            List<List<List<String>>> before =
                    List.of(sql.rows("SHOW CREATE EVENT one"), sql.rows("SHOW CREATE EVENT many"));
            Path dump = dump("--events", "timed");
            for (ProcessBuilder shell : List.of(
                    server.client("mysql", "timed"),
                    new ProcessBuilder(Launched.LAUNCHER, "sql", "--port", "" + server.port(), "timed"))) {
                sql.run("DROP EVENT one", "DROP EVENT many");
                Program.run(shell.redirectInput(dump.toFile())).succeeded();
                assertThat(List.of(sql.rows("SHOW CREATE EVENT one"), sql.rows("SHOW CREATE EVENT many")))
                        .isEqualTo(before);
            }
        }
    }

    @Test
    void aDumpInOneTransactionIsConsistentDuringLoads() throws Exception {
        AtomicBoolean dumping = new AtomicBoolean(true);
        try (Sql sql = server.connect();
                Sql loader = server.connect()) {
            sql.run("CREATE DATABASE bank", "CREATE TABLE bank.credits (n INT)", "CREATE TABLE bank.debits (n INT)");
            FutureTask<Void> loads = new FutureTask<>(() -> {
                for (int n = 0; dumping.get(); n++) {
                    loader.run(
                            "BEGIN",
                            "INSERT INTO bank.credits VALUES (" + n + ")",
                            "INSERT INTO bank.debits VALUES (" + n + ")",
                            "COMMIT");
                }
                return null;
            });
            new Thread(loads).start();
            List<Path> dumps = new ArrayList<>();
            try {
                for (int i = 0; i < 3; i++) {
                    long loaded = sql.number("SELECT COUNT(*) FROM bank.debits");
                    await().pollInSameThread().until(() -> sql.number("SELECT COUNT(*) FROM bank.debits") > loaded);
                    dumps.add(dump("--single-transaction", "--databases", "bank"));
                }
            } finally {
                dumping.set(false);
                loads.get();
            }
            for (Path dump : dumps) {
                restore(dump);
                assertThat(sql.lines("SELECT n FROM bank.credits ORDER BY n"))
                        .isNotEmpty()
                        .isEqualTo(sql.lines("SELECT n FROM bank.debits ORDER BY n"));
            }
        }
    }

    private static List<List<List<String>>> contents(Sql sql) throws SQLException {
        List<List<List<String>>> all = new ArrayList<>();
        for (String table : sql.lines("SHOW TABLES")) {
            all.add(sql.rows("SHOW CREATE TABLE `" + table + "`"));
            all.add(sql.rows("SELECT * FROM `" + table + "` ORDER BY 1"));
        }
        all.add(sql.rows("SELECT HEX(raw) FROM events ORDER BY ts"));
        all.add(
                sql.rows(
                        "SELECT TABLE_NAME, PARTITION_NAME, PARTITION_DESCRIPTION FROM information_schema.partitions WHERE TABLE_SCHEMA = 'shop' ORDER BY 1, 2"));
        return all;
    }

    /** mysqldump goes on after some errors, so it must also have said nothing. */
    private static Path dump(String... options) throws Exception {
        Path file = Files.createTempFile(folder, "dump", ".sql");
        ProcessBuilder command = server.client("mysqldump", "--result-file=" + file);
        command.command().addAll(List.of(options));
        assertThat(Program.run(command).succeeded()).isEmpty();
        return file;
    }

    private static void restore(Path dump) throws Exception {
        assertThat(Program.run(server.client("mysql").redirectInput(dump.toFile()))
                        .succeeded())
                .isEmpty();
    }
}
