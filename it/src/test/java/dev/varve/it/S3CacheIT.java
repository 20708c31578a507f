package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server whose tables in S3 are several times its disk cache answers as one on a folder does, and keeps its copies through a kill. */
@Tag("programs")
@Timeout(180)
class S3CacheIT {
    private static final int CACHE_BYTES = 2 << 20;
    private static final String SERIES = " FROM TABLE(generate_series(1, 60000)) g(n)";
    private static final String PLAIN = " PROPERTIES ('compression' = 'NO_COMPRESSION')";

    @TempDir
    static Path folder;

    private static SeaweedProcess s3;
    private static S3Tap tap;
    private static VarveProcess server;
    private static VarveProcess onFolder;
    private static Sql sql;
    private static Sql expected;

    @BeforeAll
    static void start() throws Exception {
        onFolder = VarveProcess.serve(folder.resolve("folder"));
        s3 = new SeaweedProcess(folder);
        tap = new S3Tap(s3);
        server = serve("main", "main", CACHE_BYTES);
        sql = server.connect();
        expected = onFolder.connect();
        onBoth(
                "CREATE DATABASE db",
                "USE db",
                "SET enable_query_cache = false",
                "CREATE TABLE t (d DATE NOT NULL, k INT, s TEXT) PARTITION BY date_trunc('day', d)" + PLAIN,
                "INSERT INTO t SELECT '2031-01-01' + INTERVAL n % 10 DAY, n, SHA2(n, 512)" + SERIES,
                "CREATE TABLE single (k INT, s TEXT)" + PLAIN,
                "INSERT INTO single SELECT n, SHA2(n, 512)" + SERIES);
    }

    private static String[] store(String prefix) {
        return new String[] {
            "--store",
            "s3://" + SeaweedProcess.BUCKET + "/" + prefix,
            "--s3-endpoint",
            tap.endpoint(),
            "--s3-region",
            "us-east-1"
        };
    }

    private static VarveProcess serve(String home, String prefix, int cacheBytes) throws IOException {
        return VarveProcess.serve(
                folder.resolve(home),
                SeaweedProcess.CREDENTIALS,
                Stream.concat(Stream.of(store(prefix)), Stream.of("--cache-size", (cacheBytes >> 20) + "M"))
                        .toArray(String[]::new));
    }

    @AfterAll
    static void stop() {
        assertAll(
                () -> sql.close(),
                () -> expected.close(),
                () -> server.close(),
                () -> onFolder.close(),
                () -> tap.close(),
                () -> s3.close());
    }

