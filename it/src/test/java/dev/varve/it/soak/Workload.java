package dev.varve.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.varve.it.Sql;
import dev.varve.it.VarveProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;

/** The kinds of client. Each step checks its own answer, and each kind has a thread and a connection. */
final class Workload {
    static final List<String> SCHEMA = List.of(
            "CREATE TABLE events (d DATE NOT NULL, batch BIGINT, n INT, size INT, text VARCHAR(40)) PARTITION BY date_trunc('day', d) PROPERTIES ('partition_live_number' = '6')",
            "CREATE TABLE counters (id INT NOT NULL, v BIGINT) UNIQUE KEY (id)");

    private static final String ENDLESS = "SELECT SUM(a.n ^ b.n ^ c.n) FROM db.events a, db.events b, db.events c";

    interface Step {
        void run(Sql sql, Random random) throws Exception;
    }

    record Kind(String name, Duration pause, Step step) {}

    private final VarveProcess server;
    private final Ledger ledger;
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Map<Integer, Long> counters = new TreeMap<>();

    Workload(VarveProcess server, Ledger ledger) {
        this.server = server;
        this.ledger = ledger;
    }

    List<Kind> kinds() {
        return List.of(
                new Kind("INSERTs", Duration.ofMillis(20), this::insert),
                new Kind("transactions", Duration.ofMillis(300), this::transaction),
                new Kind("JDBC batches", Duration.ofMillis(700), this::batch),
                new Kind("Stream Loads", Duration.ofMillis(700), this::streamLoad),
                new Kind("upserts, UPDATEs and DELETEs", Duration.ofMillis(200), this::change),
                new Kind("queries", Duration.ofMillis(50), this::query),
                new Kind("cancels", Duration.ofMillis(1500), this::cancel),
                new Kind("disconnects", Duration.ofMillis(500), this::disconnect));
    }

    private void insert(Sql sql, Random random) throws Exception {
        ledger.write(1 + random.nextInt(20), batch -> {
            sql.run(batch.insert());
            return Ledger.Outcome.ACKNOWLEDGED;
        });
    }

    private void transaction(Sql sql, Random random) throws Exception {
        boolean commits = random.nextBoolean();
        ledger.write(1 + random.nextInt(3000), batch -> {
            sql.run("BEGIN", batch.insert(), commits ? "COMMIT" : "ROLLBACK");
            return commits ? Ledger.Outcome.ACKNOWLEDGED : Ledger.Outcome.ROLLED_BACK;
        });
    }

    private void batch(Sql sql, Random random) throws Exception {
        ledger.write(1 + random.nextInt(20_000), batch -> {
            try (PreparedStatement insert =
                    sql.connection().prepareStatement("INSERT INTO events VALUES (?, ?, ?, ?, ?)")) {
                for (int row = 0; row < batch.rows(); row++) {
                    String[] cells = batch.line(row).split(",", -1);
                    for (int i = 0; i < cells.length; i++) {
                        insert.setString(i + 1, cells[i]);
                    }
                    insert.addBatch();
                }
                insert.executeBatch();
            }
            return Ledger.Outcome.ACKNOWLEDGED;
        });
    }

    private void streamLoad(Sql sql, Random random) throws Exception {
        boolean twoPhase = random.nextBoolean();
        boolean commits = !twoPhase || random.nextBoolean();
        ledger.write(1 + random.nextInt(20_000), batch -> {
            String label = "soak-" + batch.id();
            put(
                    "events/_stream_load",
                    batch.csv(),
                    "label",
                    label,
                    "column_separator",
                    ",",
                    "two_phase_commit",
                    "" + twoPhase);
            if (twoPhase) {
                put("_stream_load_2pc", "", "label", label, "txn_operation", commits ? "commit" : "abort");
            }
            return commits ? Ledger.Outcome.ACKNOWLEDGED : Ledger.Outcome.ROLLED_BACK;
        });
    }

