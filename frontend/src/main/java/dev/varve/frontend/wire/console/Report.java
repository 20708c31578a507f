package dev.varve.frontend.wire.console;

import com.fasterxml.jackson.databind.util.RawValue;
import dev.varve.api.VarveException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of a script, as the page receives it.
 *
 * @param results one for each statement that succeeded
 * @param error what stopped the script
 * @param database the last that a USE chose
 * @param stateEnded whether the script set something that ended with its session
 */
public record Report(
        List<Result> results,
        @Nullable Failure error,
        @Nullable String database,
        boolean stateEnded) {
    public static Report refusing(VarveException cause) {
        return new Report(List.of(), Failure.of(cause), null, false);
    }

    /** {@code grid} is null for a statement that gives no rows. */
    public record Result(@Nullable Grid grid, long affectedRows, String info, List<Warning> warnings, double millis) {}

    /**
     * A result set.
     *
     * @param rows each a JSON array of nulls and strings, which keep numbers exact
     * @param cut the limit that kept further rows out
     */
    public record Grid(
            List<Column> columns,
            List<RawValue> rows,
            @Nullable Limit cut) {}

    public record Column(String name, Kind kind) {}

    public enum Kind {
        NUMBER,
        TIME,
        BINARY,
        TEXT
    }

    public enum Limit {
        ROWS,
        /** This run's. */
        BYTES,
        /** That of all runs together. */
        MEMORY
    }

    public record Warning(String level, int code, String message) {}

    public record Failure(int code, String state, String message) {
        static Failure of(VarveException cause) {
            return new Failure(cause.code().number(), cause.code().sqlState(), cause.getMessage());
        }
    }
}
