package dev.varve.node.engine;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.Rowset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Estimates how much of the engine's cache of Parquet footers is for files that are gone. DuckDB has no way to forget one, and would
 * spill a query's rows before it gave any up.
 */
final class Footers {
    /** Measured on DuckDB's own accounts. */
    private static final long BYTES_PER_COLUMN_CHUNK = 1700;

    private static final long ROWS_PER_GROUP = 122_880;
    private static final int LEAST_BETWEEN_LOOKS = 64;

    private final Map<Path, Long> cached = new HashMap<>();
    private int nextLook = LEAST_BETWEEN_LOOKS;
    private long wasted;

    synchronized void note(Path file, Rowset rowset) {
        cached.put(file, BYTES_PER_COLUMN_CHUNK * rowset.stats().size() * (1 + rowset.rowCount() / ROWS_PER_GROUP));
        if (cached.size() >= nextLook) {
            List<Path> gone = cached.keySet().stream().filter(Files::notExists).toList();
            gone.forEach(path -> wasted += requireNonNull(cached.remove(path)));
            nextLook = cached.size() + Math.max(LEAST_BETWEEN_LOOKS, cached.size() / 4);
        }
    }

    synchronized long wastedBytes() {
        return wasted;
    }

    synchronized void clear() {
        cached.clear();
        nextLook = LEAST_BETWEEN_LOOKS;
        wasted = 0;
    }
}
