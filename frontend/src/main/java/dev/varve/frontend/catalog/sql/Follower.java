package dev.varve.frontend.catalog.sql;

import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.CatalogState;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a frontend's state up with a catalog that others commit to.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Each write adds a row to {@code commits}, with its number, a random token and what it touched. The newest row is never deleted.
 *   <li>A state is known by number and token. The number alone would not do: MySQL can show a commit before it has synced it,
 *       lose it in a crash, and then take another in its place.
 *   <li>A state that is no longer among those rows is thrown away, and everything is read again.
 *   <li>Callers who wait together share one look at the database, which begins after all of them came.
 * </ul>
 */
final class Follower implements AutoCloseable {
    record Position(CatalogState state, long token) {}

    private record Entry(long number, long token, @Nullable String touched) {
        static Entry of(ResultSet row) throws SQLException {
            return new Entry(row.getLong("number"), row.getLong("token"), row.getString("touched"));
        }
    }

    private record Sight(long token, boolean member) {}

    /** @param failure null if it succeeded */
    private record Look(
            long number, boolean member, @Nullable VarveException failure) {}

    private final CatalogConnection reads;
    private final ReentrantLock lock = new ReentrantLock();

    // Written under the lock.
    private volatile Position position = new Position(CatalogState.empty("UTC"), 0);
    private volatile long looksBegun;
    private Look lastLook = new Look(0, false, null);

    /** Takes over the connection. */
    Follower(CatalogConnection reads) {
        this.reads = reads;
    }

    Position position() {
        return position;
    }

    /** Catches up, and returns whether the frontend with this id is still a member. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    boolean refresh(String frontend) {
        long before = looksBegun;
        lock.lock();
        try {
            if (lastLook.number() <= before) {
                long number = ++looksBegun;
                try {
                    lastLook = new Look(number, read(connection -> look(connection, frontend)), null);
                } catch (VarveException failure) {
                    lastLook = new Look(number, false, failure);
                }
            }
            if (lastLook.failure() != null) {
                throw lastLook.failure();
            }
            return lastLook.member();
        } finally {
            lock.unlock();
        }
    }

    private boolean look(Connection connection, String frontend) throws SQLException, IOException {
        try (Statements sql = new Statements(connection)) {
            List<Sight> newest = sql.list(
                    "SELECT token, EXISTS (SELECT 1 FROM frontends WHERE id = ?) FROM commits ORDER BY number DESC LIMIT 1",
                    row -> new Sight(row.getLong(1), row.getBoolean(2)),
                    frontend);
            if (!newest.isEmpty() && newest.get(0).token() != position.token()) {
                connection.setAutoCommit(false);
                catchUp(sql);
                connection.setAutoCommit(true);
            }
            return newest.stream().anyMatch(Sight::member);
        }
    }

    interface Read<T> {
        T from(Connection connection) throws SQLException, IOException;
    }

    /** Reads outside any lock of the database. A connection that was lost while idle is replaced. */
    <T> T read(Read<T> read) {
        lock.lock();
        try {
            for (int attempt = 1; ; attempt++) {
                Connection connection = reads.get();
                try {
                    return read.from(connection);
                } catch (SQLException | IOException failure) {
                    reads.discard();
                    if (attempt == 2) {
                        throw failure;
                    }
                } catch (RuntimeException | Error failure) {
                    reads.discard();
                    throw failure;
                }
            }
        } catch (SQLException | IOException failure) {
            throw Statements.failed("read", failure);
        } finally {
            lock.unlock();
        }
    }

    /** Moves to the newest commit, inside a transaction that has read nothing yet. */
    Position catchUp(Statements sql) throws SQLException, IOException {
        lock.lock();
        try {
            Position from = position;
            List<Entry> log = sql.list(
                    "SELECT * FROM commits WHERE number >= ? ORDER BY number LIMIT " + Touched.MOST_KEYS,
                    Entry::of,
                    from.state().commit());
            Optional<Touched> touched = touchedSince(from, log);
            if (touched.isEmpty()) {
                position = new Position(
                        CatalogReader.whole(sql),
                        sql
                                .list("SELECT token FROM commits ORDER BY number DESC LIMIT 1", row -> row.getLong(1))
                                .stream()
                                .findFirst()
                                .orElse(0L));
            } else if (log.size() > 1) {
                position = new Position(
                        CatalogReader.after(from.state(), touched.get(), sql),
                        log.get(log.size() - 1).token());
            }
            return position;
        } finally {
            lock.unlock();
        }
    }

    private static Optional<Touched> touchedSince(Position from, List<Entry> log) throws IOException {
        if (log.isEmpty() || log.size() == Touched.MOST_KEYS || log.get(0).token() != from.token()) {
            return Optional.empty();
        }
        Touched all = Touched.nothing();
        for (Entry entry : log.subList(1, log.size())) {
            if (entry.touched() == null || all.size() > Touched.MOST_KEYS) {
                return Optional.empty();
            }
            all.addEncoded(entry.touched());
        }
        return Optional.of(all);
    }

    /** Moves past a commit of this frontend, unless a look has found it first. */
    void advance(Position from, Position to) {
        lock.lock();
        try {
            if (position.token() == from.token()) {
                position = to;
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        reads.close();
    }
}
