package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.varve.frontend.TestServer;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsoleTest extends HttpTest {
    private static final byte[] NOTHING = {};
    private static final String ENDLESS =
            "SELECT SUM((a.n + b.n + c.n + d.n + e.n + f.n) % 7) FROM t a, t b, t c, t d, t e, t f";

    private String root;

    @BeforeEach
    void signInAsRoot() throws Exception {
        server.run("CREATE TABLE t (n INT)");
        root = signIn("root", "");
    }

    @Test
    void servesItsOwnFilesAlone() throws Exception {
        HttpResponse<String> page = send("GET", "/", NOTHING);
        assertThat(page.body()).contains("\"console/app.js");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe", "http");

        String library = "/console/lib/uplot/dist/uPlot.esm.js";
        String tag = send("GET", library, NOTHING).headers().firstValue("ETag").orElseThrow();
        assertThat(send("GET", library, NOTHING, "If-None-Match: " + tag).statusCode())
                .isEqualTo(304);
        for (String name :
                List.of("none.js", "pages", "..%2Fconsole%2Fapp.js", "lib/other/a.js", "lib/uplot/package.json")) {
            assertThat(send("GET", "/console/" + name, NOTHING).statusCode())
                    .as(name)
                    .isEqualTo(404);
        }
    }

    @Test
    void hasTheAccountsAndGrantsOfSql() throws Exception {
        server.run("CREATE USER u IDENTIFIED BY 'pé'; CREATE TABLE secret (n INT); GRANT SELECT ON db.t TO u");
        assertThat(status("sign-in", credentials("u", "wrong"))).isEqualTo(401);

        assertThat(status("sql", script("SELECT 1", "EDITOR")))
                .as("Basic credentials")
                .isEqualTo(401);
        String user = signIn("u", "pé");
        assertThat(rows(run(user, "SHOW TABLES"))).isEqualTo("[[\"t\"]]");
        assertThat(run(user, "SELECT * FROM secret").at("/error/code").asInt()).isEqualTo(1142);
        server.run("GRANT SELECT ON db.secret TO u");
        assertThat(rows(run(user, "SELECT COUNT(*) FROM secret"))).isEqualTo("[[\"0\"]]");
    }

    @Test
    void aSignInEndsWithItsPasswordItsAccountOrItsUse() throws Exception {
        server.run("CREATE USER a IDENTIFIED BY 'p'; CREATE USER b; CREATE USER c");
        List<String> ended = List.of(signIn("a", "p"), signIn("b", ""), signIn("c", ""));
        assertThat(ended).allMatch(this::isSignedIn);
        server.run("ALTER USER a IDENTIFIED BY 'q'; DROP USER b");
        json("POST", "/console/sign-out", "", ended.get(2));
        assertThat(ended).noneMatch(this::isSignedIn);

        server.clock.advance(Duration.ofHours(11));
        assertThat(isSignedIn(root)).isTrue();
        server.clock.advance(Duration.ofHours(13));
        assertThat(isSignedIn(root)).isFalse();
    }

    @Test
    void anAccountPushesOutOnlyItsOwnSignIns() throws Exception {
        server.run("CREATE USER u");
        String first = signIn("u", "");
        String last = first;
        for (int i = 0; i < 100; i++) {
            last = signIn("u", "");
        }
        assertThat(isSignedIn(first)).isFalse();
        assertThat(List.of(last, root)).allMatch(this::isSignedIn);
    }

    @Test
    void givesValuesAsExactText() throws Exception {
        JsonNode report = run(root, "SELECT 9223372036854775807, 1.10, NULL, '<b>\"😀', x'00ff', DATE '2031-01-02'");
        assertThat(rows(report))
                .isEqualTo("[[\"9223372036854775807\",\"1.10\",null,\"<b>\\\"😀\",\"0x00FF\",\"2031-01-02\"]]");
        assertThat(report.findValuesAsText("kind"))
                .containsExactly("NUMBER", "NUMBER", "TEXT", "TEXT", "BINARY", "TIME");
    }

    @Test
    void aScriptStopsAtItsFirstErrorAndSaysWhatEndedWithIt() throws Exception {
        JsonNode report =
                run(root, "INSERT INTO t VALUES (1); SET @a = 1; USE information_schema; SELEC; DELETE FROM db.t");
        assertThat(report.path("results")).hasSize(3);
        assertThat(report.at("/results/0/affectedRows").asInt()).isEqualTo(1);
        assertThat(report.at("/error/code").asInt()).isEqualTo(1064);
        assertThat(report.path("database").asText()).isEqualTo("information_schema");
        assertThat(report.path("stateEnded").asBoolean()).isTrue();
        assertThat(run(root, "BEGIN; INSERT INTO t VALUES (2)")
                        .at("/error/message")
                        .asText())
                .contains("rolled back");
        assertThat(run(root, "DROP TABLE IF EXISTS missing")
                        .at("/results/0/warnings/0/code")
                        .asInt())
                .isEqualTo(1051);
        assertThat(stored()).containsExactly("1");
        assertThat(server.parts().connections().activities()).hasSize(1);
    }

    @Test
    void aPlanRunsNothingAndAPageLeavesNoHistory() throws Exception {
        JsonNode plan =
                json("POST", "/console/sql", script("EXPLAIN SELECT 1; INSERT INTO t VALUES (1)", "PLAN"), root);
        assertThat(plan.at("/error/code").asInt()).isEqualTo(1064);
        assertThat(stored()).isEmpty();

        server.run("SET sql_log_off = 1");
        List<String> before = server.rows("SELECT statement FROM information_schema.queries WHERE state = 'FINISHED'");
        assertThat(rows(json("POST", "/console/sql", script("SELECT 7", "PAGE"), root)))
                .isEqualTo("[[\"7\"]]");
        assertThat(server.rows("SELECT statement FROM information_schema.queries WHERE state = 'FINISHED'"))
                .isEqualTo(before);
    }

    @Test
    void boundsWhatItTakesAndGives() throws Exception {
        server.run(TestServer.insert("t", 101, Integer::toString));
        JsonNode tall = run(root, "SELECT a.n FROM t a, t b").at("/results/0/grid");
        assertThat(tall.path("rows")).hasSize(10_000);
        assertThat(tall.path("cut").asText()).isEqualTo("ROWS");
        JsonNode wide =
                run(root, "SELECT REPEAT('x', 1000000 + n) FROM t WHERE n < 10").at("/results/0/grid");
        assertThat(wide.path("rows")).hasSize(8);
        assertThat(wide.path("cut").asText()).isEqualTo("BYTES");

        assertThat(run(root, "DELETE FROM t;".repeat(201)).at("/error/message").asText())
                .contains("200 statements");
        assertThat(status("sql", script("DELETE FROM t" + " ".repeat(256 << 10), "EDITOR"), root))
                .isEqualTo(413);
        for (String malformed : List.of("", "null", "[]", "{\"sql\":\"SELECT 1\"}", script("SELECT 1", "OTHER"))) {
            assertThat(status("sql", malformed, root)).as(malformed).isEqualTo(400);
        }
        assertThat(stored()).hasSize(101);
    }

    @Test
    void onlyItsOwnSignInCancelsARun() throws Exception {
        server.run(TestServer.insert("t", 100, Integer::toString));
        Future<JsonNode> report = started(ENDLESS + "; DELETE FROM t");
        String cancel = "{\"id\":\"run\"}";
        assertThat(json("POST", "/console/cancel", cancel, signIn("root", ""))
                        .path("found")
                        .asBoolean())
                .isFalse();
        assertThat(json("POST", "/console/cancel", cancel, root).path("found").asBoolean())
                .isTrue();
        assertThat(report.get().at("/error/code").asInt()).isEqualTo(1317);
        assertThat(stored()).hasSize(100);
    }

    @Test
    void refusesOtherSitesPages() throws Exception {
        String insert = script("INSERT INTO t VALUES (1)", "EDITOR");
        for (String header : List.of("Origin: https://other.example", "Sec-Fetch-Site: same-site")) {
            HttpResponse<String> response = send("POST", "/console/sql", insert.getBytes(UTF_8), root, header);
            assertThat(response.statusCode()).isEqualTo(403);
            assertThat(response.body()).contains("--http-host");
        }
        assertThat(stored()).isEmpty();
        server.frontend().settings().allowHttpHosts(List.of("other.example"));
        json("POST", "/console/sql", insert, root, "Origin: https://other.example");
        assertThat(stored()).containsExactly("1");
    }

    @Test
    void onlyAPageOfTheSameOriginCanSendTheConsolesHeader() throws Exception {
        HttpResponse<String> asked = send(
                "OPTIONS",
                "/console/sql",
                NOTHING,
                "Origin: https://other.example",
                "Access-Control-Request-Method: POST",
                "Access-Control-Request-Headers: varve-console");
        assertThat(asked.statusCode()).isEqualTo(403);
        assertThat(asked.headers().map().keySet()).noneMatch(name -> name.startsWith("access-control"));
        for (String proxy : List.of("https://proxy.example", "http://192.0.2.7:8080", "http://localhost")) {
            assertThat(status("history", "", root, "Origin: " + proxy, "Varve-Console: 1"))
                    .as(proxy)
                    .isEqualTo(200);
            assertThat(status("history", "", root, "Origin: " + proxy))
                    .as(proxy)
                    .isEqualTo(403);
        }
        for (String other : List.of("http://rebound.example", "null")) {
            assertThat(status("history", "", root, "Origin: " + other, "Varve-Console: 1"))
                    .as(other)
                    .isEqualTo(403);
        }
    }

    @Test
    void aSlowAnswerBeginsWithSpaces() throws Exception {
        server.run("DO GET_LOCK('slow', 0)");
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port() + "/console/sql"))
                .headers("Authorization", root.substring(root.indexOf("Bearer")), "Varve-Heartbeat", "100")
                .POST(HttpRequest.BodyPublishers.ofString(script("SELECT GET_LOCK('slow', 60)", "EDITOR")))
                .build();
        try (InputStream body = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofInputStream())
                .body()) {
            assertThat(body.readNBytes(2)).asString().isEqualTo("  ");
            server.run("DO RELEASE_LOCK('slow')");
            assertThat(rows(new ObjectMapper().readTree(body))).isEqualTo("[[\"1\"]]");
        }
    }

    @Test
    void historyHoldsTheLatestDistinctRunsOfTheEditor() throws Exception {
        for (int i = 0; i <= 100; i++) {
            run(root, "DO " + i);
        }
        run(root, "DO 50");
        json("POST", "/console/sql", script("SELECT 'of a page'", "PAGE"), root);
        assertThat(json("POST", "/console/history", "", signIn("root", "")).findValuesAsText("sql"))
                .hasSize(100)
                .doesNotHaveDuplicates()
                .startsWith("DO 50", "DO 100")
                .endsWith("DO 1");
    }

    @Test
    void listsTheFunctions() throws Exception {
        assertThat(server.rows("SHOW BUILTIN FUNCTIONS"))
                .contains("COUNT", "DATE_TRUNC", "ROW_NUMBER")
                .doesNotContain("AND");
        assertThat(server.rows("SHOW BUILTIN FUNCTIONS LIKE 'ata%'")).containsExactly("ATAN", "ATAN2");
    }

    private Future<JsonNode> started(String sql) {
        FutureTask<JsonNode> report = new FutureTask<>(() -> run(root, sql));
        new Thread(report).start();
        await().until(() -> server.parts().queue().running() == 1);
        return report;
    }

    /** Returns the header that later requests need. */
    private String signIn(String user, String password) throws Exception {
        return "Authorization: Bearer "
                + json("POST", "/console/sign-in", credentials(user, password))
                        .path("token")
                        .asText();
    }

    private boolean isSignedIn(String header) {
        return assertDoesNotThrow(() -> status("cancel", "{\"id\":\"\"}", header)) == 200;
    }

    private JsonNode run(String header, String sql) throws Exception {
        return json("POST", "/console/sql", script(sql, "EDITOR"), header);
    }

    private int status(String action, String body, String... headers) throws Exception {
        return send("POST", "/console/" + action, body.getBytes(UTF_8), headers).statusCode();
    }

    private static String credentials(String user, String password) {
        return Reply.object().put("user", user).put("password", password).toString();
    }

    private static String script(String sql, String purpose) {
        return Reply.object()
                .put("id", "run")
                .put("sql", sql)
                .put("database", "db")
                .put("purpose", purpose)
                .toString();
    }

    private static String rows(JsonNode report) {
        assertThat(report.path("error").isNull()).as(report.toString()).isTrue();
        return report.at("/results/0/grid/rows").toString();
    }
}
