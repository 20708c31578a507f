package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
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
        load(varve, Optional.of(duckdb));
    }

    @AfterAll
    static void stop() throws SQLException {
        duckdb.close();
        varve.close();
        server.close();
    }

    static IntStream queries() {
        return IntStream.rangeClosed(1, Tpch.QUERIES);
    }

    @ParameterizedTest(name = "Q{0}")
    @MethodSource("queries")
    void agreesWithDuckDb(int number) throws Exception {
        String query = query(number);
        List<List<String>> expected = duckdb.rows(query);
        List<List<String>> actual = varve.rows(query);
        assertThat(expected).isNotEmpty();
        assertThat(expected.get(0)).doesNotContain("NULL");
        Agreement.assertSameRows(actual, expected);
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

        @Test
        void explainAnalyzeAddsUpTheWorkOfAllNodes() throws SQLException {
            String query = "EXPLAIN ANALYZE SELECT SUM(l_tax + 7) FROM lineitem";
            long rows = varve.number("SELECT COUNT(*) FROM lineitem");
            assertThat(varve.lines(query)).anyMatch(line -> line.matches("Read: .* rows=" + rows + " .*"));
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

    /** Q17's own constants select no row at this scale. */
    static String query(int number) throws IOException {
        return Tpch.query(number).replace("'MED BOX'", "'JUMBO PKG'");
    }

    static void load(Sql varve, Optional<Sql> peer) throws SQLException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            load(table, varve, peer);
        }
    }

    private static <E extends TpchEntity> void load(TpchTable<E> table, Sql varve, Optional<Sql> peer)
            throws SQLException {
        String create = "CREATE TABLE " + table.getTableName() + " (" + Tpch.columns(table) + ")";
        varve.run(create + OPTIONS.getOrDefault(table.getTableName(), ""));
        if (peer.isPresent()) {
            peer.get().run(create);
        }
        Iterator<E> rows = table.createGenerator(SCALE, 1, 1).iterator();
        while (rows.hasNext()) {
            StringJoiner insert = new StringJoiner(",", "INSERT INTO " + table.getTableName() + " VALUES ", "");
            while (rows.hasNext() && insert.length() < 1_000_000) {
                insert.add("(" + Tpch.fields(table, rows.next(), '\'') + ")");
            }
            varve.run(insert.toString());
            if (peer.isPresent()) {
                peer.get().run(insert.toString());
            }
        }
    }
}
