package dev.varve.frontend.write;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** What has become of a file's records so far. */
public final class Tally {
    private static final int MOST_KEPT = 100;

    private final List<VarveException> errors = new ArrayList<>();
    private final ObjLongConsumer<VarveException> onBad;
    private long loaded;
    private long bad;
    private long unselected;

    public Tally() {
        this((error, line) -> {});
    }

    /** {@code onBad} hears of each bad record, with its line. */
    public Tally(ObjLongConsumer<VarveException> onBad) {
        this.onBad = onBad;
    }

    public long total() {
        return loaded + bad + unselected;
    }

    public long loaded() {
        return loaded;
    }

    public long bad() {
        return bad;
    }

    /** Those that the mapping's WHERE left out. */
    public long unselected() {
        return unselected;
    }

    /** Why the first bad rows were bad. */
    public List<VarveException> errors() {
        return List.copyOf(errors);
    }

    public void countLoaded(int rows) {
        loaded += rows;
    }

    /** Fails if more than a share of the rows were bad. */
    public void checkTolerated(double share) {
        if (bad > share * (double) (loaded + bad)) {
            throw ErrorCode.BAD_VALUE.error("Too many filtered rows: " + bad + " of " + (loaded + bad)
                    + " are bad, which is above max_filter_ratio. The first: "
                    + errors.get(0).getMessage());
        }
    }

    public void countUnselected() {
        unselected++;
    }

    /** A row that was counted as loaded has turned out to be bad. */
    public void takeBack(VarveException error, long line) {
        loaded--;
        countBad(error, line);
    }

    public void countBad(VarveException error, long line) {
        onBad.accept(error, line);
        if (bad++ < MOST_KEPT) {
            errors.add(error);
        }
    }
}
