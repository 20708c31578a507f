package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.connect.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that Varve sends to Spark, and tables that Spark reads through Iceberg, give Varve's own answers. */
@Tag("programs")
@Timeout(300)
class SparkIT {
    private static final String COLUMNS =
            "k INT, tiny TINYINT, big BIGINT, u BIGINT UNSIGNED, money DECIMAL(12, 2), wide DECIMAL(38, 0), fine DECIMAL(30, 20),"
                    + " f FLOAT, x DOUBLE, s VARCHAR(40), b VARBINARY(8), d DATE, t DATETIME(6)";
    private static final String ROWS = """
            (1, -128, 9223372036854775807, 18446744073709551615, -0.05, 99999999999999999999999999999999999999, 0.5, 1.5, -0e0, 'a\\\\b', x'00ff', '0001-01-01', '0001-01-01 00:00:00'),
            (2, 127, 9223372036854775806, 0, 9999999999.99, 1, 1.00000000000000000001, -2.25, 1e300, 'é😀''${env:HOME}', '', '9999-12-31', '9999-12-31 23:59:59.999999'),
            (3, 0, -7, 7, 2.50, -3, -2.5, 0, 0, '', 'a', '1582-10-10', '1969-12-31 23:59:59.5'),
            (4, 5, 0, 1, -2.50, 0, 0, 3, 0.1, 'A_ %', 'A', '2024-02-29', '2024-02-29 12:34:56'),
            (5, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)""";

    @TempDir
    static Path folder;

    private static VarveProcess server;
    private static SparkProcess spark;
    private static Sql local;
    private static Sql onSpark;

    @BeforeAll
    static void start() throws Exception {
        int port = Ports.free();
        server = VarveProcess.serve(folder.resolve("a folder [1]"), "--spark", "sc://127.0.0.1:" + port);
        spark = SparkProcess.start(
                folder,
                port,
                Map.of(
                        "spark.sql.catalog.varve", "org.apache.iceberg.spark.SparkCatalog",
                        "spark.sql.catalog.varve.type", "rest",
                        "spark.sql.catalog.varve.uri", "http://127.0.0.1:" + server.httpPort() + "/iceberg",
                        "spark.sql.catalog.varve.cache-enabled", "false",
                        "spark.sql.catalog.varve.rest.auth.type", "basic",
                        "spark.sql.catalog.varve.rest.auth.basic.username", "reader",
                        "spark.sql.catalog.varve.rest.auth.basic.password", "secret"));
        local = server.connect();
        local.run(
                "CREATE DATABASE db",
                "USE db",
                "CREATE USER reader IDENTIFIED BY 'secret'",
                "GRANT SELECT ON db.* TO reader",
                "SET engine = 'local'",
                "CREATE TABLE edges (" + COLUMNS + ")",
                "INSERT INTO edges VALUES " + ROWS);
        TpchIT.load(local, Optional.empty());
        onSpark = server.connect();
        onSpark.run("USE db", "SET engine = 'spark'");
        spark.awaitReady();
    }

    @AfterAll
    static void stop() {
        assertAll(() -> spark.close(), () -> local.close(), () -> onSpark.close(), () -> server.close());
    }

