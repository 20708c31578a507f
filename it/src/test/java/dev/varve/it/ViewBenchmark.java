package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Times a dashboard through materialized views, just after a restart and beside a feed, against DuckDB on the rows. It asserts answers, never times. */
@Tag("programs")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class ViewBenchmark {
    private static final int RESTARTS = 3;
    private static final int LOADS = 400;

    /** The numbers of the dashboard's queries that add up rows, without a subquery in their filter or a count of users. */
    private static final List<Integer> SUMMARIES = List.of(1, 2, 4, 5, 6, 7, 8, 10);

    private static final String TENANTS = "CREATE TABLE tenants (tenant_id INT, tier VARCHAR(8))";
    private static final String MEASURES =
            "COUNT(*) n, SUM(amount) amount, AVG(latency_ms) mean, MAX(latency_ms) worst FROM events";
    private static final Map<String, String> VIEWS = Map.of(
            "hourly", "SELECT DATE_TRUNC('hour', ts) h, kind, " + MEASURES + " GROUP BY 1, 2",
            "countries", "SELECT DATE(ts) d, country, " + MEASURES + " GROUP BY 1, 2",
            "by_tenant", "SELECT DATE(ts) d, tenant_id, kind, " + MEASURES + " GROUP BY 1, 2, 3");

    @Test
    void dashboard(@TempDir Path folder) throws Throwable {
        long rows = Long.getLong("rows", 100_000_000);
        List<String> all = Events.queries("dashboard.sql");
        List<String> queries = SUMMARIES.stream()
                .map(number -> all.get(number - 1).replace("${NOW}", "2026-03-31 23:59:59"))
                .toList();
        String tenants = IntStream.rangeClosed(0, 200)
                .mapToObj(id -> "(" + id + ", 'tier " + id % 3 + "')")
                .collect(Collectors.joining(",", "INSERT INTO tenants VALUES ", ""));
        Path file = folder.resolve("events.parquet");
        List<Double> peer = new ArrayList<>();
        List<List<List<String>>> expected = new ArrayList<>();
        try (Sql duckdb = new Sql(DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("duck.db")))) {
            duckdb.run(
                    Events.TABLE,
                    "INSERT INTO events " + Events.query(rows, rows),
                    TENANTS,
                    tenants,
                    "CHECKPOINT",
                    "COPY events TO '" + file + "'");
            for (String query : queries) {
                expected.add(duckdb.rows(query));
            }
            for (int round = 0; round < RESTARTS; round++) {
                peer.add(seconds(duckdb, queries));
            }
        }
        try (VarveProcess varve = VarveProcess.serve(folder);
                Sql sql = varve.connect()) {
            sql.run("CREATE DATABASE bench", "USE bench", Events.IN_VARVE, TENANTS, tenants);
            Program.run(
                            Launched.LAUNCHER,
                            "load",
                            file.toString(),
                            "--table",
                            "bench.events",
                            "--port",
                            "" + varve.port())
                    .succeeded();
            await().atMost(Duration.ofMinutes(5)).until(() -> sql.number("SELECT COUNT(*) FROM events") == rows);
            double built = Figures.seconds(() -> {
                for (Map.Entry<String, String> view : VIEWS.entrySet()) {
                    sql.run(
                            "CREATE MATERIALIZED VIEW " + view.getKey() + " AS " + view.getValue(),
                            "REFRESH MATERIALIZED VIEW " + view.getKey());
                }
            });
            await().atMost(Duration.ofMinutes(10))
                    .during(Duration.ofSeconds(10))
                    .until(() ->
                            sql.number("SELECT SUM(pending_pieces) FROM information_schema.materialized_views") == 0);
            for (int place = 0; place < queries.size(); place++) {
                assertThat(cells(sql.rows(queries.get(place))))
                        .usingElementComparator(ViewBenchmark::compareCells)
                        .containsExactlyElementsOf(cells(expected.get(place)));
                assertThat(sql.lines("EXPLAIN " + queries.get(place)))
                        .anyMatch(line -> line.contains("materialized view"));
            }
            System.out.printf(Locale.ROOT, "%d rows: the views took %.1f s to build%n", rows, built);
        }
        List<Double> first = new ArrayList<>();
        List<Double> later = new ArrayList<>();
        for (int round = 0; round < RESTARTS; round++) {
            try (VarveProcess varve = VarveProcess.serve(folder);
                    Sql sql = varve.connect();
                    Sql feed = varve.connect()) {
                sql.run("USE bench", "SET enable_query_cache = false");
                AtomicBoolean feeding = new AtomicBoolean(true);
                feed.run(batch("events"));
                FutureTask<Boolean> feeder = new FutureTask<>(() -> {
                    while (feeding.get()) {
                        Thread.sleep(200);
                        feed.run(batch("events"));
                    }
                    return true;
                });
                new Thread(feeder).start();
                first.add(seconds(sql, queries));
                List<Double> again = new ArrayList<>();
                for (int run = 0; run < 20; run++) {
                    again.add(seconds(sql, queries));
                }
                later.add(Figures.median(again));
                feeding.set(false);
                assertThat(feeder.get()).isTrue();
            }
        }
        System.out.printf(
                Locale.ROOT,
                "%d rows, seconds: DuckDB %s, first %s (%.3f), later %.3f (%.3f)%n",
                rows,
                Figures.spread(peer),
                Figures.spread(first),
                Figures.median(first) / Figures.median(peer),
                Figures.median(later),
                Figures.median(later) / Figures.median(peer));
    }

    @Test
    void costToLoads(@TempDir Path folder) throws Throwable {
        try (VarveProcess varve = VarveProcess.serve(folder);
                Sql sql = varve.connect()) {
            sql.run("CREATE DATABASE bench", "USE bench", Events.IN_VARVE, "CREATE TABLE plain LIKE events");
            for (Map.Entry<String, String> view : VIEWS.entrySet()) {
                sql.run("CREATE MATERIALIZED VIEW " + view.getKey() + " AS " + view.getValue());
            }
            List<Double> ratios = new ArrayList<>();
            for (int round = 0; round < 5; round++) {
                double plain = secondsToLoad(sql, "plain");
                ratios.add(secondsToLoad(sql, "events") / plain);
            }
            assertThat(sql.number("SELECT SUM(n) FROM hourly")).isEqualTo(sql.number("SELECT COUNT(*) FROM plain"));
            System.out.println("Loads under three views, as a multiple of those under none: " + Figures.spread(ratios));
        }
    }

    private static double secondsToLoad(Sql sql, String table) throws Throwable {
        double seconds = Figures.seconds(() -> {
            for (int load = 0; load < LOADS; load++) {
                sql.run(batch(table));
            }
        });
        await().atMost(Duration.ofMinutes(2))
                .until(() -> sql.number("SELECT SUM(pending_pieces) FROM information_schema.materialized_views") == 0);
        return seconds;
    }

    private static String batch(String table) {
        return "INSERT INTO bench." + table
                + " SELECT n, '2026-04-01' + INTERVAL n SECOND, n % 200, n, 'view', CONCAT('c', n % 60), '/', n % 2000, 1 FROM (SELECT generate_series n FROM TABLE(generate_series(1, 2000))) numbers";
    }

    private static double seconds(Sql sql, List<String> queries) throws Throwable {
        return Figures.seconds(() -> {
            for (String query : queries) {
                sql.rows(query);
            }
        });
    }

    private static List<String> cells(List<List<String>> rows) {
        return rows.stream().flatMap(List::stream).toList();
    }

    /** MySQL's averages have four more digits than their operands. */
    private static int compareCells(String first, String second) {
        return first.matches("[\\d.]+") && second.matches("[\\d.]+")
                ? (Math.abs(Double.parseDouble(first) - Double.parseDouble(second)) < 0.001 ? 0 : 1)
                : first.compareTo(second);
    }
}
