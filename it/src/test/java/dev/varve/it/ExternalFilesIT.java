package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Outside files in a real S3, read by a frontend whose only node is another process. */
@Tag("programs")
class ExternalFilesIT {
    @TempDir
    static Path folder;

    private static SeaweedProcess s3;
    private static HttpServer redirecting;
    private static VarveProcess server;
    private static Launched node;
    private static String keys;

    @BeforeAll
    static void start() throws IOException {
        s3 = new SeaweedProcess(folder);
        redirecting = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        redirecting.createContext("/", call -> {
            if (!call.getRequestURI().getPath().startsWith("/silent")) {
                call.getResponseHeaders().add("Location", s3.endpoint() + call.getRequestURI());
                call.sendResponseHeaders(307, -1);
                call.close();
            }
        });
        redirecting.start();
        Map<String, String> environment = new HashMap<>(SeaweedProcess.CREDENTIALS);
        environment.put("VARVE_CLUSTER_TOKEN", "a token that is long enough");
        int rpcPort = Ports.free();
        List<String> store = List.of("--store", "s3://varve/lake/store", "--s3-endpoint", s3.endpoint());
        server = VarveProcess.serve(
                folder,
                environment,
                Stream.concat(
                                store.stream(),
                                Stream.of(
                                        "--no-node",
                                        "--rpc-port",
                                        "" + rpcPort,
                                        "--qe-slow-log-ms",
                                        "0",
                                        "--external-folders",
                                        folder.toString(),
                                        "--external-endpoints",
                                        s3.endpoint() + "/varve/lake," + mock()))
                        .toArray(String[]::new));
        node = new Launched(
                Files.createDirectories(folder.resolve("node")),
                environment,
                Stream.concat(
                                Stream.of(
                                        "node",
                                        "--join",
                                        "127.0.0.1:" + rpcPort,
                                        "--data",
                                        folder.resolve("node/data").toString()),
                                store.stream())
                        .toList(),
                Pattern.compile("is ready|has joined"));
        await().ignoreExceptions().until(() -> {
            try (Sql sql = server.connect()) {
                return !sql.rows("SHOW BACKENDS").isEmpty();
            }
        });
        keys = "'aws.s3.endpoint' = '" + s3.endpoint()
                + "', 'aws.s3.access_key' = 'test', 'aws.s3.secret_key' = 'test-secret'";
    }

    private static String mock() {
        return "http://127.0.0.1:" + redirecting.getAddress().getPort();
    }

    @AfterAll
    static void stop() {
        String output = server.output();
        node.close();
        server.close();
        redirecting.stop(0);
        s3.close();
        assertThat(output).contains("FILES(").doesNotContain("test-secret");
    }

    private static String files(String key, String more) {
        return "FILES('path' = 's3://varve/" + key + "', " + more + keys + ")";
    }

