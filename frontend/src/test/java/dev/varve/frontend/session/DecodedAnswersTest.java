package dev.varve.frontend.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.varve.frontend.Client;
import dev.varve.frontend.ServerTest;
import dev.varve.frontend.TestServer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DecodedAnswersTest extends ServerTest {
    private static final List<String> QUERIES = List.of(
            "SELECT COUNT(*), SUM(v), SUM(big), MAX(b), MIN(s), SUM(added) FROM t WHERE CONCAT(id) <> ''",
            "SELECT d, SUM(v), COUNT(s) FROM t WHERE DAY(d) % 2 = 0 GROUP BY d ORDER BY d",
            "SELECT * FROM t WHERE id % 9973 = 1 ORDER BY id",
            "SELECT * FROM t ORDER BY v DESC, id LIMIT 3");

    @Test
    void areThoseOfTheFiles() {
        server.run("CREATE TABLE digits (n INT);" + TestServer.insert("digits", 100, Integer::toString));
        server.run(
                "CREATE TABLE t (d DATE NOT NULL, id INT NOT NULL, v INT, big LARGEINT, b VARBINARY(9), s VARCHAR(9)) UNIQUE KEY (d, id)"
                        + BY_DAY);
        server.run("""
                INSERT INTO t SELECT DATE '2031-01-01' + INTERVAL (i DIV 12000) DAY, i, i % 1009, i, UNHEX(HEX(i)), NULLIF(i % 7, 0)
                FROM (SELECT a.n * 10000 + b.n * 100 + c.n AS i FROM digits a, digits b, digits c WHERE a.n < 12) numbers""");
        server.run("ALTER TABLE t MODIFY COLUMN v BIGINT; ALTER TABLE t ADD COLUMN added INT DEFAULT 4");

        server.run("SET enable_query_cache = false");
        await().pollInterval(Duration.ofSeconds(3))
                .atMost(Duration.ofMinutes(1))
                .until(() -> Stream.generate(() -> Analysis.of(server, "SELECT * FROM t WHERE CONCAT(id) = ''"))
                        .limit(2)
                        .anyMatch(run -> run.decoded() == run.files()));

        server.run("INSERT INTO t SELECT d, id, v + 5000, big, b, s, 9 FROM t WHERE id BETWEEN 20000 AND 30000");
        Client fromFiles = server.connect();
        fromFiles.run("SET enable_query_cache = false, enable_page_cache = false");
        assertThat(fromFiles.rows("EXPLAIN ANALYZE " + QUERIES.get(0))).anyMatch(line -> line.contains("decoded=0"));
        for (String cached : List.of("false", "true")) {
            server.run("SET enable_query_cache = " + cached);
            QUERIES.forEach(query -> assertThat(server.rows(query)).as(query).isEqualTo(fromFiles.rows(query)));
        }
    }
}
