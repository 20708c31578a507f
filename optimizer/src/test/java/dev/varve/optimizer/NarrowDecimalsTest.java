package dev.varve.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.type.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans are made while every number is small, and run again from the cache once some are as large as their types allow. */
class NarrowDecimalsTest {
    private static TestDatabase database;

    @BeforeAll
    static void open() {
        database = new TestDatabase();
        database.create("CREATE TABLE copies (k INT)");
        database.load(
                "copies",
                IntStream.range(0, 110).mapToObj(i -> List.of(Value.of(i))).toList());
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    private static void loadSmallNumbers() {
        database.create("CREATE TABLE sales (price DECIMAL(15,2), share DECIMAL(7,4), n BIGINT, g INT)");
        Random random = new Random(9);
        database.load(
                "sales",
                IntStream.range(0, 100)
                        .mapToObj(i -> List.of(
                                i % 10 == 0
                                        ? Value.NULL
                                        : new Value.Decimal(BigDecimal.valueOf(random.nextInt(-50_000, 50_000), 2)),
                                new Value.Decimal(BigDecimal.valueOf(random.nextInt(10_000), 4)),
                                Value.of(random.nextInt(9)),
                                Value.of(i % 10)))
                        .toList());
    }

    /** The query where no statistics reach the arithmetic, so that it stays in 128 bits. */
    private static String wide(String sql) {
        return sql.replace("FROM sales", "FROM (SELECT * FROM sales UNION ALL SELECT * FROM sales WHERE FALSE) s");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SUM(price * (1 - share))",
                "SUM(price * (1 - share) * (1.5 + share)), SUM(price * n - share)",
                "AVG(price * n), MAX(price * price)",
                "SUM(IF(k < 5, price * share, 0)), SUM(DISTINCT price * n)"
            })
    void answersAsWideArithmeticDoes(String list) {
        loadSmallNumbers();
        String sql = "SELECT g, " + list + " FROM sales, copies WHERE k <> g + 500 GROUP BY g WITH ROLLUP ORDER BY g";
        assertThat(database.explain(sql)).contains("IN_64_BITS");
        assertThat(database.explain(wide(sql))).doesNotContain("IN_64_BITS");
        assertThat(database.query(sql)).isEqualTo(database.query(wide(sql)));

        database.insert(
                "INSERT INTO sales VALUES (9999999999999.99, -999.9999, 4000000000, 1), (-10000, 10, 100, 2), (1e12, 0, 1, 11)");
        long hits = database.planner.cacheHits();
        String answer = database.query(sql);
        assertThat(database.planner.cacheHits()).isEqualTo(hits + 1);
        assertThat(answer).isEqualTo(database.query(wide(sql)));
        assertThat(database.explain(sql)).doesNotContain("IN_64_BITS");
    }
}
