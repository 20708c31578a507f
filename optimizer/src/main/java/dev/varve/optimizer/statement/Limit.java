package dev.varve.optimizer.statement;

import dev.varve.api.ErrorCode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** What can be limited for an account or a role. Statements and the catalog use these names. */
public enum Limit {
    MAX_USER_CONNECTIONS(0),
    MAX_RUNNING_QUERIES(0),
    MAX_QUEUED_QUERIES(0),
    /** Written in seconds, and held in milliseconds. */
    MAX_STATEMENT_TIME(3),
    MAX_SCAN_BYTES(0),
    MAX_RESULT_ROWS(0);

    private final int fractionDigits;

    Limit(int fractionDigits) {
        this.fractionDigits = fractionDigits;
    }

    /** As errors and properties name it. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The number that is held for one that is written. Zero is no limit. */
    public long parse(String written) {
        if (!written.matches(fractionDigits == 0 ? "\\d{1,18}" : "\\d{1,9}(\\.\\d{0,9})?|\\.\\d{1,9}")) {
            throw ErrorCode.WRONG_VALUE.error("Incorrect " + key() + " value: '" + written + "'");
        }
        return new BigDecimal(written)
                .movePointRight(fractionDigits)
                .setScale(0, RoundingMode.UP)
                .longValueExact();
    }

    public String print(long value) {
        return BigDecimal.valueOf(value, fractionDigits).stripTrailingZeros().toPlainString();
    }
}
