package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.varve.client.importing.ImportCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Moving a database from a real MySQL, by {@code varve import} and by mysqldump. */
@Tag("programs")
@Timeout(300)
class ImportIT {
    private static final String ODD = "`odd ``values`` {x}`";

    /** What must give the same rows on both servers. */
    private static final List<String> QUERIES = List.of(
            "SELECT id, email, name, code, legacy, born + 0, active + 0 FROM customers ORDER BY id",
            "SELECT *, CAST(state AS UNSIGNED), UNIX_TIMESTAMP(changed) FROM orders ORDER BY state, id",
            "SELECT n, flag + 0, big, exact, single, wide, bits + 0, CAST(span AS CHAR), day, tiny, HEX(`long, \"text\"`), HEX(fixed),"
                    + " HEX(raw), HEX(lob), doc FROM " + ODD + " ORDER BY n",
            "SELECT shelf, HEX(item), seen, n FROM stock ORDER BY n",
            "SELECT COUNT(*) FROM unused",
            "SELECT * FROM spent ORDER BY email",
            "SELECT who FROM best ORDER BY who",
            "SELECT id FROM customers WHERE email = 'ANN@EXAMPLE.COM' AND name = 'anne' AND legacy = 'OL'",
            "SELECT id FROM customers WHERE code = 'ab'",
            "SELECT COUNT(*) FROM stock GROUP BY shelf ORDER BY shelf");

    /** What must have the same outcome on both, in this order. */
    private static final List<String> WRITES = List.of(
            "INSERT INTO customers (email) VALUES ('new@example.com')",
            "SELECT LAST_INSERT_ID(), active + 0 FROM customers WHERE id = LAST_INSERT_ID()",
            "INSERT INTO customers (email) VALUES ('ann@EXAMPLE.com')",
            "INSERT IGNORE INTO customers (email) VALUES ('BO@example.com')",
            "INSERT INTO customers (email, born) VALUES ('BO@example.com', 1999) ON DUPLICATE KEY UPDATE born = VALUES(born)",
            "SELECT id, email FROM customers WHERE born = 1999",
            "INSERT INTO stock VALUES ('A', x'00', '2031-01-01', 9)",
            "REPLACE INTO stock VALUES ('A', x'00', '2031-01-01', 9)",
            "UPDATE orders SET state = 'lost' WHERE id = 1",
            "UPDATE orders SET state = 'paid' WHERE id IN (1, 2)",
            "SELECT id FROM orders WHERE changed > NOW() - INTERVAL 1 DAY",
            "INSERT INTO " + ODD + " (tiny) VALUES (REPEAT('x', 256))");

    @TempDir
    static Path folder;

    private static MySqlProcess mysql;
    private static VarveProcess server;
    private Sql source;
    private Sql target;

    @BeforeAll
    static void start() throws Exception {
        mysql = MySqlProcess.start(folder, "--default-time-zone=-03:00", "--sql-mode=ANSI_QUOTES,STRICT_ALL_TABLES");
        server = VarveProcess.serve(folder);
        try (Sql sql = server.connect()) {
            sql.run("SET GLOBAL time_zone = 'America/New_York'");
        }
    }

    @AfterAll
    static void stop() {
        try (MySqlProcess unused = mysql) {
            server.close();
        }
    }

    @BeforeEach
    void connect() throws SQLException {
        source = new Sql(DriverManager.getConnection(url(mysql.port(), "")));
        target = new Sql(DriverManager.getConnection(url(server.port(), "")));
        for (Sql sql : List.of(source, target)) {
            sql.run("SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES'");
            for (String database : List.of("shop", "copy", "d", "_import_d")) {
                sql.run("DROP DATABASE IF EXISTS " + database);
            }
        }
        source.run("CREATE DATABASE d", "USE d");
    }

    @AfterEach
    void disconnect() throws SQLException {
        source.close();
        target.close();
    }

