package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs every .test file over the wire, each on its own connection and in a new database. */
class CasesIT {
    private static final Path CASES = Path.of("src/test/resources/cases");

    @TempDir
    static Path folder;

    private static VarveProcess server;

    @BeforeAll
    static void start() throws IOException {
        server = VarveProcess.serve(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    static List<String> files() throws IOException {
        try (Stream<Path> all = Files.walk(CASES)) {
            return all.map(path -> CASES.relativize(path).toString())
                    .filter(name -> name.endsWith(".test"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("files")
    void everyCasePasses(String file) throws Exception {
        check(file, server.port());
    }

    static void check(String file, int port) throws Exception {
        List<Case> cases = Case.read(CASES.resolve(file));
        List<String> problems = new ArrayList<>();
        String url = "jdbc:mysql://127.0.0.1:" + port + "/?useAffectedRows=true&jdbcCompliantTruncation=false";
        try (Sql sql = new Sql(DriverManager.getConnection(url, "root", ""))) {
            sql.run(
                    "DROP DATABASE IF EXISTS cases",
                    "CREATE DATABASE cases",
                    "USE cases",
                    "SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin",
                    "SET time_zone = '+00:00'");
            cases.forEach(each -> each.run(sql.connection())
                    .ifPresent(problem -> problems.add(file + ":" + each.line() + ": " + problem)));
        }
        assertThat(cases).isNotEmpty();
        assertThat(problems).isEmpty();
    }

    /** What the dbt adapters of StarRocks and Doris need, and a case cannot say. */
    @Test
    void aLoginMayNameTheCatalogAndAKeyClauseBeginsItsLine() throws Exception {
        try (Sql sql = server.connect()) {
            sql.run("CREATE DATABASE named", "CREATE TABLE named.t UNIQUE KEY (k) AS SELECT 1 AS k");
        }
        try (Sql sql = new Sql(DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + server.port() + "/default_catalog.named", "root", ""))) {
            assertThat(sql.lines("SELECT DATABASE()")).containsExactly("named");
            assertThat(sql.lines("SHOW CREATE TABLE t").get(0)).contains("\nUNIQUE KEY(");
        }
    }
}
