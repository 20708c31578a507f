package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A request's ending is what follows its path: the version, and some headers. */
class ProxyGuardTest extends HttpTest {
    private static final String DIRECT = "HTTP/1.1\r\nHost: 127.0.0.1:8030\r\n";

    @Test
    void anEmptyPasswordDoesNotPassAProxy() throws Exception {
        server.run("CREATE TABLE t (n INT); CREATE USER u IDENTIFIED BY 'p'; GRANT ALL ON db.* TO u");
        for (String ending : List.of(
                DIRECT + "Forwarded: for=192.0.2.7\r\n",
                DIRECT + "x-forwarded-for: 127.0.0.1\r\n",
                DIRECT + "X-Forwarded-Proto: https\r\n",
                DIRECT + "X-Real-IP: 192.0.2.7\r\n",
                DIRECT + "Via: 1.1 gate\r\n",
                DIRECT + "Referer: https://localhost.varve.example/\r\n",
                "HTTP/1.1\r\nHost: 192.0.2.1\r\n",
                "HTTP/1.0\r\nHost: 127.0.0.1:8030\r\n")) {
            assertThat(List.of(signIn("root", "", ending), signIn("nobody", "", ending), schema("root:", ending)))
                    .as(ending)
                    .allSatisfy(answer -> assertThat(answer).contains(" 403 ", "An empty password is refused"));
            assertThat(List.of(signIn("u", "p", ending), schema("u:p", ending)))
                    .as(ending)
                    .allSatisfy(answer -> assertThat(answer).contains(" 200 OK"));
        }
        assertThat(signIn("root", "", DIRECT + "Varve-Console: 1\r\nOrigin: https://varve.example\r\n"))
                .contains(" 403 ", "another host in Origin");
    }

    @Test
    void anEmptyPasswordWorksOnLoopback() throws Exception {
        server.run("CREATE TABLE t (n INT)");
        for (String host : List.of("127.0.0.1:8030", "LocalHost", "[::1]:8030", "[::1]", "0.0.0.0:8030")) {
            String ending = "HTTP/1.1\r\nHost: " + host + "\r\n";
            String ofPage = ending + "Origin: http://" + host + "\r\nReferer: http://" + host + "/?a=b:1\r\n";
            assertThat(List.of(signIn("root", "", ofPage), schema("root:", ending)))
                    .as(host)
                    .allSatisfy(answer -> assertThat(answer).contains(" 200 OK"));
        }
    }

    private String signIn(String user, String password, String ending) throws IOException {
        return exchange(
                "POST /console/sign-in " + ending,
                Reply.object().put("user", user).put("password", password).toString());
    }

    private String schema(String credentials, String ending) throws IOException {
        return exchange(
                "GET /api/db/t/_schema " + ending + "Authorization: Basic "
                        + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)) + "\r\n",
                "");
    }

    private String exchange(String head, String body) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port())) {
            socket.getOutputStream()
                    .write((head + "Connection: close\r\nContent-Length: " + body.length() + "\r\n\r\n" + body)
                            .getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
