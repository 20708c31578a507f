package dev.varve.frontend.write.rows;

import dev.varve.api.ErrorCode;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.table.Positions;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.write.LoadRequest;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.Removal;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.optimizer.ChangePlan;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes what a statement does to the rows that it read. The rows that it deletes or replaces are marked as dead, and new rows
 * are loaded, so they may move to other partitions. No stored file is written again.
 *
 * <p>Memory holds a bit for each row of a touched rowset, and one load's worth of new rows.
 */
final class RowChanges {

    private static final int LOAD_BYTES = 32 << 20;

    private final RowWriters writers;
    private final WriteContext context;
    private final Function<Table, Set<String>> reach;
    private final Table table;
    private final AddressSet removed = new AddressSet();
    private final Supplier<Collection<Partition>> scanned;
    private final RowBatch rows = new RowBatch();
    private final List<ByteString> batches = new ArrayList<>();
    private final List<WrittenLoad> loads = new ArrayList<>();
    private final List<Removal.Marks> marks = new ArrayList<>();

    /** The table as new rows have it. */
    private Table loaded;

    /** The positions of the columns in which no row has got a new value. None is left once a row comes or goes. */
    private final BitSet kept = new BitSet();

    /** {@code reach} and {@code scanned} are as in a {@link ChangePlan}, and are asked only after the changes. */
    RowChanges(
            RowWriters writers,
            WriteContext context,
            Table table,
            Function<Table, Set<String>> reach,
            Supplier<Collection<Partition>> scanned) {
        this.scanned = scanned;
        this.writers = writers;
        this.context = context;
        this.reach = reach;
        this.table = table;
        IntStream.range(0, table.schema().columns().size())
                .filter(i -> !table.schema().columns().get(i).isGenerated())
                .forEach(kept::set);
        this.loaded = table;
    }

    /**
     * Runs what changes the rows, and returns the work to commit: none if nothing changed, and nothing would in the newest commit
     * either. Takes over {@code hold}: it is released with the work, or at once if there is none.
     */
    List<Pending> write(TableLocks.Hold hold, Runnable changes) {

        try {
            changes.run();
            endBatch();
            endLoad();
            collectMarks();
        } catch (RuntimeException | Error failure) {
            work(Set.of(), hold).forEach(writers.loads::discard);
            throw failure;
        }
        Set<String> read = reach.apply(table);
        // An older snapshot may lack the very rows that were meant, so the commit must still check what was read.
        if (loads.isEmpty()
                && removed.isEmpty()
                && writers.catalog
                        .current()
                        .snapshot()
                        .follow(table.id(), table.database(), table.name())
                        .filter(removal(read, hold)::wouldReadTheSame)
                        .isPresent()) {
            hold.close();
            return List.of();
        }
        return work(read, hold);
    }

    void add(List<Value> row) {
        kept.clear();
        append(row);
    }

    private void append(List<Value> row) {
        if (rows.add(row)) {
            endBatch();
        }
    }

    void remove(String addresses) {
        kept.clear();
        removed.add(addresses);
    }

    /**
     * Where the table has a sequence column, leaves a marker with the row's key and sequence value, so that an older row that
     * comes late still loses. Only there is {@code old} read, and a statement that deletes there may add nothing.
     */
    void delete(String addresses, List<Value> old) {
        remove(addresses);
        TableSchema schema = table.schema();
        if (schema.sequenceColumn() != null) {
            if (loaded.schema().equals(schema)) {
                loaded = table.with(table.definition().with(schema.withDeletes()));
            }
            add(schema.deleteMarker(old));
        }
    }

    void replace(String addresses, List<Value> old, List<Value> next) {
        removed.add(addresses);
        for (int i = kept.nextSetBit(0); i >= 0; i = kept.nextSetBit(i + 1)) {
            kept.set(i, old.get(i).equals(next.get(i)));
        }
        append(next);
    }

    private List<Pending> work(Set<String> read, TableLocks.Hold hold) {
        List<Pending> work = new ArrayList<>(List.of(removal(read, hold)));
        work.addAll(loads);
        work.add(new Pending.Kept(
                table,
                List.copyOf(work),
                kept.stream()
                        .mapToObj(i -> table.schema().columns().get(i).id())
                        .collect(Collectors.toSet())));
        return work;
    }

    private Removal removal(Set<String> read, TableLocks.Hold hold) {
        return new Removal(table, reach, read, List.copyOf(marks), hold);
    }

    private void endBatch() {
        if (!rows.isEmpty()) {
            batches.add(writers.loads.encode(loaded.schema().types(), rows.take()));
        }
        if (batches.stream().mapToLong(ByteString::size).sum() >= LOAD_BYTES) {
            endLoad();
        }
    }

    private void endLoad() {
        if (!batches.isEmpty()) {
            List<SinkPlan.Source> sources = List.of(new SinkPlan.Batches(List.copyOf(batches)));
            loads.add(writers.loads.write(
                    new LoadRequest(loaded, null, LoadRequest.Replaces.NOTHING, null, Set.of(), sources, false),
                    context.cancellation().signal()));
            batches.clear();
        }
    }

    private void collectMarks() {
        int found = 0;
        for (Partition partition : removed.isEmpty() ? List.<Partition>of() : scanned.get()) {
            Map<String, Positions> rows = removed.in(partition.rowsets());
            if (!rows.isEmpty()) {
                marks.add(new Removal.Marks(partition.bounds(), rows));
                found += rows.size();
            }
        }
        if (found != removed.rowsetCount()) {
            throw ErrorCode.INTERNAL.error(
                    "The statement was refused because it found rows in a rowset that it had not read");
        }
    }
}