    @Test
    void anImportedSchemaHasTheSameRowsAndBehaviour() throws Exception {
        createShop();
        assertThat(run("--from", url(mysql.port(), "shop"), "--database", "copy", "--chunk-rows", "2")
                        .succeeded())
                .contains("orders: 5 rows, as in MySQL", "Imported 5 tables with 19 rows and 2 views into copy");
        assertThat(target.lines("SHOW DATABASES")).noneMatch(name -> name.startsWith("_"));
        assertSameAsShop("copy");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--opt", "--single-transaction --set-gtid-purged=OFF --hex-blob --complete-insert"})
    void aRestoredDumpHasTheSameRowsAndBehaviour(String options) throws Exception {
        createShop();
        Path dump = folder.resolve("dump.sql");
        Program.run(mysql.client("mysqldump", (options + " --databases shop --result-file=" + dump).split(" ", -1)))
                .succeeded();
        assertThat(Program.run(server.client("mysql").redirectInput(dump.toFile()))
                        .succeeded())
                .isEmpty();
        assertSameAsShop("shop");
    }

    @Test
    void aFloatKeepsAllItsDigitsAndATableGetsPartitions() throws Exception {
        source.run(
                "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, at DATETIME NOT NULL, f FLOAT) PARTITION BY HASH (id) PARTITIONS 2",
                "INSERT INTO t (at, f) VALUES ('2031-01-01', 1.2345678), ('2031-01-02', 16777215), ('2031-02-01', 3.402823466e38)");
        assertThat(importD("--partition-by", "t.AT:month").succeeded()).contains("MySQL's partitioning is left out");
        assertSame("SELECT id, at, f + 0e0 FROM d.t ORDER BY id");
        assertThat(outcome(target, "INSERT INTO d.t VALUES (1, '2031-02-02', 0)"))
                .isEqualTo("error 1062");
        assertThat(target.lines(
                        "SELECT partition_name FROM information_schema.partitions WHERE table_schema = 'd' ORDER BY 1"))
                .containsExactly("p203101", "p203102");
    }

    @ParameterizedTest
    @CsvSource({
        "LOAD DATA, INSIDE_FILE",
        "COMMIT, BEFORE_STATEMENT",
        "COMMIT, BEFORE_ANSWER",
        "RENAME TABLE, BEFORE_STATEMENT",
        "RENAME TABLE, BEFORE_ANSWER",
        "USE `d`, BEFORE_ANSWER"
    })
    void anImportThatIsCutResumesWithEveryRowOnce(String statement, Relay.Stage stage) throws Exception {
        createNumbers(30);
        source.run(
                "CREATE TABLE keyless AS SELECT id % 3 AS n FROM numbers",
                "CREATE VIEW v AS SELECT SUM(n) AS n FROM keyless");
        cutImport(statement, stage);
        importD("--chunk-rows", "10").succeeded();
        assertSame("SELECT * FROM d.numbers ORDER BY id", "SELECT n FROM d.keyless ORDER BY n", "SELECT * FROM d.v");
        assertThat(target.lines("SHOW DATABASES")).doesNotContain("_import_d");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "INSERT INTO numbers (note) VALUES ('later')     | Resuming numbers after 10 rows",
                "UPDATE numbers SET note = 'other' WHERE id = 11 | Resuming numbers after 10 rows",
                "UPDATE numbers SET note = 'other' WHERE id = 10 | Starting numbers again",
                "ALTER TABLE numbers ADD more INT DEFAULT 4      | numbers: 30 rows"
            })
    void aResumedImportIsOfTheLaterSnapshot(String change, String message) throws Exception {
        createNumbers(30);
        cutImport("COMMIT", Relay.Stage.BEFORE_ANSWER);
        assertThat(target.lines("SHOW DATABASES")).doesNotContain("d");
        source.run(change, "ALTER TABLE numbers AUTO_INCREMENT = 500");
        assertThat(importD("--chunk-rows", "10").succeeded()).contains(message);
        source.run("INSERT INTO d.numbers (note) VALUES ('next')");
        target.run("INSERT INTO d.numbers (note) VALUES ('next')");
        assertSame("SELECT * FROM d.numbers ORDER BY id");
    }

