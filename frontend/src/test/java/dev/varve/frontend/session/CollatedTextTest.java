package dev.varve.frontend.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.type.Collation;
import dev.varve.frontend.ServerTest;
import dev.varve.frontend.TestServer;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The short cuts that alphabets allow give the answers of a collation's full sort keys, which STRCMP uses. */
class CollatedTextTest extends ServerTest {
    private static final List<List<String>> PIECES = List.of(
            List.of("a", "b", "ss", "1", "_"),
            List.of("A", "B", "SS", "1"),
            List.of("A", "b", "s", "@"),
            List.of("a", "A", "b", "B", "s", "S", "1"),
            List.of("a", "A", " ", "\t"),
            List.of("a", "A", "\u0001", "\u007F"),
            List.of("a", "Á", "ß", "s", "ａ", "Ж", "ж", "å", "["));

    @ParameterizedTest
    @EnumSource(
            names = {
                "UTF8MB4_0900_AI_CI",
                "UTF8MB4_0900_AS_CI",
                "UTF8MB4_0900_AS_CS",
                "UTF8MB4_UNICODE_CI",
                "UTF8MB4_GENERAL_CI",
                "UTF8MB4_BIN",
                "LATIN1_SWEDISH_CI"
            })
    void equalityGroupsAndJoinsAgreeWithTheSortKeys(Collation collation) {
        Random random = new Random(collation.id());
        List<String> all = PIECES.stream().flatMap(List::stream).toList();
        server.run("CREATE TABLE probes (s VARCHAR(9)) COLLATE " + collation.sql());
        server.run(TestServer.insert("probes", 60, i -> "'" + text(all, random) + "'"));
        for (List<String> pieces : PIECES) {
            server.run("CREATE TABLE t (id INT, s VARCHAR(9)) COLLATE " + collation.sql());
            server.run(
                    TestServer.insert("t", 40, i -> i + ", " + (i == 0 ? "NULL" : "'" + text(pieces, random) + "'")));
            for (int i = 0; i < 3; i++) {
                String one = "'" + text(pieces, random).toUpperCase(Locale.ROOT) + "'";
                String other = "'" + text(all, random) + "'";
                same("SELECT id FROM t WHERE %s ORDER BY id", "s = " + one, "STRCMP(s, " + one + ") = 0");
                same(
                        "SELECT id FROM t WHERE %s ORDER BY id",
                        "s NOT IN (" + one + ", " + other + ")", "STRCMP(s, " + one + ") AND STRCMP(s, " + other + ")");
            }
            same("SELECT COUNT(*) FROM t JOIN probes p ON %s", "t.s = p.s", "STRCMP(t.s, p.s) = 0");
            same(
                    "SELECT COUNT(*) FROM t JOIN probes p ON %s",
                    "CONCAT(t.s, 'é') = CONCAT(p.s, 'E')", "STRCMP(CONCAT(t.s, 'é'), CONCAT(p.s, 'E')) = 0");
            same(
                    "SELECT %s",
                    "COUNT(*) FROM (SELECT s FROM t GROUP BY s) AS g",
                    "MAX(place) FROM (SELECT DENSE_RANK() OVER (ORDER BY s) AS place FROM t) AS r");
            server.run("DROP TABLE t");
        }
    }

    @Test
    void everyPlainCharacterHasTheIdentityOfItsAccentedEqual() {
        server.run("CREATE TABLE t (s VARCHAR(9)) CHARSET utf8mb4");
        server.run(TestServer.insert("t", 127, i -> "CONVERT(CHAR(" + (i + 1) + ") USING utf8mb4)"));
        assertThat(server.rows("SELECT COUNT(*) FROM t WHERE CONCAT(s, 'e') = CONCAT(s, 'é')"))
                .containsExactly("127");
    }

    @Test
    void aCachedPlanFollowsTheAlphabetAcrossLoadsAndARestart() {
        server.run("CREATE TABLE t (s VARCHAR(9)) CHARSET utf8mb4");
        int rows = 0;
        for (String spelling : List.of("rene", "Rene", "René", "re\u0001ne")) {
            server.run("INSERT INTO t VALUES ('" + spelling + "')");
            String count = Integer.toString(++rows);
            assertThat(server.rows("SELECT COUNT(*) FROM t WHERE s = 'RENE'")).containsExactly(count);
            assertThat(server.rows("SELECT COUNT(*) FROM t GROUP BY s")).containsExactly(count);
        }
        server.restart();
        assertThat(server.rows("SELECT COUNT(*) FROM t WHERE s = 'RENE'")).containsExactly("4");
    }

    @Test
    void aComparisonThatIgnoresCasePrunes() {
        server.run("CREATE TABLE t (city VARCHAR(9) NOT NULL) CHARSET utf8mb4 PARTITION BY (city)");
        server.run("INSERT INTO t VALUES ('Oslo'), ('OSLO'), ('Rome'), ('Lima')");
        assertThat(String.join("\n", server.rows("EXPLAIN SELECT * FROM t WHERE city = 'oslo'")))
                .contains("partitions=2/4");
    }

    private void same(String query, String quick, String full) {
        assertThat(server.rows(query.formatted(quick))).as(quick).isEqualTo(server.rows(query.formatted(full)));
    }

    private static String text(List<String> pieces, Random random) {
        return random.ints(random.nextInt(3), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }
}
