package dev.varve.it.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The console over HTTPS, and behind nginx. Under /varve/, nginx has its default settings, and so does not pass Host on. */
class ProxyIT extends InBrowser {
    private static Process nginx;
    private static int plain;
    private static int secure;

    @BeforeAll
    static void startNginx() throws Exception {
        sql.run("CREATE USER visitor IDENTIFIED BY 'secret'", "GRANT ALL ON shop.* TO visitor");
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (ServerSocket one = new ServerSocket(0, 1, loopback);
                ServerSocket other = new ServerSocket(0, 1, loopback)) {
            plain = one.getLocalPort();
            secure = other.getLocalPort();
        }
        Path settings = Files.writeString(folder.resolve("nginx.conf"), """
                daemon off;
                master_process off;
                pid nginx.pid;
                events {}
                http {
                  access_log off;
                  client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
                  server {
                    listen 127.0.0.1:%d;
                    listen 127.0.0.1:%d ssl;
                    ssl_certificate data/tls/cert.pem;
                    ssl_certificate_key data/tls/key.pem;
                    location /varve/ { proxy_pass %s; }
                    location /hasty/ { proxy_pass %s; proxy_read_timeout 2s; }
                  }
                }
                """.formatted(plain, secure, home(), home()));
        nginx = new ProcessBuilder("nginx", "-e", "stderr", "-p", folder.toString(), "-c", settings.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("nginx.log").toFile())
                .start();
        await().until(() -> !nginx.isAlive() || Files.exists(folder.resolve("nginx.pid")));
        assertThat(nginx.isAlive())
                .as(Files.readString(folder.resolve("nginx.log")))
                .isTrue();
    }

    @AfterAll
    static void stopNginx() {
        nginx.destroyForcibly().onExit().join();
    }

    @Test
    void worksOverHttps() {
        worksAt("https://127.0.0.1:" + server.httpPort() + "/");
    }

    @Test
    void worksUnderANameWhoseTlsTheProxyEnds() {
        worksAt("https://" + Browser.OTHER_SITE + ":" + secure + "/varve/");
    }

    @Test
    void worksUnderAPrefixWithFilesLargerThanTheProxyTakesAtOnce() throws Exception {
        String home = "http://127.0.0.1:" + plain + "/varve/";
        worksAt(home);
        upload(Files.write(
                folder.resolve("large.csv"),
                Stream.concat(
                                Stream.of("n,filler"),
                                IntStream.rangeClosed(1, 25_000).mapToObj(n -> n + "," + "é".repeat(50)))
                        .toList()));
        browser.click("Create table");
        browser.shows(".done", "Loaded 25,000 rows");
        assertThat(sql.lines("SELECT SUM(n), COUNT(DISTINCT filler) FROM shop.large"))
                .containsExactly("312512500 1");
        for (String other : List.of("console", "console/", "console/index.html")) {
            browser.open(home + other);
            browser.shows("tbody tr", "shop.large");
            assertThat(browser.address()).isEqualTo(home);
        }
    }

    @Test
    void aRunOutlastsTheProxysPatienceAndABadGatewayLeavesItsOutcomeUnknown() {
        worksAt("http://127.0.0.1:" + plain + "/hasty/");
        browser.script(
                "const usual = fetch; fetch = (url, request) => usual(url, {...request, headers: {...request?.headers, 'Varve-Heartbeat': '100'}})");
        run("SELECT SLEEP(3), 'awake'");
        browser.lists(".tabulator-cell", "0", "awake");
        browser.script("fetch = async () => new Response('<html>', {status: 502})");
        browser.click("Run");
        browser.shows(".problem", "the outcome is unknown");
    }

    @Test
    void aNameThatNoCertificateVouchesForIsRefusedThroughTheProxyToo() {
        fillIn("http://" + Browser.OTHER_SITE + ":" + plain + "/varve/", "root", "");
        browser.shows(".problem", "--http-host");
        assertThat(browser.complaints()).singleElement().asString().contains("403");
    }

    @Test
    void aRootWithoutPasswordIsNotReachedThroughTheProxy() {
        fillIn("https://" + Browser.OTHER_SITE + ":" + secure + "/varve/", "root", "");
        browser.shows(".problem", "An empty password is refused through a proxy");
        assertThat(browser.complaints()).singleElement().asString().contains("403");
    }

    private static void worksAt(String home) {
        fillIn(home, "visitor", "secret");
        browser.click("shop.visits");
        browser.shows(".legend", "Expires later");
        run("SELECT COUNT(*) FROM shop.numbers");
        browser.lists(".tabulator-cell", "100");
        assertThat(browser.address()).startsWith(home);
    }
}
