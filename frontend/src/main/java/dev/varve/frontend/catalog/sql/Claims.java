package dev.varve.frontend.catalog.sql;

import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.TableLocks;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.LoggerFactory;

/**
 * This frontend's rows in {@code claims}, the line for table locks. A claim is granted when no other frontend has an earlier
 * one that excludes it. Rows change only under the {@link HeadLock}, and each transaction there deletes those that this frontend
 * no longer wants, so a failure leaves none for long.
 */
final class Claims {
    private record Row(long place, String frontend, long number, TableLocks.Lock lock) {}

    private final Pins pins;
    private final Follower follower;
    private final AtomicLong numbers = new AtomicLong();
    private final Set<Long> wanted = ConcurrentHashMap.newKeySet();

    /** As of the last time that the lock was taken. */
    private volatile List<Row> rows = List.of();

    Claims(Pins pins, Follower follower) {
        this.pins = pins;
        this.follower = follower;
    }

    /** Call it with each taking of the lock. */
    void review(Statements sql) throws SQLException {
        rows = read(sql);
        for (Row row : rows) {
            if (row.frontend().equals(pins.term()) && !wanted.contains(row.number())) {
                sql.update("DELETE FROM claims WHERE place = ?", row.place());
            }
        }
    }

    boolean contest(Set<TableLocks.Lock> locks) {
        return isExcluded(locks, Long.MAX_VALUE, rows);
    }

    Peers.Claim claim(Set<TableLocks.Lock> locks, Membership membership) {
        long number = numbers.incrementAndGet();
        wanted.add(number);
        try {
            return membership.locked(sql -> {
                long place = rows.stream().mapToLong(Row::place).max().orElse(0) + 1;
                for (TableLocks.Lock lock : locks) {
                    sql.update(
                            "INSERT INTO claims VALUES (?, ?, ?, ?, ?)",
                            place,
                            pins.term(),
                            number,
                            lock.tableId(),
                            lock.mode().name());
                }
                return new Made(membership, number, place, locks);
            });
        } catch (RuntimeException failure) {
            wanted.remove(number);
            throw failure;
        }
    }

    private final class Made implements Peers.Claim {
        private final Membership membership;
        private final long number;
        private final long place;
        private final Set<TableLocks.Lock> locks;
        private final String term = pins.term();
        private final boolean atOnce;

        Made(Membership membership, long number, long place, Set<TableLocks.Lock> locks) {
            this.membership = membership;
            this.number = number;
            this.place = place;
            this.locks = locks;
            this.atOnce = !contest(locks);
        }

        @Override
        public boolean isGranted() {
            return atOnce
                    || follower.read(connection -> {
                        try (Statements sql = new Statements(connection)) {
                            return !isExcluded(locks, place, read(sql));
                        }
                    });
        }

        @Override
        public boolean hasLapsed() {
            return !term.equals(pins.term());
        }

        @Override
        public void close() {
            wanted.remove(number);
            try {
                membership.locked(sql -> true);
            } catch (VarveException unreachable) {
                LoggerFactory.getLogger(Claims.class).debug("A claim stays until the next heartbeat", unreachable);
            }
        }
    }

    private boolean isExcluded(Set<TableLocks.Lock> locks, long place, List<Row> line) {
        return line.stream()
                .anyMatch(row -> row.place() < place
                        && !row.frontend().equals(pins.term())
                        && locks.stream().anyMatch(row.lock()::excludes));
    }

    private static List<Row> read(Statements sql) throws SQLException {
        return sql.list(
                "SELECT * FROM claims",
                row -> new Row(
                        row.getLong("place"),
                        row.getString("frontend"),
                        row.getLong("number"),
                        new TableLocks.Lock(row.getLong("table_id"), TableLocks.Mode.valueOf(row.getString("mode")))));
    }
}
