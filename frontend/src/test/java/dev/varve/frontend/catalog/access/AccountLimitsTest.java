package dev.varve.frontend.catalog.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.base.client.Result;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountLimitsTest {
    @TempDir
    Path folder;

    private TestServer server;

    @AfterEach
    void stop() {
        server.close();
    }

    private static final String SCAN = "SELECT n FROM t WHERE n % 2 = 0";

    @BeforeEach
    void start() {
        server = new TestServer(folder, 1);
        server.run(
                "CREATE TABLE t (d DATE NOT NULL, n INT) PARTITION BY date_trunc('day', d); INSERT INTO t VALUES ('2031-06-14', 2)");
        server.run(TestServer.insert(
                "t", 50_000, n -> "'2031-06-15'," + (2 * new Random(n).nextInt(100_000_000) + n % 2)));
        server.run("CREATE ROLE analysts; GRANT ALL ON db.* TO analysts; CREATE USER analyst DEFAULT ROLE analysts");
    }

    private Client analyst() {
        return server.connect("analyst", "localhost");
    }

    @Test
    void connectionsAreCounted() {
        server.run("ALTER USER analyst WITH MAX_USER_CONNECTIONS 1");
        Client first = analyst();
        assertThatThrownBy(this::analyst)
                .hasMessage("User 'analyst' has exceeded the 'max_user_connections' resource (current value: 1)");
        first.session().close();
        analyst();
        server.run("ALTER USER analyst WITH MAX_USER_CONNECTIONS 0");
        assertThat(analyst().rows("SELECT 1")).containsExactly("1");
    }

    @Test
    void anAccountsQueriesWaitForEachOtherAndForNobodyElse() {
        server.run("ALTER ROLE analysts WITH MAX_RUNNING_QUERIES 1 MAX_QUEUED_QUERIES 1");
        Result.Rows running = analyst().open(SCAN);
        Client second = analyst();
        CompletableFuture<List<String>> queued =
                CompletableFuture.supplyAsync(() -> second.rows(SCAN), task -> new Thread(task).start());
        await().until(() -> !server.rows("SELECT 1 FROM information_schema.queries WHERE state = 'QUEUED'")
                .isEmpty());
        assertThat(analyst().assertFails(1226, SCAN)).contains("max_queued_queries");
        analyst().assertFails(1226, "INSERT INTO t SELECT * FROM t");
        assertThat(analyst().rows("SHOW PROCESSLIST")).isNotEmpty();
        assertThat(server.rows(SCAN)).hasSize(25_001);
        assertThat(queued).isNotDone();
        running.close();
        assertThat(queued.join()).hasSize(25_001);
    }

    @Test
    void aTurnComesBackAfterAFailureAWriteAndAPause() {
        server.run(
                "ALTER USER analyst WITH MAX_RUNNING_QUERIES 1; ADMIN SET FRONTEND CONFIG ('max_queued_queries' = '0')");
        Client client = analyst();
        client.assertFails(1242, "SELECT (SELECT n FROM t WHERE n > 5) FROM t");
        client.run(
                "UPDATE t SET n = 4 WHERE d = '2031-06-14'; SELECT SQL_CALC_FOUND_ROWS n FROM t WHERE n % 2 = 0 LIMIT 1");
        try (Result.Rows cursor = client.open(SCAN)) {
            analyst().assertFails(1041, SCAN);
            cursor.pause();
            assertThat(client.rows(SCAN)).hasSize(25_001);
        }
    }

    @Test
    void noSettingOfTheSessionLiftsTheTimeLimit() {
        server.run("ALTER ROLE analysts WITH MAX_STATEMENT_TIME 0.3; GRANT ALL ON db.* TO analyst");
        Client client = analyst();
        client.run("SET ROLE NONE; SET max_execution_time = 0");
        String endless = "COUNT(*) FROM t a, t b, t c WHERE a.n + b.n + c.n < 0";
        assertThat(client.assertFails(3024, "SELECT /*+ MAX_EXECUTION_TIME(9999999) */ " + endless))
                .contains("'max_statement_time' resource (current value: 0.3)");
        client.assertFails(3024, "CREATE TABLE copy AS SELECT " + endless);
        client.assertFails(3024, "SET @n = (SELECT " + endless + ")");
        assertThat(server.rows("SHOW TABLES")).containsExactly("t");
    }

    @Test
    void aScanIsMeasuredAfterPruningAndBeforeItRuns() {
        server.run("ALTER USER analyst WITH MAX_SCAN_BYTES 10000; " + SCAN);
        server.run("CREATE TABLE k (id INT PRIMARY KEY); INSERT INTO k VALUES (2)");
        Client client = analyst();
        for (String sql : List.of(
                SCAN,
                "EXPLAIN ANALYZE " + SCAN,
                "SELECT n % 3, COUNT(*) FROM t GROUP BY 1",
                "INSERT INTO t SELECT * FROM t",
                "CREATE TABLE c AS " + SCAN,
                "UPDATE t SET n = 0 WHERE n % 2 = 0",
                "DELETE FROM t WHERE n % 2 = 0",
                "SET @n = (SELECT SUM(n % 2) FROM t)",
                "INSERT INTO k VALUES (2) ON DUPLICATE KEY UPDATE id = (SELECT MAX(n % 3) FROM t)",
                "CREATE EVENT e ON SCHEDULE AT NOW() + INTERVAL (SELECT SUM(n % 2) FROM t) SECOND DO DELETE FROM k",
                "SELECT SQL_CALC_FOUND_ROWS n FROM t WHERE n % 2 = 0 LIMIT 0")) {
            assertThat(client.assertFails(1226, sql)).contains("max_scan_bytes", "would scan");
        }
        assertThat(client.rows(SCAN + " AND d = '2031-06-14'")).containsExactly("2");
        assertThat(client.rows("EXPLAIN " + SCAN)).isNotEmpty();
    }

    @Test
    void aLongResultFailsRatherThanEndsEarly() {
        server.run("SET PROPERTY FOR 'analyst' 'max_result_rows' = '3'");
        Client client = analyst();
        assertThat(client.rows(SCAN + " LIMIT 3")).hasSize(3);
        assertThat(client.assertFails(1226, SCAN + " LIMIT 4")).contains("max_result_rows");
        assertThat(client.rows("SELECT * FROM information_schema.collations")).hasSizeGreaterThan(3);
    }

    @Test
    void anOwnLimitGoesBeforeTheLeastOfTheRolesAndAllOutlastARestart() {
        server.run(
                "CREATE ROLE juniors WITH MAX_RESULT_ROWS 5 MAX_SCAN_BYTES 7; GRANT juniors TO analysts; ALTER ROLE analysts WITH MAX_RESULT_ROWS 9");
        server.run(
                "ALTER USER analyst SET PROPERTIES ('session.query_timeout' = '60'); ALTER USER analyst IDENTIFIED BY 'x' WITH MAX_SCAN_BYTES 100");
        server.restart();
        assertThat(
                        analyst()
                                .rows(
                                        "SELECT limit_name, limit_value, is_inherited FROM information_schema.user_limits WHERE grantee LIKE '_analyst_@%'"))
                .containsExactly("max_statement_time 60 NO", "max_scan_bytes 100 NO", "max_result_rows 5 YES");
        assertThat(server.rows("SHOW PROPERTY FOR analyst"))
                .containsExactly("max_statement_time 60", "max_scan_bytes 100");
    }

    @Test
    void wrongChangesAreRefused() {
        analyst().assertFails(1227, "ALTER USER CURRENT_USER WITH MAX_RESULT_ROWS 0");
        analyst().assertFails(1227, "SET PROPERTY 'query_timeout' = '0'");
        server.assertFails(1396, "ALTER USER root WITH MAX_USER_CONNECTIONS 1");
        server.assertFails(1235, "ALTER USER analyst WITH MAX_QUERIES_PER_HOUR 5");
        server.assertFails(1525, "ALTER USER analyst WITH MAX_RESULT_ROWS 1.5");
        server.assertFails(1064, "ALTER USER analyst WITH MAX_RESULT_ROWS -1");
    }

    @Test
    void aLookupByAUniqueKeyIsFree() {
        server.run(
                "CREATE TABLE k (id INT PRIMARY KEY, n INT); INSERT INTO k SELECT generate_series, 0 FROM TABLE(generate_series(1, 50000)); ALTER USER analyst WITH MAX_SCAN_BYTES 1");
        Client client = analyst();
        client.run(
                "UPDATE k SET n = n + 1 WHERE id = 7; INSERT INTO k VALUES (7, 0) ON DUPLICATE KEY UPDATE n = n + 1");
        assertThat(client.rows("SELECT n FROM k WHERE id = 7")).containsExactly("2");
    }
}
