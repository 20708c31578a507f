package dev.varve.frontend.statement.query;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.Transactions;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Statement;
import java.util.List;

/**
 * FOR UPDATE and FOR SHARE. The query takes the writers' turn of each table that it reads, keeps it to the end of its transaction, and
 * reads the newest commit. So no other writer can change a row of those tables first. Plain appends and readers do not wait.
 */
public record LockingHandler(Planner planner) implements Handler<Statement.Locking> {
    private static final int ATTEMPTS = 3;

    @Override
    public Result run(Statement.Locking statement, Scope scope) {
        Transactions transactions = scope.connection().transactions();
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            Request request = scope.committed();
            List<Table> tables = planner.tablesOf(statement.query(), request.planning());
            if (!statement.shared()) {
                transactions.checkWritable(request.variables());
                tables.forEach(transactions::checkLocked);
                tables.forEach(table -> authorize(table, request.view().access()));
            }
            transactions.lockRows(
                    tables,
                    statement.shared() ? TableLocks.Mode.SHARE : TableLocks.Mode.TURN,
                    statement.waits(),
                    request);
            scope.repin();
            CatalogSnapshot newest = scope.committed().view().snapshot();
            // A name may have passed to another table during the wait.
            if (tables.stream().allMatch(table -> newest.namedAs(table).id() == table.id())) {
                tables.forEach(table -> transactions.checkSeesNewest(newest.namedAs(table)));
                return scope.run(statement.statement());
            }
        }
        throw ErrorCode.CONFLICT.error(
                "A table was replaced while the query waited for it; try restarting transaction");
    }

    @Override
    public List<ResultColumn> describe(Statement.Locking statement, Scope scope) {
        return scope.describe(statement.statement());
    }

    /** As in MySQL, holding writers off takes the right to write or to lock. */
    private static void authorize(Table table, Access access) {
        Level level = new Level(table.database(), table.name());
        if (!access.has(Privilege.DELETE, level)
                && !access.has(Privilege.LOCK_TABLES, new Level(table.database(), null))) {
            access.require(Privilege.UPDATE, level);
        }
    }
}
