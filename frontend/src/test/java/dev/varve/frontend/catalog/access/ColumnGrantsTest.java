package dev.varve.frontend.catalog.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import dev.varve.optimizer.ResultColumn;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The numbers are those of MySQL 9, except where a test says otherwise. */
class ColumnGrantsTest {
    @TempDir
    Path folder;

    private TestServer server;

    @AfterEach
    void stop() {
        server.close();
    }

    private Client clerk;

    @BeforeEach
    void start() {
        server = new TestServer(folder, 1);
        server.run(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, s VARCHAR(9)); INSERT INTO t VALUES (1, 2, 'x'), (2, 3, 'y')");
        server.run(
                "CREATE TABLE d (id INT, a INT, s VARCHAR(9) NOT NULL DEFAULT 'none') PARTITION BY (s); INSERT INTO d VALUES (1, 2, 'hush')");
        server.run(
                "CREATE TABLE o (id INT, z INT); CREATE VIEW v AS SELECT id, s FROM t; CREATE USER clerk; GRANT SELECT ON o TO clerk");
        server.run(
                "GRANT SELECT (id, A), UPDATE (a), INSERT (id, a) ON t TO clerk; GRANT SELECT (id), INSERT (a) ON d TO clerk; GRANT SELECT (id) ON v TO clerk");
        clerk = server.connect("clerk", "localhost");
    }

    @Test
    void grantedColumnsCanBeReadAlsoAfterARestart() {
        server.restart();
        clerk = server.connect("clerk", "localhost");
        assertThat(clerk.rows("SELECT ID, a AS s FROM t ORDER BY s")).containsExactly("1 2", "2 3");
        assertThat(clerk.rows("SELECT * EXCEPT (s) FROM t WHERE id = 2")).containsExactly("2 3");
        assertThat(clerk.rows("SELECT COUNT(*) FROM t JOIN d USING (id)")).containsExactly("1");
        assertThat(clerk.rows("SELECT COUNT(*) FROM t NATURAL LEFT JOIN o")).containsExactly("2");
    }

    @Test
    void noClauseReachesAnotherColumn() {
        for (String sql : List.of(
                "SELECT s FROM t",
                "SELECT id FROM t WHERE s = 'x'",
                "SELECT id FROM t ORDER BY s",
                "SELECT id FROM t GROUP BY id HAVING MAX(s) > 'a'",
                "SELECT a AS s FROM t GROUP BY s",
                "SELECT ROW_NUMBER() OVER (ORDER BY s) FROM t",
                "SELECT id FROM t QUALIFY RANK() OVER (ORDER BY s) = 1",
                "SELECT id FROM t WHERE EXISTS (SELECT 1 FROM o WHERE o.z = t.s)",
                "SELECT x.n FROM t, LATERAL (SELECT t.s AS n) x",
                "SELECT 1 FROM o LEFT JOIN t ON t.s = o.z",
                "SELECT 1 FROM t, UNNEST(SPLIT(s, ',')) u",
                "SELECT s FROM v",
                "EXPLAIN SELECT s FROM t",
                "SET @x = (SELECT MAX(s) FROM t)",
                "UPDATE t SET a = LENGTH(s)",
                "UPDATE t SET s = 'q'",
                "UPDATE t SET a = 1 WHERE s = 'x'",
                "UPDATE t SET a = 1 ORDER BY s LIMIT 1",
                "INSERT INTO d (a) SELECT s FROM t",
                "INSERT INTO d (a, s) VALUES (1, 'x')",
                "INSERT INTO t (id, a) VALUES (1, 9) ON DUPLICATE KEY UPDATE a = LENGTH(s)",
                "INSERT INTO t (id, a) VALUES (1, 9) ON DUPLICATE KEY UPDATE s = 'a'",
                // MySQL lets these through, and the first two tell of the values.
                "SELECT 1 FROM t JOIN d USING (s)",
                "SELECT 1 FROM t NATURAL JOIN d",
                "WITH c AS (SELECT s FROM t) SELECT 1 FROM c")) {
            clerk.assertFails(1143, sql);
        }
        for (String sql : List.of(
                "SELECT * FROM t",
                "TABLE t",
                "SELECT id FROM (SELECT t.* FROM t) x",
                "SELECT * FROM v",
                "DELETE FROM t",
                "INSERT INTO d VALUES (1, 1, 'x')",
                "REPLACE INTO t (id, a) VALUES (1, 1)",
                "SHOW CREATE TABLE t",
                "SHOW PARTITIONS FROM d",
                "SHOW HISTORY FROM t",
                "SELECT id FROM d PARTITION (phush)",
                "INSERT INTO d PARTITION (pabsent) (a) VALUES (1)",
                "SELECT id FROM t FOR VERSION AS OF 5")) {
            clerk.assertFails(1142, sql);
        }
    }

