package dev.varve.frontend.session;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.config.Setting;
import dev.varve.frontend.load.Pending;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.TransactionStatement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection's transactions, one after another: when each begins and how it ends. Also its table locks. */
final class Transactions {
    private final Services services;
    private final TableLocks.Owner owner = new TableLocks.Owner();
    private volatile @Nullable Transaction open;
    private @Nullable LockedTables locked;

    Transactions(Services services) {
        this.services = services;
    }

    boolean isOpen() {
        return open != null;
    }

    /** What a statement that uses tables sees, given the newest state. With autocommit off, it begins a transaction. */
    CatalogState enter(CatalogState newest, Variables variables) {
        beginUnlessAutocommit(variables);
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
            commit();
            unlock();
            Transaction begun = begin(variables, begin.consistentSnapshot(), begin.readOnly());
            if (begin.consistentSnapshot()) {
                begun.view(services.catalog().current());
            }
        } else if (statement instanceof TransactionStatement.Commit) {
            end(now -> now.commit(asker(context.cancellation())));
        } else if (statement instanceof TransactionStatement.Rollback) {
            rollback();
        } else if (statement instanceof TransactionStatement.Savepoint savepoint) {
            beginUnlessAutocommit(variables);
            Optional.ofNullable(open).ifPresent(now -> now.savepoint(savepoint.name()));
        } else if (statement instanceof TransactionStatement.RollbackTo to) {
            holding(to.savepoint()).rollbackTo(to.savepoint());
        } else if (statement instanceof TransactionStatement.ReleaseSavepoint release) {
            holding(release.name()).release(release.name());
        } else if (statement instanceof TransactionStatement.LockTables lock) {
            commit();
            unlock();
            scope.repin();
            locked = new LockedTables(lock, services.catalog(), scope.committed(), asker(context.cancellation()));
        } else if (statement instanceof TransactionStatement.UnlockTables && locked != null) {
            commit();
            unlock();
        }
    }

    void add(List<Pending> work) {
        requireNonNull(open).add(work);
    }

    void catchUpWithCompaction(Table table) {
        Optional.ofNullable(open).ifPresent(now -> now.catchUpWithCompaction(table));
    }

    TableLocks.Asker asker(Cancellation cancellation) {
        return new TableLocks.Asker(
                owner, Duration.ofSeconds(services.settings().get(Setting.LOCK_WAIT_SECONDS)), cancellation::check);
    }

    void commit() {
        end(now -> now.commit(asker(new Cancellation())));
    }

    void rollback() {
        end(Transaction::rollback);
    }

    /** Lets go of everything, as when the connection is reset or lost. */
    void abandon() {
        unlock();
        rollback();
    }

    void checkLocked(Table written) {
        Optional.ofNullable(locked).ifPresent(tables -> tables.checkWritable(written));
    }

    /** Commits, as every statement does that changes a definition. */
    void beforeDefinition(Variables variables) {
        checkWritable(variables);
        if (lockedSnapshot().isPresent()) {
            throw ErrorCode.TABLE_LOCKED_FOR_READ.error(
                    "Tables are locked with a READ lock, so no definition can change before UNLOCK TABLES");
        }
        commit();
    }

    void checkWritable(Variables variables) {
        Transaction now = open;
        if (now != null ? now.isReadOnly() : variables.isOn(SystemVariable.READ_ONLY)) {
            throw ErrorCode.READ_ONLY_TRANSACTION.error("Cannot execute statement in a READ ONLY transaction.");
        }
    }

    private Optional<CatalogState> lockedSnapshot() {
        return Optional.ofNullable(locked).flatMap(LockedTables::snapshot);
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

    private Transaction begin(Variables variables, boolean oneSnapshot, boolean readOnly) {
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
