package dev.varve.frontend.statement.ddl;

import dev.varve.frontend.base.history.SchemaChanges;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.optimizer.statement.Alteration;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Privilege;

/** ALTER TABLE, for columns, keys, constraints and the name. It reports the number of rows copied. */
public record AlterTableHandler(
        Catalog catalog, Commits commits, RowWriters writers, DefinitionChecks checks, SchemaChanges changes)
        implements DdlHandler<Ddl.AlterTable> {
    @Override
    public void authorize(Ddl.AlterTable statement, CatalogView view) {
        view.require(statement.table(), Privilege.ALTER);
        for (Alteration alteration : statement.alterations()) {
            if (alteration instanceof Alteration.RenameTo to) {
                TableNames.authorizeRename(statement.table(), to.name(), view.refusingTemporary());
            } else if (alteration instanceof Alteration.AddConstraint add) {
                TemporaryTableHandler.checkConstraint(statement.table(), add.constraint(), view);
                DefinitionChecks.authorize(statement.table(), add.constraint(), view);
            }
        }
    }

    @Override
    public long define(Ddl.AlterTable statement, Request request, Scope scope) {

        return changes.run(
                request.view().writableTable(statement.table()),
                scope.operation()::cancel,
                change -> new TableAlteration(statement, catalog, commits, writers, checks, scope, change).run());
    }

    @Override
    public boolean takesTemporary() {
        return true;
    }
}
