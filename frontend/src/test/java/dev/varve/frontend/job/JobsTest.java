package dev.varve.frontend.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.varve.api.ErrorCode;
import dev.varve.api.node.StorageNode;
import dev.varve.frontend.Client;
import dev.varve.frontend.ServerTest;
import dev.varve.frontend.base.cluster.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class JobsTest extends ServerTest {
    private final AtomicReference<RuntimeException> failure = new AtomicReference<>();

    private Jobs jobs() {
        return server.frontend().jobs();
    }

    private void addFlaky(Job.Trait... traits) {
        jobs().add(Job.of(Job.Schedule.every(Duration.ofSeconds(3), "flaky", traits), () -> {
            if (failure.get() != null) {
                throw failure.get();
            }
        }));
    }

    private List<String> row(String job, String columns) {
        return server.rows("SELECT CONCAT_WS('|', " + columns
                + ") FROM information_schema.background_jobs WHERE job_name = '" + job + "'");
    }

    private long secondsToNextRun() {
        return Duration.between(server.clock.instant(), jobs().status("flaky").nextRun())
                .toSeconds();
    }

    @Test
    void everyJobHasARow() {
        assertThat(server.rows("SELECT job_name FROM information_schema.background_jobs"))
                .containsExactly(
                        "audit_log",
                        "collection",
                        "compaction",
                        "history",
                        "history_room",
                        "idle_transactions",
                        "key_migration",
                        "load_timeouts",
                        "publishing",
                        "retention",
                        "sweep",
                        "temporary_tables",
                        "user_jobs",
                        "view_refresh",
                        "view_upkeep");
        assertThat(server.rows("SHOW TABLES FROM information_schema LIKE 'BACK%'"))
                .containsExactly("BACKGROUND_JOBS");
    }

    @Test
    void failuresBackOffUpToAMinuteAndTheLastOneIsKept() {
        addFlaky();
        failure.set(ErrorCode.STORAGE_FAILURE.error("the disk is away"));
        List<Long> waits = new ArrayList<>();
        for (int run = 0; run < 8; run++) {
            assertThatThrownBy(() -> jobs().runOnce("flaky")).isSameAs(failure.get());
            waits.add(secondsToNextRun());
        }
        assertThat(waits).containsExactly(3L, 3L, 4L, 8L, 16L, 32L, 60L, 60L);
        String columns = "state, runs, failures_in_a_row, last_error_code, last_error_message";
        assertThat(row("flaky", columns)).containsExactly("BACKING_OFF|8|8|1030|the disk is away");

        failure.set(null);
        jobs().runOnce("flaky");
        assertThat(secondsToNextRun()).isEqualTo(3);
        assertThat(row("flaky", columns)).containsExactly("IDLE|9|0|1030|the disk is away");
    }

    @Test
    void aVitalJobNeitherBacksOffNorPauses() {
        addFlaky(Job.Trait.VITAL);
        failure.set(ErrorCode.STORAGE_FAILURE.error("away"));
        for (int run = 0; run < 5; run++) {
            assertThatThrownBy(() -> jobs().runOnce("flaky")).isSameAs(failure.get());
        }
        assertThat(secondsToNextRun()).isEqualTo(3);
        assertThatThrownBy(() -> server.run("ADMIN ALTER JOB flaky PAUSE")).hasMessageContaining("cannot be paused");
    }

    @Test
    void aProblemWithOnePartIsShownButDelaysNothing() {
        server.run("CREATE TABLE t (n INT)");
        server.run("INSERT INTO t VALUES (1)");
        server.nodeHooks.before("compact", () -> {
            throw ErrorCode.STORAGE_FAILURE.error("the disk is away");
        });
        server.compact();
        assertThat(row("compaction", "state, failures_in_a_row, last_error_message"))
                .containsExactly("IDLE|0|table db.t: the disk is away");
    }

    @Test
    void aPausedRetentionDropsNothingUntilItIsResumed() {
        server.run(
                "CREATE TABLE t (d DATE NOT NULL) PARTITION BY date_trunc('day', d) PROPERTIES ('partition_ttl' = '1 DAY')");
        server.run("INSERT INTO t VALUES ('2001-01-01')");
        server.run("ADMIN ALTER JOB Retention PAUSE");
        jobs().runOnce("retention");
        assertThat(server.partitions("t")).hasSize(1);
        assertThat(row("retention", "state, runs, next_run_time IS NULL")).containsExactly("PAUSED|0|1");

        server.run("admin alter job 'retention' resume");
        jobs().runOnce("retention");
        assertThat(server.partitions("t")).isEmpty();
    }

    @Test
    void aJobThatNeedsANodeWaitsForOneAndStartsWhenItJoins() {
        addFlaky(Job.Trait.NEEDS_NODE);
        Cluster cluster = server.frontend().cluster();
        List<StorageNode> nodes = cluster.members();
        nodes.forEach(node -> cluster.remove(node.id()));
        jobs().runOnce("flaky");
        assertThat(jobs().status("flaky").state()).isEqualTo(JobStatus.State.WAITING_FOR_NODE);
        assertThat(jobs().status("flaky").runs()).isZero();

        jobs().start();
        try {
            cluster.add(nodes.get(0), "back");
            await().until(() -> jobs().status("sweep").lastSuccess() != null);
        } finally {
            jobs().stop();
        }
    }

    @Test
    void onlyAdministratorsSeeOrPauseJobs() {
        server.run("CREATE USER ann");
        server.run("GRANT SELECT ON db.* TO ann");
        Client ann = server.connect("ann", "localhost");
        assertThat(ann.rows("SELECT job_name FROM information_schema.background_jobs"))
                .isEmpty();
        ann.assertFails(1227, "ADMIN ALTER JOB retention PAUSE");
        server.assertFails(1064, "ADMIN ALTER JOB retention STOP");
        assertThatThrownBy(() -> server.run("ADMIN ALTER JOB nothing PAUSE"))
                .hasMessageContaining("the jobs are audit_log, collection, compaction");
    }
}
