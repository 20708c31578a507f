package dev.varve.it.bench;

import dev.varve.it.Sql;
import java.sql.SQLException;
import java.util.List;

/** An answer, and the time until its last row had been read. */
record Timed(double millis, List<List<String>> rows) {
    static Timed of(Sql sql, String query) throws SQLException {
        long start = System.nanoTime();
        List<List<String>> rows = sql.rows(query);
        return new Timed((System.nanoTime() - start) / 1e6, rows);
    }
}
