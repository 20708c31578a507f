package dev.varve.optimizer.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names the rows of a {@link Table#isStore store} that were computed from one unit of a table: a rowset, or rowsets that must be read together.
 * A store's partition lists its pieces as its bounds, and each row has its piece's {@link #key} in the last column.
 *
 * <p>A piece is never stale. It is only no longer asked for, once its unit or its context is not that of the snapshot.
 *
 * @param unit a hash of the versions of the rowsets
 * @param context a hash of all else that the rows depend on: the query, and the other tables that it reads
 * @param kept null unless the unit has expired, and the view keeps what it gave
 */
public record Piece(long unit, long context, @Nullable Kept kept) {
    /** The mark of an expired piece. {@code end} is that of the partition's time, in its table's zone. */
    public record Kept(long partitionId, Instant expired, LocalDateTime end) {}

    public static long hash(Stream<String> parts) {
        return Hashing.sha256()
                .hashString(parts.collect(Collectors.joining("\0")), UTF_8)
                .asLong();
    }

    public static long unitOf(Stream<Rowset> rowsets) {
        return hash(rowsets.map(Rowset::version));
    }

    /** The smallest lists of a partition's rowsets that have a piece each. */
    public static List<List<Rowset>> units(Partition partition, TableSchema schema) {
        return schema.mergesOnRead(partition.rowsets())
                ? List.of(partition.rowsets())
                : partition.rowsets().stream().map(List::of).toList();
    }

    public long key() {
        return unit ^ context;
    }

    public Piece with(@Nullable Kept other) {
        return new Piece(unit, context, other);
    }

    public static List<Piece> of(Partition bundle) {
        return ((Bounds.Listed) bundle.bounds())
                .tuples().stream().map(Piece::of).toList();
    }

    private static Piece of(Tuple stored) {
        return new Piece(
                number(stored, 0),
                number(stored, 1),
                stored.get(2).isNull()
                        ? null
                        : new Kept(
                                number(stored, 2),
                                Instant.ofEpochMilli(number(stored, 3)),
                                stored.get(4).asDateTime().toLocalDateTime()));
    }

    private static long number(Tuple stored, int place) {
        return ((Value.Int) stored.get(place)).value();
    }

    public static Bounds bounds(List<Piece> pieces) {
        return new Bounds.Listed(pieces.stream().map(Piece::stored).toList());
    }

    private Tuple stored() {
        return kept == null
                ? Tuple.of(Value.of(unit), Value.of(context), Value.NULL, Value.NULL, Value.NULL)
                : Tuple.of(
                        Value.of(unit),
                        Value.of(context),
                        Value.of(kept.partitionId()),
                        Value.of(kept.expired().toEpochMilli()),
                        Value.of(kept.end()));
    }
}
