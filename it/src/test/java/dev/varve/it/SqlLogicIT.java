package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs -Dpercent of sqllogictest's select1 to select5 and of a sample of its random queries, chosen by -Dseed. */
@Tag("programs")
class SqlLogicIT {
    private static final Map<String, Integer> RANDOM_SCRIPTS =
            new TreeMap<>(Map.of("aggregates", 130, "expr", 120, "groupby", 14, "select", 127));
    private static final int SCRIPTS_OF_EACH_KIND = 3;
    private static final int QUERIES_OF_EACH_SCRIPT = 500;
    private static final int CLIENTS = 2;
    private static final String PASSED = "passed";
    private static final String WRONG = "wrong rows";

    record Outcome(LogicRecord query, String verdict, String detail) {
        @Override
        public String toString() {
            return "\n" + query.place() + ": " + query.sql() + "\n  " + detail;
        }
    }

    @Test
    void atLeast99PercentPassAndNoneIsWrong(@TempDir Path folder) throws Exception {
        List<Outcome> outcomes;
        try (VarveProcess server = VarveProcess.serve(folder)) {
            long seed = Long.getLong("seed", 1);
            outcomes = run(server.port(), thinned(scripts(seed), Integer.getInteger("percent", 20), new Random(seed)));
        }
        Map<String, List<Outcome>> byVerdict =
                outcomes.stream().collect(Collectors.groupingBy(Outcome::verdict, TreeMap::new, Collectors.toList()));
        byVerdict.forEach((verdict, some) -> System.out.printf("%6d %s%n", some.size(), verdict));
        assertThat(byVerdict.getOrDefault(WRONG, List.of())).isEmpty();
        assertThat(byVerdict.get(PASSED)).hasSizeGreaterThanOrEqualTo((int) Math.ceil(outcomes.size() * 0.99));
    }

    static List<List<LogicRecord>> scripts(long seed) throws IOException {
        List<List<LogicRecord>> scripts = new ArrayList<>();
        for (int number = 5; number >= 1; number--) {
            scripts.add(LogicRecord.read("select" + number + ".test"));
        }
        Random random = new Random(seed);
        for (Map.Entry<String, Integer> kind : RANDOM_SCRIPTS.entrySet()) {
            for (int number : random.ints(0, kind.getValue())
                    .distinct()
                    .limit(SCRIPTS_OF_EACH_KIND)
                    .toArray()) {
                List<LogicRecord> all = LogicRecord.read("random/" + kind.getKey() + "/slt_good_" + number + ".test");
                List<LogicRecord> queries = new ArrayList<>(
                        all.stream().filter(LogicRecord::isQuery).toList());
                Collections.shuffle(queries, random);
                scripts.add(Stream.concat(
                                all.stream().filter(record -> !record.isQuery()),
                                queries.stream().limit(QUERIES_OF_EACH_SCRIPT))
                        .toList());
            }
        }
        return scripts;
    }

    private static List<List<LogicRecord>> thinned(List<List<LogicRecord>> scripts, int percent, Random random) {
        return scripts.stream()
                .map(script -> script.stream()
                        .filter(record -> !record.isQuery() || random.nextInt(100) < percent)
                        .toList())
                .toList();
    }

    static List<Outcome> run(int port, List<List<LogicRecord>> scripts) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
        try {
            List<Outcome> outcomes = new ArrayList<>();
            for (Future<List<Outcome>> some : threads.invokeAll(IntStream.range(0, scripts.size())
                    .<Callable<List<Outcome>>>mapToObj(i -> () -> run(port, "logic" + i, scripts.get(i)))
                    .toList())) {
                outcomes.addAll(some.get());
            }
            return outcomes;
        } finally {
            threads.shutdownNow();
        }
    }

    private static List<Outcome> run(int port, String database, List<LogicRecord> script) throws Exception {
        try (Sql sql = new Sql(
                DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + port + "/?sslMode=DISABLED", "root", ""))) {
            // The scripts' answers are from before ONLY_FULL_GROUP_BY was the default.
            sql.run(
                    "DROP DATABASE IF EXISTS " + database,
                    "CREATE DATABASE " + database,
                    "USE " + database,
                    "SET sql_mode = REPLACE(@@sql_mode, 'ONLY_FULL_GROUP_BY,', '')");
            List<Outcome> outcomes = new ArrayList<>();
            for (LogicRecord record : script) {
                if (record.isQuery()) {
                    outcomes.add(outcome(sql, record));
                } else if (!record.sql().startsWith("CREATE INDEX")) {
                    sql.run(record.sql());
                }
            }
            return outcomes;
        }
    }

    private static Outcome outcome(Sql sql, LogicRecord query) throws NoSuchAlgorithmException {
        try {
            List<List<String>> rows = sql.rows(query.sql());
            return query.accepts(rows)
                    ? new Outcome(query, PASSED, "")
                    : new Outcome(query, WRONG, "expected " + query.expected() + ", got " + rows);
        } catch (SQLException failure) {
            return new Outcome(query, "error " + failure.getErrorCode(), failure.getMessage());
        }
    }
}