    @Test
    void grantedColumnsCanBeWritten() {
        clerk.run("UPDATE t SET a = 7; UPDATE t SET a = a + 1 WHERE id = 1; INSERT INTO d SET a = 4");
        clerk.run("INSERT INTO t (id, a) VALUES (2, 0), (3, 0) ON DUPLICATE KEY UPDATE a = a + 2");
        assertThat(server.rows("SELECT * FROM t ORDER BY id")).containsExactly("1 8 x", "2 9 y", "3 0 NULL");
        assertThat(server.rows("SELECT s FROM d WHERE a = 4")).containsExactly("none");
    }

    @Test
    void anInsertThatWouldOverwriteOtherColumnsNeedsThem() {
        server.run("CREATE TABLE m (id INT, a INT, s VARCHAR(9)) UNIQUE KEY (id); GRANT INSERT (id, a) ON m TO clerk");
        assertThat(clerk.assertFails(1143, "INSERT INTO m (id, a) VALUES (1, 1)"))
                .contains("'s'");
    }

    @Test
    void aCachedPlanAndAMaterializedViewAreNoWayRound() {
        String query = "SELECT s, SUM(a) FROM d GROUP BY s";
        server.run("CREATE MATERIALIZED VIEW sums AS " + query + "; " + query + "; SELECT a FROM t");
        clerk.assertFails(1143, query);
        assertThat(clerk.rows("SELECT a FROM t")).hasSize(2);
        server.run("REVOKE SELECT (a) ON t FROM clerk");
        clerk.assertFails(1143, "SELECT a FROM t");
    }

    @Test
    void aViewHasTheColumnsOfItsDefiner() {
        server.run("CREATE DEFINER = clerk VIEW mine AS SELECT a FROM t");
        assertThat(server.rows("SELECT SUM(a) FROM mine")).containsExactly("5");
        server.run("REVOKE SELECT (a) ON t FROM clerk");
        server.assertFails(1356, "SELECT a FROM mine");
    }

    @Test
    void listingsShowOnlyTheGrantedColumns() {
        assertThat(clerk.rows("SHOW FULL TABLES"))
                .containsExactly("d BASE TABLE", "o BASE TABLE", "t BASE TABLE", "v VIEW");
        assertThat(clerk.rows("DESCRIBE t")).containsExactly("id int NO PRI NULL ", "a int YES  NULL ");
        assertThat(
                        clerk.rows(
                                "SELECT table_name, column_name, privileges FROM information_schema.columns WHERE table_name IN ('d', 'v')"))
                .containsExactly("d id select", "d a insert", "v id select");
        assertThat(clerk.session().fields("v")).extracting(ResultColumn::label).containsExactly("id");
        for (String table : clerk.rows("SHOW TABLES FROM information_schema")) {
            assertThat(clerk.rows("SELECT * FROM information_schema." + table))
                    .as(table)
                    .noneMatch(row -> row.contains("hush"));
        }
        for (String sql : List.of(
                "SHOW TABLE STATUS", "SHOW DATA", "SHOW RETENTION", "SHOW INDEX FROM d", "EXPLAIN SELECT id FROM d")) {
            assertThat(clerk.rows(sql)).as(sql).noneMatch(row -> row.contains("hush"));
        }
    }

