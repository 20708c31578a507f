package dev.varve.frontend.session;

import dev.varve.frontend.ServerTest;
import dev.varve.frontend.TestServer;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a table e with one file for each of ten days, whose rows are eight seconds apart. */
abstract class DaysOfEvents extends ServerTest {
    static final int DAY = 10_000;
    static final int ALL = 10 * DAY;

    @BeforeEach
    void load() {
        server.run("CREATE TABLE digits (n INT)");
        server.run(TestServer.insert("digits", 100, Integer::toString));
        server.run("CREATE TABLE e (id INT, d DATETIME NOT NULL, kind VARCHAR(8), v INT)" + BY_DAY);
        server.run("""
                INSERT INTO e SELECT i, TIMESTAMP '2031-01-01 00:00:00' + INTERVAL (i DIV 10000 * 86400 + i % 10000 * 8) SECOND,
                CONCAT('k', i % 3), i * 7919 % 1009
                FROM (SELECT a.n * 10000 + b.n * 100 + c.n AS i FROM digits a, digits b, digits c WHERE a.n < 10) numbers""");
    }

    /** Adds rows at the end of the last day. */
    void append(int rows) {
        server.run(TestServer.insert("e", rows, i -> (ALL + i) + ", '2031-01-10 23:00:00', 'k1', 7"));
    }

    Analysis analyze(String query) {
        return Analysis.of(server, query);
    }
}
