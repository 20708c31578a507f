package dev.varve.frontend.catalog;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.FileNames;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.Collation;
import dev.varve.frontend.catalog.PartitionEvent.Action;
import dev.varve.frontend.catalog.account.Account;
import dev.varve.frontend.catalog.account.Accounts;
import dev.varve.frontend.catalog.version.Cut;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Lineage;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.View;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.pcollections.PSortedMap;

/**
 * Builds the successor of a catalog state, and the edits that store it. It lives for one commit, on one thread.
 *
 * <p>A {@link Table} or {@link Partition} passed in is only a handle: each method works on the current value with that
 * id. Callers check the user's request; this class keeps the state, the edits and the list of retired files in step.
 */
public final class CatalogEditor {
    private final Instant now;
    private final List<Edit> edits = new ArrayList<>();
    private final List<String> retiredFiles = new ArrayList<>();
    private final String originalTimeZone;
    private final long originalNextId;
    private CatalogSnapshot snapshot;
    private PSortedMap<Long, Dropped> bin;
    private final LedgerEditor ledger;
    private final EventEditor events;
    private final UserJobEditor jobs;
    private final VersionEditor versions = new VersionEditor();
    private long nextId;
    private String timeZone;
    private SqlDialect dialect;
    private Accounts accounts;

    public CatalogEditor(CatalogState base, Instant now) {
        this.now = now.truncatedTo(ChronoUnit.MILLIS);
        this.snapshot = base.snapshot();
        this.bin = base.bin();
        this.ledger = new LedgerEditor(base.ledger(), this.now, edits, this::retire);
        this.events = new EventEditor(base.events(), this.now, edits);
        this.jobs = new UserJobEditor(base.jobs(), edits);
        this.nextId = base.nextId();
        this.timeZone = base.timeZone();
        this.dialect = base.dialect();
        this.accounts = base.accounts();
        this.originalTimeZone = timeZone;
        this.originalNextId = nextId;
    }

    public Instant now() {
        return now;
    }

    public CatalogSnapshot snapshot() {
        return snapshot;
    }

    /** The state so far, still under its predecessor's commit number. */
    public CatalogState state() {
        return new CatalogState(
                snapshot, bin, ledger.current(), nextId, timeZone, dialect, accounts, events.current(), jobs.current());
    }

    /** Gives the cause that the partition history shows for the changes that follow. */
    public void because(PartitionEvent.Cause cause) {
        events.because(cause);
        versions.because(cause);
    }

    public VersionEditor versions() {
        return versions;
    }

    /** The table as it now is, unless it has been dropped. */
    public Optional<Table> find(Table handle) {
        return snapshot.follow(handle.id(), handle.database(), handle.name());
    }

    public Table current(Table handle) {
        return find(handle)
                .orElseThrow(() -> snapshot.heirOf(handle).isPresent()
                        ? ErrorCode.CONFLICT.error("Table '" + handle.name()
                                + "' was rewritten while the statement ran; try restarting transaction")
                        : ErrorCode.UNKNOWN_TABLE.error("Table '" + handle.database() + "." + handle.name()
                                + "' was dropped while the statement ran"));
    }

    public void setTimeZone(String zone) {
        timeZone = zone;
    }

    public void setDialect(SqlDialect other) {
        dialect = other;
        edits.add(new Edit.PutDialect(other));
    }

    public void createDatabase(String name, Collation collation) {
        putDatabase(Database.empty(nextId++, name).with(collation));
    }

    /** Adds a database, or changes the options of the one with its id. */
    public void putDatabase(Database database) {
        snapshot = snapshot.with(database);
        edits.add(new Edit.PutDatabase(database.id(), database.name(), database.collation()));
    }

    /** Its labels and prepared loads go for good. Its part of the recycle bin comes and goes with it. */
    public void dropDatabase(Database database, boolean force) {
        ledger.current().labels().keySet().stream()
                .filter(label -> label.databaseId() == database.id())
                .forEach(ledger::forget);
        if (force) {
            destroy(database);
        } else {
            for (Table table : database.tables().values()) {
                events.add(Action.DROPPED, table);
                ledger.current().preparedFor(table.id()).forEach(ledger::abort);
            }
            Dropped dropped = new Dropped.OfDatabase(nextId++, now, database);
            bin = bin.plus(dropped.order(), dropped);
            edits.add(new Edit.BinDatabase(database.id(), dropped));
        }
        snapshot = snapshot.withoutDatabase(database.name());
    }

