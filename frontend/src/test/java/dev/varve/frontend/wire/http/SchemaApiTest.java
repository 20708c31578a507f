package dev.varve.frontend.wire.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemaApiTest extends HttpTest {
    private static final String QUERY = "/api/query/default_cluster/db";
    private static final String CHECK = "/api/enable_light_schema_change/db/t";

    @BeforeEach
    void create() {
        server.run("CREATE TABLE t (k INT); INSERT INTO t VALUES (1)");
    }

    private static String body(String sql) {
        return Reply.object().put("stmt", sql).toString();
    }

    private JsonNode query(String sql) throws Exception {
        return json("POST", QUERY, body(sql));
    }

    @Test
    void aStatementRunsAndGivesItsRows() throws Exception {
        assertThat(json("GET", CHECK, "{}").path("code").asInt(-1)).isZero();
        assertThat(query("ALTER TABLE t ADD n INT").at("/data/type").asText()).isEqualTo("exec_status");
        JsonNode data = query("SELECT * FROM t").path("data");
        assertThat(data.at("/meta/1/name").asText()).isEqualTo("n");
        assertThat(data.path("data").toString()).isEqualTo("[[\"1\",null]]");
    }

    @Test
    void aBadRequestGetsItsReason() throws Exception {
        assertThat(query("ALTER TABLE t ADD k INT").path("msg").asText()).contains("1060");
        assertThat(query("DELETE FROM t; DROP TABLE t").path("msg").asText()).contains("1064");
        for (String bad : List.of("", "null", "{", "[]", "{\"stmt\": 1}")) {
            assertThat(json("POST", QUERY, bad).path("code").asInt()).as(bad).isEqualTo(1);
        }
        assertThat(json("GET", CHECK + "x", "").path("msg").asText()).contains("doesn't exist");
        assertThat(stored()).containsExactly("1");
    }

    @Test
    void theCallerNeedsItsOwnPrivilegesAndMayNotBeAPage() throws Exception {
        byte[] drop = body("DROP TABLE t").getBytes(UTF_8);
        for (String header : List.of("Origin: http://127.0.0.1:" + port(), "Sec-Fetch-Site: cross-site")) {
            assertThat(send("POST", QUERY, drop, header).statusCode()).isEqualTo(403);
            assertThat(send("GET", CHECK, drop, header).statusCode()).isEqualTo(403);
        }
        assertThat(send("GET", QUERY, drop).statusCode()).isEqualTo(404);
        server.run("CREATE USER ann IDENTIFIED BY 'secret'; GRANT SELECT ON db.t TO ann");
        account = "ann:wrong";
        assertThat(send("POST", QUERY, drop).statusCode()).isEqualTo(401);
        account = "ann:secret";
        assertThat(query("ALTER TABLE t ADD n INT").path("msg").asText()).contains("1142");
        assertThat(json("GET", CHECK, "").path("code").asInt()).isEqualTo(1);
        assertThat(stored()).containsExactly("1");
    }

    @Test
    void columnsHaveTheSizesThatStarRocksSinkAsksFor() {
        server.run("CREATE TABLE u (s VARCHAR(9), d DECIMAL(12, 3), j JSON)");
        assertThat(
                        server.rows(
                                "SELECT column_size, decimal_digits FROM information_schema.columns WHERE table_name = 'u' ORDER BY ordinal_position"))
                .containsExactly("9 NULL", "12 3", "NULL NULL");
    }
}
