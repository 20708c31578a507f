package dev.varve.frontend.load;

import dev.varve.api.ErrorCode;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.cluster.Futures;
import dev.varve.frontend.session.Services;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.ChangePlan;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Writes one UPDATE or DELETE. Every rowset that holds a matched row is written again without it, and an UPDATE loads the
 * new rows, which may so move to other partitions. Stored files thus hold only live rows, and their statistics stay exact.
 *
 * <p>The query runs once, so LIMIT and random values cannot pick other rows for removal than for loading. Memory holds two
 * bits for each row of a touched rowset, and one load's worth of new rows.
 */
public final class ChangeWriter {
    private static final int BATCH_ROWS = 4096;
    private static final int LOAD_BYTES = 32 << 20;

    /** {@code work} is empty if nothing changed, and nothing would in the newest commit either. */
    public record Written(long matched, long changed, List<Pending> work) {}

    private final Services services;
    private final StatementContext context;
    private final ChangePlan plan;
    private final Table table;
    private final List<Assignment> targets;
    private final boolean newRowWins;
    private final Map<String, BitSet> seen = new HashMap<>();
    private final Map<String, BitSet> removed = new HashMap<>();
    private final List<List<Value>> rows = new ArrayList<>();
    private final List<ByteString> batches = new ArrayList<>();
    private final List<WrittenLoad> loads = new ArrayList<>();
    private final List<Removal.Rewrite> rewrites = new ArrayList<>();
    private long matched;
    private long changed;

    public ChangeWriter(Services services, StatementContext context, ChangePlan plan) {
        this.services = services;
        this.context = context;
        this.plan = plan;
        this.table = plan.table();
        TableSchema schema = table.schema();
        List<Column> assigned =
                plan.assigned().stream().map(schema.columns()::get).toList();
        this.targets = assigned.stream()
                .map(column -> column.assignment(context.zone()))
                .toList();
        this.newRowWins = !assigned.isEmpty()
                && (schema.keyModel() == KeyModel.UNIQUE || schema.keyModel() == KeyModel.PRIMARY)
                && assigned.stream().noneMatch(column -> Objects.equals(column.id(), schema.sequenceColumn()));
    }

    /** Takes over {@code hold}: it is released with the work, or at once if there is none. */
    public Written write(TableLocks.Hold hold) {
        Set<String> read = plan.reach().apply(table);
        try {
            context.forEachRow(plan.rows(), this::match);
            endBatch();
            endLoad();
            for (Partition partition : removed.isEmpty()
                    ? List.<Partition>of()
                    : table.partitions().all()) {
                partition.rowsets().forEach(rowset -> rewrite(partition, rowset));
            }
        } catch (RuntimeException | Error failure) {
            work(read, hold).forEach(services.loads()::discard);
            throw failure;
        }
        // An older snapshot may lack the very rows that were meant, so the commit must still check what was read.
        if (changed == 0
                && services.catalog()
                        .current()
                        .snapshot()
                        .follow(table.id(), table.database(), table.name())
                        .filter(removal(read, hold)::wouldReadTheSame)
                        .isPresent()) {
            hold.close();
            return new Written(matched, 0, List.of());
        }
        return new Written(matched, changed, work(read, hold));
    }

    private List<Pending> work(Set<String> read, TableLocks.Hold hold) {
        return Stream.<Pending>concat(Stream.of(removal(read, hold)), loads.stream())
                .toList();
    }

    private Removal removal(Set<String> read, TableLocks.Hold hold) {
        return new Removal(table, plan.reach(), read, List.copyOf(rewrites), hold);
    }

    private void match(List<Value> row) {
        // An outer join pads the table with rows that have no address.
        if (!(row.get(0) instanceof Value.Text addresses) || !mark(seen, addresses.value())) {
            return;
        }
        matched++;
        if (!targets.isEmpty()) {
            int width = table.schema().columns().size();
            List<Value> old = row.subList(1, 1 + width);
            List<Value> next = new ArrayList<>(old);
            for (int i = 0; i < targets.size(); i++) {
                int at = 1 + width + i;
                next.set(
                        plan.assigned().get(i),
                        targets.get(i)
                                .convert(row.get(at), plan.rows().outputTypes().get(at), matched));
            }
            if (next.equals(old)) {
                return;
            }
            rows.add(next);
            if (rows.size() == BATCH_ROWS) {
                endBatch();
            }
        }
        changed++;
        if (!newRowWins) {
            mark(removed, addresses.value());
        }
    }

    /** False if the row was already marked. */
    private static boolean mark(Map<String, BitSet> marks, String addresses) {
        boolean fresh = false;
        for (String address : addresses.split(",", -1)) {
            int colon = address.lastIndexOf(':');
            int position = Integer.parseInt(address, colon + 1, address.length(), 10);
            BitSet positions = marks.computeIfAbsent(address.substring(0, colon), id -> new BitSet());
            fresh |= !positions.get(position);
            positions.set(position);
        }
        return fresh;
    }

    private void endBatch() {
        if (!rows.isEmpty()) {
            try (VectorSchemaRoot batch = Vectors.batch(table.schema().types(), rows, services.allocator())) {
                batches.add(Vectors.serialize(batch));
            }
            rows.clear();
        }
        if (batches.stream().mapToLong(ByteString::size).sum() >= LOAD_BYTES) {
            endLoad();
        }
    }

    private void endLoad() {
        if (!batches.isEmpty()) {
            List<SinkPlan.Source> sources = List.of(new SinkPlan.Batches(List.copyOf(batches)));
            loads.add(services.loads()
                    .write(
                            new LoadRequest(table, null, LoadRequest.Replaces.NOTHING, null, Set.of(), sources, false),
                            context.cancellation().signal()));
            batches.clear();
        }
    }

    private void rewrite(Partition partition, Rowset rowset) {
        BitSet positions = removed.get(rowset.id());
        if (positions == null) {
            return;
        }
        context.cancellation().check();
        long left = rowset.rowCount() - positions.cardinality();
        Pins.Writer writer = services.catalog().pins().writer();
        List<Rowset> rest = List.of();
        try {
            if (left > 0) {
                rest = Futures.get(services.cluster()
                        .any()
                        .removeRows(
                                writer.id(),
                                table.id(),
                                table.schema(),
                                rowset,
                                ByteString.wrap(positions.toByteArray())));
            }
        } finally {
            rewrites.add(new Removal.Rewrite(partition.bounds(), rowset.id(), rest, writer));
        }
        long written = rest.stream().mapToLong(Rowset::rowCount).sum();
        if (written != left) {
            throw ErrorCode.INTERNAL.error("The statement was refused because a rowset of partition '"
                    + partition.name() + "' was left with " + written + " rows in place of " + left);
        }
    }
}
