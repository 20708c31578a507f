package dev.varve.frontend.job.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds views, and the queries that they serve, to the same queries on the tables, under seeded changes of every kind. */
class ViewPropertyTest {
    private static final List<String> VIEWS = List.of(
            "SELECT DATE_TRUNC('hour', t) h, k, COUNT(*) c, SUM(v) s, AVG(v) a, MIN(u) lo, MAX(v) hi FROM e GROUP BY 1, 2",
            "SELECT DATE(t) d, COUNT(DISTINCT u) c, BITMAP_UNION_COUNT(TO_BITMAP(k)) b, HLL_UNION_AGG(HLL_HASH(u)) h, MEDIAN(v) m FROM e WHERE v > 10 GROUP BY 1",
            "SELECT id, t, v * 2 twice FROM e WHERE k < 3",
            "SELECT name, DATE(t) d, SUM(v) s, COUNT(*) c FROM e JOIN dim ON e.k = dim.k GROUP BY 1, 2",
            "SELECT name, e.k, SUM(v) s FROM e LEFT JOIN dim ON e.k = dim.k GROUP BY 1, 2",
            "SELECT k, SUM(v) s FROM (SELECT k, v FROM e UNION ALL SELECT k, n FROM totals) both_tables GROUP BY k",
            "SELECT k FROM e WHERE v > 80 UNION ALL SELECT k FROM dim",
            "SELECT id, RANK() OVER (PARTITION BY DATE(t) ORDER BY v) r FROM e",
            "SELECT id, RANK() OVER (PARTITION BY DATE_TRUNC('month', t) ORDER BY v) r FROM e",
            "SELECT a.k, COUNT(*) c FROM e a JOIN e b ON a.u = b.u GROUP BY 1",
            "SELECT id, v FROM e ORDER BY v DESC, id, t LIMIT 5",
            "SELECT COUNT(*) c, SUM(n) s FROM totals",
            "SELECT k, SUM(s) s FROM v0 GROUP BY k HAVING SUM(c) > 2",
            "SELECT k, u, SUM(v) s FROM e GROUP BY ROLLUP (k, u)",
            "SELECT k, COUNT(*) c FROM e WHERE k NOT IN (SELECT k FROM dim) GROUP BY k");

    /** Some view serves each of them. */
    private static final List<String> SERVED = List.of(
            "SELECT DATE(t), SUM(v), AVG(v), MIN(u) FROM e GROUP BY 1",
            "SELECT k, COUNT(*) FROM e WHERE t >= '2020-01-31 05:00:00' AND k <> 2 GROUP BY k",
            "SELECT k, MAX(v) FROM e WHERE t >= '2020-01-31 05:30:00' GROUP BY k",
            "SELECT MONTH(t), COUNT(DISTINCT k), SUM(v) FROM e GROUP BY 1",
            "SELECT name, SUM(v) FROM dim, e WHERE dim.k = e.k GROUP BY name",
            "SELECT COUNT(DISTINCT u) FROM e WHERE v > 10",
            "SELECT id, v * 2 FROM e WHERE k < 3 AND id > 20");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1, 'DUPLICATE KEY (id, t)', 1", "2, 'PRIMARY KEY (id, t)', 2"})
    void equalTheirQueries(long seed, String key, int nodes) {
        Random random = new Random(seed);
        try (TestServer server = new TestServer(folder, nodes)) {
            server.run("CREATE TABLE e (id INT NOT NULL, t DATETIME NOT NULL, k INT, u VARCHAR(9), v DECIMAL(6, 1)) "
                    + key + " PARTITION BY DATE_TRUNC('day', t)");
            server.run("CREATE TABLE dim (k INT NOT NULL, name VARCHAR(9)) PRIMARY KEY (k)");
            server.run("CREATE TABLE totals (k INT, n BIGINT SUM) AGGREGATE KEY (k)");
            server.run(rows(random, "INTO"));
            for (int view = 0; view < VIEWS.size(); view++) {
                server.run("CREATE MATERIALIZED VIEW v" + view + " AS " + VIEWS.get(view));
            }
            server.run("CREATE MATERIALIZED VIEW lagging REFRESH MANUAL AS " + VIEWS.get(3));
            List<String> refreshed = sorted(server.rows("SELECT * FROM lagging"));
            List<Long> versions = new ArrayList<>();
            for (int step = 0; step < Integer.getInteger("steps", 26); step++) {
                versions.add(server.frontend().catalog().current().commit());
                String change = change(step % 13, random, server, versions);
                if (random.nextInt(3) > 0) {
                    settle(server);
                }
                if (random.nextInt(4) == 0) {
                    server.run("REFRESH MATERIALIZED VIEW lagging");
                    refreshed = plainly(server.connect(), VIEWS.get(3));
                }
                assertThat(sorted(server.rows("SELECT * FROM lagging")))
                        .as(change)
                        .isEqualTo(refreshed);
                Client reader = server.connect();
                if (step % 4 == 3) {
                    reader.run("BEGIN");
                    reader.run(rows(random, "INTO"));
                    reader.run("DELETE FROM e WHERE id % 7 = 0");
                }
                compare(reader, step + ": " + change);
                reader.run("ROLLBACK");
            }
            settle(server);
            assertThat(
                            server.rows(
                                    "SELECT table_name FROM information_schema.materialized_views WHERE refresh_type = 'ASYNC' AND (pending_pieces > 0 OR method = 'NOT_STORED')"))
                    .isEmpty();
            server.run("SET materialized_view_rewrite_mode = 'force_or_error'");
            SERVED.forEach(server::rows);
            server.run("DROP DATABASE db FORCE");
            server.collect();
            assertThat(server.files()).isEmpty();
        }
    }

