package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Ddl.CreateView.IfExists;
import dev.varve.optimizer.statement.Ddl.CreateView.Security;
import dev.varve.optimizer.statement.Privilege;
import java.util.Objects;
import java.util.Optional;

/** CREATE VIEW and ALTER VIEW. */
public record CreateViewHandler(Catalog catalog, Planner planner) implements DdlHandler<Ddl.CreateView> {
    @Override
    public void authorize(Ddl.CreateView statement, CatalogView view) {
        view.require(statement.view(), Privilege.CREATE_VIEW);
        if (replaces(statement)) {
            view.require(statement.view(), Privilege.DROP);
        }
    }

    @Override
    public long define(Ddl.CreateView statement, Request request, Scope scope) {
        String database = CatalogView.writable(request.view().databaseOf(statement.view()));
        String name = statement.view().name();
        Names.check(name, "table", ErrorCode.WRONG_TABLE_NAME);
        statement.columns().forEach(column -> Names.check(column, "column", ErrorCode.WRONG_COLUMN_NAME));
        Optional<View> altered = request.view()
                .snapshot()
                .findView(database, name)
                .filter(old -> statement.ifExists() == IfExists.ALTER);
        AccountName definer = Objects.requireNonNullElse(
                statement.definer(),
                altered.map(View::definer).orElse(request.view().access().name()));
        if (!definer.equals(request.view().access().name())) {
            request.view().access().require(Privilege.SUPER);
        }
        View view = planner.defineView(
                statement.orSecurity(altered.filter(View::asInvoker).isPresent() ? Security.INVOKER : Security.DEFINER),
                database,
                definer,
                request.planning());
        catalog.change(editor -> {
            Database home = editor.snapshot().database(database);

            if (home.has(name) && !replaces(statement)) {
                request.warnings().failUnless(statement.ifExists() == IfExists.KEEP, TableNames.taken(name));
            } else if (home.tables().containsKey(name)) {
                throw TableNames.notAView(database, name);
            } else if (!home.has(name) && statement.ifExists() == IfExists.ALTER) {
                throw ErrorCode.UNKNOWN_TABLE.error("Table '" + database + "." + name + "' doesn't exist");
            } else {
                editor.snapshot()
                        .findView(database, name)
                        .filter(View::isMaterialized)
                        .ifPresent(old -> MaterializedViews.dropAsPlain(old, editor));
                editor.putView(view);
            }
        });
        return 0;
    }

    private static boolean replaces(Ddl.CreateView statement) {
        return statement.ifExists() == IfExists.REPLACE || statement.ifExists() == IfExists.ALTER;
    }
}
