package dev.varve.it;

import java.time.LocalDate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Numbered INSERT statements, each spread over the same number of days, so that a reader can tell whether it sees a whole
 * one. Every third is too large to be stored inline.
 */
record Batches(int days) {
    static final String COLUMNS = "(batch INT NOT NULL, d DATE NOT NULL, n INT NOT NULL, pad VARCHAR(400))";
    static final int ROWS_PER_DAY = 400;

    String insert(String table, int batch, int firstDay) {
        String pad = "x".repeat(batch % 3 == 0 ? 400 : 1);
        return IntStream.range(0, days * ROWS_PER_DAY)
                .mapToObj(n -> "(" + batch + ",'" + LocalDate.of(2001, 1, 1).plusDays(firstDay + n % days) + "',"
                        + n / days + ",'" + pad + "')")
                .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", ""));
    }
}
