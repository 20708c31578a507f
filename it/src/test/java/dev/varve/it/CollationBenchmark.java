package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the same queries on ASCII text as bytes and under utf8mb4_0900_ai_ci. It asserts answers, never times. */
@Timeout(value = 1, unit = TimeUnit.HOURS)
class CollationBenchmark {
    private static final int WARM_UP = 5;
    private static final int ROUNDS = 15;

    private record Texts(String name, String sql) {}

    /** {@code $} is the column, and {@code #} one of its values. */
    private record Work(String name, String sql) {}

    private static final List<Texts> TEXTS = List.of(
            new Texts("distinct, in lower case", "CONCAT('user', n, '@example.com')"),
            new Texts(
                    "distinct, in both cases",
                    "CONCAT(ELT(1 + n % 4, 'Ann', 'bob', 'nora', 'Bea'), '.', CRC32(n), '@Example.com')"),
            new Texts("1,000 values, in both cases", "CONCAT('City of choice ', CRC32(n) % 1000)"));

    private static final List<Work> WORK = List.of(
            new Work("equality", "SELECT COUNT(*) FROM t WHERE $ = '#'"),
            new Work("GROUP BY", "SELECT MAX(m), COUNT($) FROM (SELECT $, COUNT(*) AS m FROM t GROUP BY $) AS g"),
            new Work("join", "SELECT COUNT(*) FROM t JOIN other USING ($)"));

    @Test
    void collatedAgainstBytes(@TempDir Path folder) throws Throwable {
        try (VarveProcess varve = VarveProcess.serve(folder);
                Sql sql = varve.connect()) {
            sql.run(
                    "CREATE DATABASE bench",
                    "USE bench",
                    "SET enable_query_cache = false",
                    "CREATE TABLE digits (n INT)",
                    IntStream.range(0, 1000)
                            .mapToObj(Integer::toString)
                            .collect(Collectors.joining("),(", "INSERT INTO digits VALUES (", ")")));
            for (Texts texts : TEXTS) {
                sql.run(
                        "CREATE TABLE t (n INT, bytes VARCHAR(40), folded VARCHAR(40) COLLATE utf8mb4_0900_ai_ci)",
                        "INSERT INTO t SELECT n, " + texts.sql() + ", " + texts.sql()
                                + " FROM (SELECT a.n * 1000 + b.n AS n FROM digits a, digits b) AS numbers",
                        "CREATE TABLE other AS SELECT DISTINCT bytes, folded FROM t WHERE n % 10 = 0");
                List<String> values = sql.lines("SELECT bytes FROM t WHERE n % 50000 = 777 ORDER BY n");
                for (Work work : WORK) {
                    measure(sql, texts, work, values);
                }
                sql.run("DROP TABLE t, other FORCE");
            }
        }
    }

    private static void measure(Sql sql, Texts texts, Work work, List<String> values) throws Throwable {
        List<Double> bytes = new ArrayList<>();
        List<Double> folded = new ArrayList<>();
        for (int round = 0; round < WARM_UP + ROUNDS; round++) {
            String query = work.sql().replace("#", values.get(round));
            List<List<String>> answers = new ArrayList<>();
            bytes.add(1000 * Figures.seconds(() -> answers.add(sql.lines(query.replace("$", "bytes")))));
            folded.add(1000 * Figures.seconds(() -> answers.add(sql.lines(query.replace("$", "folded")))));
            assertThat(answers.get(1)).isEqualTo(answers.get(0));
        }
        double plain = Figures.median(bytes.subList(WARM_UP, bytes.size()));
        double collated = Figures.median(folded.subList(WARM_UP, folded.size()));
        System.out.printf(
                Locale.ROOT,
                "%s, %s, ms: bytes %.1f, collated %.1f, ratio %.2f%n",
                texts.name(),
                work.name(),
                plain,
                collated,
                collated / plain);
    }
}