    @Test
    void rowsGoOutToS3AndComeBackInBothSpellings() throws SQLException {
        try (Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE a",
                    "USE a",
                    "INSERT INTO " + files("lake/n/", "'format' = 'parquet', 'partition_by' = 'k', ")
                            + " SELECT number AS n, number % 3 AS k, CONCAT('é ', number % 2) AS s FROM numbers('number' = '3000')",
                    "CREATE TABLE t AS SELECT * FROM " + files("lake/n/k={0..1}/*.parquet", ""));
            assertThat(s3.list("lake/n/")).hasSize(3);
            assertThat(sql.lines("SELECT k, COUNT(*), MAX(s) FROM t GROUP BY k ORDER BY k"))
                    .containsExactly("0 1000 é 1", "1 1000 é 1");
            String doris =
                    "', 's3.access_key' = 'test', 's3.secret_key' = 'test-secret', 's3.region' = 'us-east-1', 'use_path_style' = 'true', 'format' = 'parquet'";
            assertThat(sql.number("SELECT COUNT(*) FROM S3('uri' = '" + s3.endpoint() + "/varve/lake/n" + doris
                            + ") f LEFT JOIN t USING (n) WHERE t.n IS NULL"))
                    .isEqualTo(1000);
            assertThat(sql.number("SELECT COUNT(*) FROM S3('uri' = 's3://varve/"
                            + s3.list("lake/n/").get(0).key() + doris + ", 's3.endpoint' = '"
                            + s3.endpoint().substring("http://".length()) + "')"))
                    .isEqualTo(1000);
        }
    }

    @Test
    void aLabelledLoadAndAPipeReadS3() throws SQLException {
        try (Sql sql = server.connect()) {
            String unload = "INSERT INTO "
                    + files("lake/in/", "'format' = 'csv', 'compression' = 'gzip', 'partition_by' = 'k', ")
                    + " SELECT number, number % 4 AS k FROM numbers('number' = '100')";
            sql.run(
                    "CREATE DATABASE b",
                    "USE b",
                    "CREATE TABLE t (n INT, k INT)",
                    "CREATE TABLE u LIKE t",
                    unload,
                    "LOAD LABEL l (DATA INFILE ('s3://varve/lake/in/*/*') INTO TABLE t (n, same) COLUMNS FROM PATH AS (k)) WITH S3 ('provider' = 'S3', 'AWS_ENDPOINT' = '"
                            + s3.endpoint()
                            + "', 'AWS_ACCESS_KEY' = 'test', 'AWS_SECRET_KEY' = 'test-secret', 'AWS_REGION' = 'us-east-1')",
                    "CREATE PIPE p PROPERTIES ('poll_interval' = '1', 'batch_files' = '3') AS INSERT INTO u SELECT $1, k FROM "
                            + files("lake/in/", "'format' = 'csv', "),
                    unload);
            assertThat(sql.lines("SELECT COUNT(*), SUM(n), SUM(k) FROM t")).containsExactly("100 4950 150");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> sql.number("SELECT COUNT(*) FROM information_schema.pipe_files") == 8);
            sql.run("ALTER PIPE p SET ('auto_ingest' = 'false')");
            await().atMost(Duration.ofMinutes(1)).until(() -> sql.lines("SELECT state FROM information_schema.pipes")
                    .equals(List.of("FINISHED")));
            assertThat(sql.lines("SELECT COUNT(*), SUM(n), SUM(k) FROM u")).containsExactly("200 9900 300");
        }
    }

    @Test
    void aLargeFileGoesUpInParts() throws SQLException {
        try (Sql sql = server.connect()) {
            sql.run("INSERT INTO " + files("lake/big/", "'format' = 'csv', ")
                    + " SELECT number, REPEAT('x', 1000) FROM numbers('number' = '20000')");
            assertThat(sql.lines("SELECT COUNT(*), SUM($1) FROM " + files("lake/big", "'format' = 'csv', ")))
                    .containsExactly("20000 199990000");
        }
    }

    @Test
    void theServersCredentialsAndFilesAreOutOfReach() throws SQLException {
        s3.put("lake/one.csv").join();
        try (Sql sql = server.connect()) {
            String bare = "FILES('path' = 's3://varve/lake/one.csv', 'format' = 'csv', 'aws.s3.endpoint' = '"
                    + s3.endpoint() + "'";
            assertThat(sql.lines("SELECT * FROM " + files("lake/one.csv", "'format' = 'csv', ")))
                    .containsExactly("bytes");
            assertThat(refusal(sql, 1030, bare + ")")).contains("403", "gives no keys");
            assertThat(refusal(sql, 1235, bare + ", 'aws.s3.use_instance_profile' = 'true')"))
                    .contains("own credentials");
            assertThat(refusal(sql, 1030, files("lake/one.csv", "").replace("test-secret", "wrong-secret")))
                    .contains("403")
                    .doesNotContain("wrong-secret");
            assertThat(refusal(sql, 1290, files("lake/store/store-id", ""))).contains("own store");
            assertThat(refusal(sql, 1290, files("lake/st*/*", ""))).contains("own store");
            assertThat(refusal(sql, 1290, files("ready", ""))).contains("--external-endpoints");
            assertThat(refusal(sql, 1290, files("lake*/one.csv", ""))).contains("--external-endpoints");
            assertThat(refusal(sql, 1105, files("lake/../ready", ""))).contains("'..'");
            assertThat(refusal(sql, 1290, "FILES('path' = 'file://" + folder + "/data/catalog.db', 'format' = 'csv')"))
                    .contains("own files");
            assertThat(refusal(sql, 1030, files("lake/one.csv", "").replace(s3.endpoint(), mock())))
                    .contains("follows no redirect");
        }
    }

    @Test
    void aTimeLimitEndsTheWaitForAnEndpointThatNeverAnswers() throws SQLException {
        try (Sql sql = server.connect()) {
            sql.run("SET max_execution_time = 300");
            refusal(sql, 3024, "S3('uri' = '" + mock() + "/silent/a.csv')");
        }
    }

    private static String refusal(Sql sql, int number, String call) {
        SQLException failure = assertThrows(SQLException.class, () -> sql.rows("SELECT * FROM " + call));
        assertThat(failure.getErrorCode()).as(failure.getMessage()).isEqualTo(number);
        return failure.getMessage();
    }
}
