package dev.varve.frontend.session;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.load.WrittenLoad;
import dev.varve.optimizer.statement.TransactionStatement;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection's transactions, one after another: when each begins and how it ends. */
final class Transactions {
    private final Services services;
    private volatile @Nullable Transaction open;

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
        return now == null ? newest : now.view(newest);
    }

    void run(TransactionStatement statement, StatementScope scope) {
        Variables variables = scope.committed().variables(false);
        if (statement instanceof TransactionStatement.Begin begin) {
            commit();
            Transaction begun = begin(variables, begin.consistentSnapshot(), begin.readOnly());
            if (begin.consistentSnapshot()) {
                begun.view(services.catalog().current());
            }
        } else if (statement instanceof TransactionStatement.Commit) {
            commit();
        } else if (statement instanceof TransactionStatement.Rollback) {
            rollback();
        } else if (statement instanceof TransactionStatement.Savepoint savepoint) {
            beginUnlessAutocommit(variables);
            Optional.ofNullable(open).ifPresent(now -> now.savepoint(savepoint.name()));
        } else if (statement instanceof TransactionStatement.RollbackTo to) {
            holding(to.savepoint()).rollbackTo(to.savepoint());
        } else if (statement instanceof TransactionStatement.ReleaseSavepoint release) {
            holding(release.name()).release(release.name());
        }
    }

    void add(WrittenLoad load) {
        requireNonNull(open).add(load);
    }

    void commit() {
        end(Transaction::commit);
    }

    void rollback() {
        end(Transaction::rollback);
    }

    /** Lets go of everything, as when the connection is reset or lost. */
    void abandon() {
        rollback();
    }

    void checkWritable(Variables variables) {
        Transaction now = open;
        if (now != null ? now.isReadOnly() : variables.isOn(SystemVariable.READ_ONLY)) {
            throw ErrorCode.READ_ONLY_TRANSACTION.error("Cannot execute statement in a READ ONLY transaction.");
        }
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
