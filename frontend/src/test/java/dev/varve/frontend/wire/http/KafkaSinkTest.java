package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The requests of Doris' Kafka Connect sink, and what it makes of the answers: it fails only at HTTP 200 with a bad Status, or at a
 * broken connection. After any other status it moves its offsets on, as if the rows were stored.
 */
class KafkaSinkTest extends HttpTest {
    private static final String LABELS = "orders__KC_0__KC_db_t__KC_";

    private final List<Long> prepared = new ArrayList<>();
    private int offset;

    @BeforeEach
    void create() {
        server.run("CREATE TABLE t (n INT) DUPLICATE KEY (n)");
    }

    /** Sends the next record. False if the connector would throw, and so send it again. */
    private boolean flush() throws Exception {
        HttpResponse<String> response;
        try {
            response = send(
                    "PUT",
                    "/api/db/t/_stream_load",
                    ("{\"n\": " + offset + "}").getBytes(UTF_8),
                    "label: " + LABELS + offset,
                    "two_phase_commit: true",
                    "format: json",
                    "read_json_by_line: true");
        } catch (IOException broken) {
            return false;
        }
        if (response.statusCode() == 200) {
            JsonNode answer = new ObjectMapper().readTree(response.body());
            if (!answer.path("Status").asText().equals("Success")) {
                return false;
            }
            prepared.add(answer.path("TxnId").asLong());
        }
        offset++;
        return true;
    }

    private void commit() throws Exception {
        for (long id : prepared) {
            assertThat(json("PUT", "/api/db/_stream_load_2pc", "", "txn_id: " + id, "txn_operation: commit")
                            .path("status")
                            .asText())
                    .isEqualTo("Success");
        }
        prepared.clear();
    }

    @Test
    void anOverloadLosesNoRow() throws Exception {
        assertThat(flush()).isTrue();
        List<Socket> stalled = new ArrayList<>();
        try {
            await().pollInterval(Duration.ofMillis(10)).until(() -> {
                for (int n = 0; n < 50; n++) {
                    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port());
                    stalled.add(socket);
                    socket.getOutputStream().write("PUT /api HTTP/1.1\r\nContent-Length: 1\r\n\r\n".getBytes(UTF_8));
                }
                return !flush();
            });
        } finally {
            for (Socket socket : stalled) {
                socket.close();
            }
        }
        await().until(this::flush);
        commit();
        assertThat(stored())
                .isEqualTo(
                        IntStream.range(0, offset).mapToObj(Integer::toString).toList());
    }

    @Test
    void aWrongPasswordLosesNoRow() throws Exception {
        account = "root:wrong";
        assertThat(flush()).isFalse();
    }

    @Test
    void afterARestartItFindsTheOffsetsThatWereCommitted() throws Exception {
        flush();
        commit();
        flush();
        restart();
        assertThat(server.rows("SHOW TRANSACTION FROM db WHERE LABEL LIKE '" + LABELS + "%'"))
                .satisfiesExactly(
                        first -> assertThat(first).contains(LABELS + "0 VISIBLE"),
                        second -> assertThat(second).contains(LABELS + "1 PRECOMMITTED"));
    }
}
