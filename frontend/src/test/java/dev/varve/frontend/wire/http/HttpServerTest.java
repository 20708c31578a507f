package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpServerTest extends HttpTest {
    private static final String LOAD = "/api/db/t/_stream_load";
    private static final byte[] ROW = {'1'};

    @BeforeEach
    void create() {
        server.run("CREATE TABLE t (n INT)");
    }

    @Test
    void healthFollowsTheNodes() throws Exception {
        account = "nobody:";
        assertThat(json("GET", "/health?x=1", "").path("status").asText()).isEqualTo("ok");
        JsonNode ready = json("GET", "/api/bootstrap", "");
        assertThat(ready.path("code") + " " + ready.path("status").asText()).isEqualTo("0 OK");
        server.frontend().cluster().remove(1);
        assertThat(send("GET", "/api/bootstrap", ROW).statusCode()).isEqualTo(503);
        assertThat(send("GET", "/health", ROW).statusCode()).isEqualTo(503);
        assertThat(send("POST", "/health", ROW).statusCode()).isEqualTo(404);
        assertThat(send("GET", "/other", ROW).statusCode()).isEqualTo(404);
    }

    @Test
    void hasTheAccountsAndGrantsOfSql() throws Exception {
        server.run("CREATE USER u IDENTIFIED BY 'p:é'; CREATE TABLE secret (n INT)");
        account = "u:wrong";
        assertThat(refused("1")).contains("Access denied");
        assertThat(send("GET", "/api/db/t/_schema", ROW).statusCode()).isEqualTo(401);
        account = "u:p:é";
        assertThat(refused("1")).contains("denied");
        assertThat(json("GET", "/api/db/t/_schema", "").path("msg").asText()).contains("denied");
        server.run("GRANT INSERT ON db.t TO u");
        assertThat(refused("1", "columns: x, n = (SELECT MAX(n) FROM db.secret)"))
                .contains("denied");
        loaded("2");
        assertThat(stored()).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Origin: https://example.com", "Origin: null", "Sec-Fetch-Site: cross-site"})
    void refusesAWebPage(String header) throws Exception {
        assertThat(send("POST", LOAD, ROW, header).statusCode()).isEqualTo(403);
        assertThat(stored()).isEmpty();
    }

    @Test
    void saysContinueAndTakesNothingOfABodyThatBreaksOff() throws Exception {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
            socket.getOutputStream()
                    .write(("PUT " + LOAD
                                    + " HTTP/1.1\r\nAuthorization: Basic cm9vdDo=\r\nlabel: l\r\nExpect: 100-continue\r\nContent-Length: 9\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                    .isEqualTo("HTTP/1.1 100 Continue");
            socket.getOutputStream().write("1\n2\n".getBytes(UTF_8));
            assertThat(load("3", "label: l").path("ExistingJobStatus").asText()).isEqualTo("RUNNING");
        }
        await().until(() -> load("4", "label: l").path("Status").asText().equals("Success"));
        assertThat(stored()).containsExactly("4");
    }

    @Test
    void tellsConnectorsWhereToLoadAndWhat() throws Exception {
        assertThat(json("GET", "/api/backends?is_alive=true", "")
                        .at("/data/backends/0/http_port")
                        .asInt())
                .isEqualTo(port());
        JsonNode schema = json("GET", "/api/db/t/_schema", "").path("data");
        assertThat(schema.path("keysType").asText()).isEqualTo("DUP_KEYS");
        assertThat(schema.at("/properties/0/type").asText()).isEqualTo("INT");
    }

    @Test
    void healthAnswersWhileEveryWorkerIsBusy() throws Exception {
        List<Socket> stalled = new ArrayList<>();
        try {
            for (int n = 0; n < 140; n++) {
                stalled.add(new Socket(InetAddress.getLoopbackAddress(), port()));
                stalled.get(n)
                        .getOutputStream()
                        .write("PUT /api HTTP/1.1\r\nContent-Length: 1\r\n\r\n".getBytes(UTF_8));
            }
            await().until(() -> send("GET", "/api/backends", new byte[0]).statusCode() == 503);
            try (InputStream health =
                    URI.create("http://127.0.0.1:" + port() + "/health").toURL().openStream()) {
                assertThat(health).asString(UTF_8).contains("ok");
            }
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
    }

    @Test
    void aClientThatSentNoPasswordIsAskedForIt() throws Exception {
        HttpURLConnection load = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port() + LOAD).toURL().openConnection();
        load.setRequestMethod("PUT");
        assertThat(load.getResponseCode()).isEqualTo(401);
    }

    @Test
    void theSchemaHasDorisNamesForEveryType() throws Exception {
        server.run(
                "CREATE TABLE u (k INT UNSIGNED NOT NULL, m MEDIUMINT, d DECIMAL(12, 3), at TIMESTAMP, t TIME, b BLOB, p PERCENTILE) UNIQUE KEY (k)");
        JsonNode columns = json("GET", "/api/db/u/_schema", "").at("/data/properties");
        assertThat(columns.findValuesAsText("type"))
                .containsExactly("BIGINT", "INT", "DECIMAL64", "DATETIMEV2", "STRING", "STRING", "QUANTILE_STATE");
        assertThat(Stream.of("/2/precision", "/2/scale", "/0/is_key", "/0/is_nullable", "/1/is_key")
                        .map(path -> columns.at(path).asText()))
                .containsExactly("12", "3", "Yes", "No", "No");
    }

    @Test
    void aLoadMayBeSilentForAsLongAsItsTimeoutWhichIsThreeDays() throws Exception {
        try (Socket patient = stalledLoad("label: patient");
                Socket brief = stalledLoad("label: brief\r\ntimeout: 1")) {
            await().until(() -> server.rows("SHOW LOAD WHERE Label = 'brief' AND ErrorMsg LIKE '%stopped sending'")
                            .size()
                    == 1);
            brief.shutdownOutput();
            server.clock.advance(Duration.ofHours(71));
            server.parts().namedLoads().expire();
            patient.getOutputStream().write("2\n".getBytes(UTF_8));
            await().until(() -> stored().equals(List.of("1", "2")));
        }
    }

    /** It has begun, and two more bytes end it. */
    private Socket stalledLoad(String headers) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port());
        socket.getOutputStream()
                .write(("PUT " + LOAD
                                + " HTTP/1.1\r\nAuthorization: Basic cm9vdDo=\r\nExpect: 100-continue\r\nContent-Length: 4\r\n"
                                + headers + "\r\n\r\n")
                        .getBytes(UTF_8));
        assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                .contains("100");
        socket.getOutputStream().write("1\n".getBytes(UTF_8));
        return socket;
    }
}
