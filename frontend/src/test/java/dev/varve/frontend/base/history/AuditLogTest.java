package dev.varve.frontend.base.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
    @TempDir
    Path folder;

    private TestServer server;

    @AfterEach
    void stop() {
        server.close();
    }

    private static final String STATEMENTS =
            "SELECT outcome, user, statement, error_code FROM information_schema.audit_log WHERE event = 'STATEMENT'";
    private static final String SIGN_INS =
            "SELECT outcome, user, via, times FROM information_schema.audit_log WHERE event = 'SIGN_IN'";

    @BeforeEach
    void start() {
        server = new TestServer(folder, 1);
        server.run("CREATE TABLE t (n INT); CREATE USER clerk; GRANT SELECT ON t TO clerk");
        server.frontend().audit().keepIn(folder.resolve("audit"));
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> all = Files.list(folder.resolve("audit"))) {
            return all.sorted().toList();
        }
    }

    @Test
    void definitionsGrantsAndRefusalsAreRecordedAndQueriesAreNot() {
        server.run(
                "INSERT INTO t VALUES (1); SELECT * FROM t; SET @a = 1, time_zone = '+01:00'; SHOW ROLES; ALTER TABLE t ADD s TEXT; GRANT SELECT (s) ON t TO 'clerk'@'%'");
        server.run(
                "PREPARE p FROM 'TRUNCATE t'; EXECUTE p; SET GLOBAL wait_timeout = 9; CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DELETE FROM t");
        Client clerk = server.connect("clerk", "localhost");
        clerk.assertFails(1142, "DROP /* " + "padding ".repeat(20_000) + "*/\n TABLE t");
        assertThat(server.rows(STATEMENTS))
                .containsExactly(
                        "SUCCEEDED root ALTER TABLE t ADD s TEXT NULL",
                        "SUCCEEDED root GRANT SELECT (s) ON t TO 'clerk'@'%' NULL",
                        "SUCCEEDED root TRUNCATE t NULL",
                        "SUCCEEDED root SET GLOBAL wait_timeout = 9 NULL",
                        "SUCCEEDED root CREATE EVENT e ON SCHEDULE EVERY 1 DAY DO DELETE FROM t NULL",
                        "FAILED clerk DROP TABLE t 1142");
        assertThat(clerk.rows(STATEMENTS)).isEmpty();
    }

    @Test
    void noSecretIsWritten() throws IOException {
        server.run(
                "CREATE USER a IDENTIFIED BY 'hush', 'b'@'10.%' IDENTIFIED WITH caching_sha2_password BY \"hush, too\" WITH MAX_USER_CONNECTIONS 2 -- hush");
        server.run("SET PASSWORD FOR a = PASSWORD('hush'); /*!50000 ALTER USER a IDENTIFIED /* */ BY 'hush' */");
        server.assertFails(1064, "CREATE USER c IDENTIFYED BY 'hush'");
        assertThatThrownBy(
                        () -> server.run(
                                "CREATE ROUTINE LOAD r ON absent FROM KAFKA ('kafka_topic' = 'x', 'property.sasl.password' = 'hush')"))
                .isInstanceOf(VarveException.class);
        assertThat(server.rows(STATEMENTS))
                .hasSize(4)
                .startsWith(
                        "SUCCEEDED root CREATE USER a IDENTIFIED BY <secret>, 'b'@'10.%' IDENTIFIED WITH caching_sha2_password BY <secret> WITH MAX_USER_CONNECTIONS 2 NULL",
                        "SUCCEEDED root SET PASSWORD FOR a = <secret> NULL");
        assertThat(Files.readString(files().get(0))).doesNotContain("hush");
    }

    @Test
    void aStatementIsOnDiskBeforeItCommitsAndATornLineHarmsNoOther() throws IOException {
        Client watcher = server.connect();
        List<String> meanwhile = new ArrayList<>();
        server.storeHooks.before("write", () -> meanwhile.addAll(watcher.rows(STATEMENTS)));
        server.run("DROP TABLE t");
        assertThat(meanwhile).containsExactly("STARTED root DROP TABLE t NULL");
        Files.writeString(files().get(0), "{\"time\":\"20", StandardOpenOption.APPEND);
        server.clock.advance(Duration.ofSeconds(1));
        server.restart();
        server.frontend().audit().keepIn(folder.resolve("audit"));
        server.run("DROP USER clerk");
        assertThat(server.rows(STATEMENTS))
                .containsExactly("SUCCEEDED root DROP TABLE t NULL", "SUCCEEDED root DROP USER clerk NULL");
    }

    @Test
    void aFloodOfSignInsIsCountedInFewLines() throws IOException {
        for (int n = 0; n < 5; n++) {
            assertThat(server.frontend().sessions().authenticate("clerk", "", "127.0.0.1"))
                    .isPresent();
        }
        IntStream.range(0, 5000)
                .forEach(n ->
                        server.frontend().sessions().loginEnded(n, "guess\n" + n, "10.0.0.1", ErrorCode.ACCESS_DENIED));
        server.clock.advance(Duration.ofMinutes(1));
        server.frontend().jobs().runOnce("audit_log");
        assertThat(server.rows(SIGN_INS))
                .contains(
                        "SUCCEEDED clerk HTTP 1",
                        "SUCCEEDED clerk HTTP 4",
                        "FAILED guess\n0 MYSQL 1",
                        "FAILED (others) MYSQL 4900");
        assertThat(Files.readAllLines(files().get(0))).hasSize(103);
    }

    @Test
    void oldFilesGo() throws IOException {
        server.run("CREATE DATABASE old");
        server.clock.advance(Duration.ofDays(90));
        server.run("CREATE DATABASE recent");
        server.frontend().jobs().runOnce("audit_log");
        assertThat(files()).hasSize(2);
        server.clock.advance(Duration.ofDays(1));
        server.frontend().jobs().runOnce("audit_log");
        assertThat(server.rows(STATEMENTS)).containsExactly("SUCCEEDED root CREATE DATABASE recent NULL");
    }

    @Test
    void aNameHidesNothing() {
        server.run("CREATE VIEW v (identified) AS SELECT n FROM t");
        assertThat(server.rows(STATEMENTS))
                .containsExactly("SUCCEEDED root CREATE VIEW v (identified) AS SELECT n FROM t NULL");
    }
}
