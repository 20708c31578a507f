package dev.varve.frontend.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GeneratedLoadsTest extends HttpTest {
    @Test
    void aFileHasNoFieldForAGeneratedColumn() throws Exception {
        server.run(
                "CREATE TABLE t (at DATETIME NOT NULL, day DATE AS DATE(at), n INT, twice INT NOT NULL AS n * 2, tag VARCHAR(36) DEFAULT uuid()) DUPLICATE KEY (at) PARTITION BY (day)");
        loaded("2025-01-01 10:00:00\t1\ta\n2025-01-02 10:00:00\t2\tb");
        restart();
        loaded("2025-01-02 11:00:00\t3\t0\n2025-01-02 12:00:00\t4\t0", "columns: at, n, twice");
        server.run("INSERT INTO t VALUES ('2025-01-03', 5, 'c')");
        assertThat(server.rows("SELECT day, SUM(twice), COUNT(DISTINCT tag) FROM t GROUP BY 1 ORDER BY 1"))
                .containsExactly("2025-01-01 2 1", "2025-01-02 18 3", "2025-01-03 10 1");
        assertThat(server.partitions("t")).hasSize(3);
        String printed = server.rows("SHOW CREATE TABLE t").get(0).substring(2);
        server.run("DROP TABLE t;" + printed);
        assertThat(server.rows("SHOW CREATE TABLE t")).containsExactly("t " + printed);
    }

    @Test
    void aPartialUpdateGivesAllThatAGeneratedColumnReadsOrNothing() throws Exception {
        server.run(
                "CREATE TABLE t (k INT NOT NULL, a INT, b INT, v INT, total INT NOT NULL AS (k + IFNULL(a, 0) + b)) PRIMARY KEY (k)");
        loaded("1\t10\t100\t0\n2\t20\t200\t0\n3\t0\t0\t0");
        loaded("1\t11\t101", "partial_update: true", "columns: k, a, b");
        server.run("INSERT INTO t (k, a, b) VALUES (1, 12, 102)");
        assertThat(refused("2\t21", "partial_update: true", "columns: k, a")).contains("'b'", "'total'");
        loaded("3\t1", "columns: k, __op");
        assertThat(stored()).containsExactly("1 12 102 0 115", "2 20 200 0 222");
        server.run("ALTER TABLE t MODIFY total INT AS (k + IFNULL(a, 0) + b)");
        loaded("2\t7", "partial_update: true", "columns: k, v");
        server.compact();
        assertThat(stored()).containsExactly("1 12 102 0 115", "2 20 200 7 222");
    }
}
