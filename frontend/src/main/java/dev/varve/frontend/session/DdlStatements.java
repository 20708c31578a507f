package dev.varve.frontend.session;

import dev.varve.frontend.account.AccountDdl;
import dev.varve.frontend.account.DdlPrivileges;
import dev.varve.frontend.ddl.PartitionDdl;
import dev.varve.frontend.ddl.TableCreation;
import dev.varve.frontend.ddl.TableDdl;
import dev.varve.frontend.ddl.ViewDdl;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Ddl;

/** Sends each DDL statement to its handler. */
final class DdlStatements {
    private DdlStatements() {}

    /** Returns the number of rows that MySQL reports as affected. */
    static long run(Ddl ddl, Services services, Sessions sessions, Transactions transactions, StatementScope scope) {
        transactions.beforeDefinition(scope.committed());
        scope.repin();
        StatementContext context = scope.committed();
        new DdlPrivileges(context).check(ddl);
        TableDdl tables = new TableDdl(services.catalog(), services.settings(), services.planner(), context);
        PartitionDdl partitions = new PartitionDdl(services.catalog(), services.settings(), context);
        if (ddl instanceof Ddl.CreateDatabase statement) {
            tables.createDatabase(statement);
            return 1;
        } else if (ddl instanceof Ddl.DropDatabase statement) {
            return tables.dropDatabase(statement);
        } else if (ddl instanceof CreateTable statement) {
            return new TableCreation(services, context).create(statement, transactions.asker(context));
        } else if (ddl instanceof Ddl.CreateTableLike statement) {
            new TableCreation(services, context).createLike(statement);
        } else if (ddl instanceof AccountStatement statement) {
            new AccountDdl(services.catalog(), context, sessions.rootPasswordIsGiven()).run(statement);
        } else if (ddl instanceof Ddl.AlterTable statement) {
            tables.alter(statement);
        } else if (ddl instanceof Ddl.RenameTables statement) {
            tables.rename(statement);
        } else if (ddl instanceof Ddl.CreateView statement) {
            new ViewDdl(services.catalog(), services.planner(), context).create(statement);
        } else if (ddl instanceof Ddl.DropView statement) {
            new ViewDdl(services.catalog(), services.planner(), context).drop(statement);
        } else if (ddl instanceof Ddl.DropTable statement) {
            tables.drop(statement);
        } else if (ddl instanceof Ddl.SetProperties statement) {
            tables.setProperties(statement);
        } else if (ddl instanceof Ddl.RecoverTable statement) {
            tables.recover(statement);
        } else if (ddl instanceof Ddl.AddPartitions statement) {
            partitions.add(statement);
        } else if (ddl instanceof Ddl.DropPartition statement) {
            partitions.drop(statement);
        } else if (ddl instanceof Ddl.Truncate statement) {
            partitions.truncate(statement);
        } else {
            partitions.recover((Ddl.RecoverPartition) ddl);
        }
        return 0;
    }
}
