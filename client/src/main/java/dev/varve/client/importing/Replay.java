package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.binlog.Binlog;
import dev.varve.client.binlog.Ddl;
import dev.varve.client.binlog.Logged;
import dev.varve.client.binlog.Position;
import dev.varve.client.binlog.RowEvent;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;

/** Applies the binlog to the tables that are followed, from the ledger's position up to the next thing that is not a row. */
final class Replay {
    /** A commit holds what arrives within the first of these, and under load what is read within the second. */
    private static final Duration GATHER = Duration.ofMillis(200);

    private static final Duration LONGEST = Duration.ofSeconds(2);

    private final Following following;
    private final Ledger ledger;
    private final Set<String> followed;
    private final Changes changes;

    /** The tables that the source's present transaction has changed. */
    private final Set<String> touched = new TreeSet<>();

    private long rows;

    Replay(Following following) throws SQLException {
        this.following = following;
        ledger = following.ledger();
        followed = ledger.followed().keySet();
        changes = new Changes(ledger.followed(), following.target(), following.server(), following.choices());
    }

    /** Up to a position before which no DDL changes a followed table. False if it has had to make more tables stale. */
    boolean through(Binlog log, Position end) throws SQLException, IOException, InterruptedException {
        ledger.begin();
        while (log.position().isBefore(end)) {
            if (!take(log, log.next())) {
                return false;
            }
        }
        changes.flush();
        ledger.commit(end);
        return true;
    }

    /** Returns after DDL, or when tables have become stale. */
    void follow(Binlog log, Progress progress) throws SQLException, IOException, InterruptedException {
        long behind = log.position().isBefore(following.server().end()) ? -1 : 0;
        long written = -1;
        long lastCommit = 0;
        long firstRow = 0;
        long committedRows = 0;
        ledger.begin();
        while (true) {
            Position before = log.position();
            boolean wasInTransaction = log.inTransaction();
            Logged event = log.next();
            long now = System.nanoTime();
            firstRow = rows == committedRows ? now : firstRow;
            if (!take(log, event)) {
                return;
            }
            if (event instanceof Logged.Statement statement) {
                Ddl ddl = following.meaning(statement);
                Set<String> names = following.changedBy(ddl, followed);
                if (!names.isEmpty()) {
                    define(ddl, names, wasInTransaction, before, log.position());
                    return;
                }
            }
            if (log.inTransaction()) {
                continue;
            } else if (event == Logged.Mark.IDLE) {
                behind = 0;
            } else if (log.time() > 0) {
                behind = Math.max(0, following.server().now() - log.time());
            }
            Duration age = Duration.ofNanos(now - firstRow);
            boolean isDue = rows > committedRows
                    ? age.compareTo(LONGEST) > 0 || event == Logged.Mark.IDLE || !log.awaits(GATHER.minus(age))
                    : behind >= 0
                            && (written < 0
                                    || (written > 1 && behind <= 1)
                                    || now - lastCommit > Ledger.BEAT.toNanos());
            if (isDue) {
                changes.flush();
                behind = rows > committedRows && event != Logged.Mark.IDLE
                        ? Math.max(0, following.server().now() - log.time())
                        : behind;
                ledger.commit(log.position(), behind);
                ledger.begin();
                written = behind;
                committedRows = rows;
                lastCommit = System.nanoTime();
            }
            if (written >= 0) {
                progress.state(following.target().database() + ": " + written + " s behind MySQL, "
                        + Progress.count(committedRows, "row") + " changed");
            }
        }
    }

    /** DDL inside a transaction is a CREATE TABLE with its rows. The copy then begins at the last commit. */
    private void define(Ddl ddl, Set<String> names, boolean inTransaction, Position before, Position after)
            throws SQLException {
        if (!inTransaction) {
            changes.flush();
            ledger.commit(before);
        }
        if (inTransaction || !new InPlace(following).apply(ddl, names, after)) {
            following.copyLater(names);
        }
    }

    /** False if the transaction on Varve is given up. */
    private boolean take(Binlog log, Logged event) throws SQLException {
        if (event instanceof RowEvent changed && changes.follows(changed.table())) {
            touched.add(changed.table().table());
            rows += changes.add(changed);
        } else if (event == Logged.Mark.UNDONE && !touched.isEmpty()) {
            following.copyLater(touched);
            return false;
        } else if (event == Logged.Mark.PREPARED && !touched.isEmpty()) {
            throw stop(
                    log,
                    "an XA transaction on " + String.join(", ", touched)
                            + ", which cannot be followed; leave such tables out with --tables, or commit in one phase");
        } else if (event instanceof Logged.Unreadable unreadable) {
            throw stop(log, unreadable.cause());
        } else if (event instanceof Logged.Statement statement) {
            Ddl ddl = following.meaning(statement);
            if (ddl == Ddl.Plain.WRITES_ROWS) {
                throw stop(log, "a statement in place of its rows; set binlog_format = 'ROW' for every session");
            } else if (ddl == Ddl.Plain.DROPS_DATABASE) {
                throw stop(
                        log,
                        "a DROP DATABASE, and the copy is kept as it was before; make the database again in MySQL");
            }
        }
        if (!log.inTransaction()) {
            touched.clear();
        }
        return true;
    }

    private static Failure stop(Binlog log, String cause) {
        return new Failure("Near " + log.position() + " the binlog has " + cause + ". Then run with --copy-again");
    }
}
