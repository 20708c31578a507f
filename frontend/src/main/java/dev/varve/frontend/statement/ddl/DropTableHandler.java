package dev.varve.frontend.statement.ddl;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** DROP TABLE. */
public record DropTableHandler(Catalog catalog) implements DdlHandler<Ddl.DropTable> {
    /** A temporary table goes in place of the one that it hides. */
    @Override
    public Result run(Ddl.DropTable statement, Scope scope) {
        CatalogView view = scope.committed().view();
        Map<Boolean, List<TableName>> names =
                statement.tables().stream().collect(Collectors.partitioningBy(view::isTemporary));
        List<TableName> temporary = requireNonNull(names.get(true));
        List<TableName> lasting = requireNonNull(names.get(false));
        if (!lasting.isEmpty()) {
            DdlHandler.super.run(new Ddl.DropTable(lasting, statement.ifExists(), statement.force()), scope);
        }
        return temporary.isEmpty()
                ? new Result.Done(0, "")
                : scope.run(new Statement.Temporary(new Ddl.DropTable(temporary, false, true)));
    }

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
