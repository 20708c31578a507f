package dev.varve.frontend.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine;

/**
 * Starts a server on a scratch folder and does what most first clients do, so that the launcher can have Java archive the classes that
 * this loads. It takes no setting from the environment, and nobody else knows its password.
 */
public final class Rehearsal {
    private static final List<String> STATEMENTS = List.of(
            "SELECT @@version_comment LIMIT 1",
            "CREATE DATABASE d",
            "USE d",
            "CREATE TABLE e (ts DATETIME NOT NULL, id BIGINT, kind VARCHAR(9), amount DECIMAL(9, 2), r DOUBLE) DUPLICATE KEY (ts)"
                    + " PARTITION BY date_trunc('day', ts) PROPERTIES ('partition_live_number' = '9')",
            "CREATE TABLE k (id BIGINT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(9) NOT NULL, UNIQUE KEY (name))",
            "INSERT INTO k (name) VALUES ('a'), ('b')",
            "INSERT INTO k VALUES (1, 'a') ON DUPLICATE KEY UPDATE name = 'c'",
            "INSERT INTO e VALUES (NOW(), 1, 'a', 1.5, 2), ('2999-01-01 00:00:00', 2, 'b', NULL, 0.5)",
            "INSERT INTO e WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200)"
                    + " SELECT NOW(), a.i * 200 + b.i, CONCAT('k', a.i), b.i, RAND() FROM n a, n b",
            "CREATE MATERIALIZED VIEW m AS SELECT DATE(ts) d, r > 1 large, SUM(id) total FROM e GROUP BY 1, 2",
            "REFRESH MATERIALIZED VIEW m",
            "SELECT YEAR(ts), SUM(id) FROM e WHERE ts > '2000-01-01 10:00:00' GROUP BY 1",
            "SELECT COUNT(*), MIN(ts) FROM e",
            "SELECT kind, COUNT(*), SUM(amount), AVG(r) FROM e WHERE ts >= NOW() - INTERVAL 1 DAY AND kind LIKE 'k%' GROUP BY 1 ORDER BY 2 DESC LIMIT 3",
            "SELECT DATE(ts), name, COUNT(DISTINCT kind) FROM e JOIN k USING (id) WHERE ts > '2000-01-01' AND r IN (1, 2) GROUP BY 1, 2",
            "SELECT *, ROW_NUMBER() OVER (ORDER BY ts) FROM e WHERE id IN (SELECT id FROM k) ORDER BY ts DESC LIMIT 5",
            "SELECT * FROM k WHERE id = 1",
            "UPDATE k SET name = 'd' WHERE id = 2",
            "DELETE FROM e WHERE id = 1",
            "SHOW TABLES",
            "SHOW CREATE TABLE e",
            "SELECT * FROM information_schema.columns WHERE table_schema = 'd'");

    private Rehearsal() {}

    public static void main(String[] arguments) throws Exception {
        // As a real start does, this declares every command.
        Main.commandLine();
        Path data = Files.createTempDirectory("varve-rehearsal");
        try {
            serve(data, STATEMENTS);
            serve(data, List.of("SELECT SUM(amount) FROM d.e"));
        } finally {
            PathUtils.deleteDirectory(data);
        }
        System.exit(0);
    }

    private static void serve(Path data, List<String> statements) throws Exception {
        String password = UUID.randomUUID().toString();
        ServeCommand command = new ServeCommand();
        new CommandLine(command, SettingSources.withoutEnvironment())
                .parseArgs("--data=" + data, "--port=0", "--http-port=0");
        command.serve(password, (lifetime, port) -> {
            try (Connection connection =
                            DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + port, "root", password);
                    Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        });
    }
}
