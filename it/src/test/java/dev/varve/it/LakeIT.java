package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertAll;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Base64;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** PyIceberg, Trino and Spark find tables by name, in a folder and in S3, and read from them what Varve does. */
@Tag("programs")
@Timeout(300)
class LakeIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String SERIES = " FROM TABLE(generate_series(1, 9000)) g(n)";
    private static final List<String> KEYED = List.of("by_primary", "by_unique", "summed");

    enum Engine {
        PYICEBERG,
        TRINO,
        SPARK
    }

    /** Each is a catalog of Trino and Spark. The last is the first with a wrong password. */
    enum Catalog {
        FOLDER,
        BUCKET,
        WRONG;

        VarveProcess server() {
            return this == BUCKET ? onS3 : onFolder;
        }

        String uri() {
            return "http://127.0.0.1:" + server().httpPort() + "/iceberg";
        }

        String password() {
            return this == WRONG ? "wrong" : "secret";
        }

        String lower() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @TempDir
    static Path folder;

    private static final Deque<AutoCloseable> STARTED = new ArrayDeque<>();
    private static VarveProcess onFolder;
    private static VarveProcess onS3;
    private static TrinoProcess trino;
    private static SparkSession spark;
    private static Process python;

    private static <T extends AutoCloseable> T own(T started) {
        STARTED.push(started);
        return started;
    }

    @BeforeAll
    static void start() throws Exception {
        int sparkPort = Ports.free();
        onFolder = own(VarveProcess.serve(folder.resolve("folder")));
        String s3 = own(new SeaweedProcess(folder)).endpoint();
        onS3 = own(VarveProcess.serve(
                folder.resolve("s3"),
                SeaweedProcess.CREDENTIALS,
                "--store",
                "s3://" + SeaweedProcess.BUCKET + "/lake",
                "--s3-endpoint",
                s3,
                "--s3-region",
                "us-east-1",
                "--spark",
                "sc://127.0.0.1:" + sparkPort));
        fill(onFolder);
        fill(onS3);
        trino = own(TrinoProcess.start(
                folder.resolve("trino"),
                Stream.of(Catalog.values())
                        .collect(Collectors.toMap(Catalog::lower, catalog -> forTrino(catalog, s3)))));
        SparkProcess sparkServer = own(SparkProcess.start(folder, sparkPort, forSpark(s3)));
        ProcessBuilder reader = new ProcessBuilder("pyiceberg-python", "src/test/resources/lake/reader.py", s3)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        reader.environment().putAll(SeaweedProcess.CREDENTIALS);
        python = reader.start();
        own(python::destroyForcibly);
        sparkServer.awaitReady();
        spark = own(SparkSession.builder().remote("sc://127.0.0.1:" + sparkPort).create());
        trino.awaitReady("SELECT max(k) FROM folder.db.summed");
    }

    private static String forTrino(Catalog catalog, String s3) {
        return """
                connector.name=iceberg
                iceberg.catalog.type=rest
                iceberg.rest-catalog.uri=%s
                iceberg.rest-catalog.security=OAUTH2
                iceberg.rest-catalog.oauth2.token=%s
                """.formatted(
                                catalog.uri(),
                                Base64.getEncoder().encodeToString(("reader:" + catalog.password()).getBytes(UTF_8)))
                + (catalog != Catalog.BUCKET ? "" : """
                fs.native-s3.enabled=true
                s3.endpoint=%s
                s3.region=us-east-1
                s3.path-style-access=true
                s3.aws-access-key=test
                s3.aws-secret-key=test-secret
                """.formatted(s3));
    }

    private static Map<String, String> forSpark(String s3) {
        Map<String, String> settings = new HashMap<>();
        Map.of(
                        "endpoint",
                        s3,
                        "endpoint.region",
                        "us-east-1",
                        "path.style.access",
                        "true",
                        "access.key",
                        "test",
                        "secret.key",
                        "test-secret")
                .forEach((name, value) -> settings.put("spark.hadoop.fs.s3a." + name, value));
        for (Catalog catalog : Catalog.values()) {
            String prefix = "spark.sql.catalog." + catalog.lower();
            settings.put(prefix, "org.apache.iceberg.spark.SparkCatalog");
            Map.of(
                            "type",
                            "rest",
                            "uri",
                            catalog.uri(),
                            "rest.auth.type",
                            "basic",
                            "rest.auth.basic.username",
                            "reader",
                            "rest.auth.basic.password",
                            catalog.password(),
                            "s3.endpoint",
                            s3,
                            "client.region",
                            "us-east-1",
                            "s3.path-style-access",
                            "true",
                            "s3.access-key-id",
                            "test",
                            "s3.secret-access-key",
                            "test-secret")
                    .forEach((name, value) -> settings.put(prefix + "." + name, value));
        }
        return settings;
    }

    private static void fill(VarveProcess server) throws SQLException {
        try (Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE db",
                    "USE db",
                    "CREATE TABLE kinds (" + EveryType.COLUMNS + ")",
                    "INSERT INTO kinds VALUES " + EveryType.rows(""),
                    "CREATE TABLE by_primary (k INT NOT NULL, s TEXT, n BIGINT) PRIMARY KEY (k)",
                    "CREATE TABLE by_unique (k INT NOT NULL, s TEXT, n BIGINT) UNIQUE KEY (k)",
                    "CREATE TABLE summed (k INT NOT NULL, s TEXT REPLACE, n BIGINT SUM) AGGREGATE KEY (k)",
                    "CREATE TABLE nothing (k INT)",
                    "CREATE TABLE hidden AS SELECT 1 AS k",
                    "CREATE TABLE only_loaded AS SELECT 1 AS k",
                    "CREATE TABLE by_column AS SELECT 1 AS k, 2 AS secret",
                    "CREATE USER reader IDENTIFIED BY 'secret'",
                    "GRANT SELECT ON db.kinds TO reader",
                    "GRANT ALL ON db.nothing TO reader",
                    "GRANT SELECT (k) ON db.by_column TO reader",
                    "GRANT INSERT ON db.only_loaded TO reader");
            for (String table : KEYED) {
                sql.run(
                        "GRANT SELECT ON db." + table + " TO reader",
                        "INSERT INTO " + table + " SELECT n, MD5(n), n" + SERIES,
                        "INSERT INTO " + table + " SELECT n, MD5(-n), 7" + SERIES + " WHERE n % 2 = 0",
                        table.equals("summed")
                                ? "INSERT INTO summed VALUES (3, 'changed', 1)"
                                : "UPDATE " + table + " SET s = 'changed' WHERE k % 3 = 0",
                        "DELETE FROM " + table + " WHERE k % 5 = 0",
                        "INSERT INTO " + table + " VALUES (10, 'back', 1)");
            }
        }
    }

    @AfterAll
    static void stop() {
        assertAll(STARTED.stream().map(started -> started::close));
    }

    static Stream<Arguments> readers() {
        return Stream.of(Engine.values())
                .flatMap(engine ->
                        Stream.of(Arguments.of(engine, Catalog.FOLDER), Arguments.of(engine, Catalog.BUCKET)));
    }

    @ParameterizedTest
    @MethodSource("readers")
    void everyTypeIsRead(Engine engine, Catalog catalog) throws Exception {
        assertAgree(engine, catalog, EveryType.SHOWN, "kinds", "k > 0");
        // Readers skip files by their bounds, so a value at an edge must lie within them.
        assertAgree(
                engine,
                catalog,
                EveryType.SHOWN,
                "kinds",
                "tiny = 127 AND uint = 4294967295 AND dt > '9999-12-30' AND choice = 'a' AND folded = 'B' AND money > 5.00"
                        .replace("'9999", engine == Engine.TRINO ? "DATE '9999" : "'9999"));
        assertThat(read(engine, catalog, "nothing", "k > 0")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("readers")
    void tablesWithKeysAreReadAfterChanges(Engine engine, Catalog catalog) throws Exception {
        for (String table : KEYED) {
            assertAgree(engine, catalog, "*", table, "k > 0");
        }
    }

    @ParameterizedTest
    @MethodSource("readers")
    void onlyWhatIsGrantedIsListedOrReadAndNothingIsWritten(Engine engine, Catalog catalog) throws Exception {
        JsonNode tables = engine == Engine.PYICEBERG
                ? python(catalog, Map.of("action", "list"))
                : query(engine, "SHOW TABLES IN " + catalog.lower() + ".db");
        assertThat(tables)
                .map(row -> row.get(engine == Engine.SPARK ? 1 : 0).asText())
                .containsExactlyInAnyOrder(
                        "kinds", "by_primary", "by_unique", "summed", "nothing", "only_loaded", "by_column");
        for (String table : List.of("hidden", "only_loaded", "by_column")) {
            assertThatThrownBy(() -> read(engine, catalog, table, "k > 0"))
                    .hasMessageContaining("SELECT command denied");
        }
        assertThatThrownBy(() -> {
                    if (engine == Engine.PYICEBERG) {
                        python(catalog, Map.of("action", "write", "table", "nothing"));
                    } else {
                        query(engine, "INSERT INTO " + catalog.lower() + ".db.nothing VALUES (0)");
                    }
                })
                .hasMessageFindingMatch("read-only|does not support");
        try (Sql sql = catalog.server().connect()) {
            assertThat(sql.number("SELECT COUNT(*) FROM db.nothing")).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWrongPasswordIsRefused(Engine engine) {
        assertThatThrownBy(() -> read(engine, Catalog.WRONG, "kinds", "k > 0")).hasMessageContaining("Access denied");
    }

    @Test
    void varveSendsAJoinOfFilesInS3ToSpark() throws SQLException {
        String query =
                "SELECT a.k % 7, COUNT(*), SUM(a.n + b.n), MAX(b.s) FROM db.by_primary a JOIN db.summed b ON a.k = b.k GROUP BY 1 ORDER BY 1";
        try (Sql sql = onS3.connect()) {
            sql.run("SET engine = 'local'");
            List<String> expected = sql.lines(query);
            sql.run("SET engine = 'spark'");
            assertThat(sql.lines("EXPLAIN " + query)).contains("Engine: spark");
            assertThat(sql.lines(query)).hasSize(7).isEqualTo(expected);
        }
    }

    private static void assertAgree(Engine engine, Catalog catalog, String shown, String table, String filter)
            throws Exception {
        try (Sql sql = catalog.server().connect()) {
            List<List<String>> expected =
                    sql.rows("SELECT " + shown + " FROM db." + table + " WHERE " + filter + " ORDER BY k");
            JsonNode rows = read(engine, catalog, table, filter);
            assertThat(rows).isNotEmpty().hasSameSizeAs(expected);
            for (int row = 0; row < rows.size(); row++) {
                assertThat(rows.get(row)).hasSameSizeAs(expected.get(row));
                for (int column = 0; column < rows.get(row).size(); column++) {
                    String value = expected.get(row).get(column);
                    // PyIceberg 0.11 makes an empty list of any NULL list of structs, as the manual warns.
                    boolean emptied = engine == Engine.PYICEBERG
                            && table.equals("kinds")
                            && column == EveryType.place("pairs")
                            && value.equals("NULL");
                    assertSame(
                            rows.get(row).get(column),
                            emptied ? "[]" : value,
                            table + ", row " + row + ", column " + column);
                }
            }
        }
    }

    private static void assertSame(JsonNode read, String varves, String place) throws IOException {
        if (read.isArray()) {
            assertThat(read).as(place).hasToString(JSON.readTree(varves).toString());
        } else if (read.isNumber()) {
            assertThat(read.decimalValue()).as(place).isEqualByComparingTo(varves);
        } else {
            assertThat(read.asText("NULL")).as(place).isEqualTo(varves);
        }
    }

    private static JsonNode read(Engine engine, Catalog catalog, String table, String filter) throws Exception {
        return engine == Engine.PYICEBERG
                ? python(catalog, Map.of("action", "read", "table", table, "filter", filter))
                : query(
                        engine,
                        "SELECT * FROM " + catalog.lower() + ".db." + table + " WHERE " + filter + " ORDER BY k");
    }

    private static JsonNode query(Engine engine, String sql) throws Exception {
        if (engine == Engine.TRINO) {
            return trino.query(sql);
        }
        ArrayNode rows = JSON.createArrayNode();
        for (Row row : spark.sql(sql)
                .selectExpr(
                        "to_json(struct(*), map('ignoreNullFields', 'false', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))")
                .collectAsList()) {
            rows.add(spelled(
                    JSON.reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                            .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                            .readTree(row.getString(0)),
                    0));
        }
        return rows;
    }

    private static JsonNode python(Catalog catalog, Map<String, String> request) throws IOException {
        python.outputWriter(UTF_8)
                .write(JSON.createObjectNode()
                                .put("uri", catalog.uri())
                                .put("password", catalog.password())
                                .setAll(JSON.<ObjectNode>valueToTree(request))
                        + "\n");
        python.outputWriter(UTF_8).flush();
        JsonNode reply = JSON.readTree(python.inputReader(UTF_8).readLine());
        assertThat(reply.has("error")).as(reply.path("error").asText()).isFalse();
        return reply.get("rows");
    }

    /** A value of Spark's, as Trino's protocol spells it. */
    private static JsonNode spelled(JsonNode value, int depth) {
        if (value.isContainerNode()) {
            ArrayNode parts = JSON.createArrayNode();
            value.forEach(part -> parts.add(spelled(part, depth + 1)));
            return parts;
        }
        return depth > 1 && value.isBigDecimal()
                ? JSON.valueToTree(value.decimalValue().toPlainString())
                : value;
    }
}
