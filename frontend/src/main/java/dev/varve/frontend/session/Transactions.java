package dev.varve.frontend.session;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.load.Pending;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.TransactionStatement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A connection's transactions, one after another: when each begins and how it ends. Also its table locks. */
final class Transactions {
    private final Services services;
    private final TableLocks.Owner owner = new TableLocks.Owner();
    private volatile @Nullable Transaction open;
    private @Nullable LockedTables locked;

    /** The variables of the next transaction alone, after SET TRANSACTION. */
    private @Nullable Variables next;

    /** A transaction was rolled back for being idle, and its client has not been told. */
    private volatile boolean expired;

    Transactions(Services services) {
        this.services = services;
    }

    boolean isOpen() {
        return open != null;
    }

    /** Clients skip COMMIT if told that no transaction is open, and would so never learn that theirs expired. */
    boolean seemsOpen() {
        return open != null || expired;
    }

    boolean holdsAnything() {
        return locked != null
                || Optional.ofNullable(open).filter(Transaction::holdsFiles).isPresent();
    }

    void expire() {
        abandon();
        expired = true;
    }

    boolean takeExpiry() {
        boolean was = expired;
        expired = false;
        return was;
    }

    /** The one state that the connection's statements read, if they do not each take the newest. */
    Optional<CatalogState> pinnedState() {
        return lockedSnapshot().or(() -> Optional.ofNullable(open).flatMap(Transaction::pinnedState));
    }

    void setNext(UnaryOperator<Variables> change, Variables session) {
        if (open != null) {
            throw ErrorCode.TRANSACTION_IN_PROGRESS.error(
                    "Transaction characteristics can't be changed while a transaction is in progress");
        }
        next = change.apply(Objects.requireNonNullElse(next, session));
    }

    /** What a statement that uses tables sees, given the newest state. With autocommit off, it begins a transaction. */
    CatalogState enter(CatalogState newest, Variables variables) {
        beginUnlessAutocommit(variables);
        next = null;
        return view(newest);
    }

    /** As {@link #enter}, but begins nothing. */
    CatalogState view(CatalogState newest) {
        Transaction now = open;
        return lockedSnapshot().orElseGet(() -> now == null ? newest : now.view(newest));
    }

    void run(TransactionStatement statement, StatementScope scope) {
        StatementContext context = scope.committed();
        Variables variables = context.variables(false);
        if (statement instanceof TransactionStatement.Begin begin) {
            commit(context);
            unlock();
            Transaction begun = begin(variables, begin.consistentSnapshot(), begin.readOnly());
            if (begin.consistentSnapshot()) {
                begun.view(services.catalog().current());
            }
        } else if (statement instanceof TransactionStatement.Commit) {
            commit(context);
        } else if (statement instanceof TransactionStatement.Rollback) {
            rollback();
        } else if (statement instanceof TransactionStatement.Chained chained) {
            Transaction before = open;
            run(chained.ending(), scope);
            unlock();
            open = before == null ? begin(variables, false, false) : before.successor();
        } else if (statement instanceof TransactionStatement.Savepoint savepoint) {
            beginUnlessAutocommit(variables);
            Optional.ofNullable(open).ifPresent(now -> now.savepoint(savepoint.name()));
        } else if (statement instanceof TransactionStatement.RollbackTo to) {
            holding(to.savepoint()).rollbackTo(to.savepoint());
        } else if (statement instanceof TransactionStatement.ReleaseSavepoint release) {
            holding(release.name()).release(release.name());
        } else if (statement instanceof TransactionStatement.LockTables lock) {
            commit(context);
            unlock();
            lock(lock, scope);
        } else if (statement instanceof TransactionStatement.UnlockTables && locked != null) {
            commit(context);
            unlock();
        }
    }

    void add(List<Pending> work) {
        requireNonNull(open).add(work);
    }

    void catchUpWithCompaction(Table table) {
        Optional.ofNullable(open).ifPresent(now -> now.catchUpWithCompaction(table));
    }

    TableLocks.Asker asker(StatementContext context) {
        return new TableLocks.Asker(
                owner,
                Duration.ofSeconds(
                        context.variables(false).limit("lock_wait_timeout").orElseThrow()),
                context.cancellation()::check);
    }

    void commit(StatementContext context) {
        end(now -> now.commit(asker(context)));
    }

    void rollback() {
        end(Transaction::rollback);
    }

    /** Lets go of everything, as when the connection is reset or lost. */
    void abandon() {
        expired = false;
        next = null;
        unlock();
        rollback();
    }

    void checkLocked(Table written) {
        Optional.ofNullable(locked).ifPresent(tables -> tables.checkWritable(written));
    }

    /** Extends LOCK TABLES to the table that a rewrite is about to put in the place of another. */
    void lockSuccessor(Table table, long successorId, StatementContext context) {
        Optional.ofNullable(locked).ifPresent(tables -> tables.extend(table, successorId, asker(context)));
    }

    /** Commits, as every statement does that changes a definition. */
    void beforeDefinition(StatementContext context) {
        checkWritable(context.variables(false));
        if (lockedSnapshot().isPresent()) {
            throw ErrorCode.TABLE_LOCKED_FOR_READ.error(
                    "Tables are locked with a READ lock, so no definition can change before UNLOCK TABLES");
        }
        commit(context);
    }

    void checkWritable(Variables variables) {
        Transaction now = open;
        if (now != null
                ? now.isReadOnly()
                : Objects.requireNonNullElse(next, variables).isOn(SystemVariable.READ_ONLY)) {
            throw ErrorCode.READ_ONLY_TRANSACTION.error("Cannot execute statement in a READ ONLY transaction.");
        }
    }

    private Optional<CatalogState> lockedSnapshot() {
        return Optional.ofNullable(locked).flatMap(LockedTables::snapshot);
    }

    /** Begins again if a name has passed to another table during the wait. */
    private void lock(TransactionStatement.LockTables statement, StatementScope scope) {
        scope.repin();
        while (locked == null) {
            StatementContext context = scope.committed();
            LockedTables tables = new LockedTables(statement, services.catalog(), context, asker(context));
            try {
                scope.repin();
                locked = tables.areNamedIn(scope.committed()) ? tables : null;
            } finally {
                if (locked == null) {
                    tables.close();
                }
            }
        }
    }

    private void unlock() {
        Optional.ofNullable(locked).ifPresent(LockedTables::close);
        locked = null;
    }

    private Transaction holding(String savepoint) {
        return Optional.ofNullable(open).orElseThrow(() -> Transaction.noSavepoint(savepoint));
    }

    private void beginUnlessAutocommit(Variables variables) {
        if (open == null && !variables.isOn(SystemVariable.AUTOCOMMIT)) {
            begin(variables, false, false);
        }
    }

    private Transaction begin(Variables session, boolean oneSnapshot, boolean readOnly) {
        Variables variables = Objects.requireNonNullElse(next, session);
        next = null;
        Transaction begun = new Transaction(
                services,
                oneSnapshot || variables.text(SystemVariable.ISOLATION).equals("REPEATABLE-READ"),
                readOnly || variables.isOn(SystemVariable.READ_ONLY));
        open = begun;
        return begun;
    }

    private void end(Consumer<Transaction> ending) {
        Transaction now = open;
        open = null;
        if (now != null) {
            ending.accept(now);
        }
    }
}
