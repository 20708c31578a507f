package dev.varve.optimizer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.function.Counts;
import dev.varve.optimizer.plan.CompiledQuery;
import dev.varve.optimizer.plan.PreparedPlan;
import dev.varve.optimizer.plan.Rewriter;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.rel.Scan;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 queries of TPC-H, planned by Varve, against DuckDB running their original text on the same rows. */
class TpchTest {
    private static final double SCALE = 0.004;
    private static TestDatabase database;

    @BeforeAll
    static void load() {
        database = new TestDatabase();
        TpchTable.getTables().forEach(TpchTest::load);
    }

    @AfterAll
    static void close() throws SQLException {
        database.close();
    }

    private static <E extends TpchEntity> void load(TpchTable<E> table) {
        List<TpchColumn<E>> columns = table.getColumns();
        database.create("CREATE TABLE " + table.getTableName()
                + columns.stream()
                        .map(column -> column.getColumnName()
                                + switch (column.getType().getBase()) {
                                    case IDENTIFIER -> " BIGINT";
                                    case INTEGER -> " INT";
                                    case DATE -> " DATE";
                                    case DOUBLE -> " DECIMAL(15,2)";
                                    case VARCHAR -> " TEXT";
                                })
                        .collect(Collectors.joining(", ", " (", ")")));
        List<List<Value>> rows = new ArrayList<>();
        table.createGenerator(SCALE, 1, 1)
                .forEach(row -> rows.add(Stream.of(row.toLine().split("\\|", -1))
                        .limit(columns.size())
                        .map(Value::of)
                        .toList()));
        database.load(table.getTableName(), rows);
        String rowset = database.table(table.getTableName())
                .partitions()
                .all()
                .get(0)
                .rowsets()
                .get(0)
                .id();
        database.engine("CREATE VIEW " + table.getTableName()
                + columns.stream().map(TpchColumn::getColumnName).collect(Collectors.joining(", ", " (", ")"))
                + " AS FROM " + rowset);
    }

    private static String text(int number) throws IOException {
        try (InputStream file = TpchTable.class.getResourceAsStream("/io/trino/tpch/queries/q" + number + ".sql")) {
            return new String(file.readAllBytes(), UTF_8)
                    .replaceAll("(?is)CREATE (?:OR REPLACE )?VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                    .replaceAll("decimal '(.*?)'", "$1");
        }
    }

    /** An estimate's error is the factor by which it is too high or too low. Correlated subqueries have no one count. */
    @Test
    void estimatesMostOperatorsClosely() throws IOException {
        List<Double> errors = new ArrayList<>();
        for (int number : numbers().toArray()) {
            Pruner pruner = new Pruner(database);

            addErrors(Rewriter.rewrite(database.bind(text(number), pruner)), pruner, errors);
        }
        Collections.sort(errors);
        double median = errors.get(errors.size() / 2);
        double upperQuartile = errors.get(errors.size() * 3 / 4);
        System.out.printf(
                "TPC-H estimates of %d operators: median error %.2f, upper quartile %.2f%n",
                errors.size(), median, upperQuartile);
        assertThat(median).isLessThan(1.25);
        assertThat(upperQuartile).isLessThan(2);
    }

    /** Measures the operators whose rows are in doubt: filtered scans, filters, joins and groupings. */
    private static void addErrors(RelNode rel, Pruner pruner, List<Double> errors) {
        if (rel instanceof Join
                || rel instanceof Filter
                || (rel instanceof Aggregate aggregate && aggregate.getGroupCount() > 0)
                || (rel instanceof Scan scan && !scan.access().condition().isAlwaysTrue())) {
            AggregateCall count = Counts.ROWS.on(List.of());
            CompiledQuery query = CompiledQuery.plain(
                    LogicalAggregate.create(rel, List.of(), ImmutableBitSet.of(), null, List.of(count)));
            QueryPlan plan = new PreparedPlan(List.of(), query, List.of(), List.of(), List.of(), List.of())
                    .on(database, pruner, false)
                    .complete(database::evaluate);
            double actual =
                    Math.max(1, database.run(plan).get(0).get(0).asDecimal().doubleValue());
            double estimate = rel.getCluster().getMetadataQuery().getRowCount(rel);
            errors.add(Math.max(actual / estimate, estimate / actual));
        }
        rel.getInputs().forEach(input -> addErrors(input, pruner, errors));
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest
    @MethodSource("numbers")
    void agreesWithDuckDb(int number) throws IOException {
        List<List<Object>> expected = database.engine(text(number));

        List<List<Value>> actual = database.run(database.plan(text(number)));

        assertThat(actual).hasSameSizeAs(expected);
        for (int row = 0; row < expected.size(); row++) {
            for (int column = 0; column < expected.get(row).size(); column++) {
                Object wanted = expected.get(row).get(column);
                Value found = actual.get(row).get(column);
                if (wanted instanceof Double quotient) {
                    assertThat(found.asDecimal().doubleValue()).isCloseTo(quotient, within(1e-4));
                } else {
                    assertThat(ValueText.of(found)).isEqualTo(wanted == null ? "NULL" : wanted.toString());
                }
            }
        }
    }
}
