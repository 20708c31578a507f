package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsoleUploadTest extends HttpTest {
    private static final String CSV = "a,b\n1,x\n2,yy\n";

    private String who;

    @BeforeEach
    void signInWithTheLeastPrivileges() throws Exception {
        server.run("CREATE USER u; GRANT CREATE, INSERT ON db.t TO u");
        who = signIn();
    }

    @Test
    void theLoadIsOneStatementWhoseTokenIsNeverShown() throws Exception {
        assertThat(create(sent("f.csv", CSV), "t", "VARCHAR(2)")
                        .at("/results/0/affectedRows")
                        .asInt())
                .isEqualTo(2);
        assertThat(server.rows("SELECT b FROM t ORDER BY 1")).containsExactly("x", "yy");
        assertThat(server.rows("SELECT statement FROM information_schema.queries WHERE statement LIKE 'CREATE TABLE%'"))
                .singleElement()
                .asString()
                .endsWith("FILES('upload_token' = \"***\")");
    }

    @Test
    void aLoadThatFailsLeavesNeitherTableNorFile() throws Exception {
        String id = sent("f.csv", CSV);
        assertThat(error(create(id, "t", "VARCHAR(1)"))).contains("f.csv line 3", "too long");
        assertThat(isHeld(id, who)).isFalse();
        assertThat(error(create(sent("f.csv", CSV), "t", "TEXT) AS SELECT 1 -- ")))
                .contains("is not a column type");
        assertThat(error(create(sent("f.csv", CSV), "other", "TEXT"))).contains("denied");
        assertThat(server.rows("SHOW TABLES")).isEmpty();
    }

    @Test
    void theTokenOpensNoOtherFile() throws Exception {
        for (String properties :
                List.of("'upload_token' = 'x'", "'upload_token' = 'x', 'path' = 'file:///absent.csv'")) {
            ObjectNode script = Reply.object()
                    .put("id", "")
                    .put("sql", "SELECT * FROM FILES(" + properties + ")")
                    .put("database", "")
                    .put("purpose", "EDITOR");
            assertThat(error(post("sql", script)))
                    .contains(properties.contains("path") ? "FILE privilege" : "No upload has this token");
        }
    }

    @Test
    void refusesWhatIsPastItsLimits() throws Exception {
        assertThat(error(begin("f.csv", (1L << 30) + 1))).contains("up to 1 GiB");
        assertThat(error(part(begin("f.csv", 2).path("id").asText(), 0, "abc"))).contains("More bytes");
        assertThat(error(part(begin("f.csv", 2).path("id").asText(), 1, "a"))).contains("starts at byte 1");
        assertThat(error(preview(begin("f.csv", 2).path("id").asText()))).contains("Only a part");
    }

    @Test
    void aFileIsOneSignInsAndGoesWhenIdleOrPushedOut() throws Exception {
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            ids.add(sent("f.csv", CSV));
        }
        assertThat(isHeld(ids.get(0), who)).isFalse();
        assertThat(isHeld(ids.get(1), signIn())).isFalse();
        assertThat(isHeld(ids.get(1), who)).isTrue();
        server.clock.advance(Duration.ofMinutes(16));
        assertThat(isHeld(ids.get(2), who)).isFalse();
    }

    @Test
    void namesTheCauseOfABadFileInTheFormsTerms() throws Exception {
        assertThat(error(preview(sent("f.csv", "")))).isEqualTo("f.csv is empty");
        assertThat(error(preview(sent("f.dat", CSV)))).endsWith("does not tell its format. Set “Format”.");
        assertThat(error(preview(sent("f.csv", "1,2\n3,4\n"))))
                .endsWith("name the columns. Set “Header line” or “Column names”.");
        assertThat(error(preview(sent("f.csv", "a,A\n3,4\n")))).endsWith("is named twice. Set “Column names”.");
        assertThat(error(preview(sent("f.csv", "a,b\n1,2\n3,\"4\n")))).endsWith("never closed. Set “Quotes”.");
        assertThat(error(preview(sent("f.csv.gz", CSV)))).containsIgnoringCase("gz format");
        assertThat(error(preview(sent("f.parquet", CSV))))
                .contains("Cannot read f.parquet")
                .doesNotContain("/");
    }

    private String signIn() throws Exception {
        return "Authorization: Bearer "
                + json("POST", "/console/sign-in", "{\"user\":\"u\",\"password\":\"\"}")
                        .path("token")
                        .asText();
    }

    private JsonNode post(String action, ObjectNode body) throws Exception {
        return json("POST", "/console/" + action, body.toString(), who);
    }

    private JsonNode begin(String name, long size) throws Exception {
        return post(
                "upload/begin",
                Reply.object()
                        .put("name", name)
                        .put("size", size)
                        .put("database", "db")
                        .put("table", "t"));
    }

    private JsonNode part(String id, long offset, String text) throws Exception {
        return json("POST", "/console/upload/part?id=" + id + "&offset=" + offset, text, who);
    }

    private String sent(String name, String text) throws Exception {
        String id = begin(name, text.length()).path("id").asText();
        assertThat(part(id, 0, text)).isEmpty();
        return id;
    }

    private static ObjectNode reading(String id) {
        ObjectNode request = Reply.object().put("id", id);
        ObjectNode reading = request.putObject("reading").put("quotes", "DOUBLED");
        List.of("format", "encoding", "separator", "headerLine", "columns", "nulls", "decimal", "dateOrder")
                .forEach(name -> reading.put(name, ""));
        return request;
    }

    private JsonNode preview(String id) throws Exception {
        return post("upload/preview", reading(id));
    }

    private boolean isHeld(String id, String signIn) throws Exception {
        return send("POST", "/console/upload/preview", reading(id).toString().getBytes(UTF_8), signIn)
                        .statusCode()
                != 410;
    }

    private JsonNode create(String id, String table, String type) throws Exception {
        ObjectNode request = reading(id).put("run", "");
        request.putObject("table")
                .put("database", "db")
                .put("name", table)
                .put("partitionBy", "")
                .putArray("columns")
                .addObject()
                .put("source", "b")
                .put("name", "b")
                .put("type", type);
        return post("upload/load", request);
    }

    private static String error(JsonNode answer) {
        return answer.at("/error/message").asText();
    }
}
