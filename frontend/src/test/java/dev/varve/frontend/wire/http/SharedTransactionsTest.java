package dev.varve.frontend.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.base.cluster.FrontendAddress;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.wire.metrics.Metrics;
import dev.varve.frontend.wire.mysql.TestTls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** StarRocks' connectors send each request of a transaction to the next of their frontends. */
class SharedTransactionsTest {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    Path folder;

    private final List<TestServer> servers = new ArrayList<>();
    private final List<Integer> ports = new ArrayList<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    @BeforeEach
    void start() throws IOException {
        CatalogDatabase catalog = new CatalogDatabase.Sqlite(folder.resolve("catalog.db"));
        for (String name : List.of("first", "second")) {
            TestServer server = TestServer.sharing(catalog, folder, name);
            Metrics metrics = server.frontend().newMetrics();
            HttpServer http = HttpServer.start(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                    server.frontend().newRoutes(metrics),
                    TestTls.OPTIONAL);
            server.announce(new FrontendAddress("127.0.0.1", 9030, http.port()));
            List.of(server, metrics, http).forEach(opened::push);
            servers.add(server);
            ports.add(http.port());
        }
        IntStream.of(0, 1, 0).forEach(this::beat);
        servers.get(0).run("CREATE TABLE t (n INT)");
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable part : opened) {
            part.close();
        }
    }

    private void beat(int frontend) {
        servers.get(frontend).frontend().catalog().peers().heartbeat();
    }

    private JsonNode send(String method, String url, String body) throws Exception {
        HttpResponse<String> response = CLIENT.send(
                HttpRequest.newBuilder(URI.create(url))
                        .method(method, HttpRequest.BodyPublishers.ofString(body))
                        .headers("Authorization", "Basic cm9vdDo=", "db", "db", "table", "t", "label", "l")
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        return response.statusCode() == 307
                ? send(method, response.headers().firstValue("Location").orElseThrow(), body)
                : new ObjectMapper().readTree(response.body());
    }

    private String step(int frontend, String name, String body) throws Exception {
        return send("POST", "http://127.0.0.1:" + ports.get(frontend) + "/api/transaction/" + name, body)
                .path("Status")
                .asText();
    }

    private String state(int frontend) throws Exception {
        return send("GET", "http://127.0.0.1:" + ports.get(frontend) + "/api/db/get_load_state?label=l", "")
                .path("state")
                .asText();
    }

    @Test
    void anyFrontendTakesTheNextRequest() throws Exception {
        assertThat(List.of(
                        step(0, "begin", ""),
                        step(1, "load", "1"),
                        step(0, "load", "2"),
                        step(1, "prepare", ""),
                        step(1, "commit", "")))
                .containsOnly("OK");
        assertThat(servers.get(0).rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
        assertThat(servers.get(0).rows("SHOW FRONTENDS"))
                .first()
                .asString()
                .contains("127.0.0.1:9030 true")
                .endsWith(" " + ports.get(0));
    }

    @Test
    void aLabelIsOpenOnOneFrontendUntilAnyRollsItBack() throws Exception {
        step(0, "begin", "");
        step(0, "load", "1");
        assertThat(List.of(state(1), step(1, "begin", ""), step(1, "rollback", ""), step(1, "load", "2")))
                .containsExactly("PREPARE", "LABEL_ALREADY_EXISTS", "OK", "TXN_NOT_EXISTS");
        assertThat(List.of(step(1, "begin", ""), step(0, "load", "3"), step(0, "commit", "")))
                .containsOnly("OK");
        assertThat(servers.get(0).rows("SELECT n FROM t")).containsExactly("3");
    }

    @Test
    void aFrontendThatWasGivenUpTakesNoRowsIntoItsOldTransaction() throws Exception {
        step(0, "begin", "");
        step(0, "load", "1");
        while (servers.get(1).frontend().catalog().peers().members().size() > 1) {
            beat(1);
        }
        assertThat(List.of(step(1, "begin", ""), step(0, "load", "2"), step(1, "commit", "")))
                .containsOnly("OK");
        assertThat(servers.get(1).rows("SELECT n FROM t")).containsExactly("2");
    }
}
