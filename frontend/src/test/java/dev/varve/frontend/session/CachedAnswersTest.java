package dev.varve.frontend.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whatever happens to a table, a query has one answer: with the cache, without it, and with its condition hidden from the optimizer
 * so that no statistic, order or partial result is used.
 */
class CachedAnswersTest {
    private static final int STEPS = Integer.getInteger("steps", 12);
    private static final List<String> QUERIES = List.of(
            "SELECT COUNT(*), COUNT(v), MIN(v), MAX(d) FROM t WHERE %s",
            "SELECT DATE(d) AS day, COUNT(*), MAX(id) FROM t WHERE %s GROUP BY day ORDER BY day",
            "SELECT kind, SUM(v), AVG(amount), SUM(extra), MAX(big), MIN(kind) FROM t WHERE %s GROUP BY kind WITH ROLLUP ORDER BY 1, 2",
            "SELECT HOUR(seen) AS h, COUNT(DISTINCT kind), SUM(COUNT(*)) OVER () FROM t WHERE %s GROUP BY h HAVING SUM(v) > 0 ORDER BY h",
            "SELECT n FROM digits WHERE n * 5 < (SELECT AVG(v) FROM t WHERE %s) ORDER BY n DESC LIMIT 1",
            "SELECT n DIV 10 AS tens, SUM(amount) FROM t JOIN digits ON n = v WHERE %s GROUP BY tens ORDER BY tens",
            "SELECT * FROM t WHERE %s ORDER BY d DESC, id, v, kind, amount LIMIT 7",
            "SELECT id, v FROM t WHERE %s ORDER BY v, id LIMIT 3, 4",
            "SELECT id, kind, seen FROM t WHERE %s AND v = 77 ORDER BY 1, 2, 3");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1, 1, ''", "2, 1, 'UNIQUE KEY (d, id)'", "3, 2, ''"})
    void areTheSameWithAndWithoutIt(long seed, int nodes, String key) {
        Random random = new Random(seed + Long.getLong("seed", 0));
        try (TestServer server = new TestServer(folder, nodes)) {
            Client cached = server.connect();
            Client uncached = server.connect();
            uncached.run("SET enable_query_cache = false");
            server.run("CREATE TABLE digits (n INT);" + TestServer.insert("digits", 100, Integer::toString));
            server.run(
                    "CREATE TABLE t (d DATETIME NOT NULL, id INT NOT NULL, kind VARCHAR(8), v INT, amount DECIMAL(9, 2), big LARGEINT, seen TIMESTAMP,"
                            + " extra INT) " + key + " PARTITION BY date_trunc('day', d)");
            server.run(load(0, 80_000, 0));
            for (int step = 0; step < STEPS; step++) {
                String change = change(random, step);
                if (change.isEmpty()) {
                    server.compact();
                } else {
                    Stream.of(cached, uncached)
                            .limit(change.startsWith("SET") ? 2 : 1)
                            .forEach(client -> client.run(change));
                }
                for (String query : QUERIES) {
                    String condition = condition(random);
                    String sql = query.formatted(condition);
                    List<String> expected = uncached.rows(query.formatted("IF(RAND() < 2, " + condition + ", 0)"));
                    assertThat(cached.rows(sql)).as("after %s: %s", change, sql).isEqualTo(expected);
                    assertThat(uncached.rows(sql))
                            .as("uncached, after %s: %s", change, sql)
                            .isEqualTo(expected);
                }
            }
        }
    }

    /** Ids are eight seconds apart, so a day has 10,800. */
    private static String load(int from, int count, int version) {
        return """
                INSERT INTO t (d, id, kind, v, amount, big, seen)
                SELECT d, i, NULLIF(CONCAT('k', (i + %3$d) %% 5), 'k4'), NULLIF((i * 7919 + %3$d) %% 1009, 5), (i + %3$d) %% 997 / 4, i * 100000000000000, d
                FROM (SELECT i, TIMESTAMP '2031-01-01 00:00:00' + INTERVAL (i * 8) SECOND AS d
                      FROM (SELECT %1$d + a.n * 10000 + b.n * 100 + c.n AS i FROM digits a, digits b, digits c WHERE a.n BETWEEN 0 AND %2$d DIV 10000 AND b.n BETWEEN 0 AND 99 AND c.n BETWEEN 0 AND 99) numbers
                      WHERE i < %1$d + %2$d) times""".formatted(from, count, version);
    }

    /** Each kind in turn. Empty for a compaction. */
    private static String change(Random random, int step) {
        int id = random.nextInt(80_000);
        return switch (step % 12) {
            case 0, 7 -> load(80_000 + 500 * step, 300, step);
            case 1, 9 -> load(id, 1 + random.nextInt(9000), step);
            case 2 -> "DELETE FROM t WHERE id BETWEEN " + id + " AND " + (id + 200);
            case 3 ->
                "SET time_zone = '"
                        + List.of("+05:30", "America/New_York", "-11:00").get(random.nextInt(3)) + "'";
            case 4, 11 -> "";
            case 5 -> "ALTER TABLE t DROP COLUMN extra; ALTER TABLE t ADD COLUMN extra INT DEFAULT " + step;
            case 6 -> "ALTER TABLE t DROP PARTITION IF EXISTS p2031010" + (1 + random.nextInt(7));
            case 8 -> "UPDATE t SET v = v + 1 WHERE id % 20000 = " + id % 20_000;
            default -> "INSERT INTO digits VALUES (" + (-100 - step) + "), (" + (200 + step) + ")";
        };
    }

    /** Few enough that most partial results have been computed before. */
    private static String condition(Random random) {
        String time = "'2031-01-0" + (1 + random.nextInt(3)) + " 0" + random.nextInt(10) + ":00:00'";
        return List.of(
                        "id >= 0",
                        "d >= " + time,
                        "d > " + time + " AND d < '2031-01-08 03:00:00'",
                        "seen >= " + time,
                        "v IS NOT NULL AND id > 30")
                .get(random.nextInt(5));
    }
}
