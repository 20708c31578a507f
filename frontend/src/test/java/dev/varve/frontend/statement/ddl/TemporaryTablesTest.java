package dev.varve.frontend.statement.ddl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.session.ClientSession;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryTablesTest {
    @TempDir
    Path folder;

    @Test
    void onlyItsConnectionSeesOneAndNoViewDoes() {
        try (TestServer server = new TestServer(folder, 1)) {
            server.run(
                    "CREATE TABLE t (n INT); INSERT INTO t VALUES (1); CREATE VIEW v AS SELECT n FROM t; CREATE USER guest; GRANT SELECT ON db.v TO guest");
            Client guest = server.connect("guest", "localhost");
            guest.assertFails(1044, "CREATE TEMPORARY TABLE t (n INT)");
            server.run("GRANT CREATE TEMPORARY TABLES ON db.* TO guest");
            guest.assertFails(1142, "CREATE TEMPORARY TABLE t AS SELECT n FROM t");
            assertThat(server.rows("SELECT n FROM t")).containsExactly("1");
            guest.run("CREATE TEMPORARY TABLE t (n INT); INSERT INTO t VALUES (2); UPDATE t SET n = 3");
            assertThat(guest.rows("SELECT n FROM t")).containsExactly("3");
            assertThat(guest.rows("SHOW COLUMNS FROM t")).hasSize(1);
            assertThat(guest.rows("SELECT n FROM v")).containsExactly("1");
            assertThat(server.rows("SELECT n FROM t")).containsExactly("1");
            guest.assertFails(1235, "RENAME TABLE t TO mine");
            guest.assertFails(1235, "PURGE TABLE t");
            guest.run("TRUNCATE t; DROP TABLE t");
            guest.assertFails(1142, "SELECT n FROM t");
            assertThat(server.rows("SELECT n FROM t")).containsExactly("1");
        }
    }

    @Test
    void itGoesWithItsConnectionOrItsServer() {
        try (TestServer server = new TestServer(folder, 1)) {
            String create =
                    "CREATE TEMPORARY TABLE db.t AS SELECT generate_series n FROM TABLE(generate_series(1, 100000))";
            ClientSession session = server.frontend().sessions().open(77, "root", "localhost", () -> {});
            new Client(session).run(create);
            server.run(create);
            assertThat(filesAfterCollecting(server)).isEqualTo(2);
            session.close();
            assertThat(filesAfterCollecting(server)).isEqualTo(1);
            assertThat(server.rows("SELECT COUNT(n) FROM t")).containsExactly("100000");
            server.restart();
            assertThat(filesAfterCollecting(server)).isZero();
        }
    }

    private static int filesAfterCollecting(TestServer server) {
        server.frontend().jobs().runOnce("temporary_tables");
        server.collectKeepingVersions();
        return server.files().size();
    }

    @Test
    void aQueryOfOneCanBeExplained() {
        try (TestServer server = new TestServer(folder, 1)) {
            server.run("CREATE TEMPORARY TABLE t (n INT); INSERT INTO t VALUES (1)");
            for (String sql : List.of("EXPLAIN TABLE t", "EXPLAIN ANALYZE SELECT n FROM t WHERE n > 0")) {
                assertThat(server.rows(sql)).anyMatch(line -> line.contains("Scan temporary table db.t"));
            }
        }
    }
}
