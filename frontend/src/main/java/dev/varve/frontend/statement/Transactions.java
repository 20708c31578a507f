package dev.varve.frontend.statement;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.statement.state.Variables;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Loads;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.Transaction;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.TransactionStatement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A connection's transactions, one after another: when each begins and how it ends. Also its table locks. */
public final class Transactions {
    private static final String ROW_LOCK_WAIT = "innodb_lock_wait_timeout";

    private final Catalog catalog;
    private final Loads loads;
    private final Commits commits;
    private final TableLocks.Owner owner = new TableLocks.Owner();
    private volatile @Nullable Transaction open;
    private @Nullable LockedTables locked;

    /** The variables of the next transaction alone, after SET TRANSACTION. */
    private @Nullable Variables next;

    /** A transaction was rolled back for being idle, and its client has not been told. */
    private volatile boolean expired;

    public Transactions(Catalog catalog, Loads loads, Commits commits) {
        this.catalog = catalog;
        this.loads = loads;
        this.commits = commits;
    }

    public boolean isOpen() {
        return open != null;
    }

    /** Clients skip COMMIT if told that no transaction is open, and would so never learn that theirs expired. */
    public boolean seemsOpen() {
        return open != null || expired;
    }

    public boolean holdsAnything() {
        return locked != null
                || Optional.ofNullable(open).filter(Transaction::holdsAnything).isPresent();
    }

    public void expire() {
        abandon();
        expired = true;
    }

    public boolean takeExpiry() {
        boolean was = expired;
        expired = false;
        return was;
    }

    /** The one state that the connection's statements read, if they do not each take the newest. */
    public Optional<CatalogState> pinnedState() {
        return lockedSnapshot().or(() -> Optional.ofNullable(open).flatMap(Transaction::pinnedState));
    }

    public void setNext(UnaryOperator<Variables> change, Variables session) {
        if (open != null) {
            throw ErrorCode.TRANSACTION_IN_PROGRESS.error(
                    "Transaction characteristics can't be changed while a transaction is in progress");
        }
        next = change.apply(Objects.requireNonNullElse(next, session));
    }

    /** What a statement that uses tables sees, given the newest state. With autocommit off, it begins a transaction. */
    public CatalogState enter(CatalogState newest, Variables variables) {
        beginUnlessAutocommit(variables);
        next = null;
        return view(newest);
    }

    /** As {@link #enter}, but begins nothing. */
    public CatalogState view(CatalogState newest) {
        Transaction now = open;
        return lockedSnapshot().orElseGet(() -> now == null ? newest : now.view(newest));
    }

    /** START TRANSACTION, which commits the one before and lifts table locks. */
    public void begin(Request request, boolean consistentSnapshot, boolean readOnly) {
        commit(request);
        unlock();
        Transaction begun = begin(request.variables(), consistentSnapshot, readOnly);
        if (consistentSnapshot) {
            begun.view(catalog.current());
        }
    }

    /** Ends the open transaction, and begins one of the same kind. */
    public void chain(Runnable ending, Variables variables) {
        Transaction before = open;
        ending.run();
        unlock();
        open = before == null ? begin(variables, false, false) : before.successor();
    }

    public void savepoint(String name, Variables variables) {
        beginUnlessAutocommit(variables);
        Optional.ofNullable(open).ifPresent(now -> now.savepoint(name));
    }

    public void rollbackTo(String savepoint) {
        holding(savepoint).rollbackTo(savepoint);
    }

    public void release(String savepoint) {
        holding(savepoint).release(savepoint);
    }

    public void unlockTables(Request request) {
        if (locked != null) {
            commit(request);
            unlock();
        }
    }

    public void add(List<Pending> work) {
        requireNonNull(open).add(work);
    }

    public void catchUpWithCompaction(Table table) {
        Optional.ofNullable(open).ifPresent(now -> now.catchUpWithCompaction(table));
    }

    /** A transaction that keeps others waiting waits no longer than they do, so that a deadlock between frontends ends. */
    public TableLocks.Asker asker(Request request) {
        return asker(
                request,
                Optional.ofNullable(open).filter(Transaction::holdsLocks).isPresent()
                        ? ROW_LOCK_WAIT
                        : "lock_wait_timeout");
    }

