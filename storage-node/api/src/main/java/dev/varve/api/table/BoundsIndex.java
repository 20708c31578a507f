package dev.varve.api.table;

import static java.util.Objects.requireNonNull;

import dev.varve.api.type.Tuple;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;
import org.pcollections.PVector;
import org.pcollections.TreePMap;
import org.pcollections.TreePVector;

/**
 * Finds which of a table's disjoint bounds holds a tuple, in logarithmic time. Immutable: a change returns a successor
 * that shares structure.
 */
public final class BoundsIndex<T> {
    /** Bounds, and what they belong to. */
    public record Entry<T>(Bounds bounds, T owner) {}

    /** A range is filed under its lower bound, a list under each of its tuples, a whole table under the empty tuple. */
    private final PSortedMap<Tuple, Entry<T>> entries;

    /** The same keys, by rank, for bisecting. */
    private final PVector<Tuple> ranked;

    private BoundsIndex(PSortedMap<Tuple, Entry<T>> entries, PVector<Tuple> ranked) {
        this.entries = entries;
        this.ranked = ranked;
    }

    public static <T> BoundsIndex<T> empty() {
        return new BoundsIndex<>(TreePMap.<Tuple, Entry<T>>empty(), TreePVector.empty());
    }

    public BoundsIndex<T> plus(Bounds bounds, T owner) {
        PSortedMap<Tuple, Entry<T>> next = entries;
        PVector<Tuple> nextRanked = ranked;
        for (Tuple key : keys(bounds)) {
            if (!next.containsKey(key)) {
                nextRanked = nextRanked.plus(rank(nextRanked, key), key);
            }
            next = next.plus(key, new Entry<>(bounds, owner));
        }
        return new BoundsIndex<>(next, nextRanked);
    }

    public BoundsIndex<T> minus(Bounds bounds) {
        PSortedMap<Tuple, Entry<T>> next = entries;
        PVector<Tuple> nextRanked = ranked;
        for (Tuple key : keys(bounds)) {
            if (next.containsKey(key)) {
                nextRanked = nextRanked.minus(rank(nextRanked, key));
                next = next.minus(key);
            }
        }
        return new BoundsIndex<>(next, nextRanked);
    }

    /** How many keys are less. Collections.binarySearch would walk this kind of list from its start. */
    private static int rank(PVector<Tuple> keys, Tuple key) {
        int low = 0;
        int high = keys.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (keys.get(middle).compareTo(key) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /**
     * The owners, in order, that are left after skipping whole stretches of values in which nothing is wanted. Finding a
     * few among many takes a logarithmic number of tests.
     */
    public Set<T> candidates(Predicate<Bounds.Range> mayHoldWanted) {
        Set<T> found = new LinkedHashSet<>();
        bisect(0, ranked.size(), mayHoldWanted, found);
        return found;
    }

    private void bisect(int from, int to, Predicate<Bounds.Range> mayHoldWanted, Set<T> found) {
        if (to - from <= 1) {
            IntStream.range(from, to)
                    .forEach(i ->
                            found.add(requireNonNull(entries.get(ranked.get(i))).owner()));
        } else if (mayHoldWanted.test(new Bounds.Range(ranked.get(from), to < ranked.size() ? ranked.get(to) : null))) {
            int middle = (from + to) >>> 1;
            bisect(from, middle, mayHoldWanted, found);
            bisect(middle, to, mayHoldWanted, found);
        }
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