    @Test
    void aKilledImportOfMoreThanItsHeapResumes() throws Exception {
        createNumbers(1000);
        source.run(
                "CREATE TABLE wide (id INT PRIMARY KEY, filler MEDIUMTEXT) AS SELECT id, REPEAT(note, 10000) AS filler FROM numbers");
        List<String> command =
                List.of("import", "--port", "" + server.port(), "--from", url(mysql.port(), "d"), "--tables", "wide");
        ProcessBuilder first = launcher(command, "--chunk-rows", "1")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("killed.log").toFile());
        Process process = first.start();
        try {
            awaitStagedRows("wide");
        } finally {
            process.destroyForcibly().waitFor();
        }
        assertThat(Program.run(launcher(command)).succeeded()).contains("Resuming wide after", "wide: 1,000 rows");
        assertSame("SELECT COUNT(DISTINCT id), COUNT(*), SUM(LENGTH(filler)) FROM d.wide");
    }

    @Test
    void anImportThatLosesMySqlSaysSoAndResumes() throws Exception {
        createNumbers(1000);
        try (Relay relay = new Relay(mysql.port())) {
            relay.cut("`id` > 500) AND", Relay.Stage.INSIDE_ANSWER);
            assertThat(failed(run("--from", url(relay.port(), "d") + "&sslMode=DISABLED", "--chunk-rows", "500")))
                    .contains("The connection to MySQL was lost");
        }
        assertThat(importD().succeeded()).contains("Resuming numbers after 500 rows");
        assertSame("SELECT * FROM d.numbers ORDER BY id");
    }

    @Test
    void aSecondImportTakesOverFromTheFirst() throws Exception {
        createNumbers(20_000);
        FutureTask<Program> first = new FutureTask<>(() -> importD("--chunk-rows", "1"));
        new Thread(first).start();
        awaitStagedRows("numbers");
        assertThat(importD().succeeded()).contains("Resuming numbers after");
        assertThat(failed(first.get())).contains("has taken over");
        assertSame("SELECT * FROM d.numbers ORDER BY id");
    }

    @Test
    void tablesThatAreWrittenMeanwhileAreOfOneMoment() throws Exception {
        source.run("CREATE TABLE credits (n INT PRIMARY KEY)", "CREATE TABLE debits (n INT PRIMARY KEY)");
        AtomicBoolean importing = new AtomicBoolean(true);
        FutureTask<Void> writes = new FutureTask<>(() -> {
            try (Sql writer = new Sql(DriverManager.getConnection(url(mysql.port(), "d")))) {
                for (int n = 0; importing.get(); n++) {
                    writer.run(
                            "BEGIN",
                            "INSERT INTO credits VALUES (" + n + ")",
                            "INSERT INTO debits VALUES (" + n + ")",
                            "COMMIT");
                }
            }
            return null;
        });
        new Thread(writes).start();
        try {
            await().pollInSameThread().until(() -> source.number("SELECT COUNT(*) FROM debits") > 0);
            importD().succeeded();
        } finally {
            importing.set(false);
            writes.get();
        }
        assertThat(target.lines("SELECT n FROM d.credits ORDER BY n"))
                .isNotEmpty()
                .isEqualTo(target.lines("SELECT n FROM d.debits ORDER BY n"));
    }

    @Test
    void aZeroDateIsNamedOrBecomesNull() throws Exception {
        source.run(
                "SET sql_mode = ''",
                "CREATE TABLE t (shop CHAR(2), id INT, due DATE NOT NULL, seen DATETIME, PRIMARY KEY (shop, id))",
                "INSERT INTO t VALUES ('a', 1, '2031-01-01', NULL), ('a', 2, '2031-01-01', NULL), ('b', 1, '2031-01-01', NULL),"
                        + " ('b', 7, '0000-00-00', '2031-00-05')");
        assertThat(failed(importD("--chunk-rows", "2")))
                .contains(
                        "varve: t, the row with shop = 'b', id = '7': ", "'due'", "0000-00-00", "--zero-dates-as-null");
        source.run("CREATE TABLE u (at TIMESTAMP NOT NULL DEFAULT '0000-00-00 00:00:00')", "INSERT INTO u VALUES ()");
        assertThat(importD("--zero-dates-as-null").succeeded()).contains("the column due may now hold NULL");
        assertThat(target.lines("SELECT * FROM d.t WHERE shop = 'b' ORDER BY id"))
                .containsExactly("b 1 2031-01-01 NULL", "b 7 NULL NULL");
        assertThat(target.lines("SELECT * FROM d.u")).containsExactly("NULL");
    }

    @Test
    void whatCannotBeCopiedIsListedBeforeAnyRowIs() throws Exception {
        createNumbers(3);
        source.run(
                "CREATE TABLE odd (tags SET('a', 'b') DEFAULT 'a', n INT(4) ZEROFILL, twice INT AS (n * 2), place POINT, price FLOAT(7, 2))",
                "INSERT INTO odd (tags, n, place, price) VALUES ('a,b', 7, POINT(1, 2), 1.25)",
                "CREATE TABLE old (name VARCHAR(9) PRIMARY KEY, FULLTEXT words (name)) COLLATE latin1_german2_ci ENGINE MyISAM",
                "INSERT INTO old VALUES ('Müller'), ('Mz')",
                "CREATE VIEW v AS SELECT n FROM odd",
                "CREATE TRIGGER stamp BEFORE INSERT ON numbers FOR EACH ROW SET NEW.note = 'x'",
                "CREATE PROCEDURE tidy() DELETE FROM numbers");
        String[] findings = {
            "Cannot copy odd: ",
            "Cannot copy old: ",
            "latin1_german2_ci",
            "Cannot copy v: ",
            "trigger stamp",
            "procedure tidy",
            "index `words`",
            "MyISAM"
        };
        assertThat(failed(importD("--dry-run"))).contains(findings).contains("CREATE TABLE `numbers` (");
        assertThat(failed(importD())).contains(findings).contains("Nothing was copied");
        assertThat(target.lines("SHOW DATABASES")).doesNotContain("d", "_import_d", "_trial_d");

        assertThat(importD("--skip-refused").succeeded())
                .contains("Imported 1 table with 3 rows and 0 views into d; left out 3");
        importD(
                        "--tables",
                        "odd,old",
                        "--type",
                        "odd.tags=TEXT",
                        "--type",
                        "odd.n=INT",
                        "--type",
                        "odd.twice=INT",
                        "--type",
                        "odd.place=TEXT",
                        "--type",
                        "odd.price=DECIMAL(7,2)",
                        "--collation",
                        "latin1_german2_ci=utf8mb4_general_ci",
                        "--chunk-rows",
                        "1")
                .succeeded();
        importD("--tables", "v").succeeded();
        assertThat(target.lines("SELECT * FROM d.odd, d.v")).containsExactly("a,b 7 14 POINT(1 2) 1.25 7");
        assertThat(target.lines("SELECT name FROM d.old WHERE name = 'MULLER'")).containsExactly("Müller");
    }

    @Test
    void tablesThatItDidNotMakeAreLeftAlone() throws Exception {
        createNumbers(3);
        target.run("CREATE DATABASE d", "CREATE TABLE d.numbers (id INT, note TEXT)");
        assertThat(failed(importD())).contains("Cannot copy numbers: d.numbers exists");
        assertThat(target.lines("SELECT * FROM d.numbers")).isEmpty();

        target.run(
                "DROP DATABASE d", "CREATE DATABASE _import_d", "CREATE TABLE _import_d.numbers AS SELECT 5 AS mine");
        assertThat(failed(importD())).contains("needs the name _import_d");
        assertThat(target.lines("SELECT * FROM _import_d.numbers")).containsExactly("5");
    }

    @Test
    void anAccountThatMayOnlyReadIsEnoughAndItsPasswordIsNeverPrinted() throws Exception {
        createNumbers(3);
        source.run("CREATE USER reader IDENTIFIED BY 'hush'", "GRANT SELECT, SHOW VIEW ON d.* TO reader");
        String host = "127.0.0.1:" + mysql.port();
        Map<String, String> mistakes = Map.of(
                "jdbc:mysql://" + host + "/d?user=reader&password=hush2", "Access denied",
                "jdbc:mysql://" + host + "/d?user=reader&password=hush%", "--from must be like",
                "jdbc:mysql://" + host + "/d;user=reader;password=hush", "--from must be like",
                "jdbc:mysql://" + host + "/d?user=reader;password=hush", "--from must be like",
                "mysql://reader:hush@" + host + "/d", "--from must be like",
                "jdbc:mysql://reader:hush@" + host + "/", "Name a database");
        mistakes.forEach((url, cause) ->
                assertThat(failed(run("--from", url))).contains(cause).doesNotContain("hush"));
        assertThat(failed(importD("--password=hush")))
                .contains("no option --password")
                .doesNotContain("hush");

        assertThat(Program.run(launcher(List.of("imports", "--from", "jdbc:mysql://reader:hush@" + host)))
                        .output())
                .contains("Unmatched")
                .doesNotContain("hush");

        ProcessBuilder command = launcher(List.of(
                "import",
                "--port",
                "" + server.port(),
                "--from",
                "jdbc:mysql://" + host + "?user=reader",
                "--database",
                "d"));
        command.environment().put("VARVE_SOURCE_PASSWORD", "hush");
        assertThat(Program.run(command).succeeded()).contains("numbers: 3 rows").doesNotContain("hush");
    }

    @ParameterizedTest
    @CsvSource({
        "--tables, nothing, lacks",
        "--partition-by, other.at:day, must start with a table",
        "--partition-by, numbers.at:day, 'has id, note'",
        "--partition-by, numbers.id:age, COLUMN:UNIT",
        "--type, numbers.id=SHAPE, not a column type",
        "--chunk-rows, 0, at least 1"
    })
    void aBadOptionIsNamed(String option, String value, String cause) throws Exception {
        createNumbers(1);
        assertThat(failed(importD(option, value))).contains(cause).hasLineCount(1);
    }

    private void awaitStagedRows(String table) {
        await().atMost(Duration.ofMinutes(2))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(SQLException.class)
                .until(() -> target.number("SELECT COUNT(*) FROM _import_d." + table) > 0);
    }

    private void createShop() throws Exception {
        Program.run(mysql.client("mysql")
                        .redirectInput(Path.of("src/test/resources/shop.sql").toFile()))
                .succeeded();
    }

    private void createNumbers(int rows) throws SQLException {
        source.run(
                "CREATE TABLE numbers (id INT AUTO_INCREMENT PRIMARY KEY, note VARCHAR(20))",
                IntStream.rangeClosed(1, rows)
                        .mapToObj(n -> "('number " + n + "')")
                        .collect(Collectors.joining(", ", "INSERT INTO numbers (note) VALUES ", "")));
    }

    private void assertSameAsShop(String database) throws SQLException {
        source.run("USE shop");
        target.run("USE " + database);
        assertSame(QUERIES.toArray(String[]::new));
        for (String write : WRITES) {
            assertThat(outcome(target, write)).as(write).isEqualTo(outcome(source, write));
        }
        assertThat(target.lines("SHOW CREATE TABLE orders").get(0))
                .contains("`buyer` FOREIGN KEY (`customer`) REFERENCES `customers`", "`positive` CHECK");
    }

    private void assertSame(String... queries) throws SQLException {
        for (String query : queries) {
            assertThat(target.rows(query)).as(query).isNotEmpty().isEqualTo(source.rows(query));
        }
    }

    private static String outcome(Sql sql, String text) throws SQLException {
        if (text.startsWith("SELECT")) {
            return sql.lines(text).toString();
        }
        try (Statement statement = sql.connection().createStatement()) {
            statement.setEscapeProcessing(false);
            return statement.executeUpdate(text) + " rows";
        } catch (SQLException refused) {
            return "error " + refused.getErrorCode();
        }
    }

    private static void cutImport(String statement, Relay.Stage stage) throws IOException {
        try (Relay relay = new Relay(server.port())) {
            relay.cut(statement, stage);
            Program cut = Program.run(
                    new ImportCommand(),
                    List.of(
                            "--port",
                            "" + relay.port(),
                            "--ssl-mode",
                            "DISABLED",
                            "--from",
                            url(mysql.port(), "d"),
                            "--chunk-rows",
                            "10"));
            assertThat(failed(cut)).contains("connection to the server was lost", "another run resumes");
            assertThat(relay.hasMadeAllCuts()).isTrue();
        }
    }

    private static ProcessBuilder launcher(List<String> arguments, String... more) {
        ProcessBuilder builder = new ProcessBuilder(Launched.LAUNCHER);
        builder.command().addAll(arguments);
        builder.command().addAll(List.of(more));
        builder.environment().merge("VARVE_JAVA_OPTS", "-Xms16m -Xmx48m", (given, heap) -> given + " " + heap);
        return builder;
    }

    private static String url(int port, String database) {
        return "jdbc:mysql://127.0.0.1:" + port + "/" + database + "?user=root";
    }

    private static String failed(Program program) {
        assertThat(program.exitCode()).as(program.output()).isOne();
        return program.output();
    }

    private static Program importD(String... options) {
        return run(Stream.concat(Stream.of("--from", url(mysql.port(), "d")), Stream.of(options))
                .toArray(String[]::new));
    }

    private static Program run(String... options) {
        return Program.run(
                new ImportCommand(),
                Stream.concat(Stream.of("--port", "" + server.port()), Stream.of(options))
                        .toList());
    }

    @Test
    void generatedColumnsAndMySqlsOldTypesArriveAsTheyAre() throws Exception {
        source.run(
                "CREATE TABLE odd (id INT PRIMARY KEY, tags SET('a', 'b') DEFAULT 'a', n INT(4) ZEROFILL, twice INT AS (n * 2), label VARCHAR(9) AS (CONCAT('n', id)) STORED, price FLOAT(7, 2), doc JSON DEFAULT (JSON_ARRAY()))",
                "INSERT INTO odd (id, tags, n, price) VALUES (1, 'b,a', 7, 1.26), (2, '', NULL, NULL)");
        importD().succeeded();
        String more = "INSERT INTO d.odd (id, n) VALUES (3, 4)";
        source.run(more);
        target.run(more);
        String rows = "SELECT CONCAT_WS('|', tags, n, twice, label, price, JSON_LENGTH(doc)) FROM d.odd ORDER BY id";
        assertThat(target.lines(rows)).hasSize(3).isEqualTo(source.lines(rows));
    }
}
