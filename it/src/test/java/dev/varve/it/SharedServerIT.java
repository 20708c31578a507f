package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Two packaged frontends on a real MySQL, as a team meets them. */
@Tag("programs")
class SharedServerIT {
    private static final String ENDLESS =
            "SELECT SUM(generate_series % 7) FROM TABLE(generate_series(1, 9000000000000))";

    @TempDir
    Path folder;

    private static Sql signIn(VarveProcess server, String user, String password) throws SQLException {
        return new Sql(
                DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + server.port() + "/office", user, password));
    }

    private static int errorOf(Executable work) {
        return assertThrows(SQLException.class, work).getErrorCode();
    }

    @Test
    void twoFrontendsAreOneServerAndTheAuditLogOutlastsAKill() throws Exception {
        try (MySqlProcess mysql = MySqlProcess.start(folder)) {
            Program.run(mysql.client("mysql", "-e", "CREATE DATABASE varve")).succeeded();
            String[] shared = {
                "--catalog",
                Deployment.catalogAt("127.0.0.1:" + mysql.port()),
                "--store",
                folder.resolve("store").toString()
            };
            Path home = Files.createDirectories(folder.resolve("second"));
            try (VarveProcess first = VarveProcess.serve(Files.createDirectories(folder.resolve("first")), shared);
                    Sql admin = first.connect()) {
                admin.run(
                        "CREATE DATABASE office",
                        "CREATE TABLE office.staff (id INT, salary INT)",
                        "SET GLOBAL div_precision_increment = 7",
                        "CREATE USER clerk IDENTIFIED BY 'hush' WITH MAX_USER_CONNECTIONS 1",
                        "GRANT SELECT (id) ON office.staff TO clerk");
                try (VarveProcess second = VarveProcess.serve(home, shared)) {
                    assertThat(errorOf(() -> signIn(second, "clerk", "guess"))).isEqualTo(1045);
                    try (Sql clerk = signIn(second, "clerk", "hush")) {
                        assertThat(errorOf(() -> signIn(second, "clerk", "hush")))
                                .isEqualTo(1226);
                        assertThat(errorOf(() -> clerk.rows("SELECT salary FROM staff")))
                                .isEqualTo(1143);
                        assertThat(errorOf(() -> clerk.run("DROP TABLE staff"))).isEqualTo(1142);
                        admin.run("SET GLOBAL max_connections = 77");
                        assertThat(clerk.lines("SELECT @@div_precision_increment, @@max_connections"))
                                .containsExactly("7 77");
                        long id = clerk.number("SELECT CONNECTION_ID()");
                        CompletableFuture<Integer> stopped = CompletableFuture.supplyAsync(
                                () -> errorOf(() -> clerk.rows(ENDLESS)), task -> new Thread(task).start());
                        await().until(() -> admin.lines(
                                        "SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT SUM%'")
                                .equals(List.of("" + id)));
                        admin.run("KILL QUERY " + id);
                        assertThat(stopped.join()).isEqualTo(1317);
                        await().until(() -> admin.lines(
                                        "SELECT frontend FROM information_schema.queries WHERE state = 'CANCELLED'")
                                .equals(List.of("127.0.0.1:" + second.port())));
                        admin.run("KILL " + id);
                        await().until(() -> !clerk.connection().isValid(5));
                    }
                    second.process().kill();
                }
                try (VarveProcess again = VarveProcess.serve(home, shared)) {
                    assertThat(admin.lines(
                                    "SELECT outcome, error_code, statement FROM information_schema.audit_log WHERE user = 'clerk' AND frontend = '127.0.0.1:"
                                            + again.port() + "'"))
                            .containsExactly(
                                    "FAILED 1045 NULL",
                                    "SUCCEEDED NULL NULL",
                                    "FAILED 1226 NULL",
                                    "FAILED 1142 DROP TABLE staff");
                }
            }
        }
    }
}
