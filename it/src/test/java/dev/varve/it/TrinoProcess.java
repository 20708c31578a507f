package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** Trino on loopback, from the folder that TRINO_HOME names, with only its Iceberg connector. */
record TrinoProcess(Process process, int port, Path log) implements AutoCloseable {
    /** Does not wait for it. {@code catalogs} has the text of each one's properties. */
    static TrinoProcess start(Path folder, Map<String, String> catalogs) throws IOException {
        int port = Ports.free();
        Path home = Path.of(Objects.requireNonNull(System.getenv("TRINO_HOME"), "TRINO_HOME is not set"));
        Files.createSymbolicLink(
                Files.createDirectories(folder.resolve("plugin")).resolve("iceberg"), home.resolve("plugin/iceberg"));
        for (Map.Entry<String, String> catalog : catalogs.entrySet()) {
            Files.writeString(
                    Files.createDirectories(folder.resolve("etc/catalog")).resolve(catalog.getKey() + ".properties"),
                    catalog.getValue());
        }
        Path config = Files.writeString(folder.resolve("etc/config.properties"), """
                node.environment=test
                node.bind-ip=127.0.0.1
                node.internal-address=127.0.0.1
                http-server.http.port=%d
                discovery.uri=http://127.0.0.1:%<d
                """.formatted(port));
        Path log = folder.resolve("trino.log");
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:TieredStopAtLevel=1",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dconfig=" + config,
                "-cp",
                home + "/lib/*",
                "io.trino.server.TrinoServer");
        command.environment().putAll(SeaweedProcess.CREDENTIALS);
        return new TrinoProcess(
                command.directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start(),
                port,
                log);
    }

    /** Its node announces the catalogs some seconds after the start, so this waits until a query of one succeeds. */
    void awaitReady(String query) throws IOException {
        await().atMost(Duration.ofMinutes(3))
                .until(() -> !process.isAlive() || Files.readString(log).contains("SERVER STARTED"));
        assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
        await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> query(query));
    }

    JsonNode query(String sql) throws IOException, InterruptedException {
        HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/v1/statement"))
                .POST(HttpRequest.BodyPublishers.ofString(sql));
        ArrayNode rows = new ObjectMapper().createArrayNode();
        while (true) {
            request.header("X-Trino-User", "test").header("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME");
            JsonNode page = new ObjectMapper()
                    .readTree(client.send(request.build(), HttpResponse.BodyHandlers.ofString())
                            .body());
            assertThat(page.has("error")).as(page.path("error").toString()).isFalse();
            page.path("data").forEach(rows::add);
            if (!page.has("nextUri")) {
                return rows;
            }
            request = HttpRequest.newBuilder(URI.create(page.get("nextUri").asText()));
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
