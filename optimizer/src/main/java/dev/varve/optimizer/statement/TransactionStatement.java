package dev.varve.optimizer.statement;

import java.util.List;

/** Statements that begin, mark and end a transaction. */
public sealed interface TransactionStatement extends Statement {
    record Begin(boolean consistentSnapshot, boolean readOnly) implements TransactionStatement {}

    record Commit() implements TransactionStatement {}

    record Rollback() implements TransactionStatement {}

    record Savepoint(String name) implements TransactionStatement {}

    record RollbackTo(String savepoint) implements TransactionStatement {}

    record ReleaseSavepoint(String name) implements TransactionStatement {}

    record LockTables(List<TableName> toRead, List<TableName> toWrite) implements TransactionStatement {}

    record UnlockTables() implements TransactionStatement {}
}
