package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Privilege;

/** DROP VIEW. */
public record DropViewHandler(Catalog catalog) implements DdlHandler<Ddl.DropView> {
    @Override
    public void authorize(Ddl.DropView statement, CatalogView view) {
        statement.views().forEach(name -> view.require(name, Privilege.DROP));
    }

    @Override
    public long define(Ddl.DropView statement, Request request, Scope scope) {
        catalog.change(editor -> {
            for (TableName name : statement.views()) {
                String database = CatalogView.writable(request.view().databaseOf(name));
                editor.snapshot()
                        .findView(database, name.name())
                        .ifPresentOrElse(view -> MaterializedViews.dropAsPlain(view, editor), () -> request.warnings()
                                .failUnless(
                                        statement.ifExists(),
                                        editor.snapshot()
                                                        .findTable(database, name.name())
                                                        .isPresent()
                                                ? TableNames.notAView(database, name.name())
                                                : ErrorCode.CANNOT_DROP_TABLE.error(
                                                        "Unknown table '" + database + "." + name.name() + "'")));
            }
        });
        return 0;
    }
}
