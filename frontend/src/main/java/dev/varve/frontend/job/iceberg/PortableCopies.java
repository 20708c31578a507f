package dev.varve.frontend.job.iceberg;

import dev.varve.api.table.KeyOverlap;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.read.PlainFiles;
import dev.varve.optimizer.snapshot.Table;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;

/**
 * Copies of tables' rows in the Parquet that every Iceberg reader knows. Trino reads neither the codec nor all the encodings of a table's
 * own files. Rowsets never change, so a copy serves each later snapshot that still has all its rowsets.
 *
 * <p>Invariants:
 * <ul>
 * <li>A copy's writer stays open while the copy is listed here, so no sweep of this term takes its files.
 * <li>A copy is given up only in its table's turn, at the newest commit. Every publication that names it is of an earlier one.
 * </ul>
 */
public final class PortableCopies {
    /** A change to one rowset has no more than about this much copied again. */
    private static final long BYTES_PER_COPY = 64L << 20;

    private record Copy(
            TableSchema schema, String term, List<List<Rowset>> units, PlainFiles owner, List<Rowset> files) {}

    /** One table's copies. Whoever has it is the only one to publish that table here. */
    final class Turn implements AutoCloseable {
        private final ReentrantLock lock = new ReentrantLock();
        private final List<Copy> copies = new ArrayList<>();
        private Instant used = clock.instant();

        /** All the table's rows. The caller keeps it pinned. What is copied before a failure serves the next attempt. */
        List<Rowset> files(Table table, Cancellation cancellation) {
            TableSchema schema = table.schema().withCompression(TableSchema.Compression.PORTABLE);
            String term = catalog.pins().term();
            Map<String, List<Rowset>> units = new LinkedHashMap<>();
            table.partitions().all().forEach(partition -> KeyOverlap.units(table.schema(), partition.rowsets())
                    .forEach(unit -> units.put(unit.get(0).id(), unit)));
            giveUp(copy -> !copy.schema().equals(schema)
                    || !copy.term().equals(term)
                    || !copy.units().stream()
                            .allMatch(unit -> unit.equals(units.get(unit.get(0).id()))));
            copies.forEach(copy ->
                    copy.units().forEach(unit -> units.remove(unit.get(0).id())));
            List<List<Rowset>> next = new ArrayList<>();
            long bytes = 0;
            for (Iterator<List<Rowset>> rest = units.values().iterator(); rest.hasNext(); ) {
                List<Rowset> unit = rest.next();
                next.add(unit);
                bytes += unit.stream().mapToLong(Rowset::bytes).sum();
                if (bytes >= BYTES_PER_COPY || !rest.hasNext()) {
                    copies.add(copy(table.id(), schema, term, List.copyOf(next), cancellation));
                    next.clear();
                    bytes = 0;
                }
            }
            return copies.stream().flatMap(copy -> copy.files().stream()).toList();
        }

        private void giveUp(Predicate<Copy> unwanted) {
            for (Iterator<Copy> each = copies.iterator(); each.hasNext(); ) {
                Copy copy = each.next();
                if (unwanted.test(copy)) {
                    each.remove();
                    copy.owner().keepForReadersBefore(catalog.current().commit());
                    copy.owner().close();
                }
            }
        }

        @Override
        public void close() {
            used = clock.instant();
            lock.unlock();
        }
    }

    private final Catalog catalog;
    private final Cluster cluster;
    private final Settings settings;
    private final Clock clock;
    private final Map<Long, Turn> turns = new ConcurrentHashMap<>();

    public PortableCopies(Catalog catalog, Cluster cluster, Settings settings, Clock clock) {
        this.catalog = catalog;
        this.cluster = cluster;
        this.settings = settings;
        this.clock = clock;
    }

    /** Waits for those who are publishing the table. */
    @SuppressWarnings("LockNotBeforeTry") // Closing the turn unlocks it.
    Turn turn(long tableId) {
        Turn turn = turns.computeIfAbsent(tableId, id -> new Turn());
        turn.lock.lock();
        if (turn.equals(turns.get(tableId))) {
            return turn;
        }
        turn.lock.unlock();
        return turn(tableId);
    }

    private Copy copy(
            long tableId, TableSchema schema, String term, List<List<Rowset>> units, Cancellation cancellation) {
        PlainFiles owner = new PlainFiles(catalog.pins(), cluster, cancellation);
        try {
            return new Copy(schema, term, units, owner, owner.write(tableId, schema, units));
        } catch (RuntimeException | Error failure) {
            owner.close();
            throw failure;
        }
    }

    /** Gives up the copies of tables that nobody has asked for in the time that a snapshot is kept. */
    void expire() {
        turns.forEach((tableId, turn) -> {
            if (turn.lock.tryLock()) {
                try {
                    if (settings.hasExpired(Setting.ICEBERG_KEEP_SECONDS, turn.used, clock.instant())) {
                        turn.giveUp(copy -> true);
                        turns.remove(tableId);
                    }
                } finally {
                    turn.lock.unlock();
                }
            }
        });
    }
}
