package dev.varve.frontend.catalog;

import dev.varve.api.ErrorCode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the writers of a table take turns. Readers never come here, and no commit's correctness rests on it: each checks
 * what it read. Turns keep those checks from failing again and again, and give LOCK TABLES its meaning.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A request gets all its locks at once, or none. An owner never waits for itself.
 *   <li>Requests that exclude each other are served in order, except that one whose owner already holds a lock does not
 *       queue behind other waiters, who may be waiting for that very owner.
 *   <li>Only {@link Mode#CHANGING} and the locks of LOCK TABLES outlast a statement. The first holds up nothing but
 *       compaction, which gives up, and a holder of the second writes no other table. So there is no deadlock.
 * </ul>
 */
public final class TableLocks {
    private static final long POLL_MILLIS = 50;

    public enum Mode {
        /** Committing rows that rest on nothing read. */
        APPEND,
        /** Reading the table, then committing what follows from it. */
        TURN,
        /** Keeping every other writer out. */
        EXCLUSIVE,
        /** Holding an uncommitted UPDATE or DELETE, which names rowsets. */
        CHANGING,
        COMPACTING;

        boolean excludes(Mode other) {
            return switch (this) {
                case APPEND -> other == EXCLUSIVE;
                case TURN -> other == TURN || other == EXCLUSIVE;
                case EXCLUSIVE -> other == APPEND || other == TURN || other == EXCLUSIVE;
                case CHANGING -> other == COMPACTING;
                case COMPACTING -> other == CHANGING;
            };
        }
    }

    public record Lock(long tableId, Mode mode) {}

    /** Whoever holds locks: a connection, or a background task. Told apart by identity. */
    public static final class Owner {}

    /**
     * An owner, and how long it will wait.
     *
     * @param check throws to end the wait
     */
    public record Asker(Owner owner, Duration patience, Runnable check) {
        public static Asker anonymous(Duration patience) {
            return new Asker(new Owner(), patience, () -> {});
        }
    }

    /** Locks that are held, or waited for. */
    public final class Hold implements AutoCloseable {
        private final Owner owner;
        private final Set<Lock> locks;

        private Hold(Owner owner, Collection<Lock> locks) {
            this.owner = owner;
            this.locks = Set.copyOf(locks);
        }

        private boolean excludes(Hold other) {
            return other.owner != owner
                    && locks.stream().anyMatch(lock -> Arrays.stream(Mode.values())
                            .anyMatch(mode -> lock.mode().excludes(mode)
                                    && other.locks.contains(new Lock(lock.tableId(), mode))));
        }

        @Override
        public void close() {
            release(this);
        }
    }

    // Guarded by this.
    private final Set<Hold> held = new HashSet<>();
    private final Set<Hold> waiting = new LinkedHashSet<>();

    /** Fails with MySQL's error for a lock wait that took too long. */
    public Hold acquire(Asker asker, Collection<Lock> locks) {
        return tryAcquire(asker, locks)
                .orElseThrow(() ->
                        ErrorCode.LOCK_WAIT_TIMEOUT.error("Lock wait timeout exceeded; try restarting transaction"));
    }

    public synchronized Optional<Hold> tryAcquire(Asker asker, Collection<Lock> locks) {
        Hold hold = new Hold(asker.owner(), locks);
        long deadline = System.nanoTime() + asker.patience().toNanos();
        waiting.add(hold);
        try {
            while (mustWait(hold)) {
                asker.check().run();
                if (System.nanoTime() - deadline >= 0) {
                    return Optional.empty();
                }
                wait(POLL_MILLIS);
            }
            held.add(hold);
            return Optional.of(hold);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw ErrorCode.INTERRUPTED.error("Query execution was interrupted", stopped);
        } finally {
            waiting.remove(hold);
            notifyAll();
        }
    }

    /** How many requests wait. */
    public synchronized int waiters() {
        return waiting.size();
    }

    private boolean mustWait(Hold hold) {
        return held.stream().anyMatch(hold::excludes)
                || (held.stream().noneMatch(other -> other.owner == hold.owner)
                        && waiting.stream().takeWhile(other -> other != hold).anyMatch(hold::excludes));
    }

    private synchronized void release(Hold hold) {
        held.remove(hold);
        notifyAll();
    }
}
