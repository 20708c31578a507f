package dev.varve.frontend.statement.ddl;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.Connection;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.TemporaryTables;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.function.ToLongFunction;

/** CREATE TEMPORARY TABLE and DROP TEMPORARY TABLE. As in MySQL, they leave an open transaction open, and a rollback does not undo them. */
public record TemporaryTableHandler(Catalog catalog, CreateTableHandler plain, CreateTableLikeHandler alike)
        implements Handler<Statement.Temporary> {
    private static final int MOST = 1024;

    @Override
    public Result run(Statement.Temporary statement, Scope scope) {
        if (statement.statement() instanceof Ddl.DropTable drop) {
            drop(drop, scope);
            return new Result.Done(0, "");
        } else if (statement.statement() instanceof Ddl.CreateTableLike like) {
            scope.committed().view().require(like.source(), Privilege.SELECT);
            checkUnpartitioned(scope.committed().view().table(like.source()).isPartitioned());
            return create(
                    like.table(),
                    like.ifNotExists(),
                    scope,
                    hidden -> alike.define(
                            new Ddl.CreateTableLike(hidden, false, like.source()), scope.request(), scope));
        } else if (statement.statement() instanceof CreateTable create
                && create.rollups().isEmpty()) {
            checkUnpartitioned(create.partitionBy() != null);
            create.constraints().forEach(TemporaryTableHandler::checkConstraint);
            return create(
                    create.table(),
                    create.ifNotExists(),
                    scope,
                    hidden -> plain.define(create.named(hidden), scope.request(), scope));
        }
        throw VarveException.notSupported("a temporary table that is a clone, or has a rollup");
    }

    private static void checkUnpartitioned(boolean partitioned) {
        if (partitioned) {
            throw ErrorCode.TEMPORARY_PARTITIONED.error("Cannot create temporary table with partitions");
        }
    }

    static void checkConstraint(TableName table, Constraint constraint, CatalogView view) {
        if (view.isTemporary(table)) {
            checkConstraint(constraint);
        }
    }

    private static void checkConstraint(Constraint constraint) {
        if (constraint instanceof Constraint.ForeignKey) {
            throw ErrorCode.TEMPORARY_FOREIGN_KEY.error("Cannot add foreign key constraint to a temporary table");
        }
    }

    private Result create(TableName given, boolean ifNotExists, Scope scope, ToLongFunction<TableName> define) {
        Connection connection = scope.connection();
        Request request = scope.committed();
        String database = CatalogView.writable(request.view().databaseOf(given));
        TableName name = new TableName(database, given.name());
        request.view().access().require(Privilege.CREATE_TEMPORARY_TABLES, new Level(database, null));
        Names.check(name.name(), "table", ErrorCode.WRONG_TABLE_NAME);
        TemporaryTables before = connection.state().temporaryTables();
        if (request.view().isTemporary(name)) {
            request.warnings().failUnless(ifNotExists, TableNames.taken(name.name()));
            return new Result.Done(0, "");
        } else if (before.hiddenNames().size() >= MOST) {
            throw ErrorCode.OUT_OF_RESOURCES.error("A connection can have " + MOST + " temporary tables");
        }
        long number = catalog.commit(CatalogEditor::reserveId);
        TemporaryTables after = before.with(name, connection.writerId(), number);
        TableName hidden =
                new TableName(database, after.hiddenName(database, name.name()).orElseThrow());
        // Until it is made, its name still means the table that it will hide.
        scope.adjust(state -> state.with(before.with(hidden, connection.writerId(), number)));
        long rows = define.applyAsLong(hidden);
        connection.setState(connection.state().with(after));
        after.find(database, name.name(), catalog.current().snapshot()).ifPresent(connection.transactions()::adopt);
        return new Result.Done(rows, "");
    }

    private void drop(Ddl.DropTable statement, Scope scope) {
        Connection connection = scope.connection();
        Request request = scope.committed();
        List<TableName> names = statement.tables().stream()
                .map(name -> new TableName(request.view().databaseOf(name), name.name()))
                .toList();
        names.stream().filter(name -> !request.view().isTemporary(name)).forEach(name -> request.warnings()
                .failUnless(
                        statement.ifExists(),
                        ErrorCode.CANNOT_DROP_TABLE.error(
                                "Unknown table '" + name.database() + "." + name.name() + "'")));
        for (TableName name : names) {
            String database = requireNonNull(name.database());
            connection
                    .state()
                    .temporaryTables()
                    .hiddenName(database, name.name())
                    .flatMap(hidden -> request.view().snapshot().findWithStores(database, hidden))
                    .ifPresent(table -> {
                        connection.transactions().forget(table);
                        catalog.change(
                                editor -> editor.find(table).ifPresent(current -> editor.dropTable(current, true)));
                    });
            connection.setState(
                    connection.state().with(connection.state().temporaryTables().without(name)));
        }
    }
}