    @AfterEach
    void theCacheIsBackWithinItsSize() {
        tap.resume();
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(bytes(copies("main"))).isLessThanOrEqualTo(CACHE_BYTES));
    }

    private static List<Path> copies(String home) throws IOException {
        try (Stream<Path> all = Files.walk(folder.resolve(home).resolve("data/varve-cache"))) {
            return all.filter(file -> file.toString().contains(".parquet"))
                    .sorted()
                    .toList();
        }
    }

    private static long bytes(List<Path> files) {
        return files.stream().mapToLong(file -> file.toFile().length()).sum();
    }

    private static void onBoth(String... statements) throws SQLException {
        sql.run(statements);
        expected.run(statements);
    }

    private static void assertAgree(String query) throws SQLException {
        assertThat(sql.rows(query)).as(query).isNotEmpty().isEqualTo(expected.rows(query));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT d, COUNT(DISTINCT s), SUM(k), MAX(s) FROM t GROUP BY d ORDER BY d",
                "SELECT COUNT(*) FROM t WHERE RAND() < 2",
                "SELECT * FROM t ORDER BY s",
                "SELECT * FROM t ORDER BY s DESC LIMIT 3",
                "SELECT a.k, b.d FROM t a JOIN t b ON a.s = b.s JOIN single c ON c.k = b.k + 1 WHERE c.s < '01' ORDER BY 1",
                "SELECT k, LAG(k) OVER (PARTITION BY k % 7 ORDER BY s) FROM t ORDER BY 1",
                "SELECT COUNT(*) FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.k = a.k * 2 AND b.s > a.s)",
                "WITH RECURSIVE r (k) AS (SELECT 1 UNION ALL SELECT t.k FROM r JOIN t ON t.k = r.k * 30) SELECT * FROM r ORDER BY 1",
                "SELECT COUNT(*) FROM (SELECT s FROM t UNION SELECT s FROM single) both_tables",
                "SELECT COUNT(*) FROM (SELECT s FROM t LIMIT 7000) some_rows",
                "SELECT MAX(MD5(a.s)) FROM single a JOIN single b ON a.k = b.k + 1",
            })
    void queriesAgree(String query) throws SQLException {
        assertAgree(query);
        assertThat(sql.lines("EXPLAIN ANALYZE " + query)).isNotEmpty();
    }

    @Test
    void everyTypePassesThroughAStream() throws SQLException {
        onBoth(
                "CREATE TABLE kinds (d DATE NOT NULL, s TEXT, " + EveryType.COLUMNS
                        + ") PARTITION BY date_trunc('day', d)" + PLAIN,
                "INSERT INTO kinds (d, s, k) SELECT d, s, -k FROM t",
                "INSERT INTO kinds VALUES " + EveryType.rows("'2031-01-01', '', "),
                "INSERT INTO kinds SELECT * FROM kinds WHERE k > -30000",
                "ALTER TABLE kinds MODIFY COLUMN small BIGINT",
                "ALTER TABLE kinds ADD COLUMN added INT DEFAULT '7'");
        assertAgree("SELECT added, " + EveryType.SHOWN + " FROM kinds WHERE k % 5000 >= 0 ORDER BY k");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DUPLICATE", "PRIMARY", "AGGREGATE"})
    void writesAndCompactionAgree(String model) throws SQLException {
        String table = "w_" + model;
        boolean sums = model.equals("AGGREGATE");
        String summary = "SELECT COUNT(*), SUM(n), SUM(CRC32(CONCAT(k, s))) FROM " + table;
        onBoth("CREATE TABLE " + table
                + (sums ? " (k INT, s TEXT REPLACE, n BIGINT SUM) " : " (k INT NOT NULL, s TEXT, n BIGINT) ") + model
                + " KEY (k)" + PLAIN);
        for (int part = 2; part <= 4; part++) {
            onBoth("INSERT INTO " + table + " SELECT k, s, " + part + " FROM t WHERE k % " + part + " = 0");
        }
        onBoth(
                sums
                        ? "DELETE FROM " + table + " WHERE k % 11 = 0"
                        : "UPDATE " + table + " SET n = n + k WHERE s < '4'",
                "DELETE FROM " + table + " WHERE k % 7 = 0");
        assertAgree(summary);
        assertAgree("SELECT * FROM " + table + " WHERE k IN (12, 14, 59994) ORDER BY k, n");
        // That compacts whatever holds a deleted row.
        sql.run("PURGE HISTORY FROM " + table);
        assertAgree(summary);
    }

    @Test
    void readersThatPauseHoldLittleAndBlockNobody() throws Exception {
        List<Connection> paused = new ArrayList<>();
        List<ResultSet> results = new ArrayList<>();
        for (int reader = 0; reader < 3; reader++) {
            paused.add(server.connect().connection());
            Statement statement = paused.get(reader).createStatement();
            statement.setFetchSize(Integer.MIN_VALUE);
            results.add(statement.executeQuery("SELECT k, REPEAT(s, 4) FROM db.t WHERE k > -" + reader));
        }
        assertThat(bytes(copies("main"))).isLessThanOrEqualTo(CACHE_BYTES + 3L * (CACHE_BYTES / 2));
        String query = "SELECT SUM(CRC32(a.s)) FROM db.t a JOIN db.t b ON a.k = b.k + %d";
        List<Callable<List<String>>> others = IntStream.range(0, 6)
                .<Callable<List<String>>>mapToObj(shift -> () -> {
                    try (Sql own = server.connect()) {
                        return own.lines(query.formatted(shift));
                    }
                })
                .toList();
        ExecutorService threads = Executors.newCachedThreadPool();
        List<Future<List<String>>> answers = threads.invokeAll(others);
        threads.shutdown();
        for (int shift = 0; shift < answers.size(); shift++) {
            assertThat(answers.get(shift).get()).isEqualTo(expected.lines(query.formatted(shift)));
        }
        long sum = 0;
        while (results.get(0).next()) {
            sum += results.get(0).getInt(1);
        }
        assertThat(sum).isEqualTo(60_000L * 60_001 / 2);
        for (Connection reader : paused) {
            reader.abort(Runnable::run);
        }
    }

    @Test
    void killEndsAScanThatWaitsForAFile() throws Exception {
        try (Sql victim = server.connect()) {
            long id = victim.number("SELECT CONNECTION_ID()");
            tap.stall();
            CompletableFuture<Throwable> scan = CompletableFuture.supplyAsync(
                    () -> catchThrowable(() -> victim.run("SELECT k, RANK() OVER (ORDER BY s) FROM db.t")));
            awaitPartialCopy("main");
            sql.run("KILL QUERY " + id);
            assertThat(scan.get()).hasMessageContaining("interrupted");
        }
        tap.resume();
        assertAgree("SELECT SUM(CRC32(s)) FROM t");
    }

    private static void awaitPartialCopy(String home) {
        await().ignoreExceptions().until(() -> copies(home).stream()
                .anyMatch(copy ->
                        copy.toString().endsWith(".partial") && copy.toFile().length() > 0));
    }

    @Test
    void aBackupReadsItAll() throws Exception {
        String backup = folder.resolve("backup").toString();
        varve("backup", "--to", backup, "--port", "" + server.port()).succeeded();
        assertThat(varve("check", "--data", backup).succeeded()).contains("No damage");
    }

    private static Program varve(String... arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder(Stream.concat(Stream.of(Launched.LAUNCHER), Stream.of(arguments))
                .toList());
        command.environment().putAll(SeaweedProcess.CREDENTIALS);
        return Program.run(command);
    }

    @Test
    void copiesOutliveAKillAndAreCheckedAsTheStoreIs() throws Exception {
        String query = "SELECT SUM(CRC32(s)) FROM db.t";
        Path cache = folder.resolve("kept/data/varve-cache");
        List<Path> copies;
        try (VarveProcess first = serve("kept", "kept", 16 << 20);
                Sql own = first.connect()) {
            own.run(
                    "CREATE DATABASE db",
                    "CREATE TABLE db.t (d DATE NOT NULL, k INT, s TEXT, CHECK (k > 0)) PARTITION BY date_trunc('day', d)"
                            + PLAIN,
                    "INSERT INTO db.t SELECT '2031-01-01' + INTERVAL n % 10 DAY, n, SHA2(n, 512)" + SERIES);
            copies = copies("kept");
            Files.delete(copies.get(0));
            tap.stall();
            CompletableFuture<Throwable> cut =
                    CompletableFuture.supplyAsync(() -> catchThrowable(() -> own.run(query)));
            awaitPartialCopy("kept");
            first.process().kill();
            assertThat(cut.get()).isNotNull();
        }
        tap.resume();
        byte[] flipped = Files.readAllBytes(copies.get(1));
        flipped[flipped.length / 2] ^= 1;
        Files.write(copies.get(1), flipped);
        Files.write(copies.get(2), Arrays.copyOf(Files.readAllBytes(copies.get(2)), 1000));
        Files.copy(copies.get(3), copies.get(3).resolveSibling("deleted-0123456789abcdef.parquet"));
        List<String> paths =
                copies.stream().map(copy -> cache.relativize(copy).toString()).toList();
        assertThat(fetchedByRestart(query, copies)).containsExactlyInAnyOrderElementsOf(paths.subList(0, 3));

        Files.writeString(cache.resolve("store-id"), "another store\n");
        assertThat(fetchedByRestart(query, copies)).containsExactlyInAnyOrderElementsOf(paths);

        String[] check = Stream.concat(
                        Stream.of("check", "--data", folder.resolve("kept/data").toString()), Stream.of(store("kept")))
                .toArray(String[]::new);
        assertThat(varve(check).succeeded())
                .contains("No damage in the catalog, 10 files", "60,000 rows", "Every row meets its constraints");
        s3.put("kept/" + paths.get(0), flipped).join();
        s3.put("kept/" + paths.get(1), flipped).join();
        s3.delete("kept/" + paths.get(2));
        Program damaged = varve(check);
        assertThat(damaged.exitCode()).isOne();
        assertThat(damaged.output())
                .contains(paths.subList(0, 3))
                .contains("has a wrong checksum", "is missing", "Found damage in 3 of 10 files");

        try (VarveProcess last = serve("kept", "kept", 1 << 20);
                Sql own = last.connect()) {
            assertThat(bytes(copies("kept"))).isLessThanOrEqualTo(1 << 20);
            assertThatThrownBy(() -> own.run("SELECT k, RANK() OVER (ORDER BY s) FROM db.t"))
                    .isInstanceOfSatisfying(SQLException.class, error -> assertThat(error.getErrorCode())
                            .as(error.getMessage())
                            .isEqualTo(1194));
        }
    }

    private static List<String> fetchedByRestart(String query, List<Path> copies) throws Exception {
        tap.takeFetched();
        try (VarveProcess again = serve("kept", "kept", 16 << 20);
                Sql own = again.connect()) {
            assertThat(own.lines(query)).isEqualTo(expected.lines(query));
            await().ignoreExceptions()
                    .untilAsserted(() -> assertThat(copies("kept")).isEqualTo(copies));
        }
        return tap.takeFetched();
    }
}
