package dev.varve.frontend.external;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.Client;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LoadLabelTest extends FolderTest {
    @BeforeEach
    void createTables() {
        server.run("CREATE TABLE t (id INT, name TEXT, day DATE); CREATE TABLE k (id INT, v INT) UNIQUE KEY (id)");
    }

    private String infile(String path) {
        return "DATA INFILE ('file://" + lake + "/" + path + "')";
    }

    @Test
    void starRocksSpellingLoadsSeveralTablesInOneCommitAndOnlyOnce() {
        write("day=2031-01-01/a.csv", "id,name\r\n1, \"a,b\"\r\n9,x\r\n");
        write("day=2031-01-01/b.csv", "id,name\n2,c\n");
        write("day=2031-01-02/c.csv", "id,name\n3,d\n");
        write("k.json", "[{\"a\": {\"b\": 1}, \"c\": 5}]");
        String load = "LOAD LABEL db.one (" + infile("day=*/*.csv")
                + " INTO TABLE t COLUMNS TERMINATED BY ',' ROWS TERMINATED BY '\\n' FORMAT AS 'CSV'"
                + " (skip_header = 1 trim_space = TRUE enclose = '\"') (id, raw) COLUMNS FROM PATH AS (day) SET (name = UPPER(raw)) WHERE id < 9, "
                + infile("k.json")
                + " INTO TABLE k PROPERTIES ('strip_outer_array' = 'true', 'jsonpaths' = '[\"$.a.b\", \"$.c\"]')) WITH BROKER PROPERTIES ('timeout' = '3600')";
        assertThat(server.connect().write(load).affectedRows()).isEqualTo(4);
        assertThat(server.rows("SHOW LOAD WHERE label = 'one'"))
                .singleElement()
                .asString()
                .contains("one FINISHED", "BROKER t 4");
        server.restart();
        allowTheFolder();
        assertThat(server.assertFails(1105, load)).contains("already been used");
        assertThat(server.rows("SELECT * FROM t ORDER BY id"))
                .containsExactly("1 A,B 2031-01-01", "2 C 2031-01-01", "3 D 2031-01-02");
        assertThat(server.rows("SELECT * FROM k")).containsExactly("1 5");
    }

    @Test
    void dorisSpellingMergesAndDeletes() {
        server.run("INSERT INTO k VALUES (1, 1), (2, 2)");
        write("k", "1|0|1\n3|3|0\n4|4|0\n");
        server.run(
                "LOAD LABEL two (MERGE " + infile("k")
                        + " INTO TABLE k COLUMNS TERMINATED BY '|' LINES TERMINATED BY '\\n' COMPRESS_TYPE AS 'plain'"
                        + " (id, x, gone) SET (v = x * 10) PRECEDING FILTER x < 4 DELETE ON gone = 1) WITH BROKER 'b' ('AWS_REGION' = 'x') COMMENT 'c'");
        assertThat(server.rows("SELECT * FROM k ORDER BY id")).containsExactly("2 2", "3 30");
        server.assertFails(
                1235, "LOAD LABEL n (" + infile("k") + " INTO TABLE k WHERE id IN (SELECT 1 FROM " + files("k") + "))");
        server.assertFails(1235, "LOAD LABEL n (" + infile("k") + " NEGATIVE INTO TABLE k)");
        server.assertFails(1235, "LOAD LABEL n (" + infile("k") + " INTO TABLE k) WITH HDFS ('a' = 'b')");
        server.assertFails(1235, "LOAD LABEL n (" + infile("k") + " INTO TABLE k FORMAT AS 'orc')");
        server.assertFails(1235, "LOAD LABEL n (" + infile("k") + " INTO TABLE k) PROPERTIES ('colour' = 'red')");
    }

    @Test
    void parquetIsReadByNameAndTextMayBeCompressed() {
        server.run("INSERT INTO " + files("p/", "format", "parquet")
                + " SELECT 'a\\t\\\\N\\n' AS name, 1 AS id, 0 AS extra UNION ALL SELECT NULL, 2, 0");
        server.run("INSERT INTO " + files("c/", "format", "csv", "compression", "gzip") + " SELECT 3, 'c', NULL");
        server.run("LOAD LABEL p (" + infile("p/*") + " INTO TABLE t, " + infile("c") + " INTO TABLE t)");
        assertThat(server.rows("SELECT id, name FROM t ORDER BY id")).containsExactly("1 a\t\\N\n", "2 NULL", "3 c");
        assertThat(server.assertFails(1054, "LOAD LABEL q (" + infile("p") + " INTO TABLE t (id, day))"))
                .contains("no column 'day'", ".parquet");
        assertThat(scratch()).isEmptyDirectory();
    }

    @Test
    void aBadRowLoadsNothingAndFreesTheLabelUnlessItIsTolerated() {
        write("good", "1\t1\n");
        write("bad", "1\ta\t\\N\nx\tb\t\\N\n");
        String load = "LOAD LABEL b (" + infile("good") + " INTO TABLE k, " + infile("bad") + " INTO TABLE t)";
        assertThat(server.assertFails(1366, load)).contains("line 2", lake + "/bad");
        assertThat(server.assertFails(1366, load + " PROPERTIES ('max_filter_ratio' = '0.1')"))
                .contains("1 of 3");
        assertThat(server.rows("SELECT id FROM k UNION ALL SELECT id FROM t")).isEmpty();
        assertThat(server.rows("SHOW LOAD WHERE state = 'CANCELLED'")).hasSize(2);
        server.run("BEGIN; " + load + " PROPERTIES ('max_filter_ratio' = '0.5'); ROLLBACK");
        server.run(load + " PROPERTIES ('max_filter_ratio' = '0.5')");
        assertThat(server.rows("SELECT id FROM k UNION ALL SELECT id FROM t")).containsExactly("1", "1");
    }

    @Test
    void itNeedsThePrivilegesForItsFilesAndEachTableAndCanBeCancelled() {
        write("k", "1\t1\n");
        server.run("CREATE USER ann; GRANT INSERT ON db.k TO ann");
        Client ann = server.connect("ann", "localhost");
        String load = "LOAD LABEL c (" + infile("k") + " INTO TABLE k";
        ann.assertFails(1227, load + ")");
        server.run("GRANT FILE ON *.* TO ann");
        ann.assertFails(1142, load + ", " + infile("k") + " INTO TABLE t)");
        ann.assertFails(1290, "LOAD LABEL c (DATA INFILE ('" + folder + "/catalog.db') INTO TABLE k)");
        server.plannerHooks.before("planMapping", () -> server.run("CANCEL LOAD FROM db WHERE LABEL = 'c'"));
        ann.assertFails(1317, load + " WHERE v > 0)");
        assertThat(server.rows("SELECT * FROM k")).isEmpty();
        server.assertFails(1105, "CANCEL LOAD WHERE LABEL = 'c'");
        ann.run(load + ")");
        assertThat(server.rows("SELECT * FROM k")).containsExactly("1 1");
    }
}
