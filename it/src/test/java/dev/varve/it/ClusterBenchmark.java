package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a {@link Deployment} costs against one process, when all share the same cores. It writes {@code target/cluster.md}. */
class ClusterBenchmark {
    private static final int ROUNDS = 5;

    @TempDir
    Path folder;

    private interface Work {
        void run(Sql sql, int round) throws Exception;
    }

    private record Step(String name, int repeats, Work work) {}

    @Test
    void overhead() throws Throwable {
        try (Deployment cluster = new Deployment(folder);
                VarveProcess single = VarveProcess.serve(folder.resolve("single"))) {
            cluster.startStorage();
            cluster.startVarve();
            StringBuilder report = new StringBuilder(
                    "| step | one process, ms | the cluster, ms | ratio |\n| --- | --- | --- | --- |\n");
            try (Sql alone = single.connect();
                    Sql shared = cluster.connect(0)) {
                for (Sql sql : List.of(alone, shared)) {
                    sql.run(
                            "CREATE DATABASE db",
                            "USE db",
                            "SET enable_query_cache = false, enable_page_cache = false",
                            "CREATE TABLE digits (n INT)",
                            "CREATE TABLE small (n INT)",
                            IntStream.range(0, 1000)
                                    .mapToObj(n -> "(" + n + ")")
                                    .collect(Collectors.joining(",", "INSERT INTO digits VALUES ", "")),
                            "CREATE TABLE events (d DATE NOT NULL, n BIGINT, s VARCHAR(32)) PARTITION BY date_trunc('day', d)");
                }
                for (Step step : steps()) {
                    List<List<Double>> times = List.of(new ArrayList<>(), new ArrayList<>());
                    // The first round warms up.
                    for (int round = 0; round <= ROUNDS; round++) {
                        for (int side = 0; side < 2; side++) {
                            times.get(side).add(millis(step, side == 0 ? alone : shared, round));
                        }
                    }
                    double one = Figures.median(times.get(0).subList(1, ROUNDS + 1));
                    double many = Figures.median(times.get(1).subList(1, ROUNDS + 1));
                    report.append(String.format(
                            Locale.ROOT, "| %s | %.2f | %.2f | %.1f |%n", step.name(), one, many, many / one));
                }
                assertThat(shared.lines("SELECT COUNT(*), SUM(n) FROM events"))
                        .isEqualTo(alone.lines("SELECT COUNT(*), SUM(n) FROM events"));
            }
            Files.writeString(Path.of("target/cluster.md"), report);
        }
    }

    private static double millis(Step step, Sql sql, int round) throws Throwable {
        return 1000
                * Figures.seconds(() -> {
                    for (int repeat = 0; repeat < step.repeats(); repeat++) {
                        step.work().run(sql, round * step.repeats() + repeat);
                    }
                })
                / step.repeats();
    }

    private static List<Step> steps() {
        return List.of(
                new Step("`SELECT 1`", 2000, (sql, n) -> sql.rows("SELECT 1")),
                new Step("a commit with no rows: `CREATE DATABASE`", 200, (sql, n) -> sql.run("CREATE DATABASE d" + n)),
                new Step("an INSERT of one row", 200, (sql, n) -> sql.run("INSERT INTO small VALUES (" + n + ")")),
                new Step(
                        "`INSERT ... SELECT` of a million rows into 10 partitions",
                        1,
                        (sql, n) -> sql.run("INSERT INTO events SELECT DATE '2031-01-01' + INTERVAL " + n * 10
                                + " + a.n % 10 DAY, a.n * 1000 + b.n, MD5(a.n * b.n) FROM digits a, digits b")),
                new Step(
                        "GROUP BY over 6 million rows",
                        5,
                        (sql, n) -> sql.rows("SELECT n % 10, MAX(s) FROM events GROUP BY 1")));
    }
}
