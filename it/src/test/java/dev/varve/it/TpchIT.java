package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** All 22 TPC-H queries give the answers of DuckDB, run directly on the same rows. */
class TpchIT {
    private static final double SCALE = 0.01;
    private static final Map<String, String> TOKEN = Map.of("VARVE_CLUSTER_TOKEN", "tpch");
    private static final Map<String, String> OPTIONS = Map.of(
            "lineitem", " DUPLICATE KEY (l_shipdate) PARTITION BY date_trunc('year', l_shipdate)",
            "orders", " AUTO PARTITION BY RANGE (date_trunc(o_orderdate, 'quarter')) ()",
            "customer", " PRIMARY KEY (c_custkey) DISTRIBUTED BY HASH (c_custkey)");

    @TempDir
    static Path folder;

    private static VarveProcess server;
    private static Sql varve;
    private static Sql duckdb;

    @BeforeAll
    static void load() throws Exception {
        server = VarveProcess.serve(
                folder,
                TOKEN,
                "--rpc-port",
                "0",
                "--store",
                folder.resolve("store").toString());
        varve = server.connect();
        duckdb = new Sql(DriverManager.getConnection("jdbc:duckdb:"));
        varve.run("CREATE DATABASE tpch", "USE tpch");
        for (TpchTable<?> table : TpchTable.getTables()) {
            load(table);
        }
    }

    @AfterAll
    static void stop() throws SQLException {
        duckdb.close();
        varve.close();
        server.close();
    }

    static IntStream queries() {
        return IntStream.rangeClosed(1, 22);
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("queries")
    void agreesWithDuckDb(int number) throws Exception {
        String query;
        try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
            // Q6 spells decimals as only Trino does, Q15 names a subquery with a view, and Q17's constants select no
            // row at this scale.
            query = new String(text.readAllBytes(), UTF_8)
                    .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                    .replaceAll("decimal '(.*?)'", "$1")
                    .replace("'MED BOX'", "'JUMBO PKG'");
        }
        List<List<String>> expected = duckdb.rows(query);
        List<List<String>> actual = varve.rows(query);
        assertThat(expected).isNotEmpty();
        assertThat(expected.get(0)).doesNotContain("NULL");
        assertSameRows(actual, expected);
    }

    /** The same, once two more processes have joined, so that scans of lineitem are spread. */
    @Nested
    class OnThreeNodes {
        private static final List<Launched> NODES = new ArrayList<>();

        @BeforeAll
        static void join() throws Exception {
            String address =
                    server.process().find(Pattern.compile("--join (\\S+)")).group(1);
            for (String name : List.of("second", "third")) {
                List<String> arguments = List.of(
                        "node",
                        "--join",
                        address,
                        "--store",
                        folder.resolve("store").toString(),
                        "--data",
                        folder.resolve(name).toString());
                NODES.add(new Launched(folder, TOKEN, arguments, Pattern.compile("has joined")));
            }
            assertThat(varve.lines("EXPLAIN SELECT SUM(l_tax) FROM lineitem"))
                    .anyMatch(line -> line.contains("Gather"));
        }

        @AfterAll
        static void leave() {
            NODES.forEach(Launched::close);
        }

        @ParameterizedTest(name = "Q{0}")
        @MethodSource("dev.varve.it.TpchIT#queries")
        void agreesWithDuckDb(int number) throws Exception {
            TpchIT.this.agreesWithDuckDb(number);
        }
    }

    /** Varve's quotients have MySQL's number of decimals where DuckDB's are doubles, so numbers agree to Varve's last digit. */
    static void assertSameRows(List<List<String>> actual, List<List<String>> expected) {
        assertThat(actual).hasSameSizeAs(expected);
        for (int row = 0; row < expected.size(); row++) {
            assertThat(actual.get(row)).hasSameSizeAs(expected.get(row));
            for (int column = 0; column < expected.get(row).size(); column++) {
                String cell = actual.get(row).get(column);
                String wanted = expected.get(row).get(column);
                if (cell.matches("-?\\d+(\\.\\d+|E-\\d+)")) {
                    BigDecimal number = new BigDecimal(cell);
                    assertThat(number.subtract(new BigDecimal(wanted)).abs())
                            .as("row %d: %s against %s", row, cell, wanted)
                            .isLessThan(number.ulp());
                } else {
                    assertThat(cell).as("row %d", row).isEqualTo(wanted);
                }
            }
        }
    }

    private static <E extends TpchEntity> void load(TpchTable<E> table) throws SQLException {
        String create = table.getColumns().stream()
                .map(column -> column.getColumnName() + " " + type(column))
                .collect(Collectors.joining(", ", "CREATE TABLE " + table.getTableName() + " (", ")"));
        varve.run(create + OPTIONS.getOrDefault(table.getTableName(), ""));
        duckdb.run(create);
        Iterator<E> rows = table.createGenerator(SCALE, 1, 1).iterator();
        while (rows.hasNext()) {
            StringJoiner insert = new StringJoiner(",", "INSERT INTO " + table.getTableName() + " VALUES ", "");
            while (rows.hasNext() && insert.length() < 1_000_000) {
                E row = rows.next();
                insert.add(table.getColumns().stream()
                        .map(column -> literal(column, row))
                        .collect(Collectors.joining(",", "(", ")")));
            }
            varve.run(insert.toString());
            duckdb.run(insert.toString());
        }
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER -> "INT";
            case DATE -> "DATE";
            case DOUBLE -> "DECIMAL(15, 2)";
            case VARCHAR -> "VARCHAR(" + column.getType().getPrecision().orElseThrow() + ")";
        };
    }

    private static <E extends TpchEntity> String literal(TpchColumn<E> column, E row) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "" + column.getIdentifier(row);
            case INTEGER -> "" + column.getInteger(row);
            case DATE -> "'" + LocalDate.ofEpochDay(column.getDate(row)) + "'";
            case DOUBLE -> BigDecimal.valueOf(column.getDouble(row)).toPlainString();
            case VARCHAR -> "'" + column.getString(row) + "'";
        };
    }
}
