package dev.varve.frontend.catalog.sql;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Version;
import dev.varve.frontend.catalog.Adjustment;
import dev.varve.frontend.catalog.Mail;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.TableLocks;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This frontend's row in {@code frontends}, which is its lease on pins, table locks and, for one frontend, the background work.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Rows change only under the {@link HeadLock}, and each transaction there begins by counting up its own frontend's beat. One
 *       that finds its row gone starts a new term before it does anything else. That is the fence.
 *   <li>A frontend deletes the row of another whose beat has stood still for {@link #PATIENCE_BEATS} of its own heartbeats.
 *       No clocks are compared, and while the database is down nobody's lease runs out.
 *   <li>{@code pinned_commit} is never above what a reader on that frontend has pinned or will pin, within one term.
 *   <li>What a transaction has read is believed only once it has committed.
 * </ul>
 */
final class Membership implements Peers {
    static final int PATIENCE_BEATS = 15;

    private static final Logger LOG = LoggerFactory.getLogger(Membership.class);

    interface Work<T> {
        T with(Statements sql) throws SQLException;
    }

    /** A transaction under the lock, as a member, on the newest state. */
    record Entered(HeadLock.Held held, Follower.Position position) {}

    private record Row(Member member, String version, long beat, long seen, long pinned) {}

    private record Silence(long beat, int heartbeats) {}

    private record Standing(List<Member> members, long horizon) {}

    private final HeadLock head;
    private final Follower follower;
    private final Pins pins;
    private final Claims claims;
    private final Mail mail;
    private final Clock clock;
    private volatile String address = "";
    private volatile int slot = -1;
    private volatile Standing standing = new Standing(List.of(), 0);

    /** Confined to the thread of the heartbeat. */
    private Map<String, Silence> silences = Map.of();

    Membership(HeadLock head, Follower follower, Pins pins, Mail mail, Clock clock) {
        this.mail = mail;
        this.head = head;
        this.follower = follower;
        this.pins = pins;
        this.claims = new Claims(pins, follower);
        this.clock = clock;
    }

    void setAddress(String shown) {
        address = shown;
    }

    Entered enter() {
        HeadLock.Held held = null;
        try {
            held = head.acquire();
            Follower.Position position = follower.catchUp(held.sql());
            if (held.sql().update("UPDATE frontends SET beat = beat + 1 WHERE id = ?", pins.term()) == 0) {
                join(held.sql(), position.state().commit());
            }
            claims.review(held.sql());
            Entered entered = new Entered(held, position);
            held = null;
            return entered;
        } catch (SQLException | IOException failure) {
            throw Statements.failed("write", failure);
        } finally {
            if (held != null) {
                held.close();
            }
        }
    }

    <T> T locked(Work<T> work) {
        try (HeadLock.Held held = enter().held()) {
            T result = work.with(held.sql());
            held.commit();
            return result;
        } catch (SQLException failure) {
            throw Statements.failed("write", failure);
        }
    }

    private void join(Statements sql, long commit) throws SQLException {
        if (slot >= 0) {
            LOG.warn("The other frontends had given this one up; its open loads, table locks and snapshots are void");
            pins.beginTerm();
        }
        List<Row> rows = read(sql);
        if (rows.isEmpty() && slot < 0) {
            sql.update("DELETE FROM adjustments");
        }
        for (Row other : rows) {
            if (!other.version().equals(Version.NUMBER)) {
                throw ErrorCode.INVALID.error(
                        "The frontend at " + other.member().address() + " runs Varve " + other.version()
                                + ", and this one " + Version.NUMBER + "; stop all frontends to upgrade");
            }
        }
        slot = IntStream.range(0, SLOTS)
                .filter(free -> rows.stream().noneMatch(row -> row.member().slot() == free))
                .findFirst()
                .orElseThrow(() -> ErrorCode.OUT_OF_RESOURCES.error(
                        "Too many frontends share this catalog: the limit is " + SLOTS));
        sql.update(
                "INSERT INTO frontends VALUES (?, ?, ?, ?, ?, FALSE, 0, ?, ?)",
                pins.term(),
                slot,
                address,
                Version.NUMBER,
                clock.millis(),
                commit,
                pins.oldest(commit));
    }

    @Override
    public void heartbeat() {
        // A long catching up should not hold the lock.
        follower.refresh(pins.term());
        Standing next = locked(sql -> {
            long commit = follower.position().state().commit();
            List<Row> alive = evictSilent(sql, read(sql));
            boolean leads = alive.stream().noneMatch(row -> row.member().leads() && !isSelf(row));
            sql.update(
                    "UPDATE frontends SET address = ?, leads = ?, seen_commit = ?, pinned_commit = ? WHERE id = ?",
                    address,
                    leads,
                    commit,
                    pins.oldest(commit),
                    pins.term());
            List<Row> others = alive.stream().filter(row -> !isSelf(row)).toList();
            sql.update(
                    "DELETE FROM commits WHERE number < ?",
                    others.stream().mapToLong(Row::seen).reduce(commit, Math::min));
            return new Standing(
                    read(sql).stream().map(Row::member).toList(),
                    others.stream().mapToLong(Row::pinned).reduce(commit, Math::min));
        });
        boolean led = leads();
        standing = next;
        if (leads() && !led) {
            LOG.info("This frontend now runs retention and compaction");
        }
    }

    private List<Row> evictSilent(Statements sql, List<Row> rows) throws SQLException {
        Map<String, Silence> next = new HashMap<>();
        List<Row> alive = new ArrayList<>();
        for (Row row : rows) {
            Silence before = silences.get(row.member().id());
            Silence now = new Silence(
                    row.beat(),
                    before == null || before.beat() != row.beat() || isSelf(row) ? 0 : before.heartbeats() + 1);
            if (now.heartbeats() < PATIENCE_BEATS) {
                next.put(row.member().id(), now);
                alive.add(row);
            } else {
                delete(sql, row.member().id());
                LOG.warn("The frontend at {} was lost", row.member().address());
            }
        }
        silences = next;
        return alive;
    }

    /** Gives up the lease at once. If that fails, it runs out. */
    void leave() {
        try {
            locked(sql -> delete(sql, pins.term()));
        } catch (VarveException unreachable) {
            LOG.warn("The other frontends cannot be told that this one stops: {}", unreachable.getMessage());
        }
    }

    private static int delete(Statements sql, String frontend) throws SQLException {
        sql.update("DELETE FROM claims WHERE frontend = ?", frontend);
        return sql.update("DELETE FROM frontends WHERE id = ?", frontend);
    }

    private boolean isSelf(Row row) {
        return row.member().id().equals(pins.term());
    }

    private static List<Row> read(Statements sql) throws SQLException {
        return sql.list(
                "SELECT * FROM frontends ORDER BY slot",
                row -> new Row(
                        member(row),
                        row.getString("version"),
                        row.getLong("beat"),
                        row.getLong("seen_commit"),
                        row.getLong("pinned_commit")));
    }

    static Member member(ResultSet row) throws SQLException {
        return new Member(
                row.getString("id"),
                row.getInt("slot"),
                row.getString("address"),
                row.getBoolean("leads"),
                Instant.ofEpochMilli(row.getLong("joined_at")));
    }

    @Override
    public Mail mail() {
        return mail;
    }

    @Override
    public void share(List<Adjustment> adjustments) {
        locked(sql -> {
            long number = sql.list("SELECT COALESCE(MAX(number), 0) FROM adjustments", row -> row.getLong(1))
                    .get(0);
            for (Adjustment each : adjustments) {
                sql.update(
                        "DELETE FROM adjustments WHERE kind = ? AND name = ?",
                        each.kind().name(),
                        each.name());
                sql.update(
                        "INSERT INTO adjustments VALUES (?, ?, ?, ?)",
                        ++number,
                        each.kind().name(),
                        each.name(),
                        each.value());
            }
            return number;
        });
    }

    @Override
    public SortedMap<Long, Adjustment> adjustments() {
        return follower.read(connection -> {
            SortedMap<Long, Adjustment> all = new TreeMap<>();
            try (Statements sql = new Statements(connection)) {
                sql.each(
                        "SELECT * FROM adjustments",
                        row -> all.put(
                                row.getLong("number"),
                                new Adjustment(
                                        Adjustment.Kind.valueOf(row.getString("kind")),
                                        row.getString("name"),
                                        row.getString("setting"))));
            }
            return all;
        });
    }

    @Override
    public boolean arePossible() {
        return true;
    }

    @Override
    public List<Member> members() {
        return standing.members();
    }

    @Override
    public int slot() {
        return slot;
    }

    @Override
    public boolean leads() {
        return standing.members().stream()
                .anyMatch(member -> member.leads() && member.id().equals(pins.term()));
    }

    @Override
    public long horizon() {
        return standing.horizon();
    }

    @Override
    public Predicate<String> sweptWriters() {
        List<String> others = locked(sql -> read(sql).stream()
                .filter(row -> !isSelf(row))
                .map(row -> row.member().id())
                .toList());
        return leads()
                ? writer -> others.stream().noneMatch(writer::startsWith)
                : writer -> writer.startsWith(pins.process());
    }

    @Override
    public Claim claim(Set<TableLocks.Lock> locks) {
        return claims.claim(locks, this);
    }

    @Override
    public boolean contest(Set<TableLocks.Lock> locks) {
        return claims.contest(locks);
    }
}
