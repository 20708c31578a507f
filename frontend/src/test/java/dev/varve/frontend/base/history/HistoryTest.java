package dev.varve.frontend.base.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.frontend.Client;
import dev.varve.frontend.ServerTest;
import dev.varve.frontend.base.client.Result;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HistoryTest extends ServerTest {
    private static final String QUERIES = " FROM information_schema.queries";

    @BeforeEach
    void createTable() {
        server.run("CREATE TABLE t (d DATE, v INT)" + BY_DAY);
    }

    @Test
    void aStatementIsListedWhileItRunsAndAfterItEnds() {
        server.run("INSERT INTO t VALUES (" + day(0) + ", 1), (" + day(1) + ", 2)");
        Client other = server.connect();
        String asked =
                "SELECT state, duration_ms, row_count, error_code" + QUERIES + " WHERE statement = 'SELECT v FROM t'";
        Result.Rows rows = other.open("SELECT v FROM t");
        server.clock.advance(Duration.ofMillis(70));
        assertThat(server.rows(asked)).containsExactly("RUNNING 70 0 NULL");
        Client.drain(rows);
        assertThat(server.rows(asked)).containsExactly("FINISHED 70 2 NULL");
        other.assertFails(1054, "SELECT w FROM t");
        assertThat(server.rows("SELECT user, db, state, error_code" + QUERIES + " WHERE statement = 'SELECT w FROM t'"))
                .containsExactly("root db FAILED 1054");
    }

    @Test
    void onlyItsOwnerOrAnAdministratorSeesAndKillsAQuery() {
        server.run("CREATE USER ann; GRANT SELECT ON db.* TO ann");
        Client ann = server.connect("ann", "localhost");
        Result.Rows rows = server.connect().open("SELECT 7");
        String asked = "SELECT query_id" + QUERIES + " WHERE statement = 'SELECT 7'";
        String id = server.rows(asked).get(0);
        assertThat(ann.rows(asked)).isEmpty();
        ann.assertFails(1095, "KILL QUERY '" + id + "'");
        server.run("KILL QUERY '" + id + "'");
        assertThatThrownBy(() -> Client.drain(rows)).hasMessageContaining("interrupted");
        assertThat(server.rows("SELECT state" + QUERIES + " WHERE query_id = '" + id + "'"))
                .containsExactly("CANCELLED");
        server.assertFails(1094, "KILL QUERY '" + id + "'");
    }

    @Test
    void loadsAndCompactionsAreListed() {
        server.run("INSERT INTO t WITH LABEL one VALUES (" + day(0) + ", 1)");
        server.connect().load("LOAD DATA LOCAL INFILE 'f' INTO TABLE t", "2031-01-01\t2\n2031-01-01\t3\n");
        server.assertFails(1366, "INSERT INTO t VALUES (" + day(0) + ", 'x')");
        server.compact();
        server.run("DELETE FROM t WHERE v = 1");
        assertThat(server.rows(
                        "SELECT type, label, table_name, state, row_count, error_code FROM information_schema.loads"))
                .containsExactlyInAnyOrder(
                        "INSERT one t FINISHED 1 NULL",
                        "LOAD DATA NULL t FINISHED 2 NULL",
                        "INSERT NULL t FAILED 0 1366",
                        "UPDATE OR DELETE NULL t FINISHED 1 NULL");
        assertThat(
                        server.rows(
                                "SELECT partition_name, state, input_rowsets, input_rows, output_rowsets, output_rows FROM information_schema.compactions"))
                .containsExactly("p20310101 FINISHED 2 3 1 3");
    }

    @Test
    void aFloodOfQuickStatementsKeepsTheListBoundedAndTheFailuresInIt() {
        server.assertFails(1146, "SELECT * FROM gone");
        server.run("SET @a = 1;".repeat(2 * History.MOST_KEPT));
        assertThat(server.rows("SELECT state, COUNT(*)" + QUERIES + " GROUP BY 1"))
                .containsExactlyInAnyOrder("FAILED 1", "FINISHED " + History.MOST_KEPT, "RUNNING 1");
    }

    @Test
    void aQuietSessionHidesOnlyQuickReads() {
        Client quiet = server.connect();
        quiet.run("SET sql_log_off = 1");
        quiet.run("SELECT 'quiet'");
        quiet.run("CREATE DATABASE quiet");
        quiet.assertFails(1054, "SELECT quiet");
        assertThat(quiet.rows("SELECT statement" + QUERIES + " WHERE statement LIKE '%quiet%'"))
                .containsExactlyInAnyOrder("CREATE DATABASE quiet", "SELECT quiet");
    }

    @Test
    void noPasswordOrRowReachesTheTablesOrTheLog() {
        server.run("ADMIN SET FRONTEND CONFIG ('qe_slow_log_ms' = '0')");
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream original = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            server.run("SELECT 'two\nlines'");
            server.run("SELECT 1; CREATE USER ann IDENTIFIED BY 'hunter2'");
            server.run("set password for ann = 'hunter2'");
            server.run("SET @s = 'ALTER USER ann IDENTIFIED BY ''hunter2'' '");
            server.assertFails(1064, "CREATE USER bob IDENTIFED BY 'hunter2'");
            server.assertFails(1064, "ALTER USER ann IDENTIFIED BY hunter2");
            server.assertFails(1064, "/*" + " ".repeat(5000) + "*/ CREATE USER bob IDENTIFIED 'hunter2'");
            server.assertFails(1193, "SET PASWORD = 'hunter2'");
            server.assertFails(1064, "SET PASWORD FOR ann = 'it's hunter2'");
            server.assertFails(1064, "CRATE USR bob IDENTIFED BY \u2018hunter2\u2019");
            server.assertFails(1064, "SELECT 1; SELEC \"hunter2\" -- 'hunter2'");
            server.run("CREATE TABLE p (k VARCHAR(20) PRIMARY KEY, v INT)");
            server.run("INSERT INTO p VALUES ('o''hunter2', 86753), (\"hunter2\", -8.6753e+4)");
            server.run("INSERT INTO p /* don't */ VALUES ('x', 86753) /* won't */");
            server.run("UPDATE p SET v = 86753 WHERE k = 'hunter2'");
            server.run("PREPARE s FROM 'DELETE FROM p WHERE v = -86753'");
            server.assertFails(1062, "INSERT INTO p VALUES ('o''hunter2', 1)");
            server.assertFails(1366, "INSERT INTO p VALUES ('k', 'hunter2')");
            server.assertFails(1366, "ALTER TABLE p MODIFY k INT");
            server.assertFails(1406, "INSERT INTO p VALUES ('" + "hunter2 ".repeat(1000) + "', 1)");
            assertThatThrownBy(() -> server.connect().load("LOAD DATA LOCAL INFILE 'f' INTO TABLE p", "k\t86753x"))
                    .hasMessageContaining("86753");
        } finally {
            System.setErr(original);
        }
        String id = server.rows("SELECT query_id" + QUERIES + " WHERE statement LIKE 'SELECT _two%'")
                .get(0);
        assertThat(log.toString(UTF_8))
                .contains("SlowQuery - {\"query_id\":\"" + id, "two\\nlines", "CREATE USER ann <hidden>")
                .contains("INSERT INTO p VALUES (?, ?), (?, -?)", "SET PASWORD = ?", "Duplicate entry ? for key")
                .contains("Incorrect integer value: ? for column 'v' at row 1", "column 'v' at row 1 (line 1, value ?")
                .doesNotContain("hunter2", "86753", "8.6753");
        for (String table : List.of("queries", "loads")) {
            assertThat(server.rows("SELECT * FROM information_schema." + table))
                    .noneMatch(row -> row.contains("hunter2") || row.contains("86753"));
        }
    }

    @Test
    void eachStatementOfAScriptHasItsOwnTextAndAResultThatIsLeftHasFinished() {
        server.run("SELECT 'a';\n /* tag */ SELECT 'b;' ;;");
        server.connect().open("SELECT 'c' UNION ALL SELECT 'd'").close();
        assertThat(server.rows("SELECT state, statement" + QUERIES
                        + " WHERE statement RLIKE 'T .[abc]' AND state <> 'RUNNING'"))
                .containsExactly(
                        "FINISHED SELECT 'a'",
                        "FINISHED /* tag */ SELECT 'b;'",
                        "FINISHED SELECT 'c' UNION ALL SELECT 'd'");
    }
}