    private TableLocks.Asker asker(Request request, String patience) {
        return new TableLocks.Asker(
                owner, seconds(request, patience), seconds(request, ROW_LOCK_WAIT), request.cancellation()::check);
    }

    private static Duration seconds(Request request, String variable) {
        return Duration.ofSeconds(
                Math.min(Integer.MAX_VALUE, request.variables().limit(variable).orElse(Long.MAX_VALUE)));
    }

    /** For a locking read. Outside a transaction, it only waits for the locks. */
    public void lockRows(List<Table> tables, TableLocks.Mode mode, boolean waits, Request request) {
        beginUnlessAutocommit(request.variables());
        TableLocks.Asker asker = waits
                ? asker(request, ROW_LOCK_WAIT)
                : new TableLocks.Asker(owner, Duration.ZERO, request.cancellation()::check);
        TableLocks.Hold hold = catalog.locks()
                .tryAcquire(
                        asker,
                        tables.stream()
                                .map(table -> new TableLocks.Lock(table.id(), mode))
                                .toList())
                .orElseThrow(
                        () -> waits
                                ? TableLocks.timedOut()
                                : ErrorCode.LOCK_NOWAIT.error(
                                        "Statement aborted because lock(s) could not be acquired immediately and NOWAIT is set."));
        Optional.ofNullable(open).ifPresentOrElse(now -> now.keep(hold), hold::close);
    }

    /** Fails if the one state that the connection reads lacks a commit to a table. */
    public void checkSeesNewest(Table newest) {
        Partitions seen = pinnedState()
                .map(state -> state.snapshot()
                        .findTable(newest.id())
                        .map(Table::partitions)
                        .orElse(Partitions.EMPTY))
                .orElse(newest.partitions());
        if (!seen.equals(newest.partitions()) && !versions(seen).equals(versions(newest.partitions()))) {
            throw ErrorCode.CONFLICT.error("Table '" + newest.name()
                    + "' has changed since this transaction's snapshot; try restarting transaction");
        }
    }

    private static Map<Long, Long> versions(Partitions partitions) {
        return partitions.unordered().stream().collect(Collectors.toMap(Partition::id, Partition::version));
    }

    public void commit(Request request) {
        if (open != null) {
            TableLocks.Asker asker = asker(request);
            end(now -> now.commit(asker));
        }
    }

    public void rollback() {
        end(Transaction::rollback);
    }

    /** Lets go of everything, as when the connection is reset or lost. */
    public void abandon() {
        expired = false;
        next = null;
        unlock();
        rollback();
    }

    public void checkLocked(Table written) {
        Optional.ofNullable(locked).ifPresent(tables -> tables.checkWritable(written));
    }

    /** Extends LOCK TABLES to the table that a rewrite is about to put in the place of another. */
    public void lockSuccessor(Table table, long successorId, Request request) {
        Optional.ofNullable(locked).ifPresent(tables -> tables.extend(table, successorId, asker(request)));
    }

    /** Commits, as every statement does that changes a definition. */
    public void beforeDefinition(Request request) {
        checkWritable(request.variables());
        if (lockedSnapshot().isPresent()) {
            throw ErrorCode.TABLE_LOCKED_FOR_READ.error(
                    "Tables are locked with a READ lock, so no definition can change before UNLOCK TABLES");
        }
        commit(request);
    }

    public void checkWritable(Variables variables) {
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

    /** LOCK TABLES, which commits first. It begins again if a name has passed to another table during the wait. */
    public void lockTables(TransactionStatement.LockTables statement, Scope scope) {
        commit(scope.committed());
        unlock();
        scope.repin();
        while (locked == null) {
            Request request = scope.committed();
            LockedTables tables = new LockedTables(statement, catalog, request.view(), asker(request));
            try {
                scope.repin();
                locked = tables.areNamedIn(scope.committed().view()) ? tables : null;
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
                catalog,
                loads,
                commits,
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

    /** Shows the open transaction a temporary table that has just been made. */
    public void adopt(Table temporary) {
        Optional.ofNullable(open).ifPresent(now -> now.adopt(temporary));
    }

    /** Takes the work on a temporary table that is being dropped out of the open transaction. */
    public void forget(Table temporary) {
        Optional.ofNullable(open).ifPresent(now -> now.forget(temporary));
    }
}
