package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;

/** Compares Varve's rows with those of an engine that types and prints in its own way. */
public final class Agreement {
    private Agreement() {}

    /** Varve's quotients have MySQL's number of decimals where DuckDB's are doubles, so numbers agree to Varve's last digit. */
    public static void assertSameRows(List<List<String>> actual, List<List<String>> expected) {
        assertThat(actual).hasSameSizeAs(expected);
        for (int row = 0; row < expected.size(); row++) {
            assertThat(actual.get(row)).hasSameSizeAs(expected.get(row));
            for (int column = 0; column < expected.get(row).size(); column++) {
                String cell = actual.get(row).get(column);
                String wanted = expected.get(row).get(column);
                if (cell.equals(wanted)) {
                    continue;
                }
                if (cell.matches("-?\\d+(\\.\\d+|E-\\d+)")) {
                    BigDecimal number = new BigDecimal(cell);
                    assertThat(number.subtract(new BigDecimal(wanted)).abs())
                            .as("row %d: %s against %s", row, cell, wanted)
                            .isLessThan(number.ulp());
                } else {
                    assertThat(Answer.respelled(cell)).as("row %d", row).isEqualTo(Answer.respelled(wanted));
                }
            }
        }
    }
}
