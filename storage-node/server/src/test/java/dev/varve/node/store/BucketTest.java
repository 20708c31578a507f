package dev.varve.node.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a scripted store on loopback. */
class BucketTest {
    private record Received(Headers headers, String body) {}

    private final Properties before = (Properties) System.getProperties().clone();
    private final List<Received> received = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private URI endpoint;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
        endpoint = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        System.setProperty("aws.accessKeyId", "key");
        System.setProperty("aws.secretAccessKey", "secret");
        System.setProperty("aws.disableEc2Metadata", "true");
    }

    @AfterEach
    void stop() {
        server.stop(0);
        System.setProperties(before);
    }

    private Bucket bucket(Duration silence, HttpHandler store) {
        server.createContext("/bucket", exchange -> {
            received.add(new Received(
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            store.handle(exchange);
        });
        return new Bucket(S3Address.of("s3://bucket", endpoint, null), silence);
    }

    private static void answer(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, body.length());
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    @Test
    void aDeleteHasTheMd5OfItsBody() throws Exception {
        try (Bucket bucket = bucket(Duration.ofMinutes(1), exchange -> answer(exchange, 200, "<DeleteResult/>"))) {
            bucket.delete(List.of("a", "b"));
        }
        assertThat(received.get(0).headers().getFirst("Content-MD5"))
                .isEqualTo(Base64.getEncoder()
                        .encodeToString(MessageDigest.getInstance("MD5")
                                .digest(received.get(0).body().getBytes(UTF_8))));
    }

    @Test
    void aSilentStoreIsAskedTwice() {
        try (Bucket bucket = bucket(Duration.ofSeconds(1), exchange -> {})) {
            assertThatThrownBy(() -> bucket.read("a", 0, 1)).hasMessageContaining("silent");
        }
        assertThat(received).hasSize(2);
    }

    @Test
    void quickFailuresAreTriedMoreOften() {
        AtomicInteger failures = new AtomicInteger(3);
        try (Bucket bucket = bucket(
                Duration.ofMinutes(1), exchange -> answer(exchange, failures.getAndDecrement() > 0 ? 500 : 200, "x"))) {
            assertThat(bucket.read("a", 0, 1).orElseThrow()).asString(UTF_8).isEqualTo("x");
        }
    }
}