    /** The name must be free. */
    public void recover(Dropped.OfDatabase dropped, String name) {
        bin = bin.minus(dropped.order());
        putDatabase(dropped.database().renamed(name));
        edits.add(new Edit.BinDatabase(dropped.database().id(), null));
        snapshot.database(name).tables().values().forEach(table -> events.add(Action.RECOVERED, table));
        for (Dropped other : bin.values()) {
            if (other instanceof Dropped.OfTable entry
                    && entry.databaseId() == dropped.database().id()) {
                bin = bin.plus(
                        entry.order(),
                        new Dropped.OfTable(
                                entry.order(),
                                entry.at(),
                                entry.databaseId(),
                                entry.table().named(name, entry.table().name())));
            }
        }
    }

    /** An id that nothing else has or will get. */
    public long reserveId() {
        return nextId++;
    }

    public Table createTable(long id, String database, String name, TableDefinition definition) {
        return put(new Table(id, database, name, now, definition.with(Lineage.NONE), Partitions.EMPTY));
    }

    /** Moves a table to the recycle bin, and gives its name to one without partitions. */
    public Table succeed(Table handle, long id, TableDefinition definition) {
        Table old = current(handle);
        dropTable(old, false);
        return put(new Table(
                id,
                old.database(),
                old.name(),
                old.created(),
                definition.with(definition.lineage().after(old.id())),
                Partitions.EMPTY));
    }

    /** Running loads and the recycle bin follow the table, since they know it by its id. */
    public void rename(Table handle, String database, String name) {
        Table table = current(handle);
        snapshot = snapshot.with(snapshot.database(table.database()).without(table.name()));
        place(table, database, name);
    }

    private Table place(Table table, String database, String name) {

        Table renamed = put(table.named(database, name));
        if (!table.isPartitioned()
                && table.partitions()
                        .named(name)
                        .filter(only -> only.name().equals(name))
                        .isEmpty()) {
            Partition only = table.partitions().all().get(0);
            snapshot = snapshot.with(renamed.with(Partitions.EMPTY));
            put(renamed, only.renamed(name));
        }
        return current(renamed);
    }

    /** Adds a view, or replaces the one with its name. */
    public void putView(View view) {
        Database database = snapshot.database(view.database());
        snapshot = snapshot.with(database.with(view));
        edits.add(new Edit.PutView(database.id(), view));
    }

    public void dropView(View view) {
        Database database = snapshot.database(view.database());
        snapshot = snapshot.with(database.without(view.name()));
        edits.add(new Edit.DeleteView(database.id(), view.name()));
    }

    /** A counter that is set back stays above the numbers of prepared loads, since those cannot draw again. */
    public Table redefine(Table handle, TableDefinition definition) {
        Table table = current(handle);
        if (definition.nextNumber() >= table.definition().nextNumber()) {
            return put(table.with(definition));
        }
        List<Rowset> prepared = ledger.current()
                .preparedFor(table.id())
                .flatMap(load -> load.pieces().stream())
                .flatMap(piece -> piece.rowsets().stream())
                .toList();
        return put(table.with(
                definition.withNextNumber(Math.max(definition.nextNumber(), definition.numberAfter(prepared)))));
    }

    public void dropTable(Table handle, boolean force) {
        Table table = current(handle);
        Database database = snapshot.database(table.database());
        snapshot = snapshot.with(database.without(table.name()));
        events.add(force ? Action.DELETED : Action.DROPPED, table);
        if (force) {
            state().formers(table).forEach(this::purge);
            destroy(table);
        } else {
            Dropped dropped = new Dropped.OfTable(nextId++, now, database.id(), table);
            bin = bin.plus(dropped.order(), dropped);
            edits.add(new Edit.PutTable(database.id(), table, dropped));
        }
    }

    /** The name must be free. */
    public Table recover(Dropped.OfTable dropped, String name) {
        bin = bin.minus(dropped.order());
        Table table = place(dropped.table(), dropped.table().database(), name);
        events.add(Action.RECOVERED, table);
        return table;
    }

