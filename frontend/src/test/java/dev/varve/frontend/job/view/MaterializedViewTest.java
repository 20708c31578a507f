package dev.varve.frontend.job.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.job.retention.Retention;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MaterializedViewTest {
    private static final String DAILY = "SELECT DATE(t) d, SUM(v) s, COUNT(*) c FROM e GROUP BY 1";

    @TempDir
    Path folder;

    private TestServer server;

    @BeforeEach
    void start() {
        server = new TestServer(folder, 1);
        server.run(
                "CREATE TABLE e (t DATETIME NOT NULL, k INT, v INT, spare INT) DUPLICATE KEY (t) PARTITION BY DATE_TRUNC('day', t)");
        load(3);
        load(2);
        load(1);
    }

    @AfterEach
    void stop() {
        server.close();
    }

    /** A hundred rows of some days ago, whose values add up to 100. */
    private void load(int daysAgo) {
        server.run(
                TestServer.insert("e", 100, row -> "CURDATE() - INTERVAL " + daysAgo + " DAY, " + row % 4 + ", 1, 0"));
    }

    private void run(String job) {
        server.clock.advance(Duration.ofSeconds(10));
        server.frontend().jobs().runOnce(job);
    }

    private String plan(String query) {
        return String.join("\n", server.rows("EXPLAIN " + query));
    }

    private List<String> shown(String columns) {
        return server.rows("SELECT " + columns + " FROM information_schema.materialized_views");
    }

    @Test
    void aQueryUsesAViewOnceThatIsCheaper() {
        server.run("CREATE MATERIALIZED VIEW m AS " + DAILY);
        String query = "SELECT YEAR(t) > 0, SUM(v) FROM e GROUP BY 1";
        assertThat(server.rows(query)).containsExactly("1 300");
        assertThat(plan(query)).doesNotContain("db.m");
        run(Upkeep.NAME);
        assertThat(plan(query)).contains("db.m");
        load(0);
        assertThat(server.rows(query)).containsExactly("1 400");
        assertThat(shown("method, `rows`, pending_pieces")).containsExactly("BY_ROWSET 3 1");
        assertThat(server.rows("TRACE REASON MV SELECT k, SUM(v) FROM e GROUP BY k"))
                .containsExactly("db.m is not used: it lacks a column or an aggregate that the query needs");
        server.run("ALTER MATERIALIZED VIEW m INACTIVE");
        assertThat(plan(query)).doesNotContain("db.m");
    }

    @Test
    void privilegesAreThoseOfTheQueryAsWritten() {
        server.run("CREATE MATERIALIZED VIEW m AS " + DAILY);
        run(Upkeep.NAME);
        server.run("CREATE USER raw, summary");
        server.run("GRANT SELECT ON db.e TO raw");
        server.run("GRANT SELECT ON db.m TO summary");
        Client raw = server.connect("raw", "localhost");
        raw.run("SET materialized_view_rewrite_mode = 'force_or_error'");
        assertThat(raw.rows("SELECT SUM(v) FROM e GROUP BY DATE(t)")).containsExactly("100", "100", "100");
        raw.assertFails(1142, "SELECT * FROM m");
        server.run("GRANT CREATE VIEW ON db.* TO raw");
        assertThat(raw.assertFails(1142, "CREATE MATERIALIZED VIEW n PROPERTIES ('keep_expired' = 'true') AS " + DAILY))
                .contains("ALTER");
        server.run("REVOKE CREATE VIEW ON db.* FROM raw");
        assertThat(raw.rows("SHOW MATERIALIZED VIEWS")).isEmpty();
        Client summary = server.connect("summary", "localhost");
        assertThat(summary.rows("SELECT SUM(s) FROM m")).containsExactly("300");
        summary.assertFails(1142, DAILY);
        summary.assertFails(1142, "REFRESH MATERIALIZED VIEW m");
        summary.assertFails(1142, "DROP MATERIALIZED VIEW m");
    }

    @Test
    void aManualViewIsReadAsOfItsRefreshAndNeverMakesItsTableStale() {
        server.run(
                "CREATE MATERIALIZED VIEW m BUILD DEFERRED REFRESH COMPLETE ON MANUAL PARTITION BY (d) DISTRIBUTED BY RANDOM BUCKETS 2 PROPERTIES ('replication_num' = '1') AS "
                        + DAILY);
        assertThat(server.rows("SELECT * FROM m")).isEmpty();
        server.run("REFRESH MATERIALIZED VIEW m WITH SYNC MODE");
        load(1);
        server.run("DELETE FROM e WHERE t < CURDATE() - INTERVAL 2 DAY AND k = 0");
        server.restart();
        assertThat(server.rows("SELECT SUM(s) FROM m")).containsExactly("300");
        assertThat(server.rows("SELECT s FROM (" + DAILY + ") daily ORDER BY d"))
                .containsExactly("75", "100", "200");
        assertThat(shown("last_refresh_finished_time = NOW()")).containsExactly("1");
        server.run("ALTER MATERIALIZED VIEW m REFRESH ASYNC");
        assertThat(server.rows("SELECT SUM(s) FROM m")).containsExactly("375");
    }

    @Test
    void aTimedViewRefreshesAtItsInterval() {
        server.run(
                "CREATE MATERIALIZED VIEW m REFRESH ASYNC EVERY (INTERVAL 1 HOUR) AS SELECT SUM(v) s FROM e WHERE t < NOW()");
        load(1);
        run(TimedRefresh.NAME);
        assertThat(server.rows("SELECT s FROM m")).containsExactly("300");
        server.clock.advance(Duration.ofHours(1));
        run(TimedRefresh.NAME);
        assertThat(server.rows("SELECT s FROM m")).containsExactly("400");
        assertThat(shown("TIMESTAMPDIFF(MINUTE, NOW(), next_refresh_time)")).containsExactly("59");
    }

    @Test
    void itsDefinitionMakesItAgain() {
        server.run(
                "CREATE MATERIALIZED VIEW m (a, b, c) COMMENT 'it\"s' PARTITION BY date_trunc('day', a) REFRESH ASYNC START('2020-01-01 03:00:00') EVERY (INTERVAL 2 DAY) PROPERTIES ('enable_query_rewrite' = 'false') AS "
                        + DAILY);
        List<String> shown = server.rows("SHOW CREATE MATERIALIZED VIEW m");
        server.run("DROP MATERIALIZED VIEW m");
        server.run(shown.get(0).substring("m ".length()));
        assertThat(server.rows("SHOW CREATE MATERIALIZED VIEW m")).isEqualTo(shown);
        server.run("ALTER MATERIALIZED VIEW m RENAME n");
        assertThat(server.rows("SELECT SUM(b) FROM n")).containsExactly("300");
    }

    @Test
    void refusesWhatWouldBreakIt() {
        server.run("CREATE MATERIALIZED VIEW m AS " + DAILY);
        for (String action : List.of("DROP COLUMN v", "MODIFY v BIGINT", "RENAME COLUMN v TO w")) {
            assertThat(server.assertFails(ErrorCode.INVALID.number(), "ALTER TABLE e " + action))
                    .contains("'db.m'");
        }
        server.run("ALTER TABLE e DROP COLUMN spare");
        assertThat(server.rows("SELECT SUM(s) FROM m")).containsExactly("300");
        server.assertFails(1050, "CREATE MATERIALIZED VIEW m AS SELECT 1");
        server.assertFails(1347, "REFRESH MATERIALIZED VIEW e");
        server.assertFails(1146, "DROP MATERIALIZED VIEW absent");
        server.assertFails(
                ErrorCode.INVALID.number(),
                "CREATE MATERIALIZED VIEW n PROPERTIES ('keep_expird' = 'true') AS " + DAILY);
        server.assertFails(
                1235, "CREATE MATERIALIZED VIEW n REFRESH MANUAL PROPERTIES ('keep_expired' = 'true') AS " + DAILY);
    }

    @Test
    void rollupsServeAnAggregateTableAndGoWithIt() {
        server.run("CREATE TABLE a (x INT, y INT, n BIGINT SUM) AGGREGATE KEY (x, y) ROLLUP (by_y (y, n))");
        server.run("ALTER TABLE a ADD ROLLUP by_x (x, n)");
        server.run("ALTER TABLE e ADD ROLLUP by_k (k, v)");
        server.run(TestServer.insert("a", 100, row -> row % 10 + ", " + row / 10 + ", 1"));
        run(Upkeep.NAME);
        assertThat(plan("SELECT y, SUM(n) FROM a GROUP BY y")).contains("a$by_y");
        assertThat(server.rows("SELECT SUM(n) FROM a WHERE x = 3 GROUP BY x")).containsExactly("10");
        server.run("ALTER TABLE e DROP ROLLUP by_k");
        server.run("RENAME TABLE a TO b");
        assertThat(plan("SELECT y, SUM(n) FROM b GROUP BY y")).contains("b$by_y");
        server.run("DROP TABLE b");
        assertThat(server.rows("SHOW TABLES")).containsExactly("e");
    }

    private void keepAndExpire() {
        server.run("CREATE MATERIALIZED VIEW m PROPERTIES ('keep_expired' = 'true', 'partition_ttl' = '10 DAY') AS "
                + DAILY);
        server.run("ALTER TABLE e SET ('partition_ttl' = '1 DAY')");
        run(Retention.NAME);
        assertThat(server.rows("SELECT SUM(v) FROM e WHERE k >= 0")).containsExactly("100");
    }

    @Test
    void keepsWhatExpiredPartitionsGaveIt() {
        keepAndExpire();
        assertThat(server.rows("SELECT s FROM m ORDER BY d")).containsExactly("100", "100", "100");
        server.run("SET materialized_view_rewrite_mode = 'force_or_error'");
        assertThat(server.rows("SELECT SUM(v) FROM e GROUP BY DATE(t)")).containsExactly("100");
        for (int late = 0; late < 9; late++) {
            load(3);
            run(Upkeep.NAME);
            run(Retention.NAME);
        }
        server.restart();
        server.collect();
        assertThat(server.rows("SELECT s FROM m ORDER BY d")).containsExactly("1000", "100", "100");
        server.assertFails(1347, "DROP VIEW m");
        server.clock.advance(Duration.ofDays(8));
        run(Retention.NAME);
        assertThat(server.rows("SELECT s FROM m ORDER BY d")).containsExactly("100", "100");
    }

    @Test
    void rowsThatComeBackAreCountedOnce() {
        String oldest = server.partitions("e").get(0);
        long version = server.frontend().catalog().current().commit();
        keepAndExpire();
        server.run("RECOVER PARTITION " + oldest + " FROM e");
        assertThat(server.rows("SELECT s FROM m ORDER BY d")).containsExactly("100", "100", "100");
        server.run("RESTORE TABLE e TO VERSION " + version);
        assertThat(server.rows("SELECT s FROM m ORDER BY d")).containsExactly("100", "100", "100");
        assertThat(shown("kept_pieces")).containsExactly("0");
    }

    @Test
    void nothingExpiresWhileTheViewCannotHoldIt() {
        server.run("CREATE TABLE dim (k INT)");
        server.run(
                "CREATE MATERIALIZED VIEW m PROPERTIES ('keep_expired' = 'true') AS SELECT SUM(v) s FROM e LEFT JOIN dim USING (k)");
        server.run("ALTER TABLE e SET ('partition_ttl' = '1 DAY')");
        server.run("DROP TABLE dim");
        run(Retention.NAME);
        assertThat(server.partitions("e")).hasSize(3);
        server.run("RECOVER TABLE dim");
        run(Retention.NAME);
        assertThat(server.partitions("e")).hasSize(1);
        assertThat(server.rows("SELECT s FROM m")).containsExactly("300");
    }

    @Test
    void comesBackWithItsDatabase() {
        keepAndExpire();
        server.run("DROP DATABASE db");
        server.collect();
        server.run("RECOVER DATABASE db AS other");
        server.restart();
        assertThat(server.rows("SELECT SUM(s) FROM other.m")).containsExactly("300");
    }

    @Test
    void frontendsShareIt() {
        CatalogDatabase catalog = new CatalogDatabase.Sqlite(folder.resolve("shared.db"));
        try (TestServer one = TestServer.sharing(catalog, folder.resolve("both"), "one");
                TestServer other = TestServer.sharing(catalog, folder.resolve("both"), "other")) {
            one.run(
                    "CREATE TABLE e (t DATETIME NOT NULL, v INT) PARTITION BY DATE_TRUNC('day', t); CREATE MATERIALIZED VIEW m PROPERTIES ('keep_expired' = 'true') AS "
                            + DAILY);
            for (int day = 1; day <= 9; day++) {
                (day % 2 == 0 ? one : other)
                        .run("INSERT INTO e VALUES ('2020-01-0" + day
                                + "', 1), ('2020-01-01', 10); DELETE FROM e WHERE v = 10; REFRESH MATERIALIZED VIEW m");
                assertThat((day % 2 == 0 ? other : one).rows("SELECT SUM(s) FROM m"))
                        .containsExactly("" + day);
            }
            other.run("ALTER TABLE e SET ('partition_ttl' = '1 DAY')");
            assertThat(one.rows("SELECT pending_pieces FROM information_schema.materialized_views"))
                    .containsExactly("0");
            one.frontend().jobs().runOnce(Retention.NAME);
            assertThat(other.rows("SELECT (SELECT COUNT(*) FROM e), SUM(s) FROM m"))
                    .containsExactly("0 9");
        }
    }

    @Test
    void letsGoOfTheRowsOfATableThatIsGone() {
        server.run("CREATE MATERIALIZED VIEW m REFRESH ASYNC AS SELECT * FROM e");
        run(Upkeep.NAME);
        server.run("DROP TABLE e FORCE");
        run(Upkeep.NAME);
        server.assertFails(1356, "SELECT * FROM m");
        assertThat(shown("is_active, `rows`")).containsExactly("false 0");
    }

    @Test
    void everyRefreshComputesWhatDependsOnTheClockOrOnChance() {
        server.run(
                "CREATE MATERIALIZED VIEW recent REFRESH ASYNC EVERY (INTERVAL 1 HOUR) AS SELECT COUNT(*) c FROM e WHERE t >= CURDATE() - INTERVAL 3 DAY");
        server.run("CREATE MATERIALIZED VIEW drawn REFRESH MANUAL AS SELECT UUID() u");
        List<String> drawn = server.rows("SELECT u FROM drawn");
        assertThat(server.rows("SELECT c FROM recent")).containsExactly("300");
        server.clock.advance(Duration.ofDays(1));
        run(TimedRefresh.NAME);
        assertThat(server.rows("SELECT c FROM recent")).containsExactly("200");
        assertThat(server.rows("SELECT u FROM drawn")).isEqualTo(drawn);
        server.run("REFRESH MATERIALIZED VIEW drawn");
        assertThat(server.rows("SELECT u FROM drawn")).hasSize(1).isNotEqualTo(drawn);
    }

    @Test
    void refusesToKeepWhatExpiryWouldTakeFromIt() {
        server.run("CREATE TABLE dim (k INT)");
        server.run("CREATE VIEW plain AS SELECT k, v FROM e");
        String create = "CREATE MATERIALIZED VIEW m PROPERTIES ('keep_expired' = 'true') AS ";
        server.assertFails(1235, create + "SELECT dim.k, SUM(v) s FROM dim LEFT JOIN e USING (k) GROUP BY 1");
        server.assertFails(1235, create + "SELECT k, COUNT(*) c FROM dim GROUP BY 1 UNION ALL SELECT k, v FROM e");
        server.assertFails(1235, create + "SELECT k FROM dim WHERE k NOT IN (SELECT k FROM plain)");
        server.run(create + "SELECT k, SUM(v) s FROM dim JOIN plain USING (k) GROUP BY 1");
    }

    @Test
    void aDumpsStandInsAreNeitherStoredNorRefused() {
        server.run("/*!50001 CREATE VIEW `z` AS SELECT \n 1 AS `k`,\n 1 AS `v`*/");
        server.run("/*!50001 CREATE MATERIALIZED VIEW a REFRESH MANUAL AS SELECT SUM(v) s FROM z */");
        server.run(
                "/*!50001 CREATE MATERIALIZED VIEW b PROPERTIES ('keep_expired' = 'true') AS SELECT SUM(v) s FROM z */");
        server.run("DROP VIEW z");
        server.run("CREATE VIEW z AS SELECT k, v FROM e");
        assertThat(server.rows("SELECT s FROM a")).isEmpty();
        server.run("REFRESH MATERIALIZED VIEW a");
        assertThat(server.rows("SELECT s FROM a")).containsExactly("300");
        assertThat(server.rows("SELECT s FROM b")).containsExactly("300");
        server.run("ALTER TABLE e SET ('partition_ttl' = '1 DAY')");
        run(Retention.NAME);
        assertThat(server.partitions("e")).hasSize(1);
        assertThat(server.rows("SELECT s FROM b")).containsExactly("300");
    }

    @Test
    void nothingExpiresWhileAPlainViewBelowMakesItUnableToKeep() {
        server.run("CREATE VIEW z AS SELECT v FROM e");
        server.run("CREATE MATERIALIZED VIEW m PROPERTIES ('keep_expired' = 'true') AS SELECT SUM(v) s FROM z");
        server.run("CREATE OR REPLACE VIEW z AS SELECT v FROM e LIMIT 1000");
        run(Upkeep.NAME);
        server.run("ALTER TABLE e SET ('partition_ttl' = '1 DAY')");
        run(Retention.NAME);
        assertThat(server.rows("SELECT s FROM m")).containsExactly("300");
    }
}