    private void put(String route, String body, String... headers) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + server.httpPort() + "/api/db/" + route))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString("root:".getBytes(UTF_8)))
                .headers(headers)
                .PUT(HttpRequest.BodyPublishers.ofString(body))
                .build();
        assertThat(http.send(request, HttpResponse.BodyHandlers.ofString()).body())
                .contains("\"Success\"");
    }

    private void change(Sql sql, Random random) throws SQLException {
        int id = random.nextInt(500);
        switch (random.nextInt(4)) {
            case 0 -> {
                sql.run("DELETE FROM counters WHERE id = " + id);
                counters.remove(id);
            }
            case 1 -> {
                sql.run("UPDATE counters SET v = v + 1 WHERE id < " + id);
                counters.replaceAll((key, value) -> key < id ? value + 1 : value);
            }
            default -> {
                sql.run("INSERT INTO counters VALUES (" + id + ", 0)");
                counters.put(id, 0L);
            }
        }
        checkCounters(sql);
    }

    void checkCounters(Sql sql) throws SQLException {
        assertThat(sql.lines("SELECT id, v FROM counters ORDER BY id"))
                .isEqualTo(counters.entrySet().stream()
                        .map(entry -> entry.getKey() + " " + entry.getValue())
                        .toList());
    }

    /** Each of these finds rows only if a load shows in part. */
    private void query(Sql sql, Random random) throws SQLException {
        int some = random.nextInt(1000);
        String torn =
                switch (random.nextInt(4)) {
                    case 0 -> "SELECT batch FROM events GROUP BY batch HAVING COUNT(*) <> MAX(size)";
                    case 1 ->
                        "SELECT batch FROM events WHERE n <= " + some
                                + " GROUP BY batch HAVING COUNT(*) <> LEAST(MAX(size), " + (some + 1) + ")";
                    case 2 ->
                        "SELECT a.batch FROM events a LEFT JOIN events b ON b.batch = a.batch AND b.n = 0 WHERE a.n = "
                                + some + " AND b.n IS NULL";
                    default ->
                        "SELECT * FROM (SELECT n, size FROM events ORDER BY d DESC, batch DESC, n DESC LIMIT 1) AS last"
                                + some + " WHERE n + 1 <> size";
                };
        assertThat(sql.rows(torn)).as(torn).isEmpty();
    }

    private void cancel(Sql sql, Random random) throws Exception {
        if (sql.number("SELECT COUNT(*) FROM events") < 10_000) {
            return;
        }
        if (random.nextBoolean()) {
            assertThatThrownBy(() -> sql.run(ENDLESS.replace(
                            "SELECT", "SELECT /*+ MAX_EXECUTION_TIME(" + (1 + random.nextInt(100)) + ") */")))
                    .hasMessageContaining("time exceeded");
            return;
        }
        try (Sql victim = server.connect()) {
            String marked = ENDLESS + " -- " + random.nextLong();
            FutureTask<Object> running = new FutureTask<>(() -> victim.rows(marked));
            new Thread(running).start();
            String id = await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(10))
                    .until(
                            () -> sql.lines("SELECT query_id FROM information_schema.queries WHERE statement = '"
                                    + marked + "'"),
                            ids -> !ids.isEmpty())
                    .get(0);
            sql.run("KILL QUERY '" + id + "'");
            assertThatThrownBy(running::get).hasMessageContaining("interrupted");
        }
    }

    /** In the middle of a result, of a transaction, or of a load. */
    private void disconnect(Sql sql, Random random) throws Exception {
        Sql doomed = server.connect();
        doomed.run("USE db");
        Connection connection = doomed.connection();
        switch (random.nextInt(3)) {
            case 0 -> {
                Statement statement = connection.createStatement();
                statement.setFetchSize(Integer.MIN_VALUE);
                statement.executeQuery("SELECT * FROM events").next();
                connection.abort(Runnable::run);
            }
            case 1 ->
                ledger.write(1 + random.nextInt(5000), batch -> {
                    doomed.run("BEGIN", batch.insert());
                    connection.abort(Runnable::run);
                    return Ledger.Outcome.ROLLED_BACK;
                });
            default ->
                ledger.write(5000, batch -> {
                    long id = doomed.number("SELECT CONNECTION_ID()");
                    FutureTask<Object> load = new FutureTask<>(() -> {
                        doomed.run(batch.insert());
                        return batch;
                    });
                    Thread client = new Thread(load);
                    client.start();
                    client.join(1 + random.nextInt(40));
                    connection.abort(Runnable::run);
                    client.join();
                    await().atMost(Duration.ofMinutes(1))
                            .pollInterval(Duration.ofMillis(10))
                            .until(() ->
                                    sql.number("SELECT COUNT(*) FROM information_schema.processlist WHERE id = " + id)
                                            == 0);
                    return Ledger.Outcome.CUT_OFF;
                });
        }
    }
}