    /** All of it runs on Spark, but for the last sort and projection. */
    private static void assertAgree(String query) throws SQLException {
        assertThat(onSpark.lines("EXPLAIN " + query))
                .contains("Engine: spark")
                .noneMatch(line -> line.startsWith("On the nodes"));
        assertThat(onSpark.rows(query)).isNotEmpty().isEqualTo(local.rows(query));
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("dev.varve.it.TpchIT#queries")
    void tpchAgrees(int number) throws Exception {
        assertAgree(TpchIT.query(number));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM edges ORDER BY k",
                "SELECT k, tiny + tiny, big DIV 2, big % -1, u - 0, money * money, money / 3, money DIV 0.7, big / tiny, u / 7, fine * tiny, -money, ABS(tiny) FROM edges ORDER BY k",
                "SELECT k, ROUND(money), ROUND(fine, 3), FLOOR(money), CEIL(fine), CAST(money AS SIGNED), x / 0, f * 2, money + x FROM edges ORDER BY k",
                "SELECT k, fine = 1, fine > k, money IN (2.5, 7), x = 0, big > u, s = 'a\\\\b', s < 'a', b > x'00', d < t, tiny <=> NULL FROM edges ORDER BY k",
                "SELECT k, s LIKE 'a%b', s LIKE 'é_''%', SUBSTRING(s, 2, 2), LEFT(s, tiny), LENGTH(s), CHAR_LENGTH(s), CONCAT(s, '${env:HOME}', k, d) FROM edges ORDER BY k",
                "SELECT k, YEAR(d), QUARTER(d), MONTH(t), DAY(d), HOUR(t), SECOND(t), DAYOFWEEK(d), DAYOFYEAR(d), LAST_DAY(d), DATE(t), DATEDIFF(t, '2000-01-01'),"
                        + " date_trunc('month', t), date_trunc('week', t), date_trunc('hour', t), t < NOW() FROM edges ORDER BY k",
                "SELECT k, IF(tiny, money, big), COALESCE(s, 'none'), NULLIF(k, 2), CASE k WHEN 1 THEN d ELSE t END, GREATEST(money, k), LEAST(s, 'a') FROM edges ORDER BY k",
                "SELECT SUM(big), SUM(u), AVG(money), AVG(big), MIN(s), MAX(b), MIN(d), MAX(t), COUNT(DISTINCT x), COUNT(s), SUM(tiny > 0) FROM edges WHERE k + 0 > 0",
                "SELECT COUNT(*), SUM(k), AVG(money) FROM edges WHERE k > 100",
                "SELECT x = 0, COUNT(*) FROM edges GROUP BY x ORDER BY x",
                "SELECT a.k, b.k FROM edges a LEFT JOIN edges b ON a.tiny = b.big ORDER BY 1 DESC LIMIT 2, 2",
                "SELECT k FROM edges WHERE k NOT IN (SELECT tiny FROM edges WHERE k < 5) ORDER BY k",
                "SELECT COUNT(*) FROM edges WHERE k NOT IN (SELECT tiny FROM edges)",
                "SELECT k, (SELECT COUNT(*) FROM edges b WHERE b.tiny = a.k), (SELECT MAX(k) FROM edges) FROM edges a ORDER BY k",
                "SELECT tiny FROM edges UNION SELECT k FROM edges EXCEPT SELECT 2 ORDER BY 1",
            })
    void edgeValuesAgree(String query) throws SQLException {
        assertAgree(query);
    }