    private static void settle(TestServer server) {
        server.clock.advance(Duration.ofSeconds(10));
        server.frontend().jobs().runOnce(Upkeep.NAME);
        server.collectKeepingVersions();
    }

    private static String change(int kind, Random random, TestServer server, List<Long> versions) {
        String sql =
                switch (kind) {
                    case 1 -> "DELETE FROM e WHERE id % 5 = " + random.nextInt(5);
                    case 2 ->
                        "INSERT INTO dim VALUES (" + random.nextInt(3) + ", 'n" + random.nextInt(3) + "'), ("
                                + (3 + random.nextInt(3)) + ", 'other')";
                    case 4 -> "UPDATE e SET v = v + 1, k = " + random.nextInt(6) + " WHERE id % 3 = 0";
                    case 5 ->
                        "INSERT INTO totals VALUES (" + random.nextInt(4) + ", " + random.nextInt(50) + "), (1, 1)";
                    case 7 ->
                        "ALTER TABLE e DROP PARTITION "
                                + server.partitions("e")
                                        .get(random.nextInt(
                                                server.partitions("e").size()));
                    case 9 -> rows(random, "OVERWRITE");
                    case 11 -> "RESTORE TABLE e TO VERSION " + versions.get(random.nextInt(versions.size()));
                    case 12 -> "ALTER TABLE dim ADD COLUMN c" + versions.size() + " INT";
                    default -> rows(random, "INTO");
                };
        server.run(sql.replace("INTO dim", "INTO dim (k, name)"));
        if (kind == 3 || kind == 10) {
            server.compact();
        } else if (kind == 8) {
            server.restart();
        }
        return sql;
    }

    private static String rows(Random random, String how) {
        return TestServer.insert(
                        "e",
                        30,
                        row -> random.nextInt(60) + ", '"
                                + LocalDate.of(2020, 1, 30).plusDays(random.nextInt(4)) + " 0" + (4 + random.nextInt(3))
                                + ":" + (10 + 30 * random.nextInt(2)) + ":00', "
                                + (random.nextInt(9) == 0 ? "NULL" : random.nextInt(6)) + ", 'u" + random.nextInt(9)
                                + "', " + (random.nextInt(9) == 0 ? "NULL" : random.nextInt(100)))
                .replace("INTO", how.equals("INTO") ? how : "OVERWRITE TABLE");
    }

    private static void compare(Client reader, String after) {
        for (int view = 0; view < VIEWS.size(); view++) {
            assertThat(sorted(reader.rows("SELECT * FROM v" + view)))
                    .as("v%d after %s", view, after)
                    .isEqualTo(plainly(
                            reader, VIEWS.get(view).replace("FROM v0", "FROM (" + VIEWS.get(0) + ") inner_view")));
        }
        for (String query : SERVED) {
            List<String> expected = plainly(reader, query);
            reader.run("SET materialized_view_rewrite_mode = 'force'");
            assertThat(sorted(reader.rows(query)))
                    .as("%s after %s", query, after)
                    .isEqualTo(expected);
        }
    }

    private static List<String> plainly(Client reader, String query) {
        reader.run("SET materialized_view_rewrite_mode = 'disable'");
        return sorted(reader.rows(query));
    }

    private static List<String> sorted(List<String> rows) {
        return rows.stream().sorted().toList();
    }
}
