package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.SocketTimeoutException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Writers, readers and retention on a {@link Deployment} whose processes are killed and paused. Each batch has as many rows in a day that
 * stays as in one that has expired. No client ever opens a second connection: that is left to the driver.
 */
final class Chaos {
    private static final Duration PATIENCE = Duration.ofMinutes(4);
    private static final int OUTCOME_UNKNOWN = 1180;

    /** For what is away, or was given up meanwhile. */
    private static final Set<Integer> PASSING_ERRORS = Set.of(1030, OUTCOME_UNKNOWN, 1194, 1213);

    private enum Outcome {
        STORED,
        REFUSED,
        UNKNOWN
    }

    private final Deployment cluster;
    private final Random random;
    private final AtomicLong batches = new AtomicLong();
    private final Map<Long, Outcome> outcomes = new ConcurrentHashMap<>();
    private final Map<String, Long> counts = new ConcurrentSkipListMap<>();
    private volatile boolean stopping;

    Chaos(Deployment cluster, long seed) {
        this.cluster = cluster;
        this.random = new Random(seed);
    }

    /** Returns how often each kind of event happened. */
    Map<String, Long> run(int faults) throws Exception {
        try (Sql sql = cluster.connect(0)) {
            sql.run(
                    "CREATE DATABASE chaos",
                    "CREATE TABLE chaos.events (d DATE NOT NULL, batch BIGINT, n INT, pad VARCHAR(64)) PARTITION BY date_trunc('day', d)"
                            + " DISTRIBUTED BY HASH (n) PROPERTIES ('partition_retention_condition' = 'd >= current_date() - INTERVAL 1 YEAR')");
        }
        hurryRetention(0);
        hurryRetention(1);
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Future<?>> clients = new ArrayList<>();
            for (int first = 0; first < Deployment.FRONTENDS; first++) {
                clients.add(threads.submit(repeat(first, this::writeLabelled)));
                clients.add(threads.submit(repeat(first, this::writePlain)));
                clients.add(threads.submit(repeat(first, this::readUnlessTimedOut)));
            }
            awaitProgress(clients);
            List<Integer> targets = new ArrayList<>(
                    IntStream.range(0, Deployment.PROCESSES + 2).boxed().toList());
            for (int fault = 0; fault < faults; fault++) {
                if (fault % targets.size() == 0) {
                    Collections.shuffle(targets, random);
                }
                strike(targets.get(fault % targets.size()));
                awaitProgress(clients);
            }
            stopping = true;
            for (Future<?> client : clients) {
                client.get();
            }
        } finally {
            stopping = true;
            threads.shutdownNow();
        }
        cluster.awaitNodes();
        for (int frontend = 0; frontend < Deployment.FRONTENDS; frontend++) {
            try (Sql sql = cluster.connect(frontend)) {
                read(sql);
                await().atMost(PATIENCE)
                        .until(() -> sql.number("SELECT COUNT(*) FROM chaos.events WHERE d < '2100-01-01'") == 0);
                counts.put("rows kept", sql.number("SELECT COUNT(*) FROM chaos.events"));
            }
        }
        return counts;
    }

    private void hurryRetention(int frontend) throws SQLException {
        try (Sql sql = new Sql(
                DriverManager.getConnection("jdbc:varve://127.0.0.1:" + cluster.port(frontend) + "/", "root", ""))) {
            sql.run(
                    "ADMIN SET FRONTEND CONFIG ('dynamic_partition_check_interval_seconds' = '2', 'catalog_trash_expire_second' = '0')");
        }
    }

    private void strike(int target) throws Exception {
        String kind = target < Deployment.FRONTENDS ? "frontend" : "node";
        if (target == Deployment.PROCESSES) {
            count("MySQL killed");
            cluster.restartMySql();
        } else if (target > Deployment.PROCESSES) {
            count("S3 killed");
            cluster.s3().restart();
        } else if (random.nextBoolean()) {
            count(kind + " killed");
            cluster.process(target).kill();
            cluster.start(target);
            if (target < Deployment.FRONTENDS) {
                hurryRetention(target);
            }
        } else {
            // A long pause outlasts every lease.
            int seconds = random.nextInt(3) == 0 ? 20 : 2;
            count(kind + " paused for " + seconds + " s");
            Program.run("kill", "-STOP", "" + cluster.process(target).pid()).succeeded();
            Thread.sleep(seconds * 1000L);
            Program.run("kill", "-CONT", "" + cluster.process(target).pid()).succeeded();
        }
    }

    private void awaitProgress(List<Future<?>> clients) throws Exception {
        Map<String, Long> before = Map.copyOf(counts);
        await().atMost(PATIENCE)
                .until(() -> clients.stream().anyMatch(Future::isDone)
                        || Stream.of("labelled batches", "plain batches", "reads")
                                .allMatch(
                                        event -> counts.getOrDefault(event, 0L) > before.getOrDefault(event, 0L) + 2));
        for (Future<?> client : clients) {
            if (client.isDone()) {
                client.get();
            }
        }
    }

    private interface Step {
        void run(Sql sql) throws Exception;
    }

    private Callable<Void> repeat(int first, Step step) {
        return () -> {
            try (Sql sql = new Sql(DriverManager.getConnection(
                    cluster.url(first) + "chaos?socketTimeout=10000&connectTimeout=3000&reconnectTimeout=180000",
                    "root",
                    ""))) {
                while (!stopping) {
                    try {
                        step.run(sql);
                    } catch (SQLException failure) {
                        excuse(failure);
                    }
                    Thread.sleep(500);
                }
            }
            return null;
        };
    }

    /** Sends the batch until its label has been used. */
    private void writeLabelled(Sql sql) throws InterruptedException {
        long batch = batches.incrementAndGet();
        for (boolean sent = false; ; sent = true) {
            try {
                sql.run("INSERT INTO events WITH LABEL b" + batch + values(batch));
                break;
            } catch (SQLException failure) {
                boolean labelTaken = sent && failure.getMessage().contains("b" + batch);
                if (labelTaken && failure.getMessage().endsWith("committed")) {
                    break;
                } else if (!labelTaken) {
                    excuse(failure);
                }
                Thread.sleep(500);
            }
        }
        outcomes.put(batch, Outcome.STORED);
        count("labelled batches");
    }

    /** Sends the batch once, and holds the server to its answer. */
    private void writePlain(Sql sql) throws SQLException {
        long batch = batches.incrementAndGet();
        try {
            sql.run("INSERT INTO events" + values(batch));
            outcomes.put(batch, Outcome.STORED);
            count("plain batches");
        } catch (SQLException failure) {
            outcomes.put(batch, failure.getErrorCode() == OUTCOME_UNKNOWN ? Outcome.UNKNOWN : Outcome.REFUSED);
            throw failure;
        }
    }

    /** The driver takes its socket's timeout as a query's limit, and changes the frontend for the next statement. */
    private void readUnlessTimedOut(Sql sql) throws SQLException {
        try {
            read(sql);
        } catch (SQLException failure) {
            if (Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                    .noneMatch(SocketTimeoutException.class::isInstance)) {
                throw failure;
            }
            count("queries timed out");
        }
    }

    private void read(Sql sql) throws SQLException {
        Map<Long, Outcome> before = Map.copyOf(outcomes);
        Set<Long> seen = new HashSet<>();
        for (List<String> row :
                sql.rows("SELECT batch, d > '2100-01-01', COUNT(*), SUM(n) FROM chaos.events GROUP BY 1, 2")) {
            long batch = Long.parseLong(row.get(0));
            long size = size(batch);
            assertThat(row.subList(2, 4)).as("batch %d", batch).containsExactly("" + size, "" + size * (size - 1) / 2);
            assertThat(before.get(batch)).as("batch %d", batch).isNotEqualTo(Outcome.REFUSED);
            if (row.get(1).equals("1")) {
                seen.add(batch);
            }
        }
        assertThat(before.keySet().stream()
                        .filter(batch -> before.get(batch) == Outcome.STORED && !seen.contains(batch)))
                .as("lost batches")
                .isEmpty();
        count("reads");
    }

    /** The larger ones are files from the start. */
    private static int size(long batch) {
        return batch % 3 == 0 ? 3000 : 10;
    }

    private static String values(long batch) {
        return IntStream.range(0, 2 * size(batch))
                .mapToObj(i -> "('" + (i % 2 == 0 ? 2001 : 2201) + "-01-0" + (1 + batch % 5) + "'," + batch + ","
                        + i / 2 + ",'" + "x".repeat(60) + "')")
                .collect(Collectors.joining(",", " VALUES ", ""));
    }

    private void excuse(SQLException failure) {
        if (!PASSING_ERRORS.contains(failure.getErrorCode())) {
            throw new AssertionError("error " + failure.getErrorCode(), failure);
        }
        count("errors " + failure.getErrorCode());
    }

    private void count(String event) {
        counts.merge(event, 1L, Long::sum);
    }
}
