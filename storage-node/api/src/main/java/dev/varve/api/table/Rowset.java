package dev.varve.api.table;

import dev.varve.api.type.Alphabet;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.api.type.Widening;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Immutable rows of one partition, written by one load or compaction. A partition lists its rowsets oldest first, and
 * that list is the row order: for equal keys, a later rowset wins. In a table that merges, no key repeats inside a rowset.
 *
 * @param id unique for the life of the store
 * @param stats by column id; a column that is absent was added after the rowset was written, and reads as its fill value
 * @param weakColumns columns that a partial update left out. They hold defaults, which count only for a new key
 */
public record Rowset(
        String id,
        Data data,
        int schemaVersion,
        long rowCount,
        long bytes,
        Map<Integer, ColumnStats> stats,
        Set<Integer> weakColumns) {
    public Rowset {
        stats = Map.copyOf(stats);
        weakColumns = Set.copyOf(weakColumns);
    }

    /** Where the rows are. Either way, a column is named {@code c<id>} and follows its type's layout. */
    public sealed interface Data {}

    /** A Parquet file, by its path inside the store, with the CRC-32C of its bytes. */
    public record Parquet(String path, long checksum) implements Data {}

    /** An Arrow IPC stream, small enough to keep in the catalog. */
    public record Inline(ByteString arrow) implements Data {}

    public ColumnStats stats(Column column) {
        ColumnStats stored = stats.get(column.id());
        if (stored != null && schemaVersion < column.widenedAt()) {
            return new ColumnStats(
                    Widening.of(stored.min(), column.type()),
                    Widening.of(stored.max(), column.type()),
                    stored.nullCount(),
                    stored.distinct());
        }
        return stored != null ? stored : ColumnStats.constant(column.fill(), rowCount);
    }

    public boolean hasDeletes() {
        ColumnStats flags = stats.get(TableSchema.DELETED.id());
        return flags != null && flags.max().equals(Value.of(1));
    }

    /** Of one column of some rowsets. */
    public static Alphabet alphabet(Stream<Rowset> rowsets, Column column) {
        return rowsets.map(rowset -> rowset.stats(column).alphabet()).reduce(Alphabet.EMPTY, Alphabet::union);
    }
}
