package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How many commits a shared catalog takes from writers that each have a table. It writes {@code target/commits.md}. */
class CommitBenchmark {
    private static final List<Integer> WRITERS = List.of(1, 16, 128);
    private static final Duration WARM_UP = Duration.ofSeconds(40);
    private static final Duration MEASURED = Duration.ofSeconds(15);

    @TempDir
    Path folder;

    @Test
    void commits() throws Exception {
        try (MySqlProcess mysql = MySqlProcess.start(folder);
                Sql status =
                        new Sql(DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + mysql.port(), "root", ""))) {
            status.run("CREATE DATABASE varve");
            String[] shared = {
                "--catalog",
                Deployment.catalogAt("127.0.0.1:" + mysql.port()),
                "--store",
                folder.resolve("store").toString()
            };
            try (VarveProcess first = VarveProcess.serve(Files.createDirectories(folder.resolve("first")), shared);
                    VarveProcess second =
                            VarveProcess.serve(Files.createDirectories(folder.resolve("second")), shared);
                    VarveProcess single = VarveProcess.serve(Files.createDirectories(folder.resolve("single")))) {
                List<VarveProcess> cluster = List.of(first, second);
                int most = Collections.max(WRITERS);
                for (List<VarveProcess> servers : List.of(List.of(single), cluster)) {
                    try (Sql sql = servers.get(0).connect()) {
                        sql.run("CREATE DATABASE db");
                        for (int table = 0; table < most; table++) {
                            sql.run("CREATE TABLE db.t" + table + " (n INT)");
                        }
                    }
                    commits(servers, most, WARM_UP);
                }
                StringBuilder report = new StringBuilder(
                        "| writers | one process, commits a second | two frontends | ratio | commits in a MySQL transaction | MySQL statements for a commit |\n| --- | --- | --- | --- | --- | --- |\n");
                for (int writers : WRITERS) {
                    double alone = commits(List.of(single), writers, MEASURED);
                    long transactions = counter(status, "Com_commit");
                    long statements = counter(status, "Questions");
                    double together = commits(cluster, writers, MEASURED);
                    report.append(String.format(
                            Locale.ROOT,
                            "| %d | %,.0f | %,.0f | %.2f | %.1f | %.1f |%n",
                            writers,
                            alone / MEASURED.toSeconds(),
                            together / MEASURED.toSeconds(),
                            together / alone,
                            together / (counter(status, "Com_commit") - transactions),
                            (counter(status, "Questions") - statements) / together));
                }
                System.out.println(report);
                Files.writeString(Path.of("target/commits.md"), report);
            }
        }
    }

    private static long counter(Sql mysql, String name) throws SQLException {
        return Long.parseLong(
                mysql.rows("SHOW GLOBAL STATUS LIKE '" + name + "'").get(0).get(1));
    }

    /** Each writer inserts one row after another, and then finds them all. */
    private static long commits(List<VarveProcess> servers, int writers, Duration length) {
        long end = System.nanoTime() + length.toNanos();
        int run = (int) (end >>> 20);
        return IntStream.range(0, writers)
                .mapToObj(writer -> CompletableFuture.supplyAsync(
                        () -> {
                            try (Sql sql = servers.get(writer % servers.size()).connect()) {
                                long count = 0;
                                for (; System.nanoTime() - end < 0; count++) {
                                    sql.run("INSERT INTO db.t" + writer + " VALUES (" + run + ")");
                                }
                                assertThat(sql.number("SELECT COUNT(*) FROM db.t" + writer + " WHERE n = " + run))
                                        .isEqualTo(count);
                                return count;
                            } catch (SQLException failure) {
                                throw new AssertionError(failure);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .stream()
                .mapToLong(CompletableFuture::join)
                .sum();
    }
}
