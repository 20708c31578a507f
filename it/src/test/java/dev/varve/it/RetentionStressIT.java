package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Readers run against loads and a retention pass every second, with a recycle bin that keeps nothing. */
class RetentionStressIT {
    private static final Batches BATCHES = new Batches(2);
    private static final int KEPT = 4;
    private static final int PASSES = 6;

    @TempDir
    Path folder;

    private final AtomicBoolean stopping = new AtomicBoolean();
    private final AtomicInteger nextBatch = new AtomicInteger();
    private final AtomicInteger wholeBatchesSeen = new AtomicInteger();

    private interface Step {
        void run(Sql sql) throws SQLException;
    }

    @Test
    void noQueryFailsOrSeesPartOfALoad() throws Exception {
        ExecutorService clients = Executors.newCachedThreadPool();
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            sql.run(
                    "ADMIN SET FRONTEND CONFIG ('dynamic_partition_check_interval_seconds' = '1', 'catalog_trash_expire_second' = '0')",
                    "CREATE DATABASE db",
                    "CREATE TABLE db.t " + Batches.COLUMNS
                            + " PRIMARY KEY (d, batch, n) PARTITION BY date_trunc('day', d) PROPERTIES ('partition_live_number' = '"
                            + KEPT + "')");
            List<Future<Integer>> loops = Stream.<Step>of(
                            this::load, this::load, this::read, this::read, this::compareTwoScans)
                    .map(step -> clients.submit(() -> repeat(server, step)))
                    .toList();
            await().atMost(Duration.ofMinutes(2))
                    .until(() -> loops.stream().anyMatch(Future::isDone)
                            || server.output()
                                            .lines()
                                            .filter(line -> line.contains("to the recycle bin"))
                                            .count()
                                    >= PASSES);
            stopping.set(true);
            for (Future<Integer> loop : loops) {
                assertThat(loop.get()).isPositive();
            }
            assertThat(wholeBatchesSeen).hasPositiveValue();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> sql.rows("SHOW PARTITIONS FROM db.t").size() == KEPT);
            assertThat(server.output()).doesNotContain("WARN", "ERROR");
        } finally {
            clients.shutdownNow();
        }
    }

    private int repeat(VarveProcess server, Step step) throws SQLException {
        int runs = 0;
        try (Sql sql = server.connect()) {
            for (; !stopping.get(); runs++) {
                step.run(sql);
            }
        }
        return runs;
    }

    private void load(Sql sql) throws SQLException {
        int batch = nextBatch.getAndIncrement();
        sql.run(BATCHES.insert("db.t", batch, batch / 4));
    }

    /** Retention drops the oldest days first, so a batch may lack its first day, but never its last, nor part of a day. */
    private void read(Sql sql) throws SQLException {
        for (List<String> row : sql.rows(
                "SELECT batch, DATEDIFF(MAX(d), '2001-01-01'), COUNT(DISTINCT d), COUNT(*) FROM db.t GROUP BY batch")) {
            List<Integer> numbers = row.stream().map(Integer::valueOf).toList();
            assertThat(numbers.get(1)).isEqualTo(numbers.get(0) / 4 + BATCHES.days() - 1);
            assertThat(numbers.get(3)).isEqualTo(numbers.get(2) * Batches.ROWS_PER_DAY);
            wholeBatchesSeen.addAndGet(numbers.get(2) == BATCHES.days() ? 1 : 0);
        }
    }

    private void compareTwoScans(Sql sql) throws SQLException {
        assertThat(
                        sql.number(
                                "SELECT (SELECT COUNT(*) FROM db.t WHERE pad LIKE 'x%') - (SELECT COALESCE(SUM(TABLE_ROWS), 0) FROM information_schema.partitions WHERE TABLE_NAME = 't')"))
                .isZero();
    }
}
