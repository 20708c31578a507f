package dev.varve.frontend.catalog.sql;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Edit;
import dev.varve.frontend.catalog.Journal;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.version.VersionLog;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The journal of a catalog that several frontends share. A turn is a transaction under the {@link HeadLock}, so changes never run
 * twice and never conflict with the database.
 *
 * <p>When a COMMIT gets no answer, the journal takes the lock again, which waits for that transaction to end, and looks for its
 * token in {@code commits}. The outcome is unknown only if the database stays away, or has been away for so long that the row is gone.
 */
public final class SharedJournal implements Journal {
    private static final int LOOKS_AFTER_LOST_COMMIT = 3;
    private static final SecureRandom TOKENS = new SecureRandom();

    private final CatalogDatabase database;
    private final HeadLock head;
    private final Follower follower;
    private final Pins pins = new Pins();
    private final Membership membership;
    private final SqlMail mail;
    private final String storeId;
    private volatile boolean inDoubt;

    private SharedJournal(
            CatalogDatabase database, HeadLock head, Follower follower, Clock clock, Consumer<String> check) {
        this.database = database;
        this.head = head;
        this.follower = follower;
        this.mail = new SqlMail(new CatalogConnection(() -> database.connect(false)), pins);
        this.membership = new Membership(head, follower, pins, mail, clock);
        this.storeId = start(head, check);
        membership.heartbeat();
    }

    /** Joins the frontends of a catalog, making it if the database is empty. {@code timeZone} is only for a new one. */
    public static SharedJournal open(CatalogDatabase database, String timeZone, Clock clock) {
        return open(database, timeZone, clock, storeId -> {});
    }

    /** {@code check} is given the store's id before anything shows that the catalog was used. */
    public static SharedJournal open(CatalogDatabase database, String timeZone, Clock clock, Consumer<String> check) {
        HeadLock head = prepare(database, timeZone);
        Follower follower = null;
        try {
            follower = new Follower(new CatalogConnection(() -> database.connect(false)));
            return new SharedJournal(database, head, follower, clock, check);
        } catch (RuntimeException failure) {
            Optional.ofNullable(follower).ifPresent(Follower::close);
            head.close();
            throw failure;
        }
    }

    /**
     * Stores a whole state, as that of the installation {@code storeId}, in a database that no frontend has used. Repeating it does
     * nothing, since a frontend may have started meanwhile.
     *
     * @param first puts the state's files in place
     */
    public static void fill(CatalogDatabase database, CatalogState state, String storeId, Runnable first) {
        try (HeadLock head = prepare(database, state.timeZone())) {
            try (HeadLock.Held held = head.acquire()) {
                if (storeId(held.sql()).equals(storeId)) {
                    return;
                }
                requireUnused(database, held.sql());
            }
            first.run();
            try (HeadLock.Held held = head.acquire()) {
                requireUnused(database, held.sql());
                CatalogWriter.write(held.sql(), 0, state, WholeState.edits(state));
                held.sql().update("UPDATE head SET store_id = ?", storeId);
                startLog(held.sql());
                held.commit();
            }
        } catch (SQLException failure) {
            throw Statements.failed("write", failure);
        }
    }

    private static void requireUnused(CatalogDatabase database, Statements sql) throws SQLException {
        if (!sql.list("SELECT 1 FROM commits LIMIT 1", row -> true).isEmpty()) {
            throw ErrorCode.INVALID.error("The catalog " + database + " has been used; restore into an empty database");
        }
    }

    private static HeadLock prepare(CatalogDatabase database, String timeZone) {
        CatalogConnection writes = new CatalogConnection(() -> database.connect(true));
        try {
            Migrator.prepare(database, writes, timeZone, true);
        } catch (RuntimeException failure) {
            writes.close();
            throw failure;
        }
        return new HeadLock(writes);
    }

    /** Returns the store's id. */
    private static String start(HeadLock head, Consumer<String> check) {
        try (HeadLock.Held held = head.acquire()) {
            String id = storeId(held.sql());
            check.accept(id);
            startLog(held.sql());
            held.commit();
            return id;
        } catch (SQLException failure) {
            throw Statements.failed("open", failure);
        }
    }

    private static void startLog(Statements sql) throws SQLException {
        sql.update(
                "INSERT INTO commits SELECT last_commit, ?, NULL FROM head WHERE last_commit NOT IN (SELECT number FROM commits)",
                TOKENS.nextLong());
    }

    private static String storeId(Statements sql) throws SQLException {
        return sql.list("SELECT store_id FROM head", row -> row.getString(1)).get(0);
    }

    /** Where clients reach this frontend, for SHOW FRONTENDS. */
    public void announce(String address) {
        membership.setAddress(address);
        membership.heartbeat();
    }

    @Override
    public String storeId() {
        return storeId;
    }

    @Override
    public Pins pins() {
        return pins;
    }

    @Override
    public Peers peers() {
        return membership;
    }

    @Override
    public CatalogState current() {
        return follower.position().state();
    }

    @Override
    public void refresh() {
        if (!follower.refresh(pins.term())) {
            // Until it has joined again, its pins would protect nothing.
            membership.locked(sql -> true);
        }
    }

    @Override
    public boolean inDoubt() {
        return inDoubt;
    }

    @Override
    public VersionLog versions() {
        return SqlVersionLog.open(database);
    }

    @Override
    public Turn begin() {
        Membership.Entered entered = membership.enter();
        return new Turn() {
            @Override
            public CatalogState state() {
                return entered.position().state();
            }

            @Override
            public void finish(CatalogState next, List<Edit> edits) {
                head.withoutOthers(() -> write(
                        entered.held(), entered.position(), new Follower.Position(next, TOKENS.nextLong()), edits));
                inDoubt = false;
            }

            @Override
            public void close() {
                entered.held().close();
            }
        };
    }

    private void write(HeadLock.Held held, Follower.Position from, Follower.Position to, List<Edit> edits) {
        boolean changes = to.state().commit() != from.state().commit();
        try {
            if (!changes) {
                held.commit();
                return;
            }
            CatalogWriter.write(held.sql(), from.state().commit(), to.state(), edits);
            held.sql()
                    .update(
                            "INSERT INTO commits VALUES (?, ?, ?)",
                            to.state().commit(),
                            to.token(),
                            Touched.encode(edits));
        } catch (SQLException failure) {
            throw Statements.failed("write", failure);
        }
        try {
            held.commit();
            follower.advance(from, to);
        } catch (SQLException loss) {
            held.close();
            if (!wasStored(to, loss)) {
                throw Statements.failed("write", loss);
            }
        }
    }

    private boolean wasStored(Follower.Position written, SQLException loss) {
        long number = written.state().commit();
        inDoubt = true;
        for (int look = 0; look < LOOKS_AFTER_LOST_COMMIT; look++) {
            List<Long> tokens;
            try {
                tokens = membership.locked(sql -> sql.list(
                        "SELECT token FROM commits WHERE number <= ? ORDER BY number DESC LIMIT 1",
                        row -> row.getLong(1),
                        number));
            } catch (VarveException stillAway) {
                loss.addSuppressed(stillAway);
                continue;
            }
            inDoubt = false;
            if (tokens.isEmpty()) {
                break;
            }
            return tokens.get(0) == written.token();
        }
        throw ErrorCode.COMMIT_OUTCOME_UNKNOWN.error(
                "Got error during COMMIT, so its outcome is unknown: "
                        + Statements.failed("write", loss).getMessage(),
                loss);
    }

    @Override
    public void close() {
        try (head;
                follower;
                mail) {
            membership.leave();
        }
    }
}
