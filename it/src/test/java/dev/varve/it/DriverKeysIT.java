package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Generated keys and counts of batches, which must be those that Connector/J gives by running each entry alone. */
@Timeout(180)
class DriverKeysIT {
    private static VarveProcess server;

    private record Outcome(List<Integer> counts, List<Object> keys, List<String> rows) {}

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = VarveProcess.serve(folder);
        try (Sql sql = server.connect()) {
            sql.run("CREATE DATABASE d");
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static Stream<Arguments> batches() {
        List<List<Object>> fresh = List.of(List.of("a", 1), List.of("b", 2), List.of("c", 3));
        List<List<Object>> taken = List.of(List.of("a", 1), List.of("old", 2), List.of("old", 2));
        return Stream.of(
                        Arguments.of("INSERT INTO t (code, n) VALUES (?, ?)", fresh),
                        Arguments.of("INSERT INTO t (code, n) VALUES (UPPER(?), ? + 1)", fresh),
                        Arguments.of(
                                "INSERT INTO t VALUES (?, ?, 0)", List.of(List.of(50, "a"), Arrays.asList(null, "b"))),
                        Arguments.of(
                                "INSERT INTO t VALUES (?, ?, ?)",
                                List.of(Arrays.asList(null, "a", 1), Arrays.asList(null, "b", 2))),
                        Arguments.of(
                                "INSERT INTO t VALUES (?, ?, ?)",
                                List.of(List.of(30, "a", 1), List.of(0, "b", 2), List.of(20, "c", 3))),
                        Arguments.of(
                                "INSERT INTO t (code, n) VALUES (?, ?) ON DUPLICATE KEY UPDATE n = VALUES(n)", taken),
                        Arguments.of("INSERT IGNORE INTO t (code, n) VALUES (?, ?)", taken),
                        Arguments.of("REPLACE INTO t (code, n) VALUES (?, ?)", taken))
                .flatMap(batch -> Stream.of("", "rewriteBatchedStatements=true", "useServerPrepStmts=true")
                        .map(option -> Arguments.of(batch.get()[0], batch.get()[1], option)));
    }

    @ParameterizedTest
    @MethodSource("batches")
    void aPreparedBatchGivesEachRowsKeyAndCount(String insert, List<List<Object>> rows, String option)
            throws Exception {
        Outcome expected =
                run("jdbc:mysql://127.0.0.1:" + server.port() + "/d", insert, rows, Statement.RETURN_GENERATED_KEYS);
        assertThat(expected.keys()).isNotEmpty();
        assertThat(run(server.url() + "d?" + option, insert, rows, Statement.RETURN_GENERATED_KEYS))
                .isEqualTo(expected);
    }

    @Test
    void aBatchOfTextGivesTheKeysOfAllItsStatements() throws Exception {
        try (Sql sql = fresh(server.url() + "d");
                Statement statement = sql.connection().createStatement()) {
            statement.addBatch("INSERT INTO t (code) VALUES ('a'), ('b')");
            statement.addBatch("UPDATE t SET n = 5");
            statement.addBatch("INSERT INTO t (code) VALUES ('c')");
            assertThat(statement.executeBatch()).containsExactly(2, 3, 1);
            assertThat(keys(statement))
                    .map(String::valueOf)
                    .isEqualTo(sql.lines("SELECT id FROM t WHERE code <> 'old' ORDER BY code"));

            statement.executeUpdate("INSERT INTO t (code) VALUES ('d')", Statement.RETURN_GENERATED_KEYS);
            assertThat(keys(statement)).map(String::valueOf).isEqualTo(sql.lines("SELECT id FROM t WHERE code = 'd'"));
        }
    }

    @Test
    void aBatchWhoseKeysAreNotWantedIsStillALoad() throws Exception {
        try (Relay relay = new Relay(server.port())) {
            Outcome outcome = run(
                    Relay.url("d", relay),
                    "INSERT INTO t (code) VALUES (?)",
                    List.of(List.of("a"), List.of("b")),
                    Statement.NO_GENERATED_KEYS);
            assertThat(outcome.rows()).containsExactly("1 old 0", "2 a 0", "3 b 0");
            assertThat(relay.count("LOAD DATA")).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ON DUPLICATE KEY UPDATE n = n + VALUES(n)", "AS new ON DUPLICATE KEY UPDATE n = t.n + new.n"})
    void rewrittenUpsertsGoAsOneStatement(String clause) throws Exception {
        try (Relay relay = new Relay(server.port())) {
            Outcome outcome = run(
                    Relay.url("d", relay) + "&rewriteBatchedStatements=true",
                    "INSERT INTO t (code, n) VALUES (?, ?) " + clause,
                    List.of(List.of("a", 1), List.of("old", 2), List.of("old", 3)),
                    Statement.NO_GENERATED_KEYS);
            assertThat(outcome.counts()).hasSize(3).containsOnly(Statement.SUCCESS_NO_INFO);
            assertThat(outcome.rows()).containsExactly("1 old 5", "2 a 1");
            assertThat(relay.count("ON DUPLICATE")).isOne();
        }
    }

    @Test
    void anUpsertWithAParameterAfterItsRowIsNotRewritten() throws Exception {
        Outcome outcome = run(
                server.url() + "d?rewriteBatchedStatements=true",
                "INSERT INTO t (code) VALUES (?) ON DUPLICATE KEY UPDATE n = n + ?",
                List.of(List.of("old", 2), List.of("old", 3)),
                Statement.NO_GENERATED_KEYS);
        assertThat(outcome.counts()).containsExactly(2, 2);
        assertThat(outcome.rows()).containsExactly("1 old 5");
    }

    @Test
    void aBatchThatIsSentAgainGivesTheKeysOfItsFirstAttempt() throws Exception {
        try (Relay relay = new Relay(server.port())) {
            relay.cut("'first'", Relay.Stage.BEFORE_ANSWER);
            Outcome outcome = run(
                    Relay.url("d", relay),
                    "INSERT INTO t (code) VALUES (?)",
                    List.of(List.of("first"), List.of("second")),
                    Statement.RETURN_GENERATED_KEYS);
            assertThat(relay.hasMadeAllCuts()).isTrue();
            assertThat(outcome.rows()).containsExactly("1 old 0", "2 first 0", "3 second 0");
            assertThat(outcome.keys()).containsExactly(BigInteger.TWO, BigInteger.valueOf(3));
        }
    }

    private static Sql fresh(String url) throws SQLException {
        Sql sql = new Sql(DriverManager.getConnection(url, "root", ""));
        sql.run(
                "DROP TABLE IF EXISTS t",
                "CREATE TABLE t (id BIGINT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(9), n INT DEFAULT 0, UNIQUE KEY (code))",
                "INSERT INTO t (code) VALUES ('old')");
        return sql;
    }

    private static Outcome run(String url, String insert, List<List<Object>> rows, int keys) throws SQLException {
        try (Sql sql = fresh(url);
                PreparedStatement statement = sql.connection().prepareStatement(insert, keys)) {
            for (List<Object> row : rows) {
                for (int i = 0; i < row.size(); i++) {
                    statement.setObject(i + 1, row.get(i));
                }
                statement.addBatch();
            }
            return new Outcome(
                    Arrays.stream(statement.executeBatch()).boxed().toList(),
                    keys == Statement.RETURN_GENERATED_KEYS ? keys(statement) : List.of(),
                    sql.lines("SELECT * FROM t ORDER BY id"));
        }
    }

    private static List<Object> keys(Statement statement) throws SQLException {
        List<Object> keys = new ArrayList<>();
        try (ResultSet rows = statement.getGeneratedKeys()) {
            while (rows.next()) {
                keys.add(rows.getObject("GENERATED_KEY"));
            }
        }
        return keys;
    }
}
