package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the same statements on tables with MySQL's keys and collations, in Varve and in MySQL. It asserts answers, never times. */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class MySqlTablesBenchmark {
    private static final int ROUNDS = 3;
    private static final String USERS =
            "CREATE TABLE users (id BIGINT AUTO_INCREMENT PRIMARY KEY, n INT, bytes VARCHAR(30) COLLATE utf8mb4_0900_bin, folded VARCHAR(30) COLLATE utf8mb4_0900_ai_ci)";

    /** A {@code #} in the statement is the number of its repeat. */
    private record Step(String name, int repeats, String sql) {}

    private static final List<Step> STEPS = List.of(
            new Step(
                    "INSERT ... SELECT of a million numbered rows",
                    1,
                    "INSERT INTO users (n, bytes, folded) SELECT n, s, s FROM (SELECT a.n * 1000 + b.n AS n, CONCAT('user', a.n, '.', b.n, '@example.com') AS s FROM digits a, digits b) AS made"),
            new Step("An equality on bytes", 5, "SELECT n FROM users WHERE bytes = 'user7.#@example.com'"),
            new Step("An equality that ignores case", 5, "SELECT n FROM users WHERE folded = 'USER7.#@example.com'"),
            new Step("INSERT of one row with a foreign key", 500, "INSERT INTO visits VALUES (#, 1 + 1999 * #)"),
            new Step(
                    "INSERT ... SELECT of a million such rows", 1, "INSERT INTO visits SELECT n + 1000, id FROM users"),
            new Step("INSERT of one numbered row", 2000, "INSERT INTO totals (n) VALUES (#)"),
            new Step(
                    "An upsert of one row among 2,000",
                    200,
                    "INSERT INTO totals VALUES (# + 1, 1) ON DUPLICATE KEY UPDATE n = n + 1"),
            new Step(
                    "An upsert of one row among a million",
                    5,
                    "INSERT INTO users (id) VALUES (# + 1) ON DUPLICATE KEY UPDATE n = -1 - #"),
            new Step(
                    "An upsert that inserts a million rows",
                    1,
                    "INSERT INTO totals SELECT id, 1 FROM users ON DUPLICATE KEY UPDATE n = VALUES(n)"),
            new Step(
                    "An upsert that updates them",
                    1,
                    "INSERT INTO totals SELECT id, 1 FROM users ON DUPLICATE KEY UPDATE n = totals.n + VALUES(n)"),
            new Step("A MODIFY COLUMN that rewrites a million rows", 1, "ALTER TABLE users MODIFY n MEDIUMINT"));

    @Test
    void keysAndCollations(@TempDir Path folder) throws Throwable {
        Map<Step, List<Double>> ours = new HashMap<>();
        Map<Step, List<Double>> theirs = new HashMap<>();
        try (VarveProcess varve = VarveProcess.serve(folder);
                MySqlProcess mysql = MySqlProcess.start(folder)) {
            for (int round = 0; round < ROUNDS; round++) {
                assertThat(run(varve.port(), ours)).isEqualTo(run(mysql.port(), theirs));
            }
        }
        for (Step step : STEPS) {
            System.out.printf(
                    Locale.ROOT,
                    "%s, ms: Varve %s, MySQL %s, ratio %.2f%n",
                    step.name(),
                    Figures.spread(ours.get(step)),
                    Figures.spread(theirs.get(step)),
                    Figures.median(ours.get(step)) / Figures.median(theirs.get(step)));
        }
    }

    /** Returns the answers. */
    private static List<String> run(int port, Map<Step, List<Double>> millis) throws Throwable {
        List<String> answers = new ArrayList<>();
        try (Sql sql = new Sql(DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + port + "/?sslMode=DISABLED&allowPublicKeyRetrieval=true", "root", ""))) {
            sql.run(
                    "CREATE DATABASE bench",
                    "USE bench",
                    USERS,
                    "CREATE TABLE totals (id BIGINT AUTO_INCREMENT PRIMARY KEY, n INT)",
                    "CREATE TABLE visits (id INT PRIMARY KEY, who BIGINT, FOREIGN KEY (who) REFERENCES users (id))",
                    "CREATE TABLE digits (n INT)",
                    IntStream.range(0, 1000)
                            .mapToObj(Integer::toString)
                            .collect(Collectors.joining("),(", "INSERT INTO digits VALUES (", ")")));
            for (Step step : STEPS) {
                double seconds = Figures.seconds(() -> {
                    for (int repeat = 0; repeat < step.repeats(); repeat++) {
                        String statement = step.sql().replace("#", Integer.toString(repeat));
                        if (statement.startsWith("SELECT")) {
                            answers.addAll(sql.lines(statement));
                        } else {
                            sql.run(statement);
                        }
                    }
                });
                millis.computeIfAbsent(step, first -> new ArrayList<>()).add(1000 * seconds / step.repeats());
            }
            answers.addAll(sql.lines("SELECT COUNT(*), SUM(n) FROM totals"));
            sql.run("DROP DATABASE bench");
        }
        return answers;
    }
}
