package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.mysql.cj.jdbc.JdbcStatement;
import dev.varve.jdbc.RowAppender;
import dev.varve.jdbc.VarveConnection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The driver's batches, its appender and local files. */
@Timeout(180)
class DriverLoadsIT {
    private static final List<String> TYPES = List.of(
            "BOOLEAN",
            "INT",
            "YEAR",
            "BIT(64)",
            "ENUM('1', 'true', '', 'a', '2')",
            "BINARY(40)",
            "BIGINT UNSIGNED",
            "LARGEINT",
            "DECIMAL(30, 6)",
            "FLOAT",
            "DOUBLE",
            "CHAR(40)",
            "TEXT",
            "BLOB",
            "JSON",
            "DATE",
            "DATETIME(6)",
            "TIMESTAMP(3)",
            "TIME(6)");

    @TempDir
    static Path folder;

    private static VarveProcess server;
    private Relay relay;
    private Sql sql;

    private interface Setter {
        void set(PreparedStatement statement, int index) throws SQLException;
    }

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
            root.run("DROP DATABASE IF EXISTS db", "CREATE DATABASE db", "CREATE TABLE db.t (n INT NOT NULL, s TEXT)");
        }
        relay = new Relay(server.port());
        sql = open("", Map.of());
    }

    @AfterEach
    void disconnect() throws IOException, SQLException {
        sql.close();
        relay.close();
    }

    private Sql open(String options, Map<String, String> properties) throws SQLException {
        Properties given = new Properties();
        given.putAll(properties);
        return new Sql(DriverManager.getConnection(Relay.url("db", relay) + options, given));
    }

    private static Map<String, Setter> values() {
        byte[] allBytes = new byte[256];
        IntStream.range(0, 256).forEach(i -> allBytes[i] = (byte) i);
        Instant instant = Instant.parse("2031-03-30T01:59:59.9999996Z");
        Map<String, Setter> values = new LinkedHashMap<>();
        Stream.<Object>of(
                        "",
                        " ",
                        "true",
                        "NULL",
                        "\\N",
                        "\uFEFFmark",
                        "a\tb\nc\r\nd\\e\0f\032'\"?{x}\\",
                        "\r",
                        "pad  ",
                        "é😀",
                        "12",
                        "[1, \"\\n\"]",
                        "2031-01-15 10:20:30.5",
                        true,
                        (byte) -7,
                        (short) 300,
                        10102,
                        Long.MIN_VALUE,
                        Long.MAX_VALUE,
                        2.5,
                        -0.0,
                        -0.4,
                        1e10,
                        1.25e-5,
                        0.1f,
                        new BigDecimal("-12.3456789"),
                        new BigDecimal("1E+3"),
                        new BigDecimal("0." + "1234567890".repeat(7)),
                        BigInteger.TWO.pow(127).subtract(BigInteger.ONE),
                        allBytes,
                        new byte[0],
                        new byte[] {'1'},
                        LocalDate.of(2031, 1, 15),
                        LocalDate.of(1, 1, 1),
                        LocalDateTime.of(2031, 12, 31, 23, 59, 59, 999_999_500),
                        LocalDateTime.of(1969, 1, 2, 3, 4, 5, 120_000_000),
                        Timestamp.from(instant),
                        Timestamp.valueOf("1500-03-01 01:02:03.25"),
                        java.sql.Date.valueOf("1960-02-29"),
                        instant,
                        instant.atOffset(ZoneOffset.ofHours(5)),
                        LocalTime.of(1, 2, 3, 4000),
                        Duration.ofHours(-30))
                .forEach(value -> values.put(
                        values.size() + ": " + value, (statement, index) -> statement.setObject(index, value)));
        values.put("null", (statement, index) -> statement.setNull(index, Types.INTEGER));
        values.put("float", (statement, index) -> statement.setFloat(index, 1.1e12f));
        values.put("national", (statement, index) -> statement.setNString(index, "ü'\\"));
        values.put("converted", (statement, index) -> statement.setObject(index, "7.55", Types.DECIMAL, 1));
        values.put("typed", (statement, index) -> statement.setObject(index, new BigDecimal("7.55"), Types.DECIMAL));
        values.put("real", (statement, index) -> statement.setObject(index, 0.1f, Types.REAL));
        values.put("boolean", (statement, index) -> statement.setObject(index, true, Types.BOOLEAN));
        values.put(
                "calendar",
                (statement, index) -> statement.setTimestamp(
                        index, Timestamp.from(instant), Calendar.getInstance(TimeZone.getTimeZone("Asia/Kolkata"))));
        values.put(
                "stream",
                (statement, index) -> statement.setBinaryStream(index, new ByteArrayInputStream(allBytes), 100));
        values.put("reader", (statement, index) -> statement.setCharacterStream(index, new StringReader("é\t\\N")));
        return values;
    }

    /** Each value goes into each type twice: by a batch, and through Connector/J alone. It must be stored or refused alike. */
    @Test
    void everyValueArrivesAsItWouldRowByRow() throws SQLException {
        String zone = "&connectionTimeZone=Europe/Oslo";
        String columns = IntStream.range(0, TYPES.size())
                .mapToObj(i -> "c" + i + " " + TYPES.get(i))
                .collect(Collectors.joining(", "));
        sql.run("CREATE TABLE batched (n INT, " + columns + ")", "CREATE TABLE single LIKE batched");
        List<String> cases = new ArrayList<>();
        try (Sql varve = open(zone, Map.of());
                Connection plain =
                        DriverManager.getConnection(Relay.url("db", relay).replace(":varve:", ":mysql:") + zone)) {
            for (int column = 0; column < TYPES.size(); column++) {
                String into = " (c" + column + ", n) VALUES (?, ?)";
                try (PreparedStatement batched = varve.connection().prepareStatement("INSERT INTO batched" + into);
                        PreparedStatement single = plain.prepareStatement("INSERT INTO single" + into)) {
                    for (Map.Entry<String, Setter> value : values().entrySet()) {
                        String name = value.getKey() + " into " + TYPES.get(column);
                        for (PreparedStatement statement : List.of(batched, single)) {
                            value.getValue().set(statement, 1);
                            statement.setInt(2, cases.size());
                        }
                        cases.add(name);
                        batched.addBatch();
                        assertThat(succeeds(batched::executeBatch)).as(name).isEqualTo(succeeds(single::executeUpdate));
                    }
                }
            }
        }
        String stored = "SELECT *, HEX(c9) FROM %s ORDER BY n";
        List<List<String>> expected = sql.rows(stored.formatted("single"));
        List<List<String>> actual = sql.rows(stored.formatted("batched"));
        assertThat(actual).hasSameSizeAs(expected).hasSizeGreaterThan(cases.size() / 3);
        for (int i = 0; i < expected.size(); i++) {
            assertThat(actual.get(i))
                    .as(cases.get(Integer.parseInt(expected.get(i).get(0))))
                    .isEqualTo(expected.get(i));
        }
        assertThat(relay.count("LOAD DATA")).isGreaterThan(cases.size() / 2);
    }

    private static boolean succeeds(Callable<?> write) {
        return catchThrowable(write::call) == null;
    }

    private static int[] batch(Sql on, String statement, Object[]... rows) throws SQLException {
        try (PreparedStatement prepared = on.connection().prepareStatement(statement)) {
            for (Object[] row : rows) {
                for (int i = 0; i < row.length; i++) {
                    prepared.setObject(i + 1, row[i]);
                }
                prepared.addBatch();
            }
            return prepared.executeBatch();
        }
    }

    private static Object[] row(Object... values) {
        return values;
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&useServerPrepStmts=true", "&rewriteBatchedStatements=true"})
    void aBatchIsOneLoad(String options) throws SQLException {
        Random random = new Random(1);
        List<String> texts = IntStream.range(0, 20_000)
                .mapToObj(i -> random.ints(random.nextInt(6), 0, 12)
                        .mapToObj(at -> "\\N\t\n\r\0'\",é \uFEFF".substring(at, at + 1))
                        .collect(Collectors.joining()))
                .toList();
        try (Sql own = open(options, Map.of())) {
            long before = relay.count("");
            Object[][] rows = IntStream.range(0, texts.size())
                    .mapToObj(i -> row(texts.get(i), i))
                    .toArray(Object[][]::new);
            assertThat(batch(own, "INSERT INTO t (s, n) VALUES (?, ?)", rows))
                    .hasSize(texts.size())
                    .containsOnly(1);
            assertThat(relay.count("") - before)
                    .as("the table's columns, and the load")
                    .isEqualTo(2);
        }
        assertThat(sql.lines("SELECT s FROM t ORDER BY n")).isEqualTo(texts);
        assertThat(relay.count("LOAD DATA")).isOne();
        assertThat(relay.count("INSERT")).isZero();
    }

    @Test
    void floatsGoAsDoublesWhenTheServerPrepares() throws SQLException {
        sql.run("CREATE TABLE reals (n INT, d DOUBLE)");
        try (Sql binary = open("&useServerPrepStmts=true", Map.of());
                PreparedStatement single = binary.connection().prepareStatement("INSERT INTO reals VALUES (?, ?)")) {
            single.setDouble(1, 2.5);
            single.setFloat(2, 0.1f);
            single.executeUpdate();
            single.addBatch();
            single.executeBatch();
        }
        assertThat(sql.lines("SELECT * FROM reals")).hasSize(2).containsOnly("2 0.10000000149011612");
    }

    @Test
    void aBatchOfOneColumnKeepsEmptyStrings() throws SQLException {
        sql.run("CREATE TABLE `o``ne` (`a b` TEXT)");
        batch(sql, "INSERT `o``ne` (`A b`) VALUE (?)", row(""), row((Object) null), row(""));
        assertThat(sql.lines("SELECT * FROM `o``ne` ORDER BY 1")).containsExactly("NULL", "", "");
        assertThat(relay.count("LOAD DATA")).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", ""})
    void aBadRowFailsTheWholeBatch(String bad) throws SQLException {
        BatchUpdateException failure = catchThrowableOfType(
                BatchUpdateException.class,
                () -> batch(sql, "INSERT INTO t VALUES (?, ?)", row(1, "a"), row(bad, "b"), row(3, "c")));
        assertThat(failure.getMessage()).contains("for column 'n' at row 2");
        assertThat(failure.getErrorCode()).isEqualTo(1366);
        assertThat(failure.getUpdateCounts()).hasSize(3).containsOnly(Statement.EXECUTE_FAILED);
        assertThat(sql.number("SELECT COUNT(*) FROM t")).isZero();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"missing | 1146", "t (n, x) | 1054", "t (n, n) | 1110", "t (n) | 1136"})
    void aBatchThatDoesNotFitItsTableGetsTheErrorOfTheInsert(String target, int code) {
        assertThatThrownBy(() -> batch(sql, "INSERT INTO " + target + " VALUES (?, ?)", row(1, "a")))
                .isInstanceOfSatisfying(BatchUpdateException.class, failure -> assertThat(failure.getErrorCode())
                        .isEqualTo(code));
    }

    @Test
    void aBatchKeepsTheMeaningOfKeysAndTransactions() throws SQLException {
        sql.run("CREATE TABLE k (id INT, a INT, b INT DEFAULT 9) PRIMARY KEY (id)", "INSERT INTO k VALUES (1, 1, 1)");
        sql.connection().setAutoCommit(false);
        batch(sql, "INSERT INTO k (id, a) VALUES (?, ?)", row(1, 2), row(2, 2), row(2, 3));
        assertThat(sql.lines("SELECT * FROM k ORDER BY id")).containsExactly("1 2 1", "2 3 9");
        sql.connection().rollback();
        assertThat(sql.lines("SELECT * FROM k")).containsExactly("1 1 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"&maxRows=1", "&sessionVariables=sql_select_limit=1"})
    void aLimitOnRowsDoesNotHideColumns(String options) throws SQLException {
        try (Sql limited = open(options, Map.of());
                RowAppender rows =
                        limited.connection().unwrap(VarveConnection.class).appender(null, "t")) {
            rows.append(1, "a");
            rows.finish();
            batch(limited, "INSERT INTO t VALUES (?, ?)", row(2, "b"));
        }
        assertThat(relay.count("LOAD DATA")).isEqualTo(2);
        assertThat(sql.lines("SELECT * FROM t ORDER BY n")).containsExactly("1 a", "2 b");
    }

    @Test
    void anAccountThatMayOnlyInsertCanLoad() throws SQLException {
        sql.run("CREATE USER writer", "GRANT INSERT ON db.t TO writer");
        try (Sql writer = open("", Map.of("user", "writer"))) {
            assertThat(batch(writer, "INSERT INTO t VALUES (?, ?)", row(1, "a")))
                    .containsExactly(1);
        }
        assertThat(relay.count("LOAD DATA")).isOne();
    }

    @Test
    void otherBatchesRunEntryByEntry() throws SQLException {
        BatchUpdateException failure = catchThrowableOfType(
                BatchUpdateException.class,
                () -> batch(sql, "INSERT INTO t VALUES (?, UPPER(?))", row(1, "a"), row(null, "b"), row(3, "c")));
        assertThat(failure.getUpdateCounts()).containsExactly(1, Statement.EXECUTE_FAILED, 1);
        assertThat(batch(sql, "UPDATE t SET n = n + 10 WHERE n >= ?", row(0), row(12), row(99)))
                .containsExactly(2, 1, 0);
        try (Statement statement = sql.connection().createStatement()) {
            statement.addBatch("DELETE FROM t WHERE n = 11");
            statement.addBatch("INSERT INTO t VALUES (4, 'd'), (5, 'e')");
            assertThat(statement.executeLargeBatch()).containsExactly(1, 2);
            assertThat(statement.executeBatch()).isEmpty();
        }
        try (Sql rewriting = open("&rewriteBatchedStatements=true", Map.of())) {
            batch(rewriting, "INSERT INTO t VALUES (?, CONCAT('?', ?))", row(6, "'\\"), row(7, "\n"));
        }
        assertThat(relay.count("CONCAT")).isOne();
        assertThat(sql.lines("SELECT * FROM t ORDER BY n")).containsExactly("4 d", "5 e", "6 ?'\\", "7 ?\n", "23 C");
    }

    @Test
    void theAppenderLoadsAllOrNothingUnderItsLabel() throws SQLException {
        VarveConnection varve = sql.connection().unwrap(VarveConnection.class);
        try (RowAppender rows = varve.appender(null, "t", "s", "n")) {
            for (int i = 0; i < 100_000; i++) {
                rows.append("x".repeat(100), i);
            }
            assertThatThrownBy(() -> rows.append("a")).hasMessage("Row 100001 has 1 values for 2 columns");
            assertThatThrownBy(() -> rows.append("a", "")).hasMessageContaining("a blank string to the int column 'n'");
            sql.run("USE information_schema");
            assertThat(sql.number("SELECT COUNT(*) FROM db.t")).isZero();
            assertThat(rows.finish("day `1`")).isEqualTo(100_000);
            assertThatThrownBy(() -> rows.append("a", 1)).hasMessageContaining("closed");
        }
        try (RowAppender again = varve.appender("db", "t");
                RowAppender abandoned = varve.appender("db", "t")) {
            again.append(1, null);
            abandoned.append(2, null);
            assertThatThrownBy(() -> again.finish("day `1`")).hasMessageContaining("day `1`");
        }
        assertThatThrownBy(() -> varve.appender("db", "t", "x")).hasMessageContaining("Unknown column 'x'");
        assertThat(sql.lines("SELECT COUNT(*), COUNT(DISTINCT n), SUM(LENGTH(s)) FROM db.t"))
                .containsExactly("100000 100000 10000000");
    }

    @Test
    void aLocalFileLoadsOnlyWhereTheApplicationAllowsIt(@TempDir Path files) throws IOException, SQLException {
        Path allowed = Files.createDirectory(files.resolve("allowed"));
        Path inside = Files.writeString(allowed.resolve("rows"), "1\ta\n");
        Path outside = Files.writeString(files.resolve("rows"), "2\tb\n");
        Path link = Files.createSymbolicLink(allowed.resolve("link"), outside);
        String load = "LOAD DATA LOCAL INFILE '%s' INTO TABLE t";
        try (Sql byUrl = open("&allowLoadLocalInfile=true", Map.of());
                Sql inFolder = open("", Map.of("allowLoadLocalInfileInPath", allowed.toString()));
                Sql anywhere = open("", Map.of("allowLoadLocalInfile", "true"));
                PreparedStatement named =
                        anywhere.connection().prepareStatement("LOAD DATA LOCAL INFILE ? INTO TABLE t")) {
            assertThatThrownBy(() -> byUrl.run(load.formatted(inside))).hasMessageContaining("allowLoadLocalInfile");
            assertThatThrownBy(() -> inFolder.run(load.formatted(link))).hasMessageContaining("is outside");
            assertThatThrownBy(() -> anywhere.run(load.formatted(files.resolve("absent"))))
                    .hasMessageContaining("absent");
            inFolder.run(load.formatted(inside));
            named.setString(1, outside.toString());
            assertThat(named.executeUpdate()).isOne();
        }
        assertThat(sql.lines("SELECT * FROM t ORDER BY n")).containsExactly("1 a", "2 b");
    }

    @Test
    void aServerGetsOnlyWhatWasOffered(@TempDir Path files) throws IOException, SQLException {
        Path secret = Files.writeString(files.resolve("secret"), "7\tsecret\n");
        Path offered = Files.writeString(files.resolve("offered"), "1\toffered\n");
        String load = "LOAD DATA LOCAL INFILE 'x' INTO TABLE db.t";
        Map<String, String> permissive = Map.of("allowLoadLocalInfile", "true", "allowUrlInLocalInfile", "true");

        relay.pretend(text -> text.replaceFirst("SET autocommit=1", load), secret);
        assertThatThrownBy(() -> open("", permissive)).isInstanceOf(SQLException.class);
        relay.pretend(text -> text.replace("SELECT 42", load), secret);
        try (Sql trusting = open("", permissive)) {
            assertThatThrownBy(() -> trusting.run("SELECT 42")).isInstanceOf(SQLException.class);
            assertThat(relay.fileBytes()).isZero();
            trusting.run("LOAD DATA LOCAL INFILE '" + offered + "' INTO TABLE t");
            batch(trusting, "INSERT INTO t VALUES (?, ?)", row(2, "batch"));
            assertThatThrownBy(() -> trusting.run("SELECT 42")).isInstanceOf(SQLException.class);
        }
        assertThat(sql.lines("SELECT * FROM t ORDER BY n")).containsExactly("1 offered", "2 batch");
    }

    @Test
    void aFileThatFailsHalfWayLoadsNothing() throws SQLException {
        InputStream broken = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("bad sector");
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return read();
            }
        };
        try (Statement statement = sql.connection().createStatement()) {
            statement
                    .unwrap(JdbcStatement.class)
                    .setLocalInfileInputStream(new SequenceInputStream(
                            new ByteArrayInputStream("1\ta\n".repeat(1000).getBytes(UTF_8)), broken));
            assertThatThrownBy(() -> statement.execute("LOAD DATA LOCAL INFILE 'x' INTO TABLE t"))
                    .hasMessageContaining("Nothing was loaded")
                    .hasMessageContaining("bad sector");
        }
        await().until(() -> sql.lines("SHOW PROCESSLIST").stream().noneMatch(line -> line.contains("LOAD DATA")));
        assertThat(relay.fileBytes()).isPositive();
        assertThat(sql.number("SELECT COUNT(*) FROM t")).isZero();
    }
}
