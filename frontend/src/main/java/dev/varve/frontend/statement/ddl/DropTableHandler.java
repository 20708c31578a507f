package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Privilege;
import java.util.ArrayList;
import java.util.List;

/** DROP TABLE. */
public record DropTableHandler(Catalog catalog) implements DdlHandler<Ddl.DropTable> {
    @Override
    public void authorize(Ddl.DropTable statement, CatalogView view) {
        statement.tables().forEach(table -> view.require(table, Privilege.DROP));
    }

    @Override
    public long define(Ddl.DropTable statement, Request request, Scope scope) {
        catalog.change(request.view().cause(statement.force() ? "DROP TABLE FORCE" : "DROP TABLE"), editor -> {
            List<Table> dropped = new ArrayList<>();
            for (TableName name : statement.tables()) {
                String database = CatalogView.writable(request.view().databaseOf(name));
                editor.snapshot()
                        .findTable(database, name.name())
                        .ifPresentOrElse(
                                table -> {
                                    TableRollups.dropAllOf(table, editor);
                                    editor.dropTable(table, statement.force());
                                    dropped.add(table);
                                },
                                () -> request.warnings()
                                        .failUnless(
                                                statement.ifExists(),
                                                ErrorCode.CANNOT_DROP_TABLE.error(
                                                        "Unknown table '" + database + "." + name.name() + "'")));
            }
            new ForeignKeys(editor, request.variables().checksForeignKeys()).checkDropped(dropped);
        });
        return 0;
    }
}
