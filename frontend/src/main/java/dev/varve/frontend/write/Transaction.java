package dev.varve.frontend.write;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A connection's work that is written but not yet committed. Its statements see them on top of a snapshot: a fresh one
 * each, or under REPEATABLE READ the one that it first read. Until the commit, nothing of it is in the catalog, so a
 * rollback or a crash has only files to remove.
 */
public final class Transaction {
    private record Savepoint(String name, int work) {}

    private final Catalog catalog;
    private final Loads loads;
    private final Commits commits;
    private final boolean repeatable;
    private final boolean readOnly;
    private final List<Pending> pending = new ArrayList<>();
    private final List<Savepoint> savepoints = new ArrayList<>();
    private final List<TableLocks.Hold> locks = new ArrayList<>();
    private Pins.@Nullable Reader fixed;

    /** What it reads under REPEATABLE READ. The pin covers later files too. */
    private @Nullable CatalogState snapshot;

    /** The last state given to a statement: a committed one with every load applied. */
    private @Nullable CatalogState view;

    public Transaction(Catalog catalog, Loads loads, Commits commits, boolean repeatable, boolean readOnly) {
        this.catalog = catalog;
        this.loads = loads;
        this.commits = commits;
        this.repeatable = repeatable;
        this.readOnly = readOnly;
    }

    /** An empty transaction with the same isolation and access mode. */
    public Transaction successor() {
        return new Transaction(catalog, loads, commits, repeatable, readOnly);
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    /** What a statement sees, given the newest state, which the statement has pinned. */
    public CatalogState view(CatalogState newest) {
        if (repeatable && fixed == null) {
            fixed = catalog.pin();
            snapshot = fixed.state();
        }
        CatalogState base = snapshot == null ? newest : snapshot;
        if (view == null || view.commit() != base.commit()) {
            try {
                commits.carryOver(pending, base);
                view = commits.preview(base, pending, false);
            } catch (VarveException overtaken) {
                throw ErrorCode.CONFLICT.error("The transaction was rolled back: " + overtaken.getMessage(), overtaken);
            }
        }
        return view;
    }

    /** Takes over the work of the running statement, or discards it if it cannot follow what came before. */
    public void add(List<Pending> work) {
        try {
            view = commits.preview(requireNonNull(view), work, true);
        } catch (RuntimeException refused) {
            work.forEach(loads::discard);
            throw refused;
        }
        pending.addAll(work);
    }

    /**
     * Swaps into the snapshot the partitions of a table that only compaction has touched since. They hold the same rows, and a
     * change that names their present rowsets can commit.
     */
    public void catchUpWithCompaction(Table handle) {
        CatalogState base = snapshot;
        Table newest = catalog.current()
                .snapshot()
                .follow(handle.id(), handle.database(), handle.name())
                .orElse(null);
        if (base == null || newest == null) {
            return;
        }
        Table seen = base.snapshot().namedAs(handle);
        Partitions partitions = seen.partitions();
        for (Partition partition : newest.schema().keepsColumnsOf(seen.schema())
                ? newest.partitions().apartFrom(seen.partitions())
                : List.<Partition>of()) {
            if (partitions
                    .find(partition.id())
                    .filter(old -> old.version() == partition.version() && !old.equals(partition))
                    .isPresent()) {
                partitions = partitions.with(partition);
                view = null;
            }
        }
        snapshot = base.with(base.snapshot().with(seen.with(partitions)));
    }

    public Optional<CatalogState> pinnedState() {
        return Optional.ofNullable(snapshot);
    }

    /** Keeps the locks of a locking read until it ends. */
    public void keep(TableLocks.Hold hold) {
        hold.keepForTransaction();
        locks.add(hold);
    }

    public boolean holdsLocks() {
        return !locks.isEmpty();
    }

    /** Whether it keeps files from deletion, or writers waiting. */
    public boolean holdsAnything() {
        return holdsLocks() || fixed != null || !pending.isEmpty();
    }

    public void savepoint(String name) {
        savepoints.removeIf(savepoint -> savepoint.name().equalsIgnoreCase(name));
        savepoints.add(new Savepoint(name, pending.size()));
    }

    public void rollbackTo(String name) {
        int index = find(name);
        savepoints.subList(index + 1, savepoints.size()).clear();
        discardFrom(savepoints.get(index).work());
    }

    public void release(String name) {
        savepoints.subList(find(name), savepoints.size()).clear();
    }

    public void commit(TableLocks.Asker asker) {
        unpin();
        try {
            if (!pending.isEmpty()) {
                commits.commit(pending, asker);
            }
        } finally {
            locks.forEach(TableLocks.Hold::close);
        }
    }

    public void rollback() {
        unpin();
        locks.forEach(TableLocks.Hold::close);
        discardFrom(0);
    }

    private int find(String name) {
        return IntStream.range(0, savepoints.size())
                .filter(i -> savepoints.get(i).name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> noSavepoint(name));
    }

    public static VarveException noSavepoint(String name) {
        return ErrorCode.UNKNOWN_SAVEPOINT.error("SAVEPOINT " + name + " does not exist");
    }

    private void discardFrom(int first) {
        List<Pending> undone = pending.subList(first, pending.size());
        undone.forEach(loads::discard);
        undone.clear();
        view = null;
    }

    private void unpin() {
        if (fixed != null) {
            fixed.close();
        }
    }

    /** Adds a table that is newer than its snapshot. */
    public void adopt(Table table) {
        if (snapshot != null && snapshot.snapshot().databases().containsKey(table.database())) {
            snapshot = snapshot.with(snapshot.snapshot().with(table));
            view = null;
        }
    }

    /** Discards its work on one table. */
    public void forget(Table table) {
        Predicate<Pending> gone = work -> work.table().id() == table.id();
        savepoints.replaceAll(savepoint -> new Savepoint(savepoint.name(), (int)
                pending.stream().limit(savepoint.work()).filter(gone.negate()).count()));
        pending.stream().filter(gone).forEach(loads::discard);
        pending.removeIf(gone);
        view = null;
    }
}
