package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients in other languages. Each script logs in with a password, uses TLS if it is given a certificate, and checks more than it prints. */
@Tag("programs")
class ProgramClientsIT {
    @TempDir
    static Path folder;

    private static VarveProcess server;

    @BeforeAll
    static void start() throws Exception {
        server = VarveProcess.serve(folder);
        try (Sql sql = server.connect()) {
            sql.run(
                    "CREATE DATABASE shop",
                    "USE shop",
                    "CREATE USER app IDENTIFIED BY 'secret'",
                    "GRANT SELECT, INSERT, SHOW VIEW ON shop.* TO app",
                    """
                    CREATE TABLE orders (id INT NOT NULL, ts DATETIME(0) NOT NULL, note VARCHAR(20), price DECIMAL(6, 2) COMMENT 'net', PRIMARY KEY (id, ts))
                    PARTITION BY date_trunc('day', ts)""",
                    "INSERT INTO orders VALUES (1, '2031-01-01 10:00:00', 'naïve', 1.5), (2, '2031-01-02', NULL, 20)",
                    "CREATE VIEW dear AS SELECT id, price FROM orders WHERE price > 10");
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    private static String run(String interpreter, String script, boolean tls) throws Exception {
        return Program.run(
                        interpreter,
                        "src/test/resources/programs/" + script,
                        "" + server.port(),
                        tls ? folder.resolve("data/tls/cert.pem").toString() : "")
                .succeeded();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void sqlAlchemyReflectsTablesAndViews(boolean tls) throws Exception {
        assertThat(run("/usr/bin/python3", "sqlalchemy_reflection.py", tls))
                .isEqualTo("id INTEGER False, ts DATETIME False, note VARCHAR True, price DECIMAL True\n21.50\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void odbcReadsTheCatalogAndBindsParameters(boolean tls) throws Exception {
        assertThat(run("/usr/bin/python3", "odbc.py", tls)).isEqualTo("id 4, ts 93, note -9, price 3\n2\n");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nodeGetsTheSameRowsFromBothProtocols(boolean tls) throws Exception {
        assertThat(run("node", "node_mysql2.js", tls))
                .isEqualTo("[{\"id\":1,\"ts\":\"2031-01-01 10:00:00\",\"note\":\"naïve\",\"price\":\"1.50\"}]\n");
    }

    @Test
    void mySqlsAdministrationToolsListTheServer() throws Exception {
        assertThat(Program.run(server.client("mysqlshow", "--count", "shop")).succeeded())
                .containsPattern("orders +\\| +4 \\| +2 ");
        assertThat(Program.run(server.client(
                                "mysqladmin", "ping", "status", "processlist", "variables", "extended-status"))
                        .succeeded())
                .contains("is alive", "Uptime", "Query", "max_connections", "Threads_connected");
    }
}
