package dev.varve.frontend.catalog.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.api.VarveException;
import dev.varve.frontend.Client;
import dev.varve.frontend.ServerTest;
import dev.varve.frontend.session.Sessions;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Accounts and privileges, on each path by which a statement can learn or change something. */
class AccountTest extends ServerTest {
    private Client analyst;

    @BeforeEach
    void createAccount() {
        server.run(
                "CREATE DATABASE hidden; CREATE TABLE hidden.t (n INT); CREATE TABLE open (n INT); INSERT INTO open VALUES (1)");
        server.run("CREATE TABLE secret (d DATE NOT NULL, n INT)" + BY_DAY + "; INSERT INTO secret VALUES (" + day(0)
                + ", 42)");
        server.run(
                "CREATE VIEW total AS SELECT SUM(n) AS n FROM secret; CREATE USER analyst IDENTIFIED BY 'pw'; GRANT SELECT ON db.open TO analyst");
        analyst = server.connect("analyst", "127.0.0.1");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '"', textBlock = """
            SELECT * FROM secret => 1142
            SELECT COUNT(*) FROM secret => 1142
            SELECT * FROM missing => 1142
            SELECT * FROM total => 1142
            SELECT (SELECT MAX(n) FROM secret) FROM open => 1142
            WITH c AS (SELECT n FROM hidden.t) SELECT * FROM c => 1142
            EXPLAIN SELECT * FROM secret => 1142
            SET @v = (SELECT n FROM secret) => 1142
            SHOW TABLES WHERE EXISTS (SELECT 1 FROM secret) => 1142
            PREPARE p FROM 'SELECT * FROM secret' => 1142
            DESCRIBE secret => 1142
            SHOW CREATE TABLE secret => 1142
            SHOW CREATE VIEW total => 1142
            SHOW PARTITIONS FROM secret => 1142
            SHOW KEYS FROM secret => 1142
            SHOW TABLES FROM hidden => 1044
            SHOW TABLE STATUS FROM hidden => 1044
            SHOW CREATE DATABASE hidden => 1044
            USE hidden => 1044
            USE missing => 1044
            INSERT INTO open VALUES (2) => 1142
            UPDATE open SET n = 2 => 1142
            UPDATE open SET n = n + 1 => 1142
            UPDATE secret SET missing = 2 => 1142
            DELETE FROM open WHERE n = 1 => 1142
            TRUNCATE open => 1142
            DROP TABLE IF EXISTS open => 1142
            DROP VIEW total => 1142
            ALTER TABLE open ADD m INT => 1142
            ALTER TABLE secret DROP PARTITION p => 1142
            ALTER TABLE secret SET ('partition_live_number' = '1') => 1142
            RENAME TABLE secret TO mine => 1142
            RECOVER TABLE gone => 1142
            CREATE TABLE mine (n INT) => 1142
            CREATE VIEW mine AS SELECT 1 => 1142
            CREATE DATABASE mine => 1044
            DROP DATABASE db => 1044
            LOCK TABLES open WRITE => 1044
            SET GLOBAL time_zone = '+01:00' => 1227
            ADMIN SET FRONTEND CONFIG ('dynamic_partition_enable' = 'false') => 1227
            SHOW BACKENDS => 1227
            KILL 1 => 1095
            KILL QUERY 1 => 1095
            CREATE USER friend => 1227
            DROP USER analyst => 1227
            SET PASSWORD FOR root = '' => 1227
            SHOW GRANTS FOR root => 1227
            GRANT SELECT ON db.open TO analyst => 1142
            GRANT ALL ON *.* TO analyst => 1227
            """)
    void aReaderOfOneTableIsRefused(String sql, int number) {
        analyst.assertFails(number, sql);
    }

    @Test
    void listingsShowOnlyWhatTheAccountHasAPrivilegeOn() {
        assertThat(analyst.rows("SHOW DATABASES")).containsExactly("db", "information_schema");
        assertThat(analyst.rows("SHOW TABLES")).containsExactly("open");
        for (String table : analyst.rows("SHOW TABLES FROM information_schema")) {
            assertThat(String.join(" ", analyst.rows("SELECT * FROM information_schema." + table)))
                    .as(table)
                    .doesNotContain("secret", "hidden", "total", "root");
        }
        assertThat(analyst.rows("SHOW PROCESSLIST")).hasSize(1);
        assertThatThrownBy(() -> analyst.session().fields("secret")).hasMessageContaining("denied");
    }

