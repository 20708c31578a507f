package dev.varve.optimizer.snapshot;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.ColumnStats;
import dev.varve.api.table.Rowset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Running totals over a partition's rowsets. In a table that merges, replaced rows still count.
 *
 * @param columns by id; only columns that every rowset has
 */
public record Totals(long rows, long bytes, long inlineBytes, Map<Integer, ColumnStats> columns) {
    public static final Totals EMPTY = new Totals(0, 0, 0, Map.of());

    public Totals plus(List<Rowset> rowsets) {
        Totals sum = this;
        for (Rowset rowset : rowsets) {
            sum = sum.plus(rowset);
        }
        return sum;
    }

    private Totals plus(Rowset rowset) {
        Map<Integer, ColumnStats> merged = new HashMap<>(rowset.stats());
        if (rows > 0) {
            merged.keySet().retainAll(columns.keySet());
            merged.replaceAll((id, stats) -> stats.union(requireNonNull(columns.get(id))));
        }
        long inline = rowset.data() instanceof Rowset.Inline ? rowset.bytes() : 0;
        return new Totals(rows + rowset.rowCount(), bytes + rowset.bytes(), inlineBytes + inline, Map.copyOf(merged));
    }
}
