package dev.varve.it.bench;

import static dev.varve.it.bench.MarkdownTable.number;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.varve.it.Figures;
import dev.varve.it.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A dashboard and a loader, on a quiet server and beside one query that would run for days. No limit is set. Any error fails the run. */
final class RunawaySection {
    private static final String DATABASE = "runaway";
    private static final int LOAD_ROWS = 1000;
    private static final Duration MEASURED = Duration.ofSeconds(Long.getLong("seconds", 60));
    private static final Duration PAUSE = Duration.ofMillis(20);
    private static final int INTERRUPTED = 1317;
    private static final int OUT_OF_MEMORY = 1041;

    private static final List<Query> RUNAWAYS = List.of(
            new Query(
                    "a join without a key",
                    "SELECT COUNT(*) FROM events a, events b WHERE a.user_id % (b.latency_ms + 1) = 2001"),
            new Query(
                    "groups that outgrow memory",
                    "SELECT COUNT(*) FROM (SELECT DISTINCT a.id, b.id AS other, a.url FROM events a JOIN events b ON a.tenant_id = b.tenant_id) pairs"),
            new Query(
                    "a sort that outgrows memory",
                    "SELECT a.id, b.url FROM events a JOIN events b ON a.tenant_id = b.tenant_id ORDER BY a.user_id + b.user_id"));

    private record Latencies(List<Double> cached, List<Double> uncached, List<Double> loads) {}

    private final Sql cached;
    private final Sql uncached;
    private final Sql writer;
    private final List<Query> queries;
    private final String insert;

    private RunawaySection(Sql cached, Sql uncached, Sql writer, List<Query> queries) throws Exception {
        this.cached = cached;
        this.uncached = uncached;
        this.writer = writer;
        this.queries = queries;
        insert = EventData.SMALL.insert(0, LOAD_ROWS);
    }

    static void measure(Lab lab, Report report) throws Exception {
        VarveEngine varve = lab.varve();
        String events = lab.events().name();
        varve.use(lab.events());
        List<Query> queries =
                Suite.DASHBOARD.queries(lab.events().timeOf(lab.events().rows() - 1));
        VarveEngine.cacheResults(varve.sql(), false);
        varve.heat(queries);
        varve.recreate(DATABASE);
        varve.run("CREATE TABLE events LIKE " + events + ".events");
        try (Sql cached = varve.connect(events);
                Sql uncached = varve.connect(events);
                Sql analyst = varve.connect(events)) {
            VarveEngine.cacheResults(uncached, false);
            RunawaySection section = new RunawaySection(cached, uncached, varve.sql(), queries);
            section.sample(MEASURED.dividedBy(2));
            Latencies quiet = section.sample(MEASURED);
            List<List<String>> rows = new ArrayList<>(List.of(row("nothing", quiet, quiet)));
            double worst = 0;
            for (Query runaway : RUNAWAYS) {
                Latencies busy = section.beside(runaway, analyst);
                rows.add(row(runaway.label(), busy, quiet));
                worst = Math.max(
                        worst,
                        Math.max(
                                p99(busy.cached()) / p99(quiet.cached()),
                                p99(busy.uncached()) / p99(quiet.uncached())));
            }
            report.add(new MarkdownTable(
                    "Beside a runaway query",
                    List.of(
                            "beside",
                            "dashboard p99, ms",
                            "ratio",
                            "with result caches off",
                            "ratio",
                            "INSERT p99, ms",
                            "ratio"),
                    rows));
            report.add(
                    Finding.ratio("A dashboard's p99 beside a runaway query, at worst, against a quiet server", worst));
        }
        varve.run("DROP DATABASE " + DATABASE + " FORCE");
    }

    /** A runaway that the server ends for its memory is sent again. */
    private Latencies beside(Query runaway, Sql analyst) throws Exception {
        long id = analyst.number("SELECT CONNECTION_ID()");
        CompletableFuture<Integer> ended = CompletableFuture.supplyAsync(
                () -> {
                    int code = OUT_OF_MEMORY;
                    while (code == OUT_OF_MEMORY) {
                        code = assertThrows(SQLException.class, () -> analyst.rows(runaway.sql()))
                                .getErrorCode();
                    }
                    return code;
                },
                task -> new Thread(task).start());
        Latencies busy = sample(MEASURED);
        assertThat(ended).as(runaway.label()).isNotDone();
        await().atMost(Duration.ofMinutes(2)).until(() -> {
            writer.run("KILL QUERY " + id);
            return ended.isDone();
        });
        assertThat(ended.join()).isEqualTo(INTERRUPTED);
        return busy;
    }

    private Latencies sample(Duration length) throws Exception {
        Latencies latencies = new Latencies(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        long end = System.nanoTime() + length.toNanos();
        for (int turn = 0; System.nanoTime() - end < 0; turn++) {
            Thread.sleep(PAUSE.toMillis());
            String query = queries.get(turn % queries.size()).sql();
            latencies.cached().add(Timed.of(cached, query).millis());
            latencies.uncached().add(Timed.of(uncached, query).millis());
            long start = System.nanoTime();
            writer.run(insert);
            latencies.loads().add((System.nanoTime() - start) / 1e6);
        }
        return latencies;
    }

    private static List<String> row(String beside, Latencies busy, Latencies quiet) {
        return List.of(
                beside,
                number(p99(busy.cached())),
                number(p99(busy.cached()) / p99(quiet.cached())),
                number(p99(busy.uncached())),
                number(p99(busy.uncached()) / p99(quiet.uncached())),
                number(p99(busy.loads())),
                number(p99(busy.loads()) / p99(quiet.loads())));
    }

    private static double p99(List<Double> millis) {
        return Figures.quantile(millis, 0.99);
    }
}
