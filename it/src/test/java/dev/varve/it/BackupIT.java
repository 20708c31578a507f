package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Backups of a server at work, and the stored formats that every release must read. */
@Tag("programs")
class BackupIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("dev.varve.it.OldFolders#all")
    void anOldBackupIsRestored(OldFolders old) throws Exception {
        old.unpack(folder);
        Path restored = folder.resolve("restored");
        assertThat(varve("restore", "--from", folder.resolve("backup"), "--data", restored.resolve("data"))
                        .succeeded())
                .contains("retention rules apply to", "old.events");
        try (VarveProcess server = OldFolders.serve(restored)) {
            old.assertHeldBy(server);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.varve.it.OldFolders#all")
    void anOldDataFolderOpensAndABackupUnderWritesIsOneSnapshot(OldFolders old) throws Exception {
        old.unpack(folder);
        Path data = folder.resolve("data");
        Path backup = folder.resolve("a new backup");
        Program check = varve("check", "--data", data);
        assertThat(old.breaches().isEmpty() ? check.succeeded() : check.output())
                .contains("No damage", old.breaches());
        AtomicInteger acknowledged = new AtomicInteger();
        int beforeBackup;
        try (VarveProcess server = OldFolders.serve(folder);
                Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE live",
                    "CREATE TABLE live.steps (n INT NOT NULL) PARTITION BY (n)",
                    "CREATE TABLE live.latest (n INT)");
            AtomicBoolean stop = new AtomicBoolean();
            FutureTask<Void> writer = new FutureTask<>(() -> {
                for (int n = 1; !stop.get(); n++) {
                    sql.run(
                            "BEGIN",
                            "INSERT INTO live.steps VALUES (" + n + ")",
                            "DELETE FROM live.latest",
                            "INSERT INTO live.latest VALUES (" + n + ")",
                            "COMMIT");
                    acknowledged.set(n);
                }
                return null;
            });
            new Thread(writer).start();
            try {
                await().until(() -> acknowledged.get() > 0 || writer.isDone());
                beforeBackup = acknowledged.get();
                varve("backup", "--port", server.port(), "--to", backup).succeeded();
            } finally {
                stop.set(true);
                writer.get();
            }

            assertThat(varve("check", "--data", data).output()).contains("in use by another Varve process");
            old.assertHeldBy(server);
        }

        Path restored = folder.resolve("restored");
        Path store = Files.createDirectory(folder.resolve("other disk"));
        varve("restore", "--from", backup, "--data", restored.resolve("data"), "--store", store)
                .succeeded();
        try (VarveProcess server = OldFolders.serve(restored, "--store", store.toString());
                Sql sql = server.connect()) {
            long last = sql.number("SELECT SUM(n) FROM live.latest");
            assertThat(last).isBetween((long) beforeBackup, (long) acknowledged.get());
            assertThat(sql.lines("SELECT COUNT(n), MAX(n) FROM live.steps")).isEqualTo(List.of(last + " " + last));
            old.assertHeldBy(server);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.varve.it.OldFolders#all")
    void aDatabaseOfAnOldBackupIsRestoredIntoARunningServer(OldFolders old) throws Exception {
        old.unpack(folder);
        try (VarveProcess server = OldFolders.serve(folder);
                Sql sql = server.connect()) {
            varve(
                            "restore",
                            "--from",
                            folder.resolve("backup"),
                            "--port",
                            server.port(),
                            "--database",
                            "old",
                            "--as",
                            "back")
                    .succeeded();
            assertThat(sql.rows("SHOW FULL TABLES FROM back")).isEqualTo(sql.rows("SHOW FULL TABLES FROM old"));
            for (List<String> table : sql.rows("SHOW FULL TABLES FROM old")) {
                String name = ".`" + table.get(0) + "`";
                assertThat(contents(sql, "back" + name))
                        .as(name)
                        .containsExactlyInAnyOrderElementsOf(contents(sql, "old" + name));
                // The dynamic rule of one table makes partitions by today's date, at a pass that the copy may not have
                // had.
                if (!table.get(1).equals("VIEW") && !table.get(0).equals("ahead")) {
                    assertThat(sql.rows("SHOW CREATE TABLE back" + name))
                            .isEqualTo(sql.rows("SHOW CREATE TABLE old" + name));
                }
            }
        }
    }

    @Test
    void aRunThatIsKilledIsNotRepeatedAndARestorePausesItsEvent() throws Exception {
        Path backup = folder.resolve("backup");
        String states = "SELECT event_schema, status FROM information_schema.events ORDER BY 1";
        String runs = "SELECT state, error_code FROM information_schema.task_runs";
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE shop",
                    "CREATE TABLE shop.t (n INT)",
                    "CREATE TABLE shop.held (n INT)",
                    "LOCK TABLES shop.held WRITE");
            try (Sql other = server.connect()) {
                other.run(
                        "CREATE EVENT shop.e ON SCHEDULE EVERY 1 YEAR DO BEGIN INSERT INTO t VALUES (1); INSERT INTO held VALUES (1); END");
                await().until(() -> other.number("SELECT COUNT(*) FROM shop.t") == 1);
            }
            varve("backup", "--port", server.port(), "--to", backup).succeeded();
            server.process().kill();
        }
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            await().until(() -> sql.lines(runs).equals(List.of("FAILED 1317")));
            assertThat(varve("restore", "--from", backup, "--port", server.port(), "--database", "shop", "--as", "back")
                            .succeeded())
                    .contains("ALTER TASK `back`.`e` RESUME");
            assertThat(sql.lines(states)).containsExactly("back DISABLED", "shop ENABLED");
            assertThat(sql.lines("SELECT COUNT(*) FROM shop.t UNION ALL SELECT COUNT(*) FROM shop.held"))
                    .containsExactlyInAnyOrder("1", "0");
        }
        Path restored = folder.resolve("restored");
        assertThat(varve("restore", "--from", backup, "--data", restored.resolve("data"))
                        .succeeded())
                .contains("shop.e is paused");
        try (VarveProcess server = VarveProcess.serve(restored);
                Sql sql = server.connect()) {
            await().until(() -> sql.lines(runs).equals(List.of("FAILED 1317")));
            assertThat(sql.lines(states)).containsExactly("shop DISABLED");
            sql.run("ALTER TASK `shop`.`e` RESUME");
            assertThat(sql.lines(states)).containsExactly("shop ENABLED");
        }
    }

    @Test
    void aFileOfManyPartsIsRestoredIntoARunningServer() throws Exception {
        Path backup = folder.resolve("backup");
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE shop",
                    "CREATE TABLE shop.n (n INT)",
                    IntStream.range(0, 300)
                            .mapToObj(n -> "(" + n + ")")
                            .collect(Collectors.joining(",", "INSERT INTO shop.n VALUES ", "")),
                    "CREATE TABLE shop.big AS SELECT SHA2(CONCAT(a.n, ' ', b.n), 256) AS h FROM shop.n a, shop.n b");
            varve("backup", "--port", server.port(), "--to", backup).succeeded();
            varve("restore", "--from", backup, "--port", server.port(), "--table", "shop.big", "--as", "back")
                    .succeeded();
            assertThat(sql.number("SELECT COUNT(*) FROM shop.big JOIN shop.back USING (h)"))
                    .isEqualTo(90_000);
        }
    }

    private static Program varve(Object... arguments) throws IOException, InterruptedException {
        return Program.run(Stream.concat(Stream.of(Launched.LAUNCHER), Stream.of(arguments))
                .map(String::valueOf)
                .toArray(String[]::new));
    }

    /** The bytes of these sketches depend on the order in which they were merged, so their estimates stand for them. */
    private static List<List<String>> contents(Sql sql, String table) throws SQLException {
        String columns = sql.rows("SHOW COLUMNS FROM " + table).stream()
                .map(column -> {
                    String name = "`" + column.get(0) + "`";
                    return switch (column.get(1)) {
                        case "hll" -> "HLL_CARDINALITY(" + name + ")";
                        case "percentile" -> "PERCENTILE_APPROX_RAW(" + name + ", 0.5)";
                        default -> name;
                    };
                })
                .collect(Collectors.joining(", "));
        return sql.rows("SELECT " + columns + " FROM " + table);
    }
}
