package dev.varve.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.table.Rowset;
import dev.varve.api.type.Value;
import dev.varve.optimizer.plan.Estimates;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.Table;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Estimates against true counts, on evenly spread rows: one rowset for each of ten days. */
class EstimatesTest {
    private static final double MOST_ERROR = 1.5;
    private static TestDatabase database;

    @BeforeAll
    static void load() {
        database = new TestDatabase();
        database.create("CREATE TABLE events (ts DATETIME, shop INT, kind VARCHAR(9), cost INT, batch INT)");
        Random random = new Random(5);
        for (int day = 1; day <= 10; day++) {
            LocalDateTime start = LocalDateTime.of(2024, 3, day, 0, 0);
            int batches = day == 10 ? 100 : 2;
            database.load(
                    "events",
                    IntStream.range(0, 300)
                            .mapToObj(i -> List.of(
                                    Value.of(start.plusSeconds(random.nextInt(86_400))),
                                    Value.of(random.nextInt(100)),
                                    Value.of("k" + random.nextInt(5)),
                                    i % 4 == 0 ? Value.NULL : Value.of(random.nextInt(200)),
                                    Value.of(i % batches)))
                            .toList());
        }
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    private static void assertClose(double estimate, String sql) {
        double actual = Math.max(1, database.run(database.plan(sql)).size());
        assertThat(Math.max(1, estimate)).isBetween(actual / MOST_ERROR, actual * MOST_ERROR);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            DATE(ts) => TRUE
            HOUR(ts); kind => shop < 50
            DATE_TRUNC('hour', ts) => ts >= '2024-03-08'
            DATE_FORMAT(ts, '%Y-%m-%d') => cost IS NULL
            YEAR(ts); shop % 7 => shop IN (1, 2, 3, 4, 5, 6, 7, 500, 501, 502, 503, 504, 505)
            shop => DATE(ts) = '2024-03-02' AND kind = 'k1'
            shop; kind => shop BETWEEN 10 AND 29
            cost > 50 => shop < cost
            kind => kind = 'k1' OR kind = 'k2'
            ts => cost NOT IN (1, 2) AND HOUR(ts) >= 18
            kind => kind LIKE 'k%' AND shop <> 3
            shop => shop = 1000
            """)
    void rowsAndGroupsOfRowsets(String keys, String condition) {
        Table table = database.table("events");
        List<Rowset> rowsets = table.partitions().all().get(0).rowsets();
        RexNode predicate = Numbers.condition(database.bind("events", condition));
        List<RexNode> values = Stream.of(keys.split("; "))
                .map(key -> Rex.value(database.bind("events", key)))
                .toList();
        assertClose(Estimates.rows(table.schema(), rowsets, predicate), "SELECT 1 FROM events WHERE " + condition);
        assertClose(
                Estimates.groups(table.schema(), rowsets, predicate, values),
                "SELECT DISTINCT " + keys.replace(';', ',') + " FROM events WHERE " + condition);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT DISTINCT batch FROM events WHERE ts < '2024-03-10'",
                "SELECT DISTINCT batch FROM events WHERE ts >= '2024-03-10'",
                "SELECT shop FROM events GROUP BY shop HAVING COUNT(*) > 30",
                "SELECT 1 FROM events WHERE shop IN (SELECT cost FROM events WHERE cost < 20)",
                "SELECT 1 FROM events a JOIN events b ON a.ts = b.ts AND a.shop = b.shop",
                "SELECT 1 FROM events JOIN (SELECT DISTINCT DATE(ts) d FROM events WHERE ts < '2024-03-04') t ON DATE(ts) = d"
            })
    void rowsOfAQuery(String sql) {
        assertClose(database.estimate(sql), sql);
    }
}
