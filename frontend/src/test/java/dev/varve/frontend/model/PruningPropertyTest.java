package dev.varve.frontend.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.TestServer;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/**
 * Pruning never changes an answer: a filter keeps exactly the rows for which the same condition, computed as a column over
 * the whole table, is true.
 */
class PruningPropertyTest {
    private static final List<String> TIMES = List.of(
            "NULL",
            "'2030-12-31 23:59:59'",
            "'2031-01-01'",
            "'2031-01-01 12:00:00'",
            "'2031-01-02'",
            "'2031-01-31 23:59:59'",
            "'2031-02-01'");
    private static final List<String> NUMBERS = List.of("NULL", "-1", "0", "9", "10");
    private static final List<String> WORDS = List.of("NULL", "''", "'a'", "'a '", "'10'", "'é'");
    private static final List<String> LAYOUTS = List.of(
            "PARTITION BY date_trunc('day', ts)",
            "AUTO PARTITION BY RANGE (date_trunc(ts, 'month')) (PARTITION cut VALUES [('2031-01-01 12:00:00'), ('2031-01-02')))",
            "PARTITION BY RANGE (n, ts) (PARTITION a VALUES LESS THAN (0, '2031-01-01'), PARTITION b VALUES LESS THAN (10), PARTITION c VALUES LESS THAN MAXVALUE)",
            "PARTITION BY (s, n)",
            "UNIQUE KEY (ts, s) PARTITION BY LIST (s) (PARTITION a VALUES IN (NULL, 'a', 'é'), PARTITION b VALUES IN ('', 'a ', '10'))");

    private static TemporaryFolder folder;
    private static TestServer server;

    @BeforeContainer
    static void fill() throws IOException {
        folder = new TemporaryFolder();
        server = new TestServer(folder.path(), 1);
        for (int table = 0; table < LAYOUTS.size(); table++) {
            server.run(
                    "CREATE TABLE t" + table + " (id INT, ts DATETIME(0), n INT, s VARCHAR(2)) " + LAYOUTS.get(table));
            Random random = new Random(table);
            for (int load = 0; load < 5; load++) {
                int first = load * 12;
                String n = NUMBERS.get(load);
                server.run(TestServer.insert(
                        "t" + table,
                        12,
                        row -> (first + row) + "," + TIMES.get(random.nextInt(TIMES.size())) + "," + n + ","
                                + WORDS.get(random.nextInt(WORDS.size()))));
            }
        }
    }

    @AfterContainer
    static void stop() throws IOException {
        server.close();
        folder.close();
    }

    @Provide
    Arbitrary<String> conditions() {
        Arbitrary<String> atoms = Arbitraries.oneOf(
                comparisons(
                        List.of("ts", "DATE(ts)", "date_trunc('month', ts)", "ts + INTERVAL 1 MONTH"),
                        with(TIMES, "'2031-01-01 23:59:59.5'", "DATE '2031-01-02'")),
                comparisons(List.of("YEAR(ts)", "MONTH(ts)"), List.of("1", "2030", "2031")),
                comparisons(List.of("n", "-n", "n + 1"), with(NUMBERS, "9.5", "'9'", "1e1")),
                comparisons(List.of("s"), with(WORDS, "'abc'", "10")),
                Arbitraries.of("s LIKE 'a%'", "s LIKE '_'", "n", "TRUE"));
        return Arbitraries.recursive(
                () -> atoms,
                inner -> Arbitraries.oneOf(
                        inner.map(condition -> "NOT (" + condition + ")"),
                        inner.map(condition -> "(" + condition + ") IS NOT TRUE"),
                        Combinators.combine(inner, Arbitraries.of("AND", "OR"), inner)
                                .as((a, operator, b) -> "(" + a + ") " + operator + " (" + b + ")")),
                0,
                2);
    }

    @Provide
    Arbitrary<Integer> tables() {
        return Arbitraries.integers().between(0, LAYOUTS.size() - 1);
    }

    @Property(tries = 600, seed = "1")
    void aFilterKeepsTheRowsForWhichItIsTrue(@ForAll("tables") int table, @ForAll("conditions") String condition) {
        List<String> expected =
                server.rows("SELECT (" + condition + ") IS TRUE, id FROM t" + table + " ORDER BY id").stream()
                        .filter(row -> row.startsWith("1 "))
                        .map(row -> row.substring(2))
                        .toList();
        assertThat(server.rows("SELECT id FROM t" + table + " WHERE " + condition + " ORDER BY id"))
                .isEqualTo(expected);
    }

    private static Arbitrary<String> comparisons(List<String> subjects, List<String> values) {
        Arbitrary<String> forms = Arbitraries.of(
                "# = $1",
                "# <> $1",
                "# < $1",
                "# <= $1",
                "$1 < #",
                "# >= $1",
                "# <=> $1",
                "# IS NULL",
                "# IN ($1, $2)",
                "# NOT IN ($1, $2)",
                "# BETWEEN $1 AND $2");
        return Combinators.combine(forms, Arbitraries.of(subjects), Arbitraries.of(values), Arbitraries.of(values))
                .as((form, subject, first, second) -> form.replace("#", "(" + subject + ")")
                        .replace("$1", first)
                        .replace("$2", second));
    }

    private static List<String> with(List<String> values, String... more) {
        return Stream.concat(values.stream(), Stream.of(more)).toList();
    }
}
