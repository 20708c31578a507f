package dev.varve.frontend.catalog.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RolesTest {
    @TempDir
    Path folder;

    private TestServer server;

    @BeforeEach
    void start() {
        server = new TestServer(folder, 1);
        server.run(
                "CREATE TABLE t (n INT); CREATE ROLE reader, writer; GRANT SELECT ON db.* TO reader; GRANT INSERT ON TABLE db.t TO ROLE writer; GRANT reader TO writer");
        server.run("CREATE USER analyst DEFAULT ROLE reader; GRANT writer TO USER analyst");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void onlyActiveRolesCountAndARevokeHoldsAtOnce() {
        server.restart();
        Client analyst = server.connect("analyst", "localhost");
        assertThat(analyst.rows("SELECT CURRENT_ROLE(), COUNT(*) FROM t")).containsExactly("`reader`@`%` 0");
        analyst.assertFails(1142, "INSERT INTO t VALUES (1)");
        analyst.run("SET ROLE writer; INSERT INTO t SELECT COUNT(*) FROM t; SET ROLE NONE");
        analyst.assertFails(1142, "SELECT COUNT(*) FROM t");
        analyst.run("SET ROLE ALL EXCEPT reader; SELECT COUNT(*) FROM t");
        server.run("REVOKE writer FROM analyst");
        analyst.assertFails(1142, "SELECT COUNT(*) FROM t");
        analyst.assertFails(3530, "SET ROLE writer");
        analyst.run("SET ROLE DEFAULT");
        server.run("DROP ROLE reader; CREATE ROLE reader; GRANT SELECT ON db.* TO reader");
        analyst.assertFails(1142, "SELECT COUNT(*) FROM t");
    }

    @Test
    void aViewHasItsDefinersDefaultRoles() {
        server.run("CREATE DEFINER = analyst VIEW v AS SELECT COUNT(*) n FROM t");
        assertThat(server.rows("SELECT n FROM v")).containsExactly("0");
        server.run("SET DEFAULT ROLE NONE TO analyst");
        server.assertFails(1356, "SELECT n FROM v");
        server.run("ALTER USER analyst DEFAULT ROLE ALL");
        assertThat(server.rows("SELECT n FROM v")).containsExactly("0");
    }

    @Test
    void aRoleIsNoWayToMorePrivileges() {
        server.run(
                "CREATE ROLE boss; GRANT ALL ON *.* TO boss; CREATE USER chief; GRANT boss TO chief; GRANT CREATE USER ON *.* TO analyst; GRANT reader TO analyst WITH ADMIN OPTION");
        Client analyst = server.connect("analyst", "localhost");
        for (String sql : List.of(
                "GRANT boss TO analyst",
                "CREATE USER other DEFAULT ROLE boss",
                "ALTER USER chief IDENTIFIED BY 'x'",
                "DROP ROLE boss",
                "GRANT writer TO chief")) {
            analyst.assertFails(1227, sql);
        }
        analyst.run("GRANT reader TO chief");
        server.assertFails(4027, "GRANT writer TO reader");
        server.assertFails(3523, "GRANT absent TO analyst");
        server.assertFails(1235, "GRANT chief TO analyst");
        assertThatThrownBy(() -> server.connect("boss", "localhost")).hasMessageContaining("Access denied");
    }

    @Test
    void theyAreListed() {
        assertThat(server.rows("SHOW GRANTS FOR analyst"))
                .containsExactly(
                        "GRANT USAGE ON *.* TO `analyst`@`%`", "GRANT `reader`@`%`,`writer`@`%` TO `analyst`@`%`");
        assertThat(server.connect("analyst", "localhost").rows("SHOW GRANTS"))
                .contains("GRANT SELECT ON `db`.* TO `analyst`@`%`");
        assertThat(server.rows("SHOW GRANTS FOR analyst USING writer"))
                .contains("GRANT SELECT ON `db`.* TO `analyst`@`%`", "GRANT INSERT ON `db`.`t` TO `analyst`@`%`");
        server.assertFails(3530, "SHOW GRANTS FOR reader USING writer");
        assertThat(server.rows("SHOW ROLES"))
                .containsExactly("reader % 'analyst'@'%', 'writer'@'%'", "writer % 'analyst'@'%'");
        server.run("CREATE USER other; SET sql_dialect = 'doris'; GRANT 'writer' TO 'other'@'%'");
        assertThat(server.connect("other", "localhost").rows("SELECT CURRENT_ROLE()"))
                .containsExactly("`writer`@`%`");
    }
}