    @Test
    void theyAreGrantedShownAndRevokedAsInMySql() {
        assertThat(server.rows("SHOW GRANTS FOR clerk"))
                .contains("GRANT SELECT (`a`, `id`), INSERT (`a`, `id`), UPDATE (`a`) ON `db`.`t` TO `clerk`@`%`");
        assertThat(
                        server.rows(
                                "SELECT column_name, privilege_type FROM information_schema.column_privileges WHERE table_name = 'd'"))
                .containsExactly("a INSERT", "id SELECT");
        server.assertFails(1054, "GRANT SELECT (absent) ON t TO clerk");
        server.assertFails(1144, "GRANT SELECT (a) ON db.* TO clerk");
        server.assertFails(1064, "GRANT DELETE (a) ON t TO clerk");
        server.assertFails(1147, "REVOKE UPDATE (id) ON t FROM clerk");
        server.run("CREATE ROLE other; GRANT SELECT (a) ON t TO clerk WITH GRANT OPTION");
        clerk.run("GRANT SELECT (a) ON t TO other");
        clerk.assertFails(1143, "GRANT SELECT (s) ON t TO other");
        clerk.assertFails(1142, "GRANT SELECT ON t TO other");
        clerk.assertFails(1142, "SHOW CREATE TABLE t");
        server.run("REVOKE SELECT ON t FROM clerk");
        clerk.assertFails(1142, "SELECT id FROM t");
        server.run("GRANT other TO clerk");
        clerk.run("SET ROLE other; SELECT a FROM t");
    }

    @Test
    void anErrorQuotesNoStoredValueOfAnotherColumn() {
        server.run(
                "CREATE TABLE u (id INT PRIMARY KEY, a INT, s VARCHAR(9), UNIQUE KEY pair (a, s)); INSERT INTO u VALUES (1, 1, 'hush'), (2, 2, 'hush')");
        server.run(
                "CREATE TABLE r (a INT NOT NULL, s INT NOT NULL) PARTITION BY RANGE (s, a) (PARTITION p VALUES LESS THAN (777, 5)); INSERT INTO r VALUES (1, 777)");
        server.run("GRANT SELECT (id, a), UPDATE (a), INSERT (id, a) ON u TO clerk; GRANT UPDATE (a) ON r TO clerk");
        for (String sql :
                List.of("UPDATE u SET a = 2", "INSERT INTO u (id, a) VALUES (1, 0) ON DUPLICATE KEY UPDATE a = 2")) {
            assertThat(clerk.assertFails(1062, sql)).isEqualTo("Duplicate entry ? for key 'pair'");
            assertThat(clerk.rows("SHOW WARNINGS")).noneMatch(row -> row.contains("hush"));
            assertThat(server.assertFails(1062, sql)).contains("2-hush");
        }
        assertThat(clerk.assertFails(1526, "UPDATE r SET a = 9")).doesNotContain("777");
        assertThat(clerk.assertFails(1062, "INSERT INTO u (id, a) VALUES (1, 0)"))
                .contains("'1'");
    }

    @Test
    void aDefaultThatReadsAnotherColumnNeedsIt() {
        server.run(
                "CREATE TABLE f (s VARCHAR(9), b VARCHAR(9) DEFAULT (UPPER(s))); INSERT INTO f VALUES ('hush', 'x'); GRANT SELECT (b), UPDATE (b) ON f TO clerk");
        clerk.assertFails(1143, "UPDATE f SET b = DEFAULT");
        server.run("GRANT SELECT (s) ON f TO clerk");
        clerk.run("UPDATE f SET b = DEFAULT");
        assertThat(clerk.rows("SELECT b FROM f")).containsExactly("HUSH");
    }
}
