package dev.varve.frontend.external;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnloadTest extends FolderTest {
    @Test
    void everyTypeComesBackFromParquet() {
        server.run("""
            CREATE TABLE t (i INT, u BIGINT UNSIGNED, l LARGEINT, b BOOLEAN, d DECIMAL(30,4), f FLOAT, r DOUBLE, s VARCHAR(9), x VARBINARY(4),
              y YEAR, e ENUM('a', 'b'), bits BIT(9), day DATE, at DATETIME(6), ts TIMESTAMP, tm TIME, j JSON, a ARRAY<INT>, m MAP<TEXT,DATE>, st STRUCT<k INT>);
            SET time_zone = '+02:00';
            INSERT INTO t VALUES (1, 18446744073709551615, 170141183460469231731687303715884105727, TRUE, 1.2345, 1.2345678, 1e-300, '=é\\n', x'00ff',
              2031, 'b', 257, '2031-01-01', '2031-01-01 01:02:03.000004', '2031-01-01 01:02:03', '-30:00:01', '{"a": [1]}', [1, NULL], MAP('k', '2031-01-01'), ROW(5));
            INSERT INTO t (i) VALUES (2)""");
        assertThat(server.connect()
                        .write("INSERT INTO " + files("none/", "format", "parquet") + " SELECT * FROM t WHERE i > 5")
                        .affectedRows())
                .isZero();
        server.run("INSERT INTO " + files("out/", "format", "parquet", "compression", "snappy") + " SELECT * FROM t");
        assertThat(server.rows("SELECT * FROM " + files("out") + " ORDER BY i"))
                .isEqualTo(server.rows("SELECT * FROM t ORDER BY i"));
        server.run("INSERT INTO " + files("sum/", "format", "parquet")
                + " SELECT SUM(d) AS s, SUM(u) AS u, NULL AS n FROM t");
        assertThat(server.rows("DESC " + files("sum")))
                .containsExactly("s decimal(38,4) YES", "u decimal(38,0) YES", "n text YES");
        assertThat(server.rows("SELECT * FROM " + files("sum"))).containsExactly("1.2345 18446744073709551615 NULL");
    }

    @Test
    void textComesBackFromEachFormatOrIsRefused() throws IOException {
        server.run(
                "CREATE TABLE t (i INT, s TEXT); INSERT INTO t VALUES (1, 'a,\"b\"\\n\\\\'), (2, ''), (3, NULL), (4, '\\\\N')");
        List<String> stored = server.rows("SELECT * FROM t ORDER BY i");
        assertThat(server.assertFails(1366, "INSERT INTO " + files("bare/", "format", "csv") + " SELECT * FROM t"))
                .contains("csv.enclose");
        assertThat(filesIn(lake)).isEmpty();
        for (String escape : List.of("", "\\\\")) {
            String call = files(
                    "csv" + escape.length() + "/",
                    "format",
                    "csv",
                    "csv.column_separator",
                    ",",
                    "csv.enclose",
                    "\"",
                    "csv.escape",
                    escape,
                    "compression",
                    "zstd");
            server.run("INSERT INTO " + call + " SELECT * FROM t");
            assertThat(server.rows("SELECT * FROM " + call + " ORDER BY 1")).isEqualTo(stored);
        }
        server.run("INSERT INTO " + files("json/", "format", "json", "compression", "gzip") + " SELECT * FROM t");
        assertThat(server.rows("SELECT * FROM " + files("json") + " ORDER BY 1"))
                .isEqualTo(stored);
        assertThat(scratch()).isEmptyDirectory();
    }

    @Test
    void rowsAreSplitByValueAndBySizeAndNoValueLeavesTheFolder() throws IOException {
        server.run(
                "CREATE TABLE t (i INT, k TEXT); INSERT INTO t VALUES (1, '../../x'), (2, NULL), (3, 'a b+*'), (4, 'a b+*')");
        server.run("INSERT INTO "
                + files(
                        "p",
                        "format",
                        "csv",
                        "csv.include_header",
                        "true",
                        "partition_by",
                        "k",
                        "target_max_file_size",
                        "1")
                + " SELECT * FROM t");
        assertThat(filesIn(lake))
                .map(name -> name.replaceFirst("[^/]*$", ""))
                .containsExactly(
                        "p/k=%2E.%2F..%2Fx/",
                        "p/k=__HIVE_DEFAULT_PARTITION__/", "p/k=a%20b%2B%2A/", "p/k=a%20b%2B%2A/");
        assertThat(server.rows("SELECT a, k FROM "
                        + files("p", "format", "csv", "csv.skip_header", "1", "schema", "a INT, b TEXT")
                        + " ORDER BY a"))
                .isEqualTo(server.rows("SELECT * FROM t ORDER BY i"));
        server.run("INSERT INTO " + files("one/part", "format", "csv", "single", "true", "target_max_file_size", "1")
                + " SELECT i FROM t");
        assertThat(filesIn(lake.resolve("one")))
                .singleElement()
                .asString()
                .startsWith("part_")
                .endsWith(".csv");
    }

    @Test
    void aFailureTakesBackTheFilesThatHadAppeared() throws IOException {
        server.assertFails(1166, "INSERT INTO " + files("p/", "format", "parquet") + " SELECT 1 AS ``");
        write("p/k=2", "a file where a folder is needed");
        server.assertFails(
                1030,
                "INSERT INTO " + files("p/", "format", "csv", "partition_by", "k")
                        + " SELECT 1 AS k UNION ALL SELECT 2");
        assertThat(filesIn(lake)).containsExactly("p/k=2");
    }
}
