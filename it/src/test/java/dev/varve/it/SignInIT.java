package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each client, with its default settings, is the first to sign in to its account after a restart. */
@Tag("programs")
class SignInIT {
    private static final String PASSWORD = "longer than the nonce of 20 bytes";
    private static final String WHO = "SELECT CURRENT_USER()";

    private interface Login {
        /** What the client prints for the query, or its error. */
        String run(String user, String password) throws Exception;
    }

    enum Client {
        MYSQL(shell("mysql")),
        MYSQL_WITHOUT_TLS(shell("mysql", "--ssl-mode=DISABLED")),
        MARIADB(shell("mariadb")),
        MARIADB_WITH_TLS(shell("mariadb", "--ssl")),
        CONNECTOR_J(jdbc("mysql", "")),
        CONNECTOR_J_WITHOUT_TLS(jdbc("mysql", "?useSSL=false")),
        MARIADB_J(jdbc("mariadb", "")),
        MARIADB_J_WITH_TLS(jdbc("mariadb", "?sslMode=trust")),
        VARVE_DRIVER(jdbc("varve", "")),
        VARVE_DRIVER_WITHOUT_TLS(jdbc("varve", "?sslMode=DISABLED")),
        VARVE_SHELL((user, password) -> {
            ProcessBuilder shell = new ProcessBuilder(
                    Launched.LAUNCHER, "sql", "--port", "" + server.port(), "--user", user, "-e", WHO);
            shell.environment().put("VARVE_PASSWORD", password);
            return Program.run(shell).output();
        }),
        PYMYSQL(script("/usr/bin/python3", "-c", """
                import pymysql
                cursor = pymysql.connect(host='127.0.0.1', port=%d, user='%s', password='%s').cursor()
                cursor.execute('%s')
                print(cursor.fetchone())""")),
        ODBC(script("/usr/bin/python3", "-c", """
                import pyodbc
                odbc = pyodbc.connect('DRIVER={MariaDB Unicode};SERVER=127.0.0.1;PORT=%d;UID=%s;PWD=%s')
                print(odbc.execute('%s').fetchone())""")),
        NODE(script("node", "-e", """
                const db = require('mysql2').createConnection({host: '127.0.0.1', port: %d, user: '%s', password: '%s'});
                db.query('%s', (error, rows) => { console.log(error ?? rows); db.destroy(); });"""));

        @SuppressWarnings("ImmutableEnumChecker") // The logins hold no state.
        private final Login login;

        Client(Login login) {
            this.login = login;
        }
    }

    @TempDir
    static Path folder;

    private static VarveProcess server;

    @BeforeAll
    static void start() throws Exception {
        try (VarveProcess first = VarveProcess.serve(folder);
                Sql sql = first.connect()) {
            for (Client client : Client.values()) {
                sql.run("CREATE USER " + client + " IDENTIFIED BY '" + PASSWORD + "'");
            }
        }
        server = VarveProcess.serve(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheRightPasswordSignsIn(Client client) throws Exception {
        assertThat(client.login.run("nobody", PASSWORD)).contains("Access denied for user 'nobody'");
        for (int round = 0; round < 2; round++) {
            assertThat(client.login.run(client.name(), "wrong")).contains("Access denied for user '" + client + "'");
            assertThat(client.login.run(client.name(), PASSWORD)).contains(client + "@%");
        }
    }

    private static Login shell(String program, String... options) {
        return (user, password) -> Program.run(server.client(
                        program,
                        Stream.concat(Stream.of(options), Stream.of("--user=" + user, "-p" + password, "-Ne", WHO))
                                .toArray(String[]::new)))
                .output();
    }

    private static Login jdbc(String scheme, String options) {
        return (user, password) -> {
            String url = "jdbc:" + scheme + "://127.0.0.1:" + server.port() + "/" + options;
            try (Sql sql = new Sql(DriverManager.getConnection(url, user, password))) {
                return sql.lines(WHO).get(0);
            } catch (SQLException refused) {
                return refused.toString();
            }
        };
    }

    private static Login script(String interpreter, String option, String text) {
        return (user, password) -> Program.run(interpreter, option, text.formatted(server.port(), user, password, WHO))
                .output();
    }
}
