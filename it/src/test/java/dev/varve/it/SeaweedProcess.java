package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.awaitility.core.ThrowingRunnable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.async.AsyncRequestBody;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.model.S3Object;

/** SeaweedFS as an S3 on loopback, from the {@code weed} on the path. It has one bucket. */
final class SeaweedProcess implements AutoCloseable {
    static final String BUCKET = "varve";
    static final Map<String, String> CREDENTIALS = Map.of(
            "AWS_ACCESS_KEY_ID", "test", "AWS_SECRET_ACCESS_KEY", "test-secret", "AWS_EC2_METADATA_DISABLED", "true");

    private final int port = Ports.free();
    private final ProcessBuilder command;
    private final S3AsyncClient client;
    private Process process;

    SeaweedProcess(Path folder) throws IOException {
        Path home = Files.createDirectories(folder.resolve("seaweedfs"));
        Path identities = Files.writeString(
                home.resolve("s3.json"),
                "{'identities': [{'name': 'test', 'credentials': [{'accessKey': 'test', 'secretKey': 'test-secret'}], 'actions': ['Admin', 'Read', 'Write', 'List']}]}"
                        .replace('\'', '"'));
        command = new ProcessBuilder(
                        "weed",
                        "server",
                        "-dir=" + home,
                        "-ip=127.0.0.1",
                        "-ip.bind=127.0.0.1",
                        "-s3",
                        "-s3.ip.bind=127.0.0.1",
                        "-s3.config=" + identities,
                        "-s3.port=" + port,
                        "-s3.port.grpc=" + Ports.free(),
                        "-s3.port.iceberg=0",
                        "-master.telemetry=false",
                        "-master.electionTimeout=1s",
                        "-master.volumeSizeLimitMB=256",
                        "-volume.max=100")
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("seaweedfs.log").toFile());
        for (String part : List.of("master", "volume", "filer")) {
            command.command()
                    .addAll(List.of("-" + part + ".port=" + Ports.free(), "-" + part + ".port.grpc=" + Ports.free()));
        }
        client = S3AsyncClient.builder()
                .endpointOverride(URI.create(endpoint()))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(
                        StaticCredentialsProvider.create(AwsBasicCredentials.create("test", "test-secret")))
                .build();
        start(() -> client.createBucket(create -> create.bucket(BUCKET)).get());
    }

    private void start(ThrowingRunnable firstCall) throws IOException {
        process = command.start();
        try {
            await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(firstCall);
            await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(() -> put("ready")
                    .get());
        } catch (RuntimeException notReady) {
            close();
            throw notReady;
        }
    }

    String endpoint() {
        return "http://127.0.0.1:" + port;
    }

    CompletableFuture<?> put(String key) {
        return put(key, "bytes".getBytes(UTF_8));
    }

    CompletableFuture<?> put(String key, byte[] bytes) {
        return client.putObject(put -> put.bucket(BUCKET).key(key), AsyncRequestBody.fromBytes(bytes));
    }

    void delete(String key) {
        client.deleteObject(delete -> delete.bucket(BUCKET).key(key)).join();
    }

    List<S3Object> list(String prefix) {
        List<S3Object> objects = new CopyOnWriteArrayList<>();
        client.listObjectsV2Paginator(list -> list.bucket(BUCKET).prefix(prefix))
                .contents()
                .subscribe(objects::add)
                .join();
        return objects;
    }

    /** After SIGKILL. */
    void restart() throws IOException {
        process.destroyForcibly().onExit().join();
        start(() -> list("ready"));
    }

    @Override
    public void close() {
        client.close();
        process.destroyForcibly().onExit().join();
    }
}
