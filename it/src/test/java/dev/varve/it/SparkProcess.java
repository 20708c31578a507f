package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A Spark Connect server on loopback, from the {@code spark-submit} on the path, with Iceberg's runtime. */
record SparkProcess(Process process, int port, int uiPort) implements AutoCloseable {
    /** Does not wait for it. */
    static SparkProcess start(Path folder, int port, Map<String, String> settings) throws IOException {
        int uiPort = Ports.free();
        ProcessBuilder command = new ProcessBuilder(
                "spark-submit",
                "--master",
                "local[2]",
                "--class",
                "org.apache.spark.sql.connect.service.SparkConnectServer",
                "--driver-class-path",
                Path.of("target/spark").toAbsolutePath() + "/*",
                "--driver-java-options",
                "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(Map.of(
                "spark.connect.grpc.binding.address",
                "127.0.0.1",
                "spark.connect.grpc.binding.port",
                "" + port,
                "spark.ui.port",
                "" + uiPort,
                "spark.sql.shuffle.partitions",
                "2",
                // A task notices that it was killed between two batches.
                "spark.sql.parquet.columnarReaderBatchSize",
                "128",
                "spark.sql.catalogImplementation",
                "in-memory",
                "spark.local.dir",
                folder.resolve("spark").toString()));
        all.forEach((name, value) -> command.command().addAll(List.of("--conf", name + "=" + value)));
        command.command().add("spark-internal");
        command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        command.environment().put("SPARK_USER", "test");
        command.environment().putAll(SeaweedProcess.CREDENTIALS);
        return new SparkProcess(
                command.directory(folder.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(Path.of("target/spark.log").toFile())
                        .start(),
                port,
                uiPort);
    }

    void awaitReady() {
        await().atMost(Duration.ofMinutes(3))
                .until(() -> !process.isAlive()
                        || Files.readString(Path.of("target/spark.log")).contains("Spark Connect server started"));
        assertThat(process.isAlive()).as("see target/spark.log").isTrue();
    }

    boolean isRunningAJob() throws IOException {
        String applications = "http://127.0.0.1:" + uiPort + "/api/v1/applications/";
        return !json(applications + json(applications).get(0).get("id").asText() + "/jobs?status=running")
                .isEmpty();
    }

    private static JsonNode json(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return new ObjectMapper().readTree(body);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
