package dev.varve.frontend.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that change stored rows: partial updates, deletes and sequence columns. */
class ChangeLoadsTest extends HttpTest {
    private static final String JSON = "format: json";
    private static final String PARTIAL = "partial_update: true";
    private static final String SEQUENCED = "CREATE TABLE t (k INT, v VARCHAR(9) NOT NULL DEFAULT '', ver INT)"
            + " UNIQUE KEY (k) PROPERTIES ('function_column.sequence_col' = 'ver');"
            + "INSERT INTO t VALUES (1, '1', 10), (2, '2', 10)";

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY (k)", "UNIQUE KEY (k)"})
    void eachObjectKeepsTheColumnsThatItLacks(String key) throws Exception {
        server.run("CREATE TABLE t (k INT NOT NULL, a INT, b INT DEFAULT 7, c INT) " + key);
        Random random = new Random(key.length());
        Map<Integer, String[]> model = new TreeMap<>();
        for (int load = 0; load < 25; load++) {
            List<String> objects = new ArrayList<>();
            for (int row = random.nextInt(12); row >= 0; row--) {
                int k = random.nextInt(6);
                StringBuilder object = new StringBuilder("{\"k\": " + k);
                if (random.nextInt(6) == 0) {
                    model.remove(k);
                    object.append(", \"__op\": 1");
                } else {
                    String[] values = model.computeIfAbsent(k, fresh -> new String[] {"NULL", "7", "NULL"});
                    for (int column = 0; column < values.length; column++) {
                        if (random.nextBoolean()) {
                            String value = random.nextInt(5) == 0 ? "null" : "" + random.nextInt(1000);
                            values[column] = value.replace("null", "NULL");
                            object.append(", \"" + "abc".charAt(column) + "\": " + value);
                        }
                    }
                }
                objects.add(object + "}");
            }
            assertThat(loaded(String.join("\n", objects), JSON, PARTIAL)
                            .path("NumberLoadedRows")
                            .asInt())
                    .isEqualTo(objects.size());
            if (random.nextInt(5) == 0) {
                server.compact();
            }
            assertThat(stored())
                    .as("%s", objects)
                    .isEqualTo(model.entrySet().stream()
                            .map(row -> row.getKey() + " "
                                    + Arrays.stream(row.getValue()).collect(Collectors.joining(" ")))
                            .toList());
        }
    }

    @Test
    void onlyAStoredKeyMayLackAColumnWithNoDefault() throws Exception {
        server.run("CREATE TABLE t (k INT NOT NULL, a INT NOT NULL, b TEXT NOT NULL, c INT) PRIMARY KEY (k);"
                + "INSERT INTO t VALUES (1, 1, 'x', 1)");
        loaded("{\"k\":1,\"c\":2} {\"k\":2,\"a\":2,\"b\":\"y\"} {\"k\":2,\"a\":3}", JSON, PARTIAL);
        loaded("2\t5", PARTIAL, "columns: k, c");
        assertThat(refused("{\"k\":3,\"a\":2} {\"k\":1,\"a\":9}", JSON, PARTIAL))
                .contains("cannot add the key '3'");
        assertThat(refused("3\t5", PARTIAL, "columns: k, c")).contains("cannot add the key '3'");
        assertThat(refused("{\"a\":2}", JSON, PARTIAL)).contains("must give the key column 'k'");
        assertThat(refused("2\t5", PARTIAL, "columns: k, c", "two_phase_commit: true"))
                .contains("two-phase");
        assertThat(stored()).containsExactly("1 1 x 2", "2 3 y 5");
    }

