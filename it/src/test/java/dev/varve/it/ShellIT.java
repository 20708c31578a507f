package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** varve sql, in a script and at a terminal. */
@Tag("programs")
class ShellIT {
    private static final String ENDLESS =
            "WITH RECURSIVE endless (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM endless WHERE n < 900)\r"
                    + "SELECT MAX(MD5(CONCAT(a.n, b.n, c.n, d.n)))\rFROM endless a, endless b, endless c, endless d";

    @TempDir
    static Path folder;

    private static VarveProcess server;

    @BeforeAll
    static void start() throws Exception {
        server = VarveProcess.serve(folder);
        try (Sql sql = server.connect()) {
            sql.run("CREATE DATABASE db", "CREATE TABLE db.t (n INT)", "CREATE USER ann IDENTIFIED BY 'pass word'");
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void aScriptPrintsTabsAndStopsAtItsFirstErrorWithNothingHalfDone() throws Exception {
        Path script = Files.writeString(folder.resolve("script.sql"), """
                SELECT 'a;\\tb' AS text, NULL AS nothing, 'é' AS accent; -- a comment;
                BEGIN; INSERT INTO t VALUES (1);
                SELECT * FROM missing;
                COMMIT;
                """);
        Program run = Program.run(shell("db").redirectInput(script.toFile()));
        assertThat(run.exitCode()).isOne();
        assertThat(run.output()).startsWith("text\tnothing\taccent\na;\\tb\tNULL\té\nERROR 1146 at line 3: ");
        try (Sql sql = server.connect()) {
            assertThat(sql.number("SELECT COUNT(*) FROM db.t")).isZero();
        }
    }

    @Test
    void aTableIsRuledAndThePasswordComesFromTheEnvironment() throws Exception {
        ProcessBuilder ann = shell("--user", "ann", "-t", "-e", "SELECT CURRENT_USER() AS who, 7 AS number");
        assertThat(Program.run(ann).output()).contains("Access denied", "VARVE_PASSWORD");
        ann.environment().put("VARVE_PASSWORD", "pass word");
        assertThat(Program.run(ann).succeeded()).isEqualTo("""
                +-------+--------+
                | who   | number |
                +-------+--------+
                | ann@% |      7 |
                +-------+--------+
                """);
    }

    /** util-linux's script gives it a terminal, which has no size. */
    @Test
    void atATerminalCtrlCStopsTheStatementAndHistoryKeepsNoPassword() throws Exception {
        Path screen = folder.resolve("screen");
        Path history = folder.resolve("history");
        ProcessBuilder builder = new ProcessBuilder(
                        "script", "-qefc", "exec \"$VARVE\" sql --port " + server.port(), "/dev/null")
                .redirectErrorStream(true)
                .redirectOutput(screen.toFile());
        builder.environment()
                .putAll(Map.of("VARVE", Launched.LAUNCHER, "VARVE_HISTORY", history.toString(), "TERM", "xterm"));
        Process terminal = builder.start();
        try (OutputStream keys = terminal.getOutputStream();
                Sql sql = server.connect()) {
            type(keys, "", screen, "varve>");
            type(keys, "CREATE USER bob\rIDENTIFIED BY 'secret';\r", screen, "0 rows affected");
            type(keys, ENDLESS + ";\r", screen, "endless");
            await().until(() ->
                    sql.number("SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE 'WITH RECURSIVE%'")
                            == 1);
            type(keys, "\3", screen, "(?s)endless.*(Cancelled|ERROR 1317).*varve>");
            type(keys, "SELECT 6 * 7;\r", screen, "42 \\|");
            type(keys, "exit\r", screen, "exit");
            assertThat(terminal.waitFor()).isZero();
        } finally {
            terminal.destroyForcibly();
        }
        assertThat(history).content().contains("SELECT 6 * 7").doesNotContain("secret");
    }

    private static void type(OutputStream keys, String text, Path screen, String awaited) throws IOException {
        keys.write(text.getBytes(UTF_8));
        keys.flush();
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(screen).content().containsPattern(awaited));
    }

    private static ProcessBuilder shell(String... options) {
        ProcessBuilder builder = new ProcessBuilder(Launched.LAUNCHER, "sql", "--port", "" + server.port());
        builder.command().addAll(List.of(options));
        return builder;
    }
}