    @Test
    void aRevokeReachesCachedPlansPreparedStatementsAndOldSnapshots() {
        analyst.run("PREPARE p FROM 'SELECT n FROM open'; START TRANSACTION WITH CONSISTENT SNAPSHOT");
        assertThat(analyst.rows("SELECT n FROM open")).containsExactly("1");
        assertThat(server.rows("SELECT n FROM secret")).containsExactly("42");
        analyst.assertFails(1142, "SELECT n FROM secret");
        server.run("REVOKE SELECT ON db.open FROM analyst");
        analyst.assertFails(1142, "SELECT n FROM open");
        analyst.assertFails(1142, "EXECUTE p");
        server.run("GRANT SELECT ON db.* TO analyst; DROP USER analyst");
        analyst.assertFails(1142, "SELECT n FROM open");
    }

    @Test
    void aViewReadsWithItsDefinersPresentPrivileges() {
        server.run("CREATE USER owner; GRANT SELECT, CREATE VIEW ON db.* TO owner");
        Client owner = server.connect("owner", "127.0.0.1");
        owner.run(
                "CREATE VIEW mine AS SELECT n FROM secret; CREATE SQL SECURITY INVOKER VIEW yours AS SELECT n FROM secret");
        owner.assertFails(1142, "CREATE VIEW reach AS SELECT * FROM hidden.t");
        owner.assertFails(1227, "CREATE DEFINER = root VIEW posing AS SELECT 1");
        server.run("GRANT SELECT ON db.mine TO analyst; GRANT SELECT ON yours TO analyst");
        assertThat(analyst.rows("SELECT * FROM mine")).containsExactly("42");
        assertThat(analyst.assertFails(1356, "SELECT * FROM yours")).doesNotContain("secret");
        analyst.assertFails(1356, "EXPLAIN SELECT * FROM mine");
        analyst.assertFails(1142, "SHOW CREATE TABLE mine");
        assertThat(analyst.rows("SELECT VIEW_DEFINITION FROM information_schema.VIEWS"))
                .containsExactly("", "");
        server.run("REVOKE SELECT ON db.* FROM owner");
        analyst.assertFails(1356, "SELECT * FROM mine");
    }

    @Test
    void aWriterWhoCannotReadLearnsNothingByWriting() {
        server.run("GRANT INSERT, UPDATE, CREATE ON db.* TO analyst");
        analyst.run("INSERT INTO secret VALUES (" + day(1) + ", 1); UPDATE secret SET n = 0");
        analyst.run("UPDATE secret SET n = YEAR(NOW() + INTERVAL 1 DAY) WHERE 1 IN (1, @v) LIMIT 1");
        for (String sql : List.of(
                "UPDATE secret SET n = 1 WHERE n > 5",
                "UPDATE secret SET n = n",
                "UPDATE secret SET n = 1 + CAST(n AS SIGNED)",
                "UPDATE secret SET n = (SELECT n)",
                "UPDATE secret SET n = 1 WHERE 1 IN (2, n)",
                "UPDATE secret SET n = 1 ORDER BY n LIMIT 1",
                "UPDATE open, secret SET open.n = secret.n",
                "INSERT INTO open SELECT n FROM secret",
                "INSERT INTO open VALUES ((SELECT MAX(n) FROM secret))",
                "INSERT OVERWRITE open VALUES (1)",
                "CREATE TABLE mine AS SELECT * FROM secret",
                "CREATE TABLE mine LIKE secret")) {
            analyst.assertFails(1142, sql);
        }
    }

    @Test
    void onlyWhatIsHeldCanBePassedOn() {
        server.run(
                "CREATE USER friend; GRANT SELECT ON db.* TO analyst WITH GRANT OPTION; GRANT CREATE USER ON *.* TO analyst");
        analyst.run("GRANT SELECT ON db.secret TO friend; ALTER USER friend IDENTIFIED BY 'new'");
        analyst.assertFails(1044, "GRANT INSERT ON db.* TO friend");
        analyst.assertFails(1044, "GRANT SELECT ON hidden.* TO friend");
        analyst.assertFails(1227, "ALTER USER root@localhost IDENTIFIED BY 'mine'");
        server.assertFails(1396, "DROP USER root");
        server.assertFails(1396, "CREATE USER other, friend");
        server.assertFails(1410, "GRANT SELECT ON *.* TO other");
        server.assertFails(1221, "GRANT SUPER ON db.* TO friend");
        server.assertFails(1146, "GRANT SELECT ON db.missing TO friend");
        server.assertFails(1141, "REVOKE SELECT ON hidden.* FROM friend");
        for (String sql : List.of(
                "GRANT SHUTDOWN ON *.* TO friend",
                "GRANT CREATE ROUTINE ON db.* TO friend",
                "GRANT SELECT ON `d%`.* TO friend",
                "CREATE USER x REQUIRE SSL",
                "CREATE USER x@'example.org'",
                "CREATE USER x IDENTIFIED WITH mysql_native_password BY ''",
                "ALTER USER friend ACCOUNT LOCK",
                "CREATE ROLE r COMMENT 'text'")) {
            server.assertFails(1235, sql);
        }
    }

