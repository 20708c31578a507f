package dev.varve.optimizer.snapshot;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.Bounds;
import dev.varve.api.table.BoundsIndex;
import dev.varve.api.type.Tuple;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;
import org.pcollections.PSortedMap;
import org.pcollections.TreePMap;

/** A table's partitions, found by id, by name (in any case) or by value, with running totals. */
public final class Partitions {
    public static final Partitions EMPTY =
            new Partitions(TreePMap.empty(), HashTreePMap.empty(), BoundsIndex.empty(), 0, 0, 0);

    private final PSortedMap<Long, Partition> byId;
    private final PMap<String, Long> byName;
    private final BoundsIndex<Long> byBounds;
    private final long rows;
    private final long bytes;
    private final long inlineBytes;

    private Partitions(
            PSortedMap<Long, Partition> byId,
            PMap<String, Long> byName,
            BoundsIndex<Long> byBounds,
            long rows,
            long bytes,
            long inlineBytes) {
        this.byId = byId;
        this.byName = byName;
        this.byBounds = byBounds;
        this.rows = rows;
        this.bytes = bytes;
        this.inlineBytes = inlineBytes;
    }

    /** Adds a partition whose name and values are free, or replaces the one with its id, name and bounds. */
    public Partitions with(Partition partition) {
        Partition old = byId.get(partition.id());
        Totals before = old == null ? Totals.EMPTY : old.totals();
        Totals after = partition.totals();
        return new Partitions(
                byId.plus(partition.id(), partition),
                old == null ? byName.plus(key(partition.name()), partition.id()) : byName,
                old == null ? byBounds.plus(partition.bounds(), partition.id()) : byBounds,
                rows - before.rows() + after.rows(),
                bytes - before.bytes() + after.bytes(),
                inlineBytes - before.inlineBytes() + after.inlineBytes());
    }

    public Partitions without(long id) {
        Partition old = get(id);
        return new Partitions(
                byId.minus(id),
                byName.minus(key(old.name())),
                byBounds.minus(old.bounds()),
                rows - old.totals().rows(),
                bytes - old.totals().bytes(),
                inlineBytes - old.totals().inlineBytes());
    }

    public Partition get(long id) {
        return requireNonNull(byId.get(id));
    }

    public Optional<Partition> find(long id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Partition> named(String name) {
        return Optional.ofNullable(byName.get(key(name))).map(this::get);
    }

    public Optional<Partition> holding(Tuple values) {
        return Optional.ofNullable(byBounds.find(values)).map(entry -> get(entry.owner()));
    }

    public Optional<Partition> overlapping(Bounds bounds) {
        return Optional.ofNullable(byBounds.overlapping(bounds)).map(entry -> get(entry.owner()));
    }

    /** The ids, by bounds. */
    public BoundsIndex<Long> index() {
        return byBounds;
    }

    /** All of them, lowest bounds first. */
    public List<Partition> all() {
        return byBounds.ascending().map(this::get).toList();
    }

    public Collection<Partition> unordered() {
        return byId.values();
    }

    public int size() {
        return byId.size();
    }

    public long rows() {
        return rows;
    }

    public long bytes() {
        return bytes;
    }

    public long inlineBytes() {
        return inlineBytes;
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
