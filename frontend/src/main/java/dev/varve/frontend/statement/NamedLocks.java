package dev.varve.frontend.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.TableLocks;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The locks of GET_LOCK. Each is a table lock on a negative hash of its name, so it holds among all frontends, and no table has it. */
public final class NamedLocks {
    private static final int LONGEST_NAME = 64;
    private static final int MOST_HELD = 1024;

    private final Catalog catalog;

    /** The connections of this frontend that hold one. */
    private final Map<TableLocks.Lock, Long> users = new ConcurrentHashMap<>();

    public NamedLocks(Catalog catalog) {
        this.catalog = catalog;
    }

    private static TableLocks.Lock lock(Value name) {
        String text = name.isNull() ? "" : ValueText.of(name);
        if (text.isEmpty() || text.codePointCount(0, text.length()) > LONGEST_NAME) {
            throw ErrorCode.WRONG_LOCK_NAME.error(
                    "Incorrect user-level lock name: it must have from 1 to " + LONGEST_NAME + " characters");
        }
        return new TableLocks.Lock(
                UUID.nameUUIDFromBytes(text.toLowerCase(Locale.ROOT).getBytes(UTF_8))
                                .getLeastSignificantBits()
                        | Long.MIN_VALUE,
                TableLocks.Mode.EXCLUSIVE);
    }

    private record Held(TableLocks.Hold hold, int times) {}

    /** The locks of one connection. */
    public final class Holder {
        private final long connectionId;
        private final TableLocks.Owner owner = new TableLocks.Owner();
        private final Map<TableLocks.Lock, Held> held = new ConcurrentHashMap<>();

        public Holder(long connectionId) {
            this.connectionId = connectionId;
        }

        /** False if the wait was in vain. A lock can be taken several times, and must be released as often. */
        public boolean get(Value name, Duration patience, Cancellation cancellation) {
            TableLocks.Lock lock = lock(name);
            if (held.computeIfPresent(lock, (same, own) -> new Held(own.hold(), own.times() + 1)) != null) {
                return true;
            } else if (held.size() >= MOST_HELD) {
                throw ErrorCode.OUT_OF_RESOURCES.error("A connection can hold " + MOST_HELD + " user-level locks");
            }
            try {
                Optional<TableLocks.Hold> granted = catalog.locks()
                        .tryAcquire(new TableLocks.Asker(owner, patience, cancellation::check), List.of(lock));
                granted.ifPresent(hold -> {
                    held.put(lock, new Held(hold, 1));
                    users.put(lock, connectionId);
                });
                return granted.isPresent();
            } catch (VarveException failure) {
                throw failure.code() == ErrorCode.CONFLICT
                        ? ErrorCode.LOCK_DEADLOCK.error(
                                "Deadlock found when trying to get user-level lock; try rolling back transaction/releasing locks and restarting lock acquisition.",
                                failure)
                        : failure;
            }
        }

        /** False if this connection does not hold it. */
        public boolean release(Value name) {
            TableLocks.Lock lock = lock(name);
            Held own = held.get(lock);
            if (own != null && own.times() > 1) {
                held.put(lock, new Held(own.hold(), own.times() - 1));
            } else if (own != null) {
                letGo(lock);
            }
            return own != null;
        }

        /** Returns how many there were. */
        public long releaseAll() {
            long count = held.values().stream().mapToLong(Held::times).sum();
            held.keySet().forEach(this::letGo);
            return count;
        }

        private void letGo(TableLocks.Lock lock) {
            Optional.ofNullable(held.remove(lock)).ifPresent(own -> {
                users.remove(lock);
                own.hold().close();
            });
        }

        /** The id of the connection that holds a lock, or 0 for one of another frontend. */
        public Optional<Long> user(Value name) {
            TableLocks.Lock lock = lock(name);
            return Optional.ofNullable(users.get(lock)).or(() -> Optional.of(0L)
                    .filter(remote -> catalog.peers().arePossible()
                            && catalog.commit(editor -> catalog.peers().contest(Set.of(lock)))));
        }
    }
}