    public Partition addPartition(Table table, String name, Bounds bounds, boolean madeByLoad) {
        Partition partition = put(table, Partition.empty(nextId++, name, bounds, madeByLoad, now));
        events.add(Action.CREATED, current(table), partition);
        return partition;
    }

    public Partition addTemporaryPartition(Table table, String name, Bounds bounds) {
        return put(table, Partition.empty(nextId++, name, bounds, false, now).asTemporary());
    }

    /** Makes a temporary partition an ordinary one. Its new name and its bounds must be free. */
    public void promote(Table handle, long partitionId, String name, boolean madeByLoad) {
        Table table = current(handle);
        Partition promoted = table.partitions().get(partitionId).promoted(name, madeByLoad, now);
        snapshot = snapshot.with(table.with(table.partitions().without(partitionId)));
        events.add(Action.CREATED, table, put(table, promoted));
    }

    /** Takes a partition out whose rowsets this commit gives to another. */
    public void dissolve(Table handle, long partitionId) {
        Table table = current(handle);
        versions.touch(table);
        snapshot = snapshot.with(table.with(table.partitions().without(partitionId)));
        edits.add(new Edit.DeletePartition(table.id(), partitionId));
    }

    /** Gives a partition other bounds, which must be free. */
    void rebound(Table handle, Partition old, Bounds bounds) {
        Table table = current(handle);
        snapshot = snapshot.with(table.with(table.partitions().without(old.id())));
        put(
                table,
                new Partition(
                        old.id(),
                        old.name(),
                        bounds,
                        old.madeByLoad(),
                        old.version() + 1,
                        now,
                        old.rowsets(),
                        old.totals(),
                        old.temporary()));
    }

    /** Adds to the partition history, for a change that does not by itself. */
    public void note(Action action, Table handle, Partition partition, long rows) {
        events.add(action, current(handle), partition, rows);
    }

    public void dropPartition(Table handle, long partitionId, boolean force) {
        Table table = current(handle);
        versions.touch(table);
        Partition partition = table.partitions().get(partitionId);
        snapshot = snapshot.with(table.with(table.partitions().without(partitionId)));
        events.add(force ? Action.DELETED : Action.DROPPED, table, partition);
        if (force) {
            destroy(table.id(), partition);
        } else {
            Dropped dropped = new Dropped.OfPartition(nextId++, now, table.id(), partition);
            bin = bin.plus(dropped.order(), dropped);
            edits.add(new Edit.PutPartition(table.id(), partition, dropped));
        }
    }

    public void recover(Table table, Dropped.OfPartition dropped, String name) {
        Stores.forgetKept(this, dropped.partition());
        bin = bin.minus(dropped.order());
        put(table, dropped.partition().renamed(name));
        countNumbers(table, dropped.partition().rowsets());
        events.add(Action.RECOVERED, current(table), dropped.partition().renamed(name));
    }

    /** Removes an entry of the recycle bin whose rows this commit brings back in another way. */
    public void release(Dropped.OfPartition dropped) {
        Stores.forgetKept(this, dropped.partition());
        bin = bin.minus(dropped.order());
        destroy(dropped.tableId(), dropped.partition());
    }

    public void cut(Cut cut, List<String> files, boolean scrub) {
        edits.add(new Edit.CutVersions(cut, scrub));
        retiredFiles.addAll(files);
    }

    /** Removes an entry of the recycle bin for good, unless it has already gone with its table. */
    public void purge(Dropped dropped) {
        if (!bin.containsKey(dropped.order())) {
            return;
        }
        bin = bin.minus(dropped.order());
        if (dropped instanceof Dropped.OfTable table) {
            events.add(Action.DELETED, table.table());
            destroy(table.table());
        } else if (dropped instanceof Dropped.OfPartition entry) {
            snapshot.findTable(entry.tableId())
                    .ifPresent(table -> events.add(Action.DELETED, table, entry.partition()));
            destroy(entry.tableId(), entry.partition());
        } else if (dropped instanceof Dropped.OfDatabase entry) {
            destroy(entry.database());
        }
    }

    public void append(Table table, long partitionId, List<Rowset> rowsets) {
        Partition partition = current(table).partitions().get(partitionId);
        edits.add(new Edit.SpliceRowsets(partitionId, partition.rowsets().size(), 0, rowsets));
        put(table, partition.append(rowsets, now));
        countNumbers(table, rowsets);
        String folder = FileNames.folder(table.id()) + "/";
        TableDefinition definition = current(table).definition();
        if (!definition.lineage().borrows()
                && rowsets.stream()
                        .anyMatch(rowset -> rowset.data() instanceof Rowset.Parquet file
                                && !file.path().startsWith(folder))) {
            redefine(table, definition.with(definition.lineage().borrowing()));
        }
    }

