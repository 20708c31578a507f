package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views in the packaged server: under kills, while rows arrive and expire, and through backups. */
class MaterializedViewsIT {
    private static final String FIGURES = "SELECT DATE(at) day, COUNT(*) n, SUM(v) total FROM e GROUP BY 1";

    @TempDir
    Path folder;

    @Test
    void aViewThatKeepsExpiredFiguresCountsEachRowOnceThroughKillsAndBackups() throws Exception {
        Random random = new Random(1);
        for (int round = 0; round < 3; round++) {
            try (VarveProcess server = VarveProcess.serve(folder);
                    Sql sql = server.connect();
                    Sql refreshing = server.connect()) {
                sql.run(
                        "CREATE DATABASE IF NOT EXISTS d",
                        "USE d",
                        "CREATE TABLE IF NOT EXISTS e (at DATETIME NOT NULL, v INT) PARTITION BY date_trunc('day', at) PROPERTIES ('partition_ttl' = '3 DAY')",
                        "CREATE TABLE IF NOT EXISTS copy (at DATETIME NOT NULL, v INT)",
                        "CREATE MATERIALIZED VIEW IF NOT EXISTS kept PROPERTIES ('keep_expired' = 'true') AS "
                                + FIGURES,
                        "CREATE MATERIALIZED VIEW IF NOT EXISTS manual REFRESH MANUAL AS " + FIGURES,
                        "ADMIN SET FRONTEND CONFIG ('dynamic_partition_check_interval_seconds' = '1')");
                FutureTask<Boolean> refreshes = new FutureTask<>(() -> {
                    while (true) {
                        refreshing.run("REFRESH MATERIALIZED VIEW d.kept", "REFRESH MATERIALIZED VIEW d.manual");
                    }
                });
                new Thread(refreshes).start();
                long kept = keptPieces(sql);
                for (int more = 10 + random.nextInt(10); more > 0; more -= keptPieces(sql) > kept ? 1 : 0) {
                    String rows = IntStream.range(0, 5)
                            .mapToObj(
                                    row -> "('" + LocalDate.now(ZoneOffset.UTC).minusDays(random.nextInt(9)) + "', "
                                            + random.nextInt(100) + ")")
                            .collect(Collectors.joining(","));
                    sql.run("BEGIN", "INSERT INTO e VALUES " + rows, "INSERT INTO copy VALUES " + rows, "COMMIT");
                    assertEqualsAllRows(sql, "d");
                }
                server.process().kill();
                assertThatThrownBy(refreshes::get).hasCauseInstanceOf(SQLException.class);
            }
        }
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            assertEqualsAllRows(sql, "d");
            varve("backup", "--port", server.port(), "--to", folder.resolve("backup"));
            varve(
                    "restore",
                    "--from",
                    folder.resolve("backup"),
                    "--port",
                    server.port(),
                    "--database",
                    "d",
                    "--as",
                    "back");
            assertEqualsAllRows(sql, "back");
            sql.run("REFRESH MATERIALIZED VIEW back.kept");
            assertEqualsAllRows(sql, "back");
            assertThat(sql.lines("SELECT * FROM back.manual ORDER BY 1"))
                    .isNotEmpty()
                    .isEqualTo(sql.lines("SELECT * FROM d.manual ORDER BY 1"));
        }
        varve("check", "--data", folder.resolve("data"));
        varve("restore", "--from", folder.resolve("backup"), "--data", folder.resolve("restored/data"));
        try (VarveProcess server = VarveProcess.serve(folder.resolve("restored"));
                Sql sql = server.connect()) {
            assertEqualsAllRows(sql, "d");
        }
    }

    private static long keptPieces(Sql sql) throws SQLException {
        return sql.number("SELECT SUM(kept_pieces) FROM information_schema.materialized_views");
    }

    private static void assertEqualsAllRows(Sql sql, String database) throws SQLException {
        assertThat(sql.lines("SELECT * FROM " + database + ".kept ORDER BY 1"))
                .isEqualTo(sql.lines(FIGURES.replace("FROM e", "FROM " + database + ".copy") + " ORDER BY 1"));
    }

    private static void varve(Object... arguments) throws IOException, InterruptedException {
        Program.run(Stream.concat(Stream.of(Launched.LAUNCHER), Stream.of(arguments))
                        .map(String::valueOf)
                        .toArray(String[]::new))
                .succeeded();
    }
}
