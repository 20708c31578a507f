package dev.varve.api.table;

import dev.varve.api.type.Tuple;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/**
 * Finds which of a table's disjoint bounds holds a tuple, in logarithmic time. Immutable: a change returns a successor
 * that shares structure.
 */
public final class BoundsIndex<T> {
    /** Bounds, and what they belong to. */
    public record Entry<T>(Bounds bounds, T owner) {}

    /** A range is filed under its lower bound, a list under each of its tuples, a whole table under the empty tuple. */
    private final PSortedMap<Tuple, Entry<T>> entries;

    private BoundsIndex(PSortedMap<Tuple, Entry<T>> entries) {
        this.entries = entries;
    }

    public static <T> BoundsIndex<T> empty() {
        return new BoundsIndex<>(TreePMap.<Tuple, Entry<T>>empty());
    }

    public BoundsIndex<T> plus(Bounds bounds, T owner) {
        PSortedMap<Tuple, Entry<T>> next = entries;
        for (Tuple key : keys(bounds)) {
            next = next.plus(key, new Entry<>(bounds, owner));
        }
        return new BoundsIndex<>(next);
    }

    public BoundsIndex<T> minus(Bounds bounds) {
        return new BoundsIndex<>(entries.minusAll(keys(bounds)));
    }

    public @Nullable Entry<T> find(Tuple values) {
        Map.Entry<Tuple, Entry<T>> floor = entries.floorEntry(values);
        return floor != null
                        && (floor.getKey().equals(values)
                                || floor.getValue().bounds().contains(values))
                ? floor.getValue()
                : null;
    }

    /** The last entry that starts before these values. */
    public @Nullable Entry<T> before(Tuple values) {
        Map.Entry<Tuple, Entry<T>> lower = entries.lowerEntry(values);
        return lower == null ? null : lower.getValue();
    }

    /** The first entry that starts after these values. */
    public @Nullable Entry<T> after(Tuple values) {
        Map.Entry<Tuple, Entry<T>> higher = entries.higherEntry(values);
        return higher == null ? null : higher.getValue();
    }

    /** Some entry that shares a value with these bounds. */
    public @Nullable Entry<T> overlapping(Bounds bounds) {
        for (Tuple key : keys(bounds)) {
            Entry<T> holder = find(key);
            if (holder != null) {
                return holder;
            }
        }
        if (bounds instanceof Bounds.Range range) {
            Entry<T> next = after(range.lower());
            return next != null && next.bounds() instanceof Bounds.Range other && range.overlaps(other) ? next : null;
        }
        return null;
    }

    /** Each owner once, by its least value. */
    public Stream<T> ascending() {
        return entries.values().stream().map(Entry::owner).distinct();
    }

    /** Each owner once, by its greatest value. */
    public Stream<T> descending() {
        return entries.descendingMap().values().stream().map(Entry::owner).distinct();
    }

    private static List<Tuple> keys(Bounds bounds) {
        if (bounds instanceof Bounds.Range range) {
            return List.of(range.lower());
        }
        return bounds instanceof Bounds.Listed listed ? listed.tuples() : List.of(Tuple.of());
    }
}