    /** Keeps the AUTO_INCREMENT counter above the numbers in some rowsets. */
    public void countNumbers(Table handle, List<Rowset> rowsets) {
        TableDefinition definition = current(handle).definition();
        long next = definition.numberAfter(rowsets);
        if (next > definition.nextNumber()) {
            redefine(handle, definition.withNextNumber(next));
        }
    }

    public void truncate(Table table, long partitionId) {
        Partition partition = current(table).partitions().get(partitionId);
        if (!partition.rowsets().isEmpty()) {
            retire(partition.rowsets());
            edits.add(new Edit.SpliceRowsets(partitionId, 0, partition.rowsets().size(), List.of()));
            put(table, partition.truncate(now));
            events.add(Action.TRUNCATED, current(table), partition);
        }
    }

    /**
     * Gives a partition other rowsets. Those that it keeps stay in their order, and their delete vectors only grow.
     *
     * @param changesRows false if a reader sees the same rows as before
     */
    public void revise(Table table, long partitionId, List<Rowset> next, boolean changesRows) {
        Partition partition = current(table).partitions().get(partitionId);
        Revision revision = new Revision(partitionId, partition.rowsets(), next);
        edits.addAll(revision.edits());
        retire(revision.gone());
        put(table, changesRows ? partition.rewritten(next, now) : partition.withRowsets(next));
    }

    /** Lets go of the files of rowsets that no partition holds after this commit. */
    public void retire(List<Rowset> rowsets) {
        for (Rowset rowset : rowsets) {
            if (rowset.data() instanceof Rowset.Parquet file) {
                retiredFiles.add(file.path());
            }
        }
    }

    public void putAccount(Account account) {
        accounts = accounts.with(account);
        edits.add(new Edit.PutAccount(account));
    }

    public void dropAccount(AccountName name) {
        accounts = accounts.without(name);
        edits.add(new Edit.DeleteAccount(name));
    }

    public UserJobEditor jobs() {
        return jobs;
    }

    public LedgerEditor ledger() {
        return ledger;
    }

    boolean hasChanges() {
        return !edits.isEmpty() || !timeZone.equals(originalTimeZone) || nextId != originalNextId;
    }

    List<Edit> edits() {
        return edits;
    }

    /** Files that the successor may no longer hold. */
    List<String> retiredFiles() {
        return retiredFiles;
    }

    private Table put(Table table) {
        versions.touch(table);
        snapshot = snapshot.with(table);
        edits.add(new Edit.PutTable(snapshot.database(table.database()).id(), table, null));
        return table;
    }

    private Partition put(Table handle, Partition partition) {
        Table table = current(handle);
        versions.touch(table);
        snapshot = snapshot.with(table.with(table.partitions().with(partition)));
        edits.add(new Edit.PutPartition(table.id(), partition, null));
        return partition;
    }

    private void destroy(Database database) {
        database.tables().values().forEach(table -> events.add(Action.DELETED, table));
        database.withStores().forEach(this::destroy);
        database.views().values().forEach(view -> edits.add(new Edit.DeleteView(database.id(), view.name())));
        for (Dropped dropped : bin.values()) {
            if (dropped instanceof Dropped.OfTable table && table.databaseId() == database.id()) {
                purge(dropped);
            }
        }
        jobs.deleteAllOf(database.id());
        edits.add(new Edit.DeleteDatabase(database.id()));
    }

    private void destroy(Table table) {
        table.partitions().stored().forEach(partition -> destroy(table.id(), partition));
        for (Dropped dropped : bin.values()) {
            if (dropped instanceof Dropped.OfPartition partition && partition.tableId() == table.id()) {
                purge(dropped);
            }
        }
        ledger.current().preparedFor(table.id()).forEach(ledger::abort);
        edits.add(new Edit.DeleteTable(table.id()));
    }

    private void destroy(long tableId, Partition partition) {
        retire(partition.rowsets());
        edits.add(new Edit.DeletePartition(tableId, partition.id()));
    }
}
