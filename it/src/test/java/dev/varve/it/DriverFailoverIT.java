package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.varve.jdbc.RowAppender;
import dev.varve.jdbc.VarveConnection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** Every row exactly once, wherever the connection is cut. */
@Timeout(240)
class DriverFailoverIT {
    @TempDir
    static Path folder;

    private static VarveProcess server;
    private Relay relay;
    private Sql sql;

    @BeforeAll
    static void serve() throws IOException {
        server = VarveProcess.serve(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @BeforeEach
    void connect() throws IOException, SQLException {
        try (Sql root = server.connect()) {
            root.run("DROP DATABASE IF EXISTS db", "CREATE DATABASE db", "CREATE TABLE db.t (n INT)");
        }
        relay = new Relay(server.port());
        sql = open("");
    }

    @AfterEach
    void disconnect() throws IOException, SQLException {
        sql.close();
        relay.close();
    }

    private Sql open(String options) throws SQLException {
        return new Sql(DriverManager.getConnection(Relay.url("db", relay) + options));
    }

    private static List<String> stored() throws SQLException {
        try (Sql direct = server.connect()) {
            return direct.lines("SELECT n FROM db.t ORDER BY n");
        }
    }

    private static int[] batch(Connection connection, int from, int to) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)")) {
            for (int n = from; n < to; n++) {
                insert.setInt(1, n);
                insert.addBatch();
            }
            return insert.executeBatch();
        }
    }

    private static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    private static void assertFails(String state, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(SQLException.class, failure -> assertThat(failure.getSQLState())
                .as(failure.toString())
                .isEqualTo(state));
    }

    @ParameterizedTest
    @EnumSource
    void aLoadIsAppliedOnce(Relay.Stage stage) throws SQLException {
        relay.cut("LOAD DATA", stage);
        assertThat(batch(sql.connection(), 0, 1000)).hasSize(1000).containsOnly(1);
        relay.cut("LOAD DATA", stage);
        try (RowAppender rows = sql.connection().unwrap(VarveConnection.class).appender(null, "t")) {
            rows.append(1000);
            assertThat(rows.finish("label")).isOne();
        }
        assertThat(relay.hasMadeAllCuts()).isTrue();
        assertThat(stored()).isEqualTo(numbers(1001));
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = ".*FILE.*")
    void aStatementIsAppliedOnce(Relay.Stage stage) throws SQLException {
        try (Statement statement = sql.connection().createStatement();
                Sql binary = open("&useServerPrepStmts=true");
                PreparedStatement prepared = binary.connection().prepareStatement("INSERT INTO t VALUES (LENGTH(?))")) {
            relay.cut("INSERT", stage);
            relay.cut("INSERT", stage);
            assertThat(statement.executeUpdate("INSERT INTO t VALUES (1), (2), (3)"))
                    .isEqualTo(3);
            relay.cut("UPDATE", stage);
            relay.cut("DELETE", stage);
            statement.addBatch("UPDATE t SET n = n + 10");
            statement.addBatch("DELETE FROM t ORDER BY n LIMIT 1");
            assertThat(statement.executeBatch()).containsExactly(3, 1);
            prepared.setBinaryStream(1, new ByteArrayInputStream(new byte[4]));
            assertThat(prepared.executeUpdate()).isOne();
            relay.cut("EXECUTE", stage);
            prepared.setBinaryStream(1, new ByteArrayInputStream(new byte[5]));
            assertThat(prepared.executeUpdate()).isOne();
        }
        assertThat(relay.hasMadeAllCuts()).isTrue();
        assertThat(stored()).containsExactly("4", "5", "12", "13");
    }

    @ParameterizedTest
    @EnumSource(names = {"AT_FILE_REQUEST", "INSIDE_FILE", "BEFORE_END_OF_FILE"})
    void aLoadDoesNotWaitForAnAttemptThatTheServerStillBelievesIn(Relay.Stage stage) throws SQLException {
        relay.stopTellingServer();
        relay.cut("LOAD DATA", stage);
        assertThat(batch(sql.connection(), 0, 1000)).containsOnly(1);
        assertThat(relay.count("LOAD DATA")).isEqualTo(2);
        assertThat(stored()).isEqualTo(numbers(1000));
    }

    @Test
    void aWriteThatWaitsForAHostCanBeCancelled() throws IOException, SQLException {
        try (Sql patient = open("&reconnectTimeout=1000000");
                Statement statement = patient.connection().createStatement()) {
            relay.close();
            Future<SQLException> ending = CompletableFuture.supplyAsync(
                    () -> catchThrowableOfType(SQLException.class, () -> statement.execute("INSERT INTO t VALUES (0)")),
                    task -> new Thread(task).start());
            await().ignoreExceptions().until(() -> {
                statement.cancel();
                return ending.isDone();
            });
            assertThat(ending)
                    .succeedsWithin(Duration.ZERO)
                    .extracting(SQLException::getSQLState)
                    .isEqualTo("08007");
        }
    }

    @Test
    void aLocalFileIsLoadedOnce(@TempDir Path files) throws IOException, SQLException {
        Properties allow = new Properties();
        allow.setProperty("allowLoadLocalInfile", "true");
        try (Sql loading = new Sql(DriverManager.getConnection(Relay.url("db", relay), allow))) {
            relay.cut("LOAD DATA", Relay.Stage.INSIDE_FILE);
            relay.cut("LOAD DATA", Relay.Stage.BEFORE_ANSWER);
            loading.run(
                    "LOAD DATA LOCAL INFILE '" + Files.write(files.resolve("rows"), numbers(50)) + "' INTO TABLE t");
        }
        assertThat(relay.count("LOAD DATA")).isEqualTo(3);
        assertThat(stored()).isEqualTo(numbers(50));
    }

    @Test
    void aWriteAfterAFailedCommitIsAppliedOnce() throws SQLException {
        sql.run("INSERT INTO t VALUES (1)", "BEGIN", "UPDATE t SET n = 2");
        try (Sql other = open("")) {
            other.run("DELETE FROM t");
        }
        assertFails("40001", () -> sql.run("COMMIT"));
        relay.cut("INSERT", Relay.Stage.BEFORE_ANSWER);
        sql.run("INSERT INTO t VALUES (3)");
        assertThat(stored()).containsExactly("3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET autocommit = 1", "START TRANSACTION", "LOCK TABLES t READ"})
    void aLostImplicitCommitHasAnUnknownOutcome(String committing) throws SQLException {
        sql.run("SET autocommit = 0", "INSERT INTO t VALUES (1)");
        relay.cut(committing, Relay.Stage.BEFORE_ANSWER);
        assertFails("08007", () -> sql.run(committing));
        assertThat(stored()).containsExactly("1");
    }

    @Test
    void theSettingsComeBack() throws SQLException {
        sql.run("CREATE DATABASE IF NOT EXISTS other", "USE other", "SET time_zone = '+01:00', @n = 1");
        sql.run(
                "/*!40101 SET @@session.time_zone = '+05:30' */",
                "SET @n = @n + 1, @id = CONNECTION_ID(), @text = CONCAT('a''', '\\\\')");
        sql.run("SELECT 1.50, 2e0, x'00ff' INTO @exact, @real, @bytes", "PREPARE twice FROM 'SELECT @n * 2'");
        sql.connection().setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
        sql.connection().setReadOnly(true);
        sql.connection().setNetworkTimeout(Runnable::run, 123_000);
        try (PreparedStatement set = sql.connection().prepareStatement("SET query_timeout = ?");
                Statement limited = sql.connection().createStatement()) {
            set.setInt(1, 77);
            set.execute();
            limited.setMaxRows(1);
            String settings =
                    "SELECT DATABASE(), @@time_zone, @@query_timeout, @@transaction_isolation, @@transaction_read_only,"
                            + " @n, @id, @text, @exact, @real / 3, HEX(@bytes)";
            List<String> before = sql.lines(settings);
            assertThat(before.get(0)).startsWith("other +05:30 77 REPEATABLE-READ 1 2 ");
            relay.dropConnections();
            assertThat(sql.lines(settings)).isEqualTo(before);
            assertThat(sql.number("SELECT CONNECTION_ID() = @id")).isZero();
            assertThat(sql.number("EXECUTE twice")).isEqualTo(4);
            assertThat(sql.connection().getNetworkTimeout()).isEqualTo(123_000);
            assertThat(limited.getMaxRows()).isOne();
        }
    }

    @Test
    void aConnectionWhoseSettingsCannotComeBackIsClosed() throws SQLException {
        sql.run("CREATE DATABASE gone", "USE gone", "DROP DATABASE gone");
        relay.dropConnections();
        assertThatThrownBy(() -> sql.run("INSERT INTO t VALUES (1)")).hasMessageContaining("Unknown database 'gone'");
        assertThat(sql.connection().isClosed()).isTrue();
        assertThat(stored()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"JDBC", "BEGIN", "SET autocommit = 0"})
    void aTransactionIsNeverReplayed(String beginning) throws SQLException {
        if (beginning.equals("JDBC")) {
            sql.connection().setAutoCommit(false);
        } else {
            sql.run(beginning);
        }
        sql.run("INSERT INTO t VALUES (1)");
        assertThatThrownBy(() -> sql.run("SELECT missing")).hasMessageContaining("missing");
        assertThat(sql.connection().isValid(0)).isTrue();
        relay.cut("LOAD DATA", Relay.Stage.BEFORE_ANSWER);
        assertThatThrownBy(() -> batch(sql.connection(), 2, 3)).hasMessageContaining("its transaction");
        assertThat(sql.connection().isClosed()).isTrue();
        assertFails("08003", () -> sql.run("COMMIT"));
        assertThat(relay.count("LOAD DATA")).isOne();
        assertThat(stored()).isEmpty();
    }

    @Test
    void aLostCommitHasAnUnknownOutcome() throws SQLException {
        sql.connection().setAutoCommit(false);
        sql.run("INSERT INTO t VALUES (1)");
        relay.cut("COMMIT", Relay.Stage.BEFORE_ANSWER);
        assertFails("08007", sql.connection()::commit);
        assertThat(stored()).containsExactly("1");
    }

    @Test
    void writesAreResentAgainAfterATransactionOrALock() throws SQLException {
        sql.run("BEGIN", "INSERT INTO t VALUES (0)", "COMMIT", "LOCK TABLES t WRITE", "UNLOCK TABLES");
        sql.connection().setAutoCommit(false);
        sql.connection().setAutoCommit(true);
        relay.cut("INSERT", Relay.Stage.BEFORE_ANSWER);
        sql.run("INSERT INTO t VALUES (1)", "LOCK TABLES t WRITE");
        relay.dropConnections();
        assertThatThrownBy(() -> sql.run("INSERT INTO t VALUES (2)")).hasMessageContaining("its table locks");
        assertThat(stored()).isEqualTo(numbers(2));
    }

    @Test
    void ddlAndScriptsAreNeverReplayed() throws SQLException {
        relay.dropConnections();
        sql.run("CREATE TABLE u (n INT)");
        relay.cut("TRUNCATE", Relay.Stage.BEFORE_ANSWER);
        assertFails("08007", () -> sql.run("TRUNCATE t"));
        assertThat(relay.count("TRUNCATE")).isOne();
        try (Sql scripts = open("&allowMultiQueries=true")) {
            scripts.run("INSERT INTO t VALUES (0); INSERT INTO t VALUES (1)");
            relay.cut("INSERT", Relay.Stage.BEFORE_STATEMENT);
            assertFails("08007", () -> scripts.run("INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)"));
        }
        assertThat(sql.lines("SELECT n FROM t ORDER BY n")).isEqualTo(numbers(2));
    }

    @Test
    void aWriteMovesToTheNextHost() throws IOException, SQLException {
        Relay down = new Relay(server.port());
        down.close();
        Relay first = new Relay(server.port());
        try (Sql hosts = new Sql(DriverManager.getConnection(Relay.url("db", down, first, relay)))) {
            first.cut("INSERT", Relay.Stage.BEFORE_ANSWER);
            hosts.run("INSERT INTO t VALUES (0)");
            assertThat(List.of(first.count("INSERT"), relay.count("INSERT"))).containsExactly(1L, 1L);
        } finally {
            first.close();
        }
        assertThat(stored()).isEqualTo(numbers(1));
    }

    @Test
    void aServerThatWouldIgnoreWriteIdsIsRefused() {
        relay.poseAsMySql();
        assertThatThrownBy(() -> open("")).hasMessageContaining("a server that is not Varve");
    }

    @Test
    void withNoHostLeftTheOutcomeIsUnknown() throws IOException, SQLException {
        try (Sql impatient = open("&reconnectTimeout=50")) {
            relay.close();
            assertFails("08007", () -> impatient.run("INSERT INTO t VALUES (0)"));
            assertThat(impatient.connection().isClosed()).isTrue();
        }
    }

    @Test
    void aResultCutShortFailsAndTheConnectionGoesOn() throws SQLException {
        batch(sql.connection(), 0, 1000);
        try (Statement statement = sql.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT REPEAT('x', 200) FROM t a, t b")) {
            relay.dropConnections();
            assertFails("08S01", () -> {
                while (rows.next()) {
                    assertThat(rows.getString(1)).hasSize(200);
                }
            });
        }
        assertThat(sql.number("SELECT COUNT(*) FROM t")).isEqualTo(1000);
    }

    /** Spring's writers share a pool, and the server is killed under them and comes back. */
    @Test
    void everyRowIsStoredOnceAcrossAKill() throws Exception {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(Relay.url("db", relay) + "&reconnectTimeout=200000");
        config.setMaximumPoolSize(4);
        config.setConnectionTimeout(200_000);
        AtomicInteger next = new AtomicInteger();
        AtomicBoolean stop = new AtomicBoolean();
        ExecutorService writers = Executors.newFixedThreadPool(4);
        try (HikariDataSource pool = new HikariDataSource(config)) {
            JdbcTemplate jdbc = new JdbcTemplate(pool);
            List<Future<?>> endings = IntStream.of(1, 1, 100, 100)
                    .<Future<?>>mapToObj(size -> writers.submit(() -> {
                        while (!stop.get()) {
                            int from = next.getAndAdd(size);
                            if (size == 1) {
                                jdbc.update("INSERT INTO t VALUES (?)", from);
                            } else {
                                jdbc.batchUpdate(
                                        "INSERT INTO t VALUES (?)",
                                        IntStream.range(from, from + size)
                                                .mapToObj(n -> new Object[] {n})
                                                .toList());
                            }
                        }
                    }))
                    .toList();
            await().atMost(Duration.ofMinutes(1)).until(() -> next.get() > 2000);
            server.process().kill();
            server = VarveProcess.serve(folder);
            relay.leadTo(server.port());
            int atRestart = next.get();
            await().atMost(Duration.ofMinutes(1)).until(() -> next.get() > atRestart + 2000);
            stop.set(true);
            for (Future<?> ending : endings) {
                ending.get();
            }
        } finally {
            stop.set(true);
            writers.shutdownNow();
        }
        assertThat(stored()).isEqualTo(numbers(next.get()));
    }
}
