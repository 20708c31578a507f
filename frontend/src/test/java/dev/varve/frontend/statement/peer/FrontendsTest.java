package dev.varve.frontend.statement.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.cluster.FrontendAddress;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.job.JobStatus;
import dev.varve.frontend.job.RepeatingTask;
import dev.varve.optimizer.snapshot.AccountName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two frontends as one server. Each answers its mail on a thread of its own, until the test stops that. */
class FrontendsTest {
    @TempDir
    Path folder;

    private CatalogDatabase catalog;
    private TestServer first;
    private TestServer second;
    private final List<RepeatingTask> postmen = new ArrayList<>();

    @BeforeEach
    void start() {
        catalog = new CatalogDatabase.Sqlite(folder.resolve("catalog.db"));
        first = TestServer.sharing(catalog, folder, "first");
        second = TestServer.sharing(catalog, folder, "second");
        first.announce(new FrontendAddress("one", 1, 11));
        second.announce(new FrontendAddress("two", 2, 22));
        first.run("CREATE TABLE t (n INT); CREATE USER clerk; GRANT SELECT, INSERT ON t TO clerk");
        second.frontend().catalog().refreshed();
        Stream.of(first, second)
                .forEach(server ->
                        postmen.add(new RepeatingTask("mail", () -> Duration.ofMillis(5), () -> server.frontend()
                                .jobs()
                                .runOnce("mail"))));
    }

    @AfterEach
    void stop() {
        postmen.forEach(RepeatingTask::close);
        first.close();
        second.close();
    }

    @Test
    void aConnectionIsListedAndKilledThroughAnotherFrontend() {
        Client victim = second.connect();
        String id = victim.rows("SELECT CONNECTION_ID()").get(0);
        CompletableFuture<String> waiting = CompletableFuture.supplyAsync(
                () -> victim.assertFails(
                        1317, "SELECT SUM(generate_series % 7) FROM TABLE(generate_series(1, 9000000000000))"),
                task -> new Thread(task).start());
        await().until(() -> first.rows("SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT SUM%'")
                .equals(List.of(id)));
        assertThat(first.rows("SHOW PROCESSLIST")).hasSize(3);
        Client clerk = first.connect("clerk", "localhost");
        assertThat(clerk.rows("SHOW PROCESSLIST")).hasSize(1);
        clerk.assertFails(1095, "KILL QUERY " + id);
        first.assertFails(1094, "KILL 7");
        first.run("KILL QUERY " + id);
        assertThat(waiting.join()).contains("interrupted");
    }

    @Test
    void theHistoryHasEveryFrontendsWorkOnceAndNoValues() {
        String query =
                "SELECT frontend, state, statement FROM information_schema.queries WHERE user = 'clerk' AND statement NOT LIKE 'USE%'";
        Client clerk = second.connect("clerk", "localhost");
        clerk.run("INSERT INTO t VALUES (4711); SELECT n FROM t WHERE n > 1;");
        assertThat(first.rows(query))
                .containsExactly(
                        "two:2 FINISHED INSERT INTO t VALUES (?)", "two:2 FINISHED SELECT n FROM t WHERE n > 1");
        try (Result.Rows open = clerk.open("SELECT n FROM t")) {
            assertThat(first.rows(query)).hasSize(3).endsWith("two:2 RUNNING SELECT n FROM t");
            first.run("KILL QUERY '"
                    + first.rows(
                                    "SELECT query_id FROM information_schema.queries WHERE user = 'clerk' AND state = 'RUNNING'")
                            .get(0)
                    + "'");
            assertThatThrownBy(open::next).hasMessageContaining("interrupted");
        }
        assertThat(first.rows(query))
                .hasSize(3)
                .contains("two:2 CANCELLED SELECT n FROM t")
                .containsExactlyInAnyOrderElementsOf(second.rows(query));
        assertThat(first.rows("SELECT frontend, type, row_count FROM information_schema.loads"))
                .containsExactly("two:2 INSERT 1");
    }

    @Test
    void aLoadIsCancelledAndTheAuditLogIsReadThroughAnotherFrontend() {
        second.frontend().audit().keepIn(folder.resolve("audit"));
        second.run("ALTER TABLE t ADD s TEXT");
        assertThat(first.rows("SELECT frontend, statement FROM information_schema.audit_log"))
                .containsExactly("two:2 ALTER TABLE t ADD s TEXT");
        Label label = new Label(
                second.frontend().catalog().current().snapshot().database("db").id(), "slow");
        second.parts()
                .namedLoads()
                .begin(
                        label,
                        second.table("t"),
                        Duration.ofHours(1),
                        new Operation.Origin(0, AccountName.ROOT, "localhost", null));
        first.run("CANCEL LOAD WHERE LABEL = 'slow'");
        assertThat(second.parts().namedLoads().wasAborted(label)).isTrue();
    }

    @Test
    void changesToTheRunningServerReachAllAndLastUntilAllHaveStopped() {
        String variables =
                "SELECT @@max_execution_time, @@sql_select_limit, @@character_set_results, @@max_connections";
        second.run(
                "SET GLOBAL max_execution_time = 5, GLOBAL sql_select_limit = 7, GLOBAL character_set_results = NULL, GLOBAL max_connections = 9");
        first.run(
                "SET GLOBAL max_execution_time = 60000, GLOBAL sql_select_limit = DEFAULT; ADMIN SET FRONTEND CONFIG ('max_connections' = '8'); ADMIN ALTER JOB retention PAUSE");
        second.assertFails(1105, "ADMIN ALTER JOB heartbeat PAUSE");
        try (TestServer late = TestServer.sharing(catalog, folder, "late")) {
            for (TestServer server : List.of(first, second, late)) {
                assertThat(server.connect().rows(variables)).containsExactly("60000 18446744073709551615 NULL 8");
                assertThat(server.frontend().jobs().status("retention").state()).isEqualTo(JobStatus.State.PAUSED);
            }
        }
        postmen.forEach(RepeatingTask::close);
        first.close();
        second.restart();
        first = TestServer.sharing(catalog, folder, "first");
        assertThat(first.rows(variables)).containsExactly("0 18446744073709551615 utf8mb4 1024");
    }

    @Test
    void aSilentFrontendIsNamedAndCatchesUp() {
        postmen.get(1).close();
        Client killer = first.connect();
        CompletableFuture<String> kill = CompletableFuture.supplyAsync(
                () -> killer.assertFails(1030, "KILL 7"), task -> new Thread(task).start());
        first.run("SET GLOBAL max_connections = 9");
        assertThat(first.rows("SHOW WARNINGS")).singleElement().asString().contains("two:2 does not answer");
        assertThat(kill.join()).contains("two:2 does not answer");
        second.frontend().jobs().runOnce("heartbeat");
        assertThat(second.rows("SELECT @@max_connections")).containsExactly("9");
    }
}
