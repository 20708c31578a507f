package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Puts generated queries to Varve and to a real MySQL. -Dseed and -Dqueries choose others. */
@Tag("programs")
class DifferentialIT {
    private static final Path FILES = Path.of("src/test/resources/differential");
    private static final int CLIENTS = 2;

    @Test
    void answersDifferOnlyAsDocumented(@TempDir Path folder) throws Exception {
        List<String> queries = queries(Long.getLong("seed", 1), Integer.getInteger("queries", 5_000));
        Map<String, List<Trial>> byVerdict;
        try (MySqlProcess mysql = MySqlProcess.start(folder);
                VarveProcess varve = VarveProcess.serve(folder)) {
            byVerdict = run(mysql.port(), varve.port(), queries);
        }
        byVerdict.forEach((verdict, some) -> System.out.printf("%6d %s%n", some.size(), verdict));
        assertThat(byVerdict.getOrDefault(Trial.UNEXPLAINED, List.of())).isEmpty();
        assertThat(byVerdict.get(Trial.EQUAL_ROWS))
                .as("refusals, errors and known differences must stay rare")
                .hasSizeGreaterThan(queries.size() * 94 / 100);
    }

    @Test
    void everyExcuseIsDocumented() throws IOException {
        assertThat(Files.readString(Path.of("../docs/differences.md")))
                .contains(Stream.of(KnownDifference.values())
                        .map(known -> "\n| " + known.area() + " |")
                        .toList());
    }

    static List<String> queries(long seed, int count) throws IOException {
        Grammar grammar = Grammar.read(FILES.resolve("grammar.txt"));
        Random random = new Random(seed);
        return Stream.generate(() -> grammar.sentence("query", random))
                .distinct()
                .limit(count)
                .toList();
    }

    static Map<String, List<Trial>> run(int mysqlPort, int varvePort, List<String> queries) throws Exception {
        try (Sql sql = connect(mysqlPort, "USE mysql")) {
            // From 9.6 on, MD5 and SHA1 are in a component.
            if (Answer.of(sql.connection(), "SELECT MD5('')").error() != 0) {
                sql.run("INSTALL COMPONENT 'file://component_classic_hashing'");
            }
        }
        for (int port : List.of(mysqlPort, varvePort)) {
            try (Sql sql = connect(port, "DROP DATABASE IF EXISTS diff", "CREATE DATABASE diff", "USE diff")) {
                sql.run(Files.readAllLines(FILES.resolve("tables.sql")).toArray(String[]::new));
            }
        }
        Map<String, List<Trial>> byVerdict = new ConcurrentSkipListMap<>();
        AtomicInteger next = new AtomicInteger();
        Callable<Void> client = () -> {
            try (Sql mysql = connect(mysqlPort, "USE diff");
                    Sql varve = connect(varvePort, "USE diff")) {
                Trial.Servers servers = new Trial.Servers(mysql.connection(), varve.connection());
                for (int i = next.getAndIncrement(); i < queries.size(); i = next.getAndIncrement()) {
                    Trial trial = servers.ask(queries.get(i));
                    byVerdict
                            .computeIfAbsent(
                                    trial.verdict(servers), verdict -> Collections.synchronizedList(new ArrayList<>()))
                            .add(trial);
                }
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try {
            for (Future<Void> done : threads.invokeAll(Collections.nCopies(CLIENTS, client))) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
        return byVerdict;
    }

    private static Sql connect(int port, String... statements) throws SQLException {
        Sql sql = new Sql(DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + port + "/?jdbcCompliantTruncation=false&sslMode=DISABLED", "root", ""));
        sql.run(
                "SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin",
                "SET time_zone = '+00:00', group_concat_max_len = 1000000");
        sql.run(statements);
        return sql;
    }
}
