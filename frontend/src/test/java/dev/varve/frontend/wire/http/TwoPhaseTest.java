package dev.varve.frontend.wire.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TwoPhaseTest extends HttpTest {
    private static final String PREPARE = "two_phase_commit: true";

    /** Too large to be inline, so that its file must be kept. */
    private static final String LARGE = "2031-01-01\t1\n".repeat(50_000);

    @BeforeEach
    void create() {
        server.run("CREATE TABLE t (d DATE NOT NULL, n INT)" + BY_DAY);
    }

    private JsonNode decide(String operation, String which) throws Exception {
        return json("PUT", "/api/db/_stream_load_2pc", "", "txn_operation: " + operation, which);
    }

    private String step(String name, String body, String header) throws Exception {
        return json(
                        name.equals("load") ? "PUT" : "POST",
                        "/api/transaction/" + name,
                        body,
                        "label: l",
                        "db: db",
                        "table: t",
                        header)
                .path("Status")
                .asText();
    }

    private String step(String name) throws Exception {
        return step(name, "", "format: csv");
    }

    private String state() throws Exception {
        return json("GET", "/api/db/get_load_state?label=l", "").path("state").asText();
    }

    @Test
    void aPreparedLoadIsInvisibleAndOutlastsARestartASweepAndANewColumn() throws Exception {
        String id = loaded(LARGE + "2031-01-02\t2", PREPARE, "label: l")
                .path("TxnId")
                .asText();
        restart();
        server.collect();
        server.run("ALTER TABLE t ADD COLUMN m INT DEFAULT 3");
        assertThat(server.partitions("t")).isEmpty();
        assertThat(state()).isEqualTo("PREPARED");
        assertThat(load("", PREPARE, "label: l").path("ExistingJobStatus").asText())
                .isEqualTo("PRECOMMITTED");

        assertThat(decide("commit", "txn_id: " + id).path("status").asText()).isEqualTo("Success");
        restart();
        assertThat(state()).isEqualTo("VISIBLE");
        assertThat(server.rows("SELECT COUNT(*), SUM(n), MIN(m) FROM t")).containsExactly("50001 50002 3");
        for (String operation : List.of("commit", "abort")) {
            assertThat(decide(operation, "txn_id: " + id).path("msg").asText())
                    .isEqualTo("transaction [" + id + "] is already visible, not pre-committed.");
        }
    }

    @Test
    void anAbortOrADayLeavesNothingAndFreesTheLabel() throws Exception {
        loaded(LARGE, PREPARE, "label: l");
        assertThat(decide("abort", "label: l").path("status").asText()).isEqualTo("Success");
        assertThat(state()).isEqualTo("ABORTED");
        loaded(LARGE, PREPARE, "label: l");
        server.clock.advance(Duration.ofDays(1));
        server.frontend().jobs().runOnce("retention");
        assertThat(decide("commit", "label: l").path("status").asText()).isEqualTo("Fail");
        server.collect();
        assertThat(server.files()).isEmpty();
        assertThat(stored()).isEmpty();
    }

    @Test
    void aRewriteConvertsPreparedLoadsOrFailsIfTheyDoNotFit() throws Exception {
        loaded(LARGE, PREPARE, "label: l");
        loaded("2031-01-02\t300", PREPARE, "label: unfit");
        assertThat(server.assertFails(1264, "ALTER TABLE t MODIFY n TINYINT")).contains("prepared load 'unfit'");
        assertThat(server.assertFails(1062, "ALTER TABLE t ADD UNIQUE (d, n)")).contains("prepared load 'l'");
        server.run("ALTER TABLE t MODIFY n CHAR(3)");
        decide("abort", "label: unfit");
        server.run("ALTER TABLE t MODIFY n DECIMAL(2, 1)");
        restart();
        server.collect();
        assertThat(decide("commit", "label: l").path("status").asText()).isEqualTo("Success");
        assertThat(server.rows("SELECT COUNT(*), SUM(n) FROM t")).containsExactly("50000 50000.0");
    }

    @Test
    void preparedDeletesAndPartialUpdatesOutlastARewrite() throws Exception {
        server.run(
                "DROP TABLE t; CREATE TABLE t (k INT NOT NULL, a TEXT, b TEXT) UNIQUE KEY (k); INSERT INTO t VALUES (1, '01', '01'), (2, '02', '02')");
        loaded("1\t\t\t1\n3\t03\t03\t0", PREPARE, "label: deletes", "columns: k, a, b, __DORIS_DELETE_SIGN__");
        loaded("2\t020", PREPARE, "label: partial", "columns: k, a", "partial_columns: true");
        server.run("ALTER TABLE t MODIFY a INT, MODIFY b INT, ADD n INT DEFAULT 5; UPDATE t SET n = 6");
        decide("commit", "label: deletes");
        decide("commit", "label: partial");
        assertThat(stored()).containsExactly("2 20 2 6", "3 3 3 5");
    }

    @Test
    void eachRequestOfATransactionGivesTheColumnsOfItsTime() throws Exception {
        step("begin");
        step("load", "2031-01-01\t1", "format: csv");
        server.run("ALTER TABLE t ADD m INT DEFAULT 3, MODIFY n DECIMAL(2, 1)");
        step("load", "2031-01-02\t2\t4", "format: csv");
        server.run("INSERT INTO t VALUES ('2031-01-03', 3, 5); ALTER TABLE t MODIFY m TINYINT");
        assertThat(List.of(step("prepare"), step("commit"))).containsOnly("OK");
        assertThat(stored()).containsExactly("2031-01-01 1.0 3", "2031-01-02 2.0 4", "2031-01-03 3.0 5");
    }

    @Test
    void itsBoundsAreReservedAndRemadeIfDropped() throws Exception {
        server.run("DROP TABLE t; CREATE TABLE t (n INT) PARTITION BY RANGE (n) (PARTITION p VALUES [(0), (10)))");
        loaded("5", PREPARE, "label: l");
        server.run("ALTER TABLE t DROP PARTITION p");
        assertThatThrownBy(() -> server.run("ALTER TABLE t ADD PARTITION q VALUES [(0), (3))"))
                .hasMessageContaining("prepared load 'l'");
        decide("commit", "label: l");
        assertThat(stored()).containsExactly("5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRUNCATE t", "ALTER TABLE t AUTO_INCREMENT = 1"})
    void itsNumbersAreNotDrawnAgain(String reset) throws Exception {
        server.run("DROP TABLE t; CREATE TABLE t (id INT AUTO_INCREMENT, n INT)");
        loaded("5\n6", PREPARE, "label: l", "columns: n");
        server.run(reset + "; INSERT INTO t (n) VALUES (7)");
        decide("commit", "label: l");
        assertThat(server.rows("SELECT * FROM t ORDER BY n")).containsExactly("1 5", "2 6", "3 7");
    }

    @Test
    void onlyAnAccountThatMayInsertDecides() throws Exception {
        loaded(LARGE, PREPARE, "label: l");
        server.run("CREATE USER u; GRANT SELECT ON db.* TO u");
        account = "u:";
        assertThat(decide("abort", "label: l").path("msg").asText()).contains("denied");
        assertThat(step("rollback")).isEqualTo("FAILED");
        assertThat(state()).isEqualTo("PREPARED");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTransactionCommitsItsRequestsAsOne(boolean prepared) throws Exception {
        assertThat(step("begin")).isEqualTo("OK");
        assertThat(step("begin")).isEqualTo("LABEL_ALREADY_EXISTS");
        assertThat(step("load", "2031-01-01,1", "column_separator: ,")).isEqualTo("OK");
        assertThat(step("load", "{\"d\": \"2031-01-02\"}", "format: json")).isEqualTo("OK");
        if (prepared) {
            assertThat(step("prepare")).isEqualTo("OK");
            restart();
        }
        assertThat(stored()).isEmpty();
        assertThat(List.of(step("commit"), step("commit"), step("rollback"))).containsExactly("OK", "OK", "FAILED");
        assertThat(stored()).containsExactly("2031-01-01 1", "2031-01-02 NULL");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rollback", "bad row", "timeout"})
    void aTransactionThatEndsOtherwiseLeavesNothing(String ending) throws Exception {
        step("begin");
        step("load", LARGE, "format: csv");
        switch (ending) {
            case "rollback" -> step("rollback");
            case "bad row" -> step("load", "never\t1", "format: csv");
            default -> {
                server.clock.advance(Duration.ofMinutes(10));
                server.parts().namedLoads().expire();
            }
        }
        assertThat(step("commit")).isEqualTo("TXN_NOT_EXISTS");
        assertThat(server.files()).isEmpty();
    }

    @Test
    void aRollbackThatLosesToARunningCommitSaysSo() throws Exception {
        step("begin");
        step("load", "2031-01-01\t1", "format: csv");
        FutureTask<String> rollback = new FutureTask<>(() -> step("rollback"));
        server.storeHooks.before("write", () -> {
            new Thread(rollback).start();
            await().until(() -> Thread.getAllStackTraces().values().stream()
                    .anyMatch(stack ->
                            stack.length > 0 && stack[0].getMethodName().equals("abort")));
        });
        assertThat(step("commit")).isEqualTo("OK");
        assertThat(rollback.get()).isEqualTo("FAILED");
    }

    @Test
    void aLoadWaitsForALockNoLongerThanItsTimeout() throws Exception {
        server.run("LOCK TABLES t WRITE");
        assertThat(refused("2031-01-01\t1", "timeout: 1")).contains("Lock wait timeout");
    }

    @Test
    void everyAnswerRepeatsThatTheLoadHasTwoPhases() throws Exception {
        assertThat(List.of(
                        loaded("", PREPARE, "label: l"),
                        load("", PREPARE, "label: l"),
                        load("bad", PREPARE),
                        json("PUT", "/api/db/none/_stream_load", "", PREPARE)))
                .extracting(answer -> answer.path("TwoPhaseCommit").textValue())
                .containsOnly("true");
    }

    @Test
    void showTransactionListsTheLabelsOfADatabase() throws Exception {
        long id = loaded("2031-01-01\t1", "label: done").path("TxnId").asLong();
        loaded("2031-01-01\t2", PREPARE, "label: ready");
        step("begin");
        server.run("CREATE DATABASE other; CREATE USER u; GRANT SELECT ON db.* TO u");
        assertThat(server.rows("SHOW TRANSACTION"))
                .extracting(row -> row.split(" ", -1)[1] + " " + row.split(" ", -1)[2])
                .containsExactly("done VISIBLE", "ready PRECOMMITTED", "l PREPARE");
        for (String condition : List.of("ID = " + id, "LABEL LIKE 'do%'", "STATUS = 'visible'")) {
            assertThat(server.rows("SHOW TRANSACTION FROM db WHERE " + condition))
                    .singleElement()
                    .asString()
                    .startsWith(id + " done");
        }
        assertThat(server.rows("SHOW TRANSACTION FROM other")).isEmpty();
        server.connect("u", "%").assertFails(1044, "SHOW TRANSACTION FROM other");
    }
}