    @Test
    void accountsAreStoredAndTheirGrantsCanBeReplayed() {
        server.run(
                "GRANT ALL ON hidden.* TO analyst WITH GRANT OPTION; GRANT PROCESS, SHOW VIEW ON *.* TO analyst; GRANT CREATE ON `a``b`.`c'd` TO analyst; SET PASSWORD = 'new'");
        server.restart();
        List<String> grants = server.rows("SHOW GRANTS FOR analyst");
        assertThat(grants)
                .containsExactly(
                        "GRANT PROCESS, SHOW VIEW ON *.* TO `analyst`@`%`",
                        "GRANT ALL PRIVILEGES ON `hidden`.* TO `analyst`@`%` WITH GRANT OPTION",
                        "GRANT CREATE ON `a``b`.`c'd` TO `analyst`@`%`",
                        "GRANT SELECT ON `db`.`open` TO `analyst`@`%`");
        server.run("REVOKE ALL, GRANT OPTION FROM analyst");
        assertThat(server.rows("SHOW GRANTS FOR analyst")).containsExactly("GRANT USAGE ON *.* TO `analyst`@`%`");
        grants.forEach(server::run);
        assertThat(server.rows("SHOW GRANTS FOR analyst")).isEqualTo(grants);
        assertThat(server.rows("SHOW GRANTS"))
                .containsExactly("GRANT ALL PRIVILEGES ON *.* TO `root`@`%` WITH GRANT OPTION");
        assertThat(server.frontend().sessions().authenticate("root", "new", "127.0.0.1"))
                .isPresent();
    }

    @Test
    void aLoginTakesTheMostSpecificHost() {
        server.run(
                "CREATE USER u@localhost IDENTIFIED BY 'local', u@'10.%' IDENTIFIED BY 'wide', u@'10.1.%' IDENTIFIED BY 'narrow'");
        Sessions sessions = server.frontend().sessions();
        assertThat(sessions.authenticate("u", "local", "127.0.0.1")).isPresent();
        assertThat(sessions.authenticate("u", "wide", "10.2.0.1")).isPresent();
        assertThat(sessions.authenticate("u", "narrow", "10.1.0.1")).isPresent();
        assertThat(sessions.authenticate("u", "wide", "192.0.2.1")).isEmpty();
    }

    @Test
    void noStatementReadsOrWritesAServerFile() {
        Path file = folder.resolve("out.txt");
        for (String sql : List.of(
                "SELECT 1 INTO OUTFILE '%s'",
                "SELECT 1 INTO DUMPFILE '%s'",
                "LOAD DATA INFILE '%s' INTO TABLE open",
                "SELECT LOAD_FILE('%s')",
                "SELECT * FROM read_text('%s')",
                "SELECT * FROM `%s`",
                "COPY open TO '%s'")) {
            assertThatThrownBy(() -> server.run(sql.replace("%s", file.toString())))
                    .as(sql)
                    .isInstanceOfSatisfying(
                            VarveException.class,
                            error -> assertThat(error.code().number()).isIn(1064, 1146, 1235, 1305));
        }
        assertThat(file).doesNotExist();
    }

    @Test
    void alteringAViewKeepsWhosePrivilegesItUses() {
        server.run(
                "CREATE SQL SECURITY INVOKER VIEW invoked AS SELECT n FROM open; CREATE DEFINER = analyst VIEW defined AS SELECT n FROM open");
        server.run(
                "GRANT SELECT ON db.invoked TO analyst; GRANT SELECT ON db.defined TO analyst; GRANT CREATE VIEW, DROP ON db.total TO analyst");
        server.run("ALTER VIEW invoked AS SELECT n FROM secret; ALTER VIEW defined AS SELECT n FROM secret");
        analyst.assertFails(1356, "SELECT * FROM invoked");
        analyst.assertFails(1356, "SELECT * FROM defined");
        analyst.assertFails(1227, "ALTER VIEW total AS SELECT 1");
        server.run("ALTER SQL SECURITY DEFINER VIEW invoked AS SELECT n FROM secret");
        assertThat(analyst.rows("SELECT * FROM invoked")).containsExactly("42");
    }

    @Test
    void columnsListTheAccountsOwnPrivileges() {
        String privileges = "SELECT privileges FROM information_schema.columns WHERE table_name = 'open'";
        assertThat(analyst.rows(privileges)).containsExactly("select");
        assertThat(server.rows(privileges)).containsExactly("select,insert,update,references");
    }
}
