package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class StreamLoadTest extends HttpTest {
    private static final String PLAIN = "CREATE TABLE t (n INT, s VARCHAR(20) DEFAULT 'none')";
    private static final String KEYED =
            "CREATE TABLE t (k INT NOT NULL, a INT, b INT) PRIMARY KEY (k); INSERT INTO t VALUES (1, 1, 1), (2, 2, 2)";

    static Stream<Arguments> formats() {
        return Stream.of(
                arguments(List.of(), "1\ta\\n\n2\t\\N", List.of("1 a\\n", "2 NULL")),
                arguments(List.of(), "", List.of()),
                arguments(
                        List.of("format: json", "jsonpaths: [\"$[0]\", \"$[1]\"]"),
                        "[1, 0.00000010]",
                        List.of("1 0.00000010")),
                arguments(
                        List.of("format: CSV_WITH_NAMES_AND_TYPES", "column_separator: ,"),
                        "n,s\nint,text\n1,\"a\"\r\n",
                        List.of("1 \"a\"")),
                arguments(
                        List.of("column_separator: \\x01", "line_delimiter: \\x0D0A"),
                        "1\u0001a\nb\r\n2\u0001c",
                        List.of("1 a\nb", "2 c")),
                arguments(
                        List.of("column_separator: ,", "enclose: '", "escape: \\", "skip_header: 1"),
                        "x\n1,'a,\\'b'",
                        List.of("1 a,'b")),
                arguments(
                        List.of("column_separator: ;", "trim_space: true", "trim_double_quotes: true"),
                        " 1 ; \"a\" ",
                        List.of("1 a")),
                arguments(
                        List.of("column_separator: ,", "trim_space: true", "enclose: \""),
                        " 1 , \" a,\"\"b \" \r\n \"2\" , c \n3, \\N\n4, \"\"",
                        List.of("1  a,\"b ", "2 c", "3 NULL", "4 ")),
                arguments(
                        List.of("trim_space: true", "enclose: '"),
                        "\t 'a' \n'2' \t\n'3'\t'b\nc'",
                        List.of("NULL a", "2 ", "3 b\nc")),
                arguments(List.of("columns: x, `n`, s = upper(x)", "where: n > 1"), "a\t1\nb\t2", List.of("2 B")),
                arguments(
                        List.of("columns: n, s = from_unixtime(n)", "timezone: Asia/Tokyo"),
                        "0",
                        List.of("0 1970-01-01 09:00:00")),
                arguments(
                        List.of("format: json"),
                        "{\"N\": 1, \"other\": 0}\n{\"n\": 2, \"s\": {\"a\": 1.10}}{\"n\":3,\"s\":null}",
                        List.of("1 none", "2 {\"a\":1.10}", "3 NULL")),
                arguments(
                        List.of("format: json", "strip_outer_array: true"),
                        "[{\"n\": 1, \"s\": \"é\"}, {\"n\": \"2\"}]",
                        List.of("1 é", "2 none")),
                arguments(
                        List.of(
                                "format: json",
                                "strip_outer_array: true",
                                "json_root: $.rows",
                                "jsonpaths: [\"$.a[1]\", \"$.b.c\"]",
                                "columns: s, n"),
                        "{\"rows\": [{\"a\": [\"x\", \"y\"], \"b\": {\"c\": 7}}]}",
                        List.of("7 y")));
    }

    @Test
    void manyLinesOfJsonLoadAsAFewDo() throws Exception {
        server.run(PLAIN);
        String body = IntStream.range(0, 90_000)
                .mapToObj(n -> (n == 70_000 ? "{\"s\": \"v\",\n\"n\": " : "{\"s\": \"v\", \"n\": ") + n + "}\n")
                .collect(Collectors.joining());
        assertThat(refused(body + "{\"n\": \"x\"}\n", "format: json")).contains("line 90002, value 'x'");
        loaded(body, "format: json");
        assertThat(server.rows("SELECT COUNT(*), COUNT(DISTINCT n), MAX(n), MIN(s) FROM t"))
                .containsExactly("90000 90000 89999 v");
    }

    @ParameterizedTest
    @MethodSource("formats")
    void readsEachFormat(List<String> headers, String body, List<String> rows) throws Exception {
        server.run(PLAIN);
        assertThat(loaded(body, headers.toArray(String[]::new))
                        .path("NumberLoadedRows")
                        .asInt())
                .isEqualTo(rows.size());
        assertThat(stored()).isEqualTo(rows);
    }

    @ParameterizedTest
    @CsvSource({
        "compress_type: gz, gz",
        "Content-Encoding: gzip, gz",
        "compression: lz4_frame, lz4-framed",
        "compress_type: zstd, zstd"
    })
    void readsWholeCompressedBodiesOnly(String header, String codec) throws Exception {
        server.run(PLAIN);
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(codec, body)) {
            out.write("1\ta\n2\tb\n".getBytes(UTF_8));
        }
        String path = "/api/db/t/_stream_load";
        assertThat(send("PUT", path, Arrays.copyOf(body.toByteArray(), body.size() - 2), header)
                        .body())
                .contains("\"Fail\"");
        assertThat(send("PUT", path, body.toByteArray(), header).body()).contains("\"Success\"");
        assertThat(stored()).containsExactly("1 a", "2 b");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "strict_mode: false    | x\ta     | line 1, value 'x'",
                "format: json          | [{}]     | strip_outer_array",
                "format: json          | {\"n\":  | line 1",
                "format: csv_with_names | 's\tn\n1\t2' | another order",
                "format: orc           | 1\ta     | the format orc",
                "negative: true        | 1\ta     | negative",
                "merge_type: DELETE    | 1\ta     | deletes in a load",
                "max_filter_ratio: 2   | 1\ta     | from 0 to 1",
                "partitions: nowhere   | 1\ta     | partitioned",
                "where: other = 1      | 1\ta     | other"
            })
    void namesWhatIsWrong(String header, String body, String message) throws Exception {
        server.run(PLAIN);
        assertThat(refused(body, header)).contains(message);
        assertThat(stored()).isEmpty();
    }

    @Test
    void skipsAndReportsBadRowsUpToTheRatio() throws Exception {
        server.run(PLAIN);
        String body = "1\ta\nx\tb\n3\tc\n4\td\n5\te";
        assertThat(refused(body, "max_filter_ratio: 0.2", "where: n < 5")).contains("1 of 4");
        JsonNode answer = loaded(body, "max_filter_ratio: 0.25", "where: n < 5");
        assertThat(Stream.of("Total", "Loaded", "Filtered", "Unselected")
                        .map(kind -> answer.path("Number" + kind + "Rows").asInt()))
                .containsExactly(5, 3, 1, 1);
        assertThat(answer.at("/FilteredRows/0").asText()).contains("line 2, value 'x'");
    }

    @Test
    void aLabelLoadsOnceAndIsFreeAfterAFailure() throws Exception {
        server.run(PLAIN);
        refused("x\ta", "label: l");
        long id = loaded("1\ta", "label: l").path("TxnId").asLong();
        restart();
        JsonNode again = load("1\ta", "label: l");
        assertThat(again.path("Status").asText()).isEqualTo("Label Already Exists");
        assertThat(again.path("ExistingJobStatus").asText()).isEqualTo("FINISHED");
        assertThat(again.path("Message").asText())
                .contains("Label [l] has already been used, relate to txn [" + id + "]");
        assertThat(stored()).containsExactly("1 a");
    }

    @Test
    void aDeletedKeyReturnsWithANewNumberAndItsFirstMember() throws Exception {
        server.run(
                "CREATE TABLE r (k INT, id BIGINT AUTO_INCREMENT, e ENUM('a', 'b') NOT NULL, n INT) PRIMARY KEY (k)");
        server.run("DROP TABLE IF EXISTS t; RENAME TABLE r TO t; INSERT INTO t (k, e) VALUES (1, 'b')");
        loaded("1", "merge_type: DELETE", "columns: k");
        server.run("INSERT INTO t (k, n) VALUES (1, 5)");
        assertThat(stored()).containsExactly("1 3 a 5");
    }

    static Stream<Arguments> deletes() {
        return Stream.of(
                arguments(List.of("hidden_columns: __DORIS_DELETE_SIGN__"), "1\t\\N\t\\N\t1\n3\t3\t3\t1"),
                arguments(List.of("columns: k, a, b, __op"), "1\t5\t5\t0\n1\t5\t5\t1\n2\t0\t0\t1\n2\t2\t2\t0"),
                arguments(List.of("merge_type: DELETE", "columns: k"), "1"),
                arguments(
                        List.of("merge_type: MERGE", "columns: k, a, b, op", "delete: op = 'D'"),
                        "1\t1\t1\tD\n2\t2\t2\tU"),
                arguments(List.of("format: json"), "{\"k\": 1, \"__op\": 1}"));
    }

    @ParameterizedTest
    @MethodSource("deletes")
    void aDeletedKeyStaysGoneUntilItIsWrittenAgain(List<String> headers, String body) throws Exception {
        server.run(KEYED);
        loaded(body, headers.toArray(String[]::new));
        assertThat(stored()).containsExactly("2 2 2");
        assertThat(server.rows("SELECT COUNT(*), MIN(k) FROM t")).containsExactly("1 2");
        restart();
        assertThat(stored()).containsExactly("2 2 2");
        loaded("1\t9", "partial_update: true", "columns: k, b");
        assertThat(stored()).containsExactly("1 NULL 9", "2 2 2");
        server.compact();
        assertThat(stored()).containsExactly("1 NULL 9", "2 2 2");
    }

    /** Loads of very different sizes make compaction merge runs that do not start at the oldest rowset. */
    @Test
    void upsertsPartialUpdatesAndDeletesAgreeWithAModelThroughCompaction() throws Exception {
        server.run("CREATE TABLE t (k INT NOT NULL, a INT, b INT) PRIMARY KEY (k)");
        Random random = new Random(5);
        Map<Integer, String> model = new TreeMap<>();
        loaded(IntStream.range(0, 20_000).mapToObj(k -> k + "\t0\t0\n").collect(Collectors.joining()));
        IntStream.range(0, 8).forEach(k -> model.put(k, "0 0"));
        for (int step = 1; step <= 60; step++) {
            int k = random.nextInt(8);
            switch (random.nextInt(5)) {
                case 0 -> {
                    loaded(k + "\t" + step + "\t" + step);
                    model.put(k, step + " " + step);
                }
                case 1 -> {
                    loaded(k + "\t" + step, "partial_columns: true", "columns: k, b");
                    model.put(k, model.getOrDefault(k, "NULL ").replaceAll(" .*", " " + step));
                }
                case 2 -> {
                    server.run("DELETE FROM t WHERE k = " + k);
                    model.remove(k);
                }
                case 3 -> {
                    loaded("" + k, "merge_type: DELETE", "columns: k");
                    model.remove(k);
                }
                default -> server.compact();
            }
            assertThat(server.rows("SELECT * FROM t WHERE k < 8 ORDER BY k"))
                    .as("step %d", step)
                    .isEqualTo(model.entrySet().stream()
                            .map(row -> row.getKey() + " " + row.getValue())
                            .toList());
        }
    }

    @Test
    void deletingTakesItsPrivilege() throws Exception {
        server.run(KEYED + "; CREATE USER u; GRANT INSERT ON db.t TO u");
        account = "u:";
        loaded("3\t3\t3\t0", "columns: k, a, b, __op");
        assertThat(refused("3\t3\t3\t1", "columns: k, a, b, __op")).contains("DELETE command denied");
    }

    @Test
    void jsonThatThePathsCannotMeanIsNoRowOfDefaults() throws Exception {
        server.run(PLAIN);
        String paths = "jsonpaths: [\"$.n\", \"$.s\"]";
        assertThat(refused("[{\"n\": 1}]", "format: json", paths)).contains("strip_outer_array");
        assertThat(refused("{\"rows\": {\"n\": 1}}", "format: json", paths, "json_root: $.row"))
                .contains("nothing at json_root");
        assertThat(refused("{\"s\": \"a\\ud83d\"}", "format: json")).contains("line 1", "surrogate");
    }

    @Test
    void temporaryPartitionsTakeRowsInOnePhase() throws Exception {
        server.run("CREATE TABLE t (n INT) PARTITION BY RANGE (n) (PARTITION p VALUES LESS THAN (9));"
                + "ALTER TABLE t ADD TEMPORARY PARTITION s VALUES LESS THAN (9)");
        loaded("1", "temporary_partitions: s");
        assertThat(refused("2", "temporary_partitions: p")).contains("Unknown temporary partition 'p'");
        assertThat(refused("3", "temporary_partitions: s", "partitions: p")).contains("not both");
        assertThat(refused("4", "temporary_partitions: s", "two_phase_commit: true"))
                .contains("two-phase");
        assertThat(stored()).isEmpty();
        assertThat(server.rows("SELECT * FROM t TEMPORARY PARTITION (s)")).containsExactly("1");
    }

    @Test
    void aJsonNumberIsTheValueOfABitColumn() throws Exception {
        server.run("CREATE TABLE t (b BIT(12), y YEAR)");
        loaded("{\"b\": 1, \"y\": 0} {\"b\": 650, \"y\": \"0\"}", "format: json");
        assertThat(server.rows("SELECT b + 0, y + 0 FROM t ORDER BY b")).containsExactly("1 0", "650 2000");
    }

    @Test
    void aPartialUpdateStampsItsRow() throws Exception {
        server.run(
                "CREATE TABLE t (k INT, a INT, at DATETIME DEFAULT NOW() ON UPDATE NOW()) PRIMARY KEY (k); INSERT INTO t VALUES (1, 1, '2001-01-01'), (2, 2, '2001-01-01'), (3, 3, '2001-01-01')");
        loaded("1\t5", "columns: k, a", "partial_update: true");
        server.run("INSERT INTO t (k, a) VALUES (2, 5)");
        assertThat(server.rows("SELECT k FROM t WHERE at = NOW() ORDER BY k")).containsExactly("1", "2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "BIGINT          | x + 0                  | 9007199254740993      | 9007199254740993",
                "BIGINT          | -x                     | 9223372036854775807   | -9223372036854775807",
                "BIGINT UNSIGNED | x * 1 - 1              | 18446744073709551615  | 18446744073709551614",
                "BIGINT          | x * 1000000000 + 1     | 1700000001            | 1700000001000000001",
                "BIGINT          | FLOOR(x / 10)          | 900719925474099319    | 90071992547409931",
                "BIGINT          | NULLIF(x, '') + 0      | 9007199254740993      | 9007199254740993",
                "BIGINT          | CAST(x + 0 AS SIGNED)  | 9007199254740993      | 9007199254740993",
                "BIGINT          | x > 9007199254740992   | 9007199254740993      | 1",
                "DECIMAL(30,2)   | x + 1                  | 12345678901234567.89  | 12345678901234568.89",
                "TEXT            | CONCAT(x + 1, HEX(x))  | 1                     | 231",
                "TEXT            | x + 0                  | 9007199254740993      | 9007199254740993",
                "DOUBLE          | x / 4e40               | 1e50                  | 2500000000"
            })
    void arithmeticOnAFieldKeepsItsDigits(String type, String expression, String field, String value) throws Exception {
        server.run("CREATE TABLE t (v " + type + ")");
        loaded(field, "columns: x, v = " + expression);
        assertThat(server.rows("SELECT CAST(v AS CHAR) FROM t")).containsExactly(value);
    }

    @Test
    void loadsThatFailEarlyAndFilteredRowsAreListed() throws Exception {
        server.run(PLAIN);
        loaded("1\ta\nx\tb", "label: first", "max_filter_ratio: 0.5");
        load("1\ta", "label: first");
        json("PUT", "/api/db/absent/_stream_load", "1", "label: lost");
        refused("1\ta", "label: odd", "timeout: soon");
        assertThat(
                        server.rows(
                                "SELECT label, table_name, state, row_count, filtered_rows, error_message <> '' FROM information_schema.loads"))
                .containsExactlyInAnyOrder(
                        "first t FINISHED 1 1 NULL",
                        "first t FAILED 0 0 1",
                        "lost absent FAILED 0 0 1",
                        "odd t FAILED 0 0 1");
    }
}
