package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Trino, from the folder that TRINO_HOME names, reads a table with default settings through the Iceberg catalog. */
@Tag("programs")
@Timeout(300)
class TrinoIT {
    @TempDir
    Path folder;

    private final int port = Ports.free();

    @Test
    void itReadsWhatVarveDoes() throws Exception {
        try (VarveProcess server = VarveProcess.serve(folder);
                Sql sql = server.connect()) {
            Process trino = start(server);
            try {
                sql.run(
                        "CREATE DATABASE db",
                        "USE db",
                        "CREATE TABLE t (n BIGINT, x DOUBLE, s TEXT, money DECIMAL(12, 2), at DATETIME(6), list ARRAY<INT>)",
                        "INSERT INTO t SELECT n, n / 4, CONCAT('é', n), n / 100, '2031-01-01' + INTERVAL n SECOND, [1, 2] FROM TABLE(generate_series(1, 100000)) g(n)",
                        "INSERT INTO t (n) VALUES (0)",
                        "DELETE FROM t WHERE n = 0");
                await().atMost(Duration.ofMinutes(3)).until(() -> !trino.isAlive() || log().contains("SERVER STARTED"));
                assertThat(trino.isAlive()).as(log()).isTrue();
                // Its node announces the catalog some seconds after that.
                await().atMost(Duration.ofMinutes(1))
                        .untilAsserted(
                                () -> assertThat(
                                                query(
                                                        "SELECT count(*), sum(n), CAST(sum(x) AS BIGINT), max(s), sum(money), CAST(max(\"at\") AS VARCHAR), sum(list[2]) FROM varve.db.t"))
                                        .isEqualTo(
                                                "[[100000,5000050000,1250012500,\"é99999\",\"50000500.00\",\"2031-01-02 03:46:40.000000\",200000]]"));
            } finally {
                trino.destroyForcibly().onExit().join();
            }
        }
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("trino.log"));
    }

    private Process start(VarveProcess server) throws IOException {
        Path home = Path.of(Objects.requireNonNull(System.getenv("TRINO_HOME"), "TRINO_HOME is not set"));
        Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("plugin")).resolve("iceberg"), home.resolve("plugin/iceberg"));
        Files.writeString(
                Files.createDirectories(folder.resolve("etc/catalog")).resolve("varve.properties"),
                """
connector.name=iceberg
iceberg.catalog.type=rest
iceberg.rest-catalog.uri=http://127.0.0.1:%d/iceberg
iceberg.rest-catalog.security=OAUTH2
iceberg.rest-catalog.oauth2.token=cm9vdDo=
""".formatted(server.httpPort()));
        Path config = Files.writeString(folder.resolve("etc/config.properties"), """
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=%d
discovery.uri=http://127.0.0.1:%<d
""".formatted(port));
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:TieredStopAtLevel=1",
                        "-Djdk.attach.allowAttachSelf=true",
                        "-Dconfig=" + config,
                        "-cp",
                        home + "/lib/*",
                        "io.trino.server.TrinoServer")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("trino.log").toFile())
                .start();
    }

    /** The rows as JSON. */
    private String query(String sql) throws Exception {
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/statement"))
                .POST(HttpRequest.BodyPublishers.ofString(sql));
        StringBuilder rows = new StringBuilder();
        while (true) {
            JsonNode page = new ObjectMapper()
                    .readTree(client.send(
                                    request.header("X-Trino-User", "test").build(),
                                    HttpResponse.BodyHandlers.ofString())
                            .body());
            assertThat(page.has("error")).as(page.path("error").toString()).isFalse();
            rows.append(page.path("data"));
            if (!page.has("nextUri")) {
                return rows.toString();
            }
            request = HttpRequest.newBuilder(URI.create(page.get("nextUri").asText()));
        }
    }
}