    @Test
    void aPartialUpdateOfListedColumnsMayDelete() throws Exception {
        server.run("CREATE TABLE t (k INT, a INT, b INT) PRIMARY KEY (k);"
                + "INSERT INTO t VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3)");
        loaded("1\t0\t1\n2\t0\t1\n2\t8\t0\n3\t9\t0", PARTIAL, "columns: k, b, __op");
        assertThat(stored()).containsExactly("2 NULL 8", "3 3 9");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "UNIQUE KEY (k)  | __op                  | label: l",
                "UNIQUE KEY (k)  | __DORIS_DELETE_SIGN__ | label: l",
                "PRIMARY KEY (k) | __DORIS_DELETE_SIGN__ | label: l",
                "PRIMARY KEY (k) | __op                  | columns: k, v",
                "PRIMARY KEY (k) | __op                  | jsonpaths: [\"$.k\", \"$.v\"]",
                "PRIMARY KEY (k) | __op                  | jsonpaths: [\"$.k\", \"$.v\", \"$.__op\"]"
            })
    void aMarkInAnObjectDeletes(String key, String mark, String header) throws Exception {
        server.run("CREATE TABLE t (k INT, v INT) " + key + "; INSERT INTO t VALUES (1, 1), (2, 2)");
        loaded("{\"k\": 1, \"%s\": 1}\n{\"k\": 2, \"v\": 5, \"%s\": 0}".formatted(mark, mark), JSON, header);
        assertThat(stored()).containsExactly("2 5");
    }

    @Test
    void aDeleteIsNeverLoadedAsARow() throws Exception {
        server.run("CREATE TABLE t (k INT PRIMARY KEY, v INT)");
        assertThat(refused("{\"k\": 1, \"__op\": 1}", JSON)).contains("deletes in a load");
        loaded("{\"k\": 1, \"__op\": 0}", JSON);
        assertThat(stored()).containsExactly("1 NULL");
    }

    @Test
    void everyWriteGivesTheSequenceColumn() throws Exception {
        server.run(SEQUENCED);
        for (String insert : List.of(
                "INSERT INTO t (k, v) VALUES (1, 'b')",
                "INSERT INTO t (k, v) SELECT k, 'b' FROM t",
                "REPLACE INTO t (k, v) VALUES (1, 'b')")) {
            assertThat(server.connect().assertFails(1364, insert)).contains("sequence column 'ver'");
        }
        assertThat(List.of(
                        refused("1\tb", "columns: k, v"),
                        refused("1", "columns: k", "merge_type: DELETE"),
                        refused("{\"k\": 1, \"v\": \"b\"}", JSON),
                        refused("{\"k\": 1, \"__op\": 1}", JSON)))
                .allSatisfy(message -> assertThat(message).contains("sequence column 'ver'"));
        server.run("SET require_sequence_in_insert = false; INSERT INTO t (k, v) VALUES (3, 'c')");
        assertThat(stored()).containsExactly("1 1 10", "2 2 10", "3 c NULL");
    }

    @Test
    void aSequenceColumnThatDefaultsToTheClockMayBeLeftOut() throws Exception {
        server.run("CREATE TABLE t (k INT, v INT, at DATETIME DEFAULT CURRENT_TIMESTAMP) UNIQUE KEY (k)"
                + " PROPERTIES ('function_column.sequence_col' = 'at'); INSERT INTO t (k, v) VALUES (1, 1)");
        loaded("1\t2", "columns: k, v");
        assertThat(server.rows("SELECT v FROM t")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DELETE FROM t WHERE k = 1",
                "DELETE FROM t; INSERT INTO t VALUES (2, '2', 10)",
                "BEGIN; DELETE t FROM t JOIN (SELECT 1 AS k) o USING (k); COMMIT",
                "DELETE FROM t WHERE k = 1; ALTER TABLE t MODIFY v INT NOT NULL"
            })
    void aDeletedKeyKeepsItsSequenceValue(String delete) throws Exception {
        server.run(SEQUENCED);
        server.run(delete);
        for (int round = 0; round < 2; round++) {
            server.run("INSERT INTO t VALUES (1, '4', 9)");
            assertThat(stored()).containsExactly("2 2 10");
            assertThat(server.rows("SELECT COUNT(*), MIN(k) FROM t")).containsExactly("1 2");
            server.compact();
            restart();
        }
        server.run("INSERT INTO t VALUES (1, '5', 10)");
        assertThat(stored()).containsExactly("1 5 10", "2 2 10");
    }

    @Test
    void theMarksThatConnectorsSendToAnyTableAreRefusedOnlyWhereTheyDelete() throws Exception {
        server.run("CREATE TABLE t (k INT, v INT) DUPLICATE KEY (k)");
        String hidden = "hidden_columns: __DORIS_DELETE_SIGN__";
        loaded("1\t1", hidden);
        loaded("{\"k\": 2, \"__DORIS_DELETE_SIGN__\": 0}", hidden, JSON);
        loaded("3\t3\t0", "columns: k, v, __op");
        assertThat(refused("{\"k\": 2, \"__DORIS_DELETE_SIGN__\": 1}", hidden, JSON))
                .contains("deletes in a load");
        assertThat(refused("4\t4\t0\n".repeat(300_000) + "3\t3\t1", "columns: k, v, __op", "max_filter_ratio: 1"))
                .contains("deletes in a load");
        assertThat(stored()).containsExactly("1 1", "2 NULL", "3 3");
    }
}
