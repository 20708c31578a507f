package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.varve.client.importing.ImportCommand;
import dev.varve.it.FollowRig.Run;
import dev.varve.it.MySqlProcess.Kind;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code varve import --follow} against real servers with their default settings. */
@Tag("programs")
@Timeout(300)
class FollowIT {
    @TempDir
    static Path folder;

    private static FollowRig rig;
    private Sql source;
    private Sql target;
    private String url;

    @BeforeAll
    static void start() throws Exception {
        rig = new FollowRig(folder);
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    /** The follower's account has only what the manual asks for. */
    private void use(Kind kind, String... statements) throws Exception {
        source = rig.source(kind);
        target = rig.target();
        url = rig.url(kind) + "reader&password=secret";
        target.run(
                "DROP DATABASE IF EXISTS d FORCE",
                "DROP DATABASE IF EXISTS plain FORCE",
                "DROP DATABASE IF EXISTS _import_d FORCE");
        source.run(
                "DROP DATABASE d",
                "DROP DATABASE IF EXISTS other",
                "CREATE DATABASE d",
                "USE d",
                "CREATE TABLE tick (id INT PRIMARY KEY, n INT)",
                "INSERT INTO tick VALUES (1, 0)",
                "CREATE USER IF NOT EXISTS reader@'127.0.0.1' IDENTIFIED BY 'secret'",
                "GRANT SELECT, SHOW VIEW ON d.* TO reader@'127.0.0.1'",
                "GRANT REPLICATION SLAVE, REPLICATION CLIENT" + (kind == Kind.MARIADB ? "" : ", RELOAD")
                        + " ON *.* TO reader@'127.0.0.1'");
        source.run(statements);
    }

    @AfterEach
    void disconnect() throws Exception {
        rig.stopFollowers();
        source.close();
        target.close();
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeArrivesFromTheBinlogAsItDoesFromAPlainImport(Kind kind) throws Exception {
        boolean maria = kind == Kind.MARIADB;
        List<List<String>> columns = new ArrayList<>(List.of(
                List.of("TINYINT", "-128", "127"),
                List.of("SMALLINT UNSIGNED", "65535", "0"),
                List.of("MEDIUMINT", "-8388608", "1"),
                List.of("INT UNSIGNED", "4294967295", "7"),
                List.of("BIGINT", "-9223372036854775808", "-1"),
                List.of("BIGINT UNSIGNED", "18446744073709551615", "1"),
                List.of("DECIMAL(38,10)", "-1234567890123456789012345678.0123456789", "0"),
                List.of("FLOAT", "1.2345678", "3.402823466e38"),
                List.of("DOUBLE", "1.7976931348623157e308", "-1.5e-20"),
                List.of("BIT(1)", "1", "0"),
                List.of("BIT(64)", "0xFFFFFFFFFFFFFFFF", "0x0A09"),
                List.of("YEAR", "2155", "0"),
                List.of("DATE", "'1000-01-01'", "'1582-10-10'"),
                List.of("DATETIME", "'9999-12-31 23:59:59'", "'2021-03-14 02:30:00'"),
                List.of("DATETIME(3)", "'2031-01-01 00:00:00.012'", "'1969-12-31 23:59:59.999'"),
                List.of("TIMESTAMP(6) NULL", "'2021-11-07 11:00:00.000001'", "'2021-11-07 12:00:00'"),
                List.of("TIME", "'-838:59:59'", "'838:59:59'"),
                List.of("TIME(1)", "'-00:00:00.1'", "'-01:02:03.9'"),
                List.of("TIME(4)", "'-10:00:00.0001'", "'00:00:00.5'"),
                List.of("TIME(6)", "'-00:00:00.000001'", "'100:00:00.999999'"),
                List.of("CHAR(100) CHARACTER SET utf8mb4", "'杭州😀 '", "''"),
                List.of("VARCHAR(300) CHARACTER SET utf8mb4", "'a\\tb\\nc\\r\\\\N '' \\0'", "'NULL'"),
                List.of("VARCHAR(9) CHARACTER SET latin1", "'Öl€'", "_latin1 x'81'"),
                List.of("VARCHAR(9) CHARACTER SET cp1251", "'Привет'", "'a'"),
                List.of("TEXT CHARACTER SET gbk", "'杭州'", "'b'"),
                List.of("CHAR(4) CHARACTER SET utf16", "'é😀'", "'c'"),
                List.of("VARCHAR(4) CHARACTER SET utf32", "'é😀'", "'c'"),
                List.of("BINARY(3)", "'a'", "''"),
                List.of("VARBINARY(20)", "x'efbbbf00ff275c0a09'", "''"),
                List.of("MEDIUMBLOB", "REPEAT(x'00ff', 70000)", "''"),
                List.of("ENUM('1', '0', 'it''s, (a)', 'b\\\\c', 'é')", "'it''s, (a)'", "'b\\\\c'"),
                List.of(
                        "JSON",
                        "'{\"a\": [\"é\\\\n\", 1.5, 2.0, 1e20, 1e-7, null, 18446744073709551615], \"bb\": {}}'",
                        "JSON_ARRAY(1.50, TIMESTAMP '2031-01-01 00:00:00', TIME '-01:00:00.5', DATE '2031-01-02'"
                                + (maria ? ")" : ", x'00ff')")),
                List.of("SET('a', 'b', 'c')", "'a,c'", "''", "TEXT"),
                List.of("INT(5) ZEROFILL", "42", "123456", "TEXT"),
                List.of("DECIMAL(65,30)", "-1.5", "1e30", "TEXT"),
                List.of("BIT(9)", "257", "0", "INT"),
                List.of(
                        "GEOMETRY",
                        "ST_GeomFromText('POINT(1 2.5)', 4326)",
                        "ST_GeomFromText('LINESTRING(0 0,1 1)')",
                        "TEXT"),
                List.of("INT AS (c0 + 1) VIRTUAL", "DEFAULT", "DEFAULT", "INT"),
                List.of("DATE", "'0000-00-00'", "'2031-00-01'")));
        if (maria) {
            columns.add(List.of(
                    "UUID",
                    "'123e4567-e89b-12d3-a456-426655440000'",
                    "'f47ac10b-58cc-4372-a567-0e02b2c3d400'",
                    "TEXT"));
            columns.add(List.of("INET6", "'2001:db8::'", "'::ffff:192.0.2.1'", "TEXT"));
        } else if (kind == Kind.MYSQL_9) {
            columns.add(List.of("VECTOR(2)", "STRING_TO_VECTOR('[1,2]')", "NULL", "BLOB"));
        }
        List<String> options = new ArrayList<>(List.of("--zero-dates-as-null"));
        Stream.of("cp1251_general_ci", "gbk_chinese_ci", "utf16_general_ci", "utf32_general_ci")
                .forEach(name -> options.add("--collation=" + name + "=utf8mb4_general_ci"));
        List<String> definitions = new ArrayList<>();
        for (List<String> column : columns) {
            String name = "c" + definitions.size();
            definitions.add(name + " " + column.get(0));
            if (column.size() > 3) {
                Stream.of("keyed", "keyless")
                        .forEach(table -> options.add("--type=" + table + "." + name + "=" + column.get(3)));
            }
        }
        IntFunction<String> row =
                which -> columns.stream().map(column -> column.get(which)).collect(Collectors.joining(", "));
        use(
                kind,
                "SET sql_mode = '', time_zone = '+05:30'",
                "CREATE TABLE keyed (id INT PRIMARY KEY, " + String.join(", ", definitions) + ")",
                "CREATE TABLE keyless (id INT, " + String.join(", ", definitions) + ")");
        for (String table : List.of("keyed", "keyless")) {
            source.run(
                    "INSERT INTO " + table + " VALUES (1, " + row.apply(1) + "), (2, " + row.apply(2) + ")",
                    "INSERT INTO " + table + " (id) VALUES (3)");
        }
        Run run = rig.follow(url, options.toArray(String[]::new)).following();
        // Each row that was copied must be found by its image in the binlog.
        source.run("UPDATE keyed SET id = id + 10", "UPDATE keyless SET id = id + 10");
        source.run(
                "SET GLOBAL binlog_row_metadata = FULL",
                "UPDATE keyed SET id = id + 10",
                "SET GLOBAL binlog_row_metadata = DEFAULT");
        rig.awaitCaughtUp(source, run::output);
        options.add("--database=plain");
        Program.run(new ImportCommand(), rig.arguments(url, options.toArray(String[]::new)))
                .succeeded();
        for (String table : List.of("keyed", "keyless")) {
            String query = "SELECT *, c7 + 0e0, HEX(c10), HEX(c27), HEX(c28), MD5(c29), UNIX_TIMESTAMP(c15) FROM %s."
                    + table + " ORDER BY id";
            assertThat(target.rows(query.formatted("d"))).hasSize(3).isEqualTo(target.rows(query.formatted("plain")));
            assertSame(
                    "SELECT id, c0, c1, c2, c3, c4, c5, c6, c11 + 0, CONCAT(c13), UNIX_TIMESTAMP(c15), CONCAT(c16), CONCAT(c17), CONCAT(c19), c20, c21, c22, c23, c24, c25, c26,"
                            + " HEX(c27), HEX(c28), c30, c32, c37 FROM d." + table + " ORDER BY id");
        }
        assertThat(run.copies("keyless")).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void seededWritesWithCascadesAndRepeatedRowsArriveWithNoGapOrRepeat(Kind kind) throws Exception {
        use(
                kind,
                "CREATE TABLE parent (id INT PRIMARY KEY, code VARCHAR(9) NOT NULL UNIQUE, n INT)",
                "CREATE TABLE child (parent INT, k INT, n INT, at TIMESTAMP(6) NOT NULL DEFAULT CURRENT_TIMESTAMP(6) ON UPDATE CURRENT_TIMESTAMP(6), PRIMARY KEY (parent, k),"
                        + " FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE leaf (parent INT, k INT, n INT, FOREIGN KEY (parent, k) REFERENCES child (parent, k) ON DELETE CASCADE ON UPDATE CASCADE)",
                "CREATE TABLE tag (code VARCHAR(9), n INT, FOREIGN KEY (code) REFERENCES parent (code) ON DELETE SET NULL ON UPDATE CASCADE)",
                "CREATE TABLE tree (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE)",
                "CREATE TABLE log (n INT, word VARCHAR(9))");
        List<String> writes = List.of(
                "INSERT IGNORE INTO parent VALUES (#, 'c#', #), (#, 'd#', #), (#, 'e#', #)",
                "INSERT IGNORE INTO child (parent, k, n) SELECT id, # % 3, # FROM parent",
                "INSERT INTO leaf SELECT parent, k, # % 2 FROM child WHERE parent > #",
                "INSERT INTO tag SELECT code, # % 2 FROM parent WHERE id > #",
                "INSERT IGNORE INTO tree VALUES (#, NULL), (#, #), (#, #), (#, #), (#, #)",
                "INSERT INTO log VALUES (# % 3, 'a'), (# % 3, 'A'), (NULL, 'a ')",
                "UPDATE parent SET id = # WHERE id = #",
                "UPDATE parent SET code = UPPER(code), n = # WHERE id = #",
                "UPDATE child SET n = n + 1 WHERE parent > #",
                "UPDATE log SET n = # % 3 WHERE n = # % 3 LIMIT 2",
                "REPLACE INTO parent VALUES (#, 'c#', #)",
                "DELETE FROM parent WHERE id IN (#, #)",
                "DELETE FROM tree WHERE id IN (#, #)",
                "DELETE FROM leaf WHERE parent = # LIMIT 1",
                "DELETE FROM tag WHERE n = # % 2 LIMIT 2",
                "DELETE FROM log WHERE n = # % 3 LIMIT 1");
        Random random = new Random(21);
        Run run = null;
        for (int step = 0, followed = 0; followed < 500; step++) {
            run = step == 100 ? rig.follow(url) : run;
            followed += run != null && (run.exit().isDone() || run.output().contains("Following ")) ? 1 : 0;
            source.run(
                    step % 20 == 0
                            ? "BEGIN"
                            : step % 20 == 8 ? (random.nextInt(5) == 0 ? "ROLLBACK" : "COMMIT") : "DO 0");
            try {
                source.run(Pattern.compile("#")
                        .matcher(writes.get(random.nextInt(writes.size())))
                        .replaceAll(unused -> "" + random.nextInt(12)));
            } catch (SQLException refused) {
                assertThat(refused.getSQLState()).as(refused.getMessage()).isEqualTo("23000");
            }
            if (followed % 100 == 99) {
                source.run("COMMIT");
                rig.awaitCaughtUp(source, run::output);
                assertSameTables();
            }
        }
        source.run(
                "COMMIT",
                "INSERT INTO parent VALUES (50, 'x', 0)",
                "INSERT INTO child (parent, k) VALUES (50, 1)",
                "SET foreign_key_checks = 0",
                "DELETE FROM parent WHERE id = 50");
        rig.awaitCaughtUp(source, run::output);
        assertSameTables();
        assertThat(run.copies("child")).isOne();
    }

    @ParameterizedTest
    @EnumSource
    void commonDdlRunsInPlaceAndAnyOtherCopiesItsTable(Kind kind) throws Exception {
        use(
                kind,
                "CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(9), b INT, e ENUM('x', 'y'))",
                "INSERT INTO t VALUES (1, 'é', 1, 'y')",
                "CREATE TABLE bag (n INT)",
                "INSERT INTO bag VALUES (1), (1)",
                "CREATE TABLE gone (n INT)",
                "CREATE DATABASE other");
        Run run = rig.follow(url).following();
        source.run(
                "ALTER TABLE t ADD COLUMN c DECIMAL(5,2) NOT NULL DEFAULT -1.5 AFTER id, ADD `é f` VARCHAR(5) DEFAULT 'ü', ADD INDEX (b), ALGORITHM = COPY",
                "INSERT INTO t VALUES (2, 2, 'ö', 2, 'x', 'ß')",
                "/* note */ ALTER TABLE d.t CHANGE id ident BIGINT UNSIGNED NOT NULL, DROP b, MODIFY e ENUM('w', 'x', 'y'), ADD z INT NOT NULL",
                "INSERT INTO t VALUES (18446744073709551615, 3, 'c', 'w', NULL, 3)",
                "ALTER TABLE t RENAME COLUMN a TO aa",
                "UPDATE t SET aa = 'à', e = 'x' WHERE ident = 1",
                "CREATE TABLE IF NOT EXISTS t (n INT)",
                "CREATE INDEX i ON t (aa)",
                "CREATE TABLE other.t (n INT)",
                "INSERT INTO other.t VALUES (1)",
                "ALTER TABLE bag ADD m TEXT FIRST",
                "DELETE FROM bag LIMIT 1",
                "RENAME TABLE t TO swap, bag TO t, swap TO bag",
                "INSERT INTO t VALUES ('m', 2)",
                "DROP TABLE gone");
        rig.awaitCaughtUp(source, run::output);
        assertSameTables();
        source.run("TRUNCATE t", "INSERT INTO t VALUES ('n', 3)", "ALTER TABLE t RENAME TO u", "UPDATE u SET n = 4");
        rig.awaitCaughtUp(source, run::output);
        assertSameTables();
        assertThat(run.output().lines().filter(line -> line.endsWith("as in MySQL")))
                .as(run.output())
                .hasSize(4);

        source.run(
                "CREATE TABLE fresh (id INT PRIMARY KEY, n INT) PARTITION BY RANGE (id) (PARTITION p VALUES LESS THAN (5), PARTITION q VALUES LESS THAN (9))",
                "INSERT INTO fresh VALUES (1, 1), (6, 6)",
                "CREATE TABLE made AS SELECT * FROM bag",
                "CREATE VIEW v AS SELECT n FROM u",
                "ALTER TABLE u ADD id INT AUTO_INCREMENT PRIMARY KEY, ADD at TIMESTAMP DEFAULT CURRENT_TIMESTAMP",
                "INSERT INTO u (n) VALUES (5)",
                "UPDATE bag SET z = z + 1");
        rig.awaitCaughtUp(source, run::output);
        assertSameTables();
        run.stop();
        source.run(
                "ALTER TABLE fresh DROP PARTITION p",
                "UPDATE bag SET z = z + 1",
                "RENAME TABLE other.t TO d.moved, made TO other.made",
                "INSERT INTO moved VALUES (2)",
                "ALTER TABLE u MODIFY n VARCHAR(9)",
                "INSERT INTO u (n) VALUES ('six')",
                "CREATE TABLE brief (n INT)",
                "DROP TABLE brief");
        run = rig.follow(url).following();
        rig.awaitCaughtUp(source, run::output);
        assertSameTables();
        assertThat(run.copies("bag")).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_9", "MARIADB"})
    void itResumesAfterEachKillAndTransactionsAppearWhole(Kind kind) throws Exception {
        use(
                kind,
                "CREATE TABLE account (id INT PRIMARY KEY, total BIGINT)",
                "INSERT INTO account VALUES (1, 0)",
                "CREATE TABLE entry (amount INT)");
        Launched follower = rig.launch(url);
        try {
            for (int kill = 0; kill < 4; kill++) {
                for (int i = 0; i < 40; i++) {
                    source.run(
                            "BEGIN",
                            "INSERT INTO entry VALUES (1), (2)",
                            "UPDATE account SET total = total + 3",
                            "COMMIT");
                    assertThat(target.number(
                                    "SELECT total - (SELECT IFNULL(SUM(amount), 0) FROM d.entry) FROM d.account"))
                            .isZero();
                }
                if (kill == 0) {
                    follower.kill();
                    follower = rig.launch(url);
                } else if (kill == 1) {
                    rig.killAndStartVarve();
                    target.close();
                    target = rig.target();
                } else if (kill == 2) {
                    rig.killAndStart(kind);
                    source.close();
                    source = rig.source(kind);
                }
            }
            rig.awaitCaughtUp(source, follower::output);
            assertSameTables();
            assertThat(follower.output()).contains("trying again").doesNotContain("as in MySQL", "secret");
            assertThat(target.lines("SELECT state, lag_seconds >= 0 FROM d._varve_lag"))
                    .containsExactly("following 1");
        } finally {
            follower.kill();
        }
    }

    @Test
    void aTransactionFarLargerThanTheHeapAppearsWhole() throws Exception {
        use(
                Kind.MYSQL_9,
                "CREATE TABLE big (a INT, b INT, pad TEXT, PRIMARY KEY (a, b))",
                "CREATE TABLE bag (n INT, word TEXT)",
                "SET cte_max_recursion_depth = 1000000");
        Launched follower = rig.launch(url);
        try {
            source.run(
                    "BEGIN",
                    "INSERT INTO big WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 100000) SELECT n DIV 7, n % 7, REPEAT(SHA2(n, 256), 15) FROM s",
                    "INSERT INTO bag SELECT a, 'w' FROM big",
                    "UPDATE big SET pad = 'short' WHERE b = 1",
                    "UPDATE bag SET word = 'v' WHERE n % 2 = 0",
                    "DELETE FROM bag WHERE n < 99 LIMIT 500",
                    "COMMIT");
            await().atMost(Duration.ofMinutes(2))
                    .pollInSameThread()
                    .failFast(() -> assertThat(follower.output()).doesNotContain("varve: ", "\tat "))
                    .until(() -> target.number("SELECT COUNT(*) FROM d.big") > 0);
            assertSame(
                    "SELECT COUNT(*), SUM(a), SUM(LENGTH(pad)) FROM d.big",
                    "SELECT word, COUNT(*), SUM(n) FROM d.bag GROUP BY word ORDER BY word");
        } finally {
            follower.kill();
        }
    }

    @Test
    void aCascadeReachesMoreRowsThanOneStatementLists() throws Exception {
        use(
                Kind.MARIADB,
                "CREATE TABLE shop (name VARCHAR(9) PRIMARY KEY)",
                "INSERT INTO shop VALUES ('a'), ('b')",
                "CREATE TABLE sale (shop VARCHAR(9), id INT, PRIMARY KEY (shop, id), FOREIGN KEY (shop) REFERENCES shop (name) ON DELETE CASCADE)",
                "CREATE TABLE line (shop VARCHAR(9), sale INT, FOREIGN KEY (shop, sale) REFERENCES sale (shop, id) ON DELETE SET NULL)",
                "INSERT INTO sale SELECT IF(seq % 100 = 0, 'b', 'A'), seq FROM seq_1_to_11000",
                "INSERT INTO line SELECT * FROM sale");
        Run run = rig.follow(url).following();
        source.run("DELETE FROM shop WHERE name = 'a'");
        rig.awaitCaughtUp(source, run::output);
        assertSameTables();
        assertThat(target.number("SELECT COUNT(*) FROM d.sale")).isEqualTo(110);
    }

    @Test
    void compressedAndPartlyUndoneTransactionsAreFollowed() throws Exception {
        use(
                Kind.MYSQL_8,
                "CREATE TABLE t (id INT PRIMARY KEY, word TEXT, KEY ((id + 1)))",
                "CREATE DATABASE other",
                "CREATE TABLE other.plain (n INT) ENGINE = MyISAM");
        Run run = rig.follow(url).following();
        source.run(
                "SET binlog_transaction_compression = ON",
                "INSERT INTO t VALUES (1, REPEAT('a', 9999)), (2, 'b')",
                "UPDATE t SET id = id + 10",
                "SET binlog_transaction_compression = OFF",
                "FLUSH BINARY LOGS",
                "XA START 'x'",
                "INSERT INTO t VALUES (3, 'c')",
                "XA END 'x'",
                "XA COMMIT 'x' ONE PHASE");
        rig.awaitCaughtUp(source, run::output);
        assertSameTables();
        assertThat(run.copies("t")).isOne();
        source.run(
                "BEGIN",
                "INSERT INTO t VALUES (4, 'd')",
                "SAVEPOINT s",
                "INSERT INTO t VALUES (5, 'e')",
                "INSERT INTO other.plain VALUES (1)",
                "ROLLBACK TO s",
                "COMMIT");
        rig.awaitCaughtUp(source, run::output);
        assertSameTables();
    }

    @Test
    void aRowIsFoundByAKeyOfAnyTypeAndMovesBetweenPartitions() throws Exception {
        use(
                Kind.MYSQL_9,
                "CREATE TABLE `odd ``t` (a VARCHAR(9), b BINARY(2), c DATE, d TIMESTAMP(3), e DECIMAL(5,2), f ENUM('2', '1'), g FLOAT, h BIT(9), i YEAR, j TIME, k TEXT,"
                        + " l BIGINT UNSIGNED, n INT, PRIMARY KEY (a, b, c, d, e, f, g, h, i, j, k(3), l))",
                "INSERT INTO `odd ``t` VALUES ('é''\\\\\\0?', x'27', '2031-01-01', '2021-11-07 06:30:00.5', -1.5, '1', 1.1, 257, 0, '-01:00', 'long', 18446744073709551615, 0)",
                "CREATE TABLE t (id VARCHAR(9) PRIMARY KEY, at DATETIME NOT NULL, UNIQUE (at))",
                "INSERT INTO t VALUES ('a', '2031-01-01'), ('b', '2031-02-01')");
        assertThat(Program.run(new ImportCommand(), rig.arguments(url, "--follow", "--dry-run"))
                        .succeeded())
                .contains("CREATE TABLE `t`")
                .doesNotContain("UNIQUE");
        Run run = rig.follow(url, "--partition-by=t.at:month").following();
        source.run("UPDATE `odd ``t` SET n = 1", "UPDATE t SET id = UPPER(id), at = at + INTERVAL 1 YEAR");
        rig.awaitCaughtUp(source, run::output);
        assertSame("SELECT a, n FROM d.`odd ``t`", "SELECT * FROM d.t ORDER BY id");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL_8", "MYSQL_9"})
    void ddlAfterTheSnapshotIsNotAppliedTwice(Kind kind) throws Exception {
        use(
                kind,
                "CREATE TABLE a (id INT PRIMARY KEY)",
                "INSERT INTO a VALUES (1)",
                "CREATE TABLE x (n INT)",
                "CREATE TABLE y (n INT)",
                "CREATE TABLE z (n INT)",
                "INSERT INTO x VALUES (1)",
                "INSERT INTO y VALUES (2)",
                "INSERT INTO z VALUES (3)");
        AtomicBoolean changed = new AtomicBoolean();
        // The notes come between the snapshot and the copy.
        source.run("CREATE PROCEDURE noted() DO 0", "GRANT EXECUTE ON d.* TO reader@'127.0.0.1'");
        Run run = rig.follow(
                        text -> {
                            if (text.contains("noted") && !changed.getAndSet(true)) {
                                source.run(
                                        "RENAME TABLE x TO w, y TO x, w TO y",
                                        "TRUNCATE z",
                                        "INSERT INTO z VALUES (4)",
                                        "INSERT INTO a VALUES (2)");
                            }
                        },
                        url)
                .following();
        rig.awaitCaughtUp(source, run::output);
        assertThat(run.output()).contains("x, y, z changed in MySQL during the copy");
        assertSameTables();
    }

    @Test
    void taggedGtidsAndInvisibleKeysMakeNoDifference() throws Exception {
        use(
                Kind.MYSQL_9,
                "SET sql_generate_invisible_primary_key = ON",
                "CREATE TABLE t (n INT)",
                "INSERT INTO t VALUES (1)");
        Run run = rig.follow(url).following();
        source.run(
                "INSERT INTO t VALUES (2)",
                "SET gtid_next = 'AUTOMATIC:tagged'",
                "UPDATE t SET n = n + 1",
                "SET gtid_next = AUTOMATIC");
        rig.awaitCaughtUp(source, run::output);
        assertSame("SELECT my_row_id, n FROM d.t ORDER BY n");
    }

    @Test
    void aSecondFollowerTakesOver() throws Exception {
        use(Kind.MYSQL_9, "CREATE TABLE t (n INT)");
        Run first = rig.follow(url).following();
        Run second = rig.follow(url).following();
        source.run("INSERT INTO t VALUES (1)");
        assertThat(first.failure()).contains("Another follower of d has taken over");
        rig.awaitCaughtUp(source, second::output);
        assertSameTables();
        assertThat(target.lines("SELECT state FROM d._varve_lag")).containsExactly("following");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MYSQL_9 | SET binlog_format = STATEMENT; INSERT INTO t VALUES (2, 2); SET binlog_format = ROW | a statement in place of its rows
            MARIADB | SET binlog_row_image = MINIMAL; UPDATE t SET n = 5; SET binlog_row_image = FULL | set binlog_row_image = FULL
            MYSQL_8 | SET sql_log_bin = 0; INSERT INTO t VALUES (2, 2); SET sql_log_bin = 1; DELETE FROM t | d.t lacks a row
            MYSQL_8 | SET sql_log_bin = 0; ALTER TABLE t ADD m INT; SET sql_log_bin = 1; UPDATE t SET m = 1 | other columns for t
            MARIADB | XA START 'x'; UPDATE t SET n = 5; XA END 'x'; XA PREPARE 'x'; XA ROLLBACK 'x' | an XA transaction on t
            """)
    void whatCannotBeFollowedStopsItAndACopyMendsIt(Kind kind, String statements, String message) throws Exception {
        use(kind, "CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 1)");
        Run run = rig.follow(url).following();
        source.run(statements.split(";", -1));
        assertThat(run.failure()).contains(message, "--copy-again");
        assertThat(target.lines("SELECT * FROM d.t")).containsExactly("1 1");
        assertThat(target.lines("SELECT state, message FROM d._varve_lag").get(0))
                .startsWith("stopped")
                .contains(message);
        rig.awaitCaughtUp(source, rig.follow(url, "--copy-again").following()::output);
        assertSameTables();
    }

    @ParameterizedTest
    @EnumSource
    void aPurgedBinlogOrAWrongFormatStopsIt(Kind kind) throws Exception {
        use(kind, "CREATE TABLE t (n INT)");
        source.run("SET GLOBAL binlog_format = MIXED");
        String refusal = rig.follow(url).failure();
        source.run("SET GLOBAL binlog_format = ROW");
        assertThat(refusal).contains("binlog_format = MIXED", "binlog_format = 'ROW'");

        rig.follow(url).following().stop();
        source.run("INSERT INTO t VALUES (1)", "FLUSH BINARY LOGS");
        // A file stays while a reader that has gone is still counted.
        await().atMost(Duration.ofMinutes(1)).pollInSameThread().until(() -> {
            List<List<String>> files = source.rows("SHOW BINARY LOGS");
            source.run("PURGE BINARY LOGS TO '" + files.get(files.size() - 1).get(0) + "'");
            return source.rows("SHOW BINARY LOGS").size() == 1;
        });
        assertThat(rig.follow(url).failure()).contains("is purged", "--copy-again");
        rig.awaitCaughtUp(source, rig.follow(url, "--copy-again").following()::output);
        assertSameTables();
    }

    @Test
    void aRefusedTableStopsItUntilAnOptionMendsIt() throws Exception {
        use(
                Kind.MYSQL_8,
                "CREATE TABLE t (id INT PRIMARY KEY)",
                "CREATE TABLE kid (t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)");
        assertThat(rig.follow(url, "--tables=kid").failure()).contains("Cannot copy kid: changes of d.t cascade to it");
        target.run("CREATE TABLE d.mine (n INT)", "INSERT INTO d.mine VALUES (7)");
        Run run = rig.follow(url).following();
        source.run("DROP TABLE IF EXISTS mine", "ALTER TABLE t ADD s DECIMAL(50)", "INSERT INTO t VALUES (1, 12)");
        assertThat(run.failure()).contains("Cannot copy t", "--type", "--skip-refused");
        run = rig.follow(url, "--type=t.s=TEXT").following();
        rig.awaitCaughtUp(source, run::output);
        assertSame("SELECT * FROM d.t");
        source.run("CREATE TABLE mine (n INT)");
        assertThat(run.failure()).contains("d.mine exists");
        run = rig.follow(url, "--type=t.s=TEXT", "--skip-refused").following();
        source.run("INSERT INTO mine VALUES (1)", "DROP TABLE mine");
        rig.awaitCaughtUp(source, run::output);
        source.run("DROP DATABASE d");
        assertThat(run.failure()).contains("DROP DATABASE");
        assertThat(target.lines("SELECT n, id FROM d.mine, d.t")).containsExactly("7 1");
        rig.source(Kind.MYSQL_9).close();
        assertThat(rig.follow(rig.url(Kind.MYSQL_9) + "root").failure()).contains("is a copy of d on server");
    }

    @Test
    void aMissingBinlogOrPrivilegeIsNamed() throws Exception {
        try (MySqlProcess bare = MySqlProcess.start(Kind.MARIADB, folder.resolve("bare"), Ports.free(), List.of())) {
            assertThat(rig.follow("jdbc:mysql://127.0.0.1:" + bare.port() + "/mysql?user=root")
                            .failure())
                    .contains("--log-bin --binlog-format=ROW");
        }

        use(Kind.MYSQL_9, "REVOKE REPLICATION SLAVE, REPLICATION CLIENT, RELOAD ON *.* FROM reader@'127.0.0.1'");
        for (String privilege : List.of("REPLICATION CLIENT", "REPLICATION SLAVE", "LOCK TABLES")) {
            assertThat(rig.follow(url).failure()).contains("grant", privilege).doesNotContain("secret");
            source.run("GRANT " + privilege + " ON *.* TO reader@'127.0.0.1'");
        }
        rig.awaitCaughtUp(source, rig.follow(url + "&sslMode=REQUIRED").following()::output);
        source.run("DROP USER reader@'127.0.0.1'");
    }

    private void assertSame(String... queries) throws SQLException {
        for (String query : queries) {
            assertThat(target.rows(query).stream().flatMap(List::stream))
                    .as(query)
                    .isNotEmpty()
                    .containsExactlyElementsOf(
                            source.rows(query).stream().flatMap(List::stream).toList());
        }
    }

    /** Names, columns and rows. */
    private void assertSameTables() throws SQLException {
        List<String> tables = source.lines("SHOW TABLES FROM d");
        assertThat(target.lines("SHOW TABLES FROM d"))
                .filteredOn(name -> !name.startsWith("_varve_"))
                .containsExactlyInAnyOrderElementsOf(tables);
        for (String table : tables) {
            assertSame("SELECT column_name FROM information_schema.columns WHERE table_schema = 'd' AND table_name = '"
                    + table + "' ORDER BY ordinal_position");
            String query = "SELECT * FROM d." + table;
            assertThat(target.lines(query).stream().sorted().toList())
                    .as(table)
                    .isEqualTo(source.lines(query).stream().sorted().toList());
        }
    }
}