    @Test
    void whatSparkCannotComputeStaysOnTheNodes() throws SQLException {
        String query = "SELECT MD5(s), COUNT(*), RANK() OVER (ORDER BY s) FROM edges GROUP BY s ORDER BY s";
        assertThat(onSpark.lines("EXPLAIN " + query))
                .contains("Engine: spark")
                .anyMatch(line -> line.startsWith("On the nodes"));
        assertThat(onSpark.rows(query)).isEqualTo(local.rows(query));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "1690 | out of range | SELECT big + k FROM edges",
                "1242 | more than 1 row | SELECT k FROM edges WHERE k = (SELECT k + 0 FROM edges)",
                "1365 | Division by 0 | INSERT INTO edges (money) SELECT k / tiny FROM edges",
                "1235 | SOUNDEX on Spark | SELECT COUNT(*) FROM edges GROUP BY SOUNDEX(s)",
            })
    void errorsHaveMySqlsNumbers(int number, String cause, String statement) {
        assertThatThrownBy(() -> onSpark.run(statement))
                .hasMessageContaining(cause)
                .isInstanceOfSatisfying(SQLException.class, error -> assertThat(error.getErrorCode())
                        .isEqualTo(number));
    }

    @Test
    void aLargeResultIsInserted() throws SQLException {
        String query = "SELECT l_orderkey, l_comment, r_comment FROM lineitem, region";
        String summary = "SELECT COUNT(*), SUM(CRC32(CONCAT(l_orderkey, l_comment, r_comment))) FROM ";
        onSpark.run("CREATE TABLE copied AS " + query);

        assertThat(onSpark.lines("EXPLAIN " + query)).contains("Engine: spark");
        assertThat(local.lines(summary + "copied")).isEqualTo(local.lines(summary + "(" + query + ") q"));
    }

    @Test
    void killReachesSpark() throws Exception {
        try (Sql victim = server.connect()) {
            victim.run("USE db", "SET engine = 'spark'");
            long id = victim.number("SELECT CONNECTION_ID()");
            CompletableFuture<Throwable> endless = CompletableFuture.supplyAsync(() ->
                    catchThrowable(() -> victim.run("SELECT SUM(a.l_tax * b.l_tax) FROM lineitem a, lineitem b")));
            await().atMost(Duration.ofMinutes(1)).during(Duration.ofSeconds(2)).until(spark::isRunningAJob);
            local.run("KILL QUERY " + id);

            assertThat(endless.get()).hasMessageContaining("interrupted");
            await().atMost(Duration.ofMinutes(1)).until(() -> !spark.isRunningAJob());
        }
    }

    @Test
    void keysDropsAndChangedColumnsAgreeBothWays() throws Exception {
        local.run(
                "CREATE TABLE keyed (k BIGINT, s TEXT, n INT) PRIMARY KEY (k)",
                "INSERT INTO keyed SELECT o_orderkey, o_comment, 0 FROM orders",
                "INSERT INTO keyed (k, n) SELECT o_orderkey, 1 FROM orders WHERE o_orderkey % 3 = 0",
                "DELETE FROM keyed WHERE k % 5 = 0",
                "INSERT INTO keyed VALUES (1, 'inline', 2)",
                "CREATE TABLE dropped (d DATE NOT NULL, s TEXT, n INT) PARTITION BY date_trunc('year', d)",
                "INSERT INTO dropped SELECT l_shipdate, l_comment, l_linenumber FROM lineitem",
                "ALTER TABLE dropped DROP PARTITION p1994",
                "CREATE TABLE renamed (k INT, old TEXT, s INT, n INT)",
                "INSERT INTO renamed SELECT l_partkey, l_comment, 0, l_linenumber FROM lineitem",
                "ALTER TABLE renamed DROP COLUMN s",
                "ALTER TABLE renamed RENAME COLUMN old TO s",
                "ALTER TABLE renamed MODIFY COLUMN n BIGINT",
                "ALTER TABLE renamed ADD COLUMN added INT",
                "CREATE TABLE filled AS SELECT * FROM dropped",
                "ALTER TABLE filled DROP COLUMN n",
                "ALTER TABLE filled ADD COLUMN n INT DEFAULT '7'");
        try (SparkSession session =
                SparkSession.builder().remote("sc://127.0.0.1:" + spark.port()).create()) {
            for (String table : List.of("keyed", "dropped", "renamed", "filled")) {
                String query = "SELECT n, COUNT(*), SUM(LENGTH(s)), MIN(s) FROM %s WHERE n >= 1 GROUP BY n ORDER BY n";
                assertAgree(query.formatted(table));
                assertThat(lines(session, query.formatted("varve.db." + table)))
                        .as(table)
                        .isEqualTo(local.lines(query.formatted(table)));
            }
            assertThat(lines(session, "SELECT COUNT(*) FROM varve.db.dropped WHERE d >= '1995-06-01'"))
                    .isEqualTo(local.lines("SELECT COUNT(*) FROM dropped WHERE d >= '1995-06-01'"));
            assertThat(lines(session, "SELECT SUM(record_count) FROM varve.db.keyed.files"))
                    .isEqualTo(local.lines("SELECT COUNT(*) FROM keyed"));
            String columns =
                    "SELECT k, tiny, big, u, money, wide, f, s, HEX(b), CAST(d AS CHAR(10)), SECOND(t), YEAR(t), fine = 0.5, x > 0 FROM %s WHERE k IN (1, 2) ORDER BY k";
            assertThat(lines(session, columns.formatted("varve.db.edges")))
                    .extracting(line -> line.replace("true", "1").replace("false", "0"))
                    .isEqualTo(local.lines(columns.formatted("edges")));
            assertThat(lines(session, "SHOW TABLES IN varve.db LIKE 'keyed'")).containsExactly("db keyed false");
            assertThatThrownBy(() -> lines(session, "INSERT INTO varve.db.keyed VALUES (1, 'no', 1)"))
                    .hasMessageContaining("does not support");
        }
    }

    private static List<String> lines(SparkSession session, String query) {
        return session.sql(query).collectAsList().stream()
                .map(row -> row.mkString(" "))
                .toList();
    }
}
