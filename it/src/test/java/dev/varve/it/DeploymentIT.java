package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A {@link Deployment} that began as a backup of one machine. {@code -Dfaults} and {@code -Dseed} are for the last test. */
@Tag("programs")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DeploymentIT {
    private static final int CACHE_MEGABYTES = 24;
    private static final String DIGITS = "(SELECT n FROM moved.digits)";
    private static final String SUMMARY = "SELECT d, COUNT(*), SUM(CRC32(s)) FROM moved.events GROUP BY d ORDER BY d";

    @TempDir
    static Path folder;

    private static Deployment cluster;
    private static List<String> summary;

    @BeforeAll
    static void moveToACluster() throws Exception {
        cluster = new Deployment(folder, "--cache-size", CACHE_MEGABYTES + "M");
        cluster.startStorage();
        try (VarveProcess single = VarveProcess.serve(folder.resolve("single"));
                Sql sql = single.connect()) {
            sql.run(
                    "CREATE DATABASE moved",
                    "USE moved",
                    "CREATE USER reader IDENTIFIED BY 'secret'",
                    "GRANT SELECT ON moved.* TO reader",
                    "CREATE TABLE digits (n INT)",
                    IntStream.range(0, 500)
                            .mapToObj(n -> "(" + n + ")")
                            .collect(Collectors.joining(",", "INSERT INTO digits VALUES ", "")),
                    "CREATE TABLE events (d DATE NOT NULL, s VARCHAR(32)) PARTITION BY date_trunc('day', d)",
                    "INSERT INTO events SELECT DATE '2031-01-01' + INTERVAL a.n % 20 DAY, MD5(a.n * 500 + b.n) FROM digits a, digits b");
            summary = sql.lines(SUMMARY);
            varve("backup", "--to", folder.resolve("backup").toString(), "--port", "" + single.port())
                    .succeeded();
        }
        restore("restored").succeeded();
        cluster.startVarve();
    }

    private static Program restore(String data) throws Exception {
        return varve(Stream.concat(
                        Stream.of(
                                "restore",
                                "--from",
                                folder.resolve("backup").toString(),
                                "--data",
                                folder.resolve(data).toString(),
                                "--catalog",
                                cluster.catalog()),
                        cluster.storeOptions().stream())
                .toArray(String[]::new));
    }

    private static Program varve(String... arguments) throws Exception {
        return varve(Map.of(), arguments);
    }

    private static Program varve(Map<String, String> environment, String... arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder(Stream.concat(Stream.of(Launched.LAUNCHER), Stream.of(arguments))
                .toList());
        command.environment().putAll(cluster.environment());
        command.environment().putAll(environment);
        return Program.run(command);
    }

    @AfterAll
    static void stop() throws IOException {
        cluster.close();
        Files.writeString(Path.of("target/deployment.log"), cluster.output());
    }

    private static List<Path> cached(int node) throws IOException {
        Path cache = cluster.home(node).resolve("varve-cache");
        try (Stream<Path> all = Files.walk(cache)) {
            return all.filter(file -> file.toString().endsWith(".parquet"))
                    .map(cache::relativize)
                    .toList();
        }
    }

    @Test
    @Order(1)
    void theRestoredRowsAreReadThroughEitherFrontendAndEachFileByOneNode() throws Exception {
        for (int frontend : List.of(0, 1, 0, 1)) {
            try (Sql sql = new Sql(DriverManager.getConnection(cluster.url(frontend), "reader", "secret"))) {
                sql.run("SET enable_query_cache = false");
                assertThat(sql.lines(SUMMARY)).isEqualTo(summary);
            }
        }
        List<Path> copies = new ArrayList<>();
        for (int node = Deployment.FRONTENDS; node < Deployment.PROCESSES; node++) {
            copies.addAll(cached(node));
        }
        assertThat(copies).hasSizeGreaterThanOrEqualTo(20).doesNotHaveDuplicates();
        assertThat(restore("again").output()).contains("has been used");
    }

    @Test
    @Order(2)
    void aDatabaseOfTheBackupIsRestoredThroughOneFrontendAndReadThroughTheOther() throws Exception {
        varve(
                        "restore",
                        "--from",
                        folder.resolve("backup").toString(),
                        "--port",
                        "" + cluster.port(0),
                        "--database",
                        "moved",
                        "--as",
                        "back")
                .succeeded();
        try (Sql sql = cluster.connect(1)) {
            assertThat(sql.lines(SUMMARY.replace("moved.", "back."))).isEqualTo(summary);
            sql.run("DROP DATABASE back FORCE");
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("dev.varve.it.CasesIT#files")
    @Order(3)
    void everyCasePasses(String file) throws Exception {
        // The cases of retention change its settings, which count on the leader.
        CasesIT.check(file, cluster.port(file.startsWith("partitions/") ? 0 : file.length() % 2));
    }

    @Test
    @Order(4)
    void largeFilesGoInPartsAndTheCacheKeepsToItsSize() throws Exception {
        try (Sql sql = cluster.connect(0)) {
            sql.run(
                    "CREATE TABLE moved.wide (d DATE NOT NULL, s TEXT) PARTITION BY date_trunc('day', d) DISTRIBUTED BY HASH (d) PROPERTIES ('compression' = 'NO_COMPRESSION')");
            for (int day = 1; day <= 3; day++) {
                sql.run("INSERT INTO moved.wide SELECT '2031-01-0" + day + "', REPEAT(MD5(a.n * 500 + b.n), 4) FROM "
                        + DIGITS + " a, " + DIGITS + " b WHERE a.n < 160");
            }
            for (int day = 1; day <= 3; day++) {
                assertThat(sql.number("SELECT COUNT(DISTINCT s) FROM moved.wide WHERE d = '2031-01-0" + day + "'"))
                        .isEqualTo(80_000);
            }
            assertThat(sql.number(
                            "SELECT MAX(n) FROM (SELECT ROW_NUMBER() OVER (ORDER BY s) n FROM moved.wide) numbered"))
                    .isEqualTo(240_000);
            assertThat(cluster.s3().list(Deployment.PREFIX))
                    .as("a tag with a count of parts")
                    .anyMatch(file -> file.eTag().contains("-"));
            for (int node = Deployment.FRONTENDS; node < Deployment.PROCESSES; node++) {
                Path cache = cluster.home(node).resolve("varve-cache");
                assertThat(cached(node).stream()
                                .mapToLong(file -> cache.resolve(file).toFile().length())
                                .sum())
                        .isLessThanOrEqualTo(CACHE_MEGABYTES << 20);
            }
            String backup = folder.resolve("of the cluster").toString();
            varve("backup", "--to", backup, "--port", "" + cluster.port(1)).succeeded();
            varve("check", "--data", backup).succeeded();
            assertThat(checkCluster().output()).contains("is in use by a frontend");
            sql.run("DROP TABLE moved.wide FORCE");
        }
    }

    @Test
    @Order(5)
    void aSweepDeletesMoreOrphansThanOnePageHoldsAndNothingElse() throws Exception {
        String orphans = Deployment.PREFIX + "/t999999/";
        List<String> foreign = List.of(orphans + "notes.txt", Deployment.PREFIX + "2/t1/gone-0000000000000000.parquet");
        foreign.forEach(key -> cluster.s3().put(key).join());
        IntStream.range(0, 1100).parallel().forEach(n -> cluster.s3()
                .put(orphans + "gone-" + HexFormat.of().toHexDigits((long) n) + ".parquet")
                .join());

        cluster.process(Deployment.FRONTENDS).kill();
        cluster.start(Deployment.FRONTENDS);
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> cluster.s3().list(orphans).size() == 1);
        assertThat(foreign).allMatch(key -> cluster.s3().list(key).size() == 1);
    }

    @Test
    @Order(6)
    void aCommitWhoseConnectionIsCutIsAnsweredTruly() throws Exception {
        try (Relay relay = new Relay(cluster.mySqlPort());
                VarveProcess third = VarveProcess.serve(
                        folder.resolve("third"),
                        cluster.environment(),
                        Stream.concat(
                                        Stream.of("--catalog", Deployment.catalogAt(relay.host())),
                                        cluster.storeOptions().stream())
                                .toArray(String[]::new));
                Sql sql = new Sql(DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + third.port(), "root", ""));
                Sql other = cluster.connect(0)) {
            sql.run("CREATE TABLE moved.cut (n INT)");
            List<String> stored = new ArrayList<>();
            for (int n = 0; n < 12; n++) {
                relay.cut(
                        "COMMIT",
                        List.of(Relay.Stage.BEFORE_STATEMENT, Relay.Stage.AFTER_STATEMENT, Relay.Stage.BEFORE_ANSWER)
                                .get(n % 3));
                try {
                    sql.run("INSERT INTO moved.cut VALUES (" + n + ")");
                    stored.add("" + n);
                } catch (SQLException failure) {
                    assertThat(failure.getErrorCode()).as(failure.getMessage()).isEqualTo(1030);
                }
                await().until(relay::hasMadeAllCuts);
            }
            assertThat(stored).hasSizeBetween(1, 11);
            assertThat(other.lines("SELECT n FROM moved.cut ORDER BY n")).isEqualTo(stored);
        }
    }

    @Test
    @Order(7)
    void aWrongSecretBucketOrEncryptionIsNamed() throws Exception {
        List<String> node = Stream.concat(Stream.of("node", "--join", cluster.join()), cluster.storeOptions().stream())
                .toList();
        assertThat(varve(Map.of("AWS_SECRET_ACCESS_KEY", "wrong"), node.toArray(String[]::new))
                        .output())
                .contains("signature");
        assertThat(varve(node.stream()
                                .map(word -> word.replace("s3://varve", "s3://absent"))
                                .toArray(String[]::new))
                        .output())
                .contains("bucket does not exist");

        Map<String, String> plain = new HashMap<>(cluster.environment());
        plain.keySet().removeIf(name -> name.contains("TLS"));
        try (Launched waiting =
                new Launched(folder, plain, node, Pattern.compile("Waiting for the frontend|has joined"))) {
            assertThat(waiting.output()).doesNotContain("has joined");
        }
    }

    @Test
    @Order(8)
    void killsAndPausesLoseDoubleAndTearNothing() throws Exception {
        Map<String, Long> counts = new Chaos(cluster, Long.getLong("seed", 1)).run(Integer.getInteger("faults", 7));
        Files.writeString(Path.of("target/chaos.txt"), counts + "\n");

        assertThat(counts.get("rows kept")).isPositive();
        String backup = folder.resolve("of the cluster").toString();
        varve("backup", "--to", backup, "--port", "" + cluster.port(0)).succeeded();
        varve("check", "--data", backup).succeeded();
    }

    @Test
    @Order(9)
    void aStoppedClusterIsChecked() throws Exception {
        for (int frontend = 0; frontend < Deployment.FRONTENDS; frontend++) {
            cluster.process(frontend).kill();
        }
        assertThat(checkCluster().succeeded()).containsPattern("No damage in the catalog, [1-9][\\d,]* files?");
    }

    private static Program checkCluster() throws Exception {
        return varve(Stream.concat(Stream.of("check", "--catalog", cluster.catalog()), cluster.storeOptions().stream())
                .toArray(String[]::new));
    }
}
