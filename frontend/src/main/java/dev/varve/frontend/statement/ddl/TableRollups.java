package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.Request;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Materializing;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rollups of Doris and StarRocks, as materialized views named {@code table$rollup}. One of an AGGREGATE table groups by the key columns
 * that it lists. Any other only asks for another order of columns, so its view is inactive and stores nothing.
 */
public record TableRollups(Catalog catalog, Planner planner) {
    public void addTo(Handlers.Builder handlers) {
        handlers.add(
                Materializing.AddRollups.class,
                DdlHandler.of(
                        (statement, view) -> view.require(statement.table(), Privilege.ALTER), (statement, request) -> {
                            Table table = request.view().writableTable(statement.table());
                            catalog.change(editor ->
                                    add(editor, editor.current(table), statement.rollups(), planner, request));
                        }));
        handlers.add(
                Materializing.DropRollups.class,
                DdlHandler.of(
                        (statement, view) -> view.require(statement.table(), Privilege.ALTER), (statement, request) -> {
                            Table table = request.view().writableTable(statement.table());
                            catalog.change(editor -> statement
                                    .names()
                                    .forEach(name -> MaterializedViews.dropAsPlain(
                                            of(table, editor.snapshot())
                                                    .filter(view -> view.name().equals(nameOf(table.name(), name))
                                                            || view.name().equals(name))
                                                    .findFirst()
                                                    .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error("Table '"
                                                            + table.name() + "' has no rollup '" + name + "'")),
                                            editor)));
                        }));
    }

    private static String nameOf(String table, String rollup) {
        return table + "$" + rollup;
    }

    private static Stream<View> of(Table table, CatalogSnapshot snapshot) {
        return snapshot.database(table.database()).views().values().stream()
                .filter(view -> view.isMaterialized()
                        && table.name().equals(view.materialized().rollupOf()));
    }

    /** Planning them reads no row, so it can be done inside the commit. Their pieces come later. */
    static void add(
            CatalogEditor editor, Table table, List<Materializing.Rollup> rollups, Planner planner, Request request) {
        for (Materializing.Rollup rollup : rollups) {
            TableName name = new TableName(table.database(), nameOf(table.name(), rollup.name()));
            TableNames.free(editor, request.view(), name);
            List<Column> columns = rollup.columns().stream()
                    .map(column -> table.schema()
                            .find(column)
                            .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error(
                                    "Unknown column '" + column + "' in rollup '" + rollup.name() + "'")))
                    .toList();
            boolean groups = table.schema().keyModel() == KeyModel.AGGREGATE
                    && columns.stream()
                            .noneMatch(column -> column.merge() == Column.Merge.REPLACE
                                    || column.merge() == Column.Merge.REPLACE_IF_NOT_NULL);
            List<String> keys = columns.stream()
                    .filter(column -> groups && column.merge() == null)
                    .map(column -> Names.quoted(column.name()))
                    .toList();
            String sql = columns.stream()
                            .map(column -> (groups && column.merge() != null
                                            ? column.merge() + "(" + Names.quoted(column.name()) + ") AS "
                                            : "")
                                    + Names.quoted(column.name()))
                            .collect(Collectors.joining(
                                    ", ",
                                    "SELECT ",
                                    " FROM "
                                            + (table.database()
                                                            .equals(Objects.requireNonNullElse(
                                                                    request.planning()
                                                                            .database(),
                                                                    ""))
                                                    ? ""
                                                    : Names.quoted(table.database()) + ".")
                                            + Names.quoted(table.name())))
                    + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys));
            Planning planning =
                    request.with(request.view().seeing(editor.state())).planning();
            View view = planner.defineView(
                            new Ddl.CreateView(name, Ddl.CreateView.IfExists.FAIL, List.of(), sql, null, null),
                            table.database(),
                            request.view().access().name(),
                            planning)
                    .with(new Materialization(
                            MaterializedViews.freeId(editor, table.database()),
                            new Materialization.Always(),
                            request.asOwner().timeZone(),
                            groups,
                            null,
                            List.of(),
                            "",
                            "",
                            table.name()));
            editor.putView(view);
            for (StorePlan plan : planner.planStores(view, planning).complete(fragment -> {
                throw VarveException.notSupported("this rollup; use CREATE MATERIALIZED VIEW");
            })) {
                editor.createTable(
                        editor.reserveId(), table.database(), plan.name(), Stores.definition(plan, table.database()));
            }
        }
    }

    /** They go with their table, as do the views that were written as those systems' synchronous ones. */
    static void dropAllOf(Table table, CatalogEditor editor) {
        of(table, editor.snapshot())
                .filter(view -> !view.materialized().keepsExpired()
                        && !view.materialized().lags())
                .toList()
                .forEach(view -> Stores.dropWith(view, editor));
    }

    /** Gives a table's rollups the name that it is about to get. They cannot leave their database. */
    static void follow(Table table, String database, String name, CatalogEditor editor) {
        String prefix = nameOf(table.name(), "");
        for (View view : of(table, editor.snapshot())
                .filter(each -> each.name().startsWith(prefix))
                .toList()) {
            String renamed = nameOf(name, view.name().substring(prefix.length()));
            if (!database.equals(table.database())) {
                throw VarveException.notSupported(
                        "moving a table with the rollup '" + view.name() + "' to another database");
            } else if (editor.snapshot().database(database).has(renamed)) {
                throw TableNames.taken(renamed);
            }
            Materialization how = view.materialized();
            editor.dropView(view);
            editor.putView(new View(
                    database,
                    renamed,
                    view.created(),
                    view.sql()
                            .replace(
                                    " FROM " + Names.quoted(database) + "." + Names.quoted(table.name()),
                                    " FROM " + Names.quoted(table.name()))
                            .replace(" FROM " + Names.quoted(table.name()), " FROM " + Names.quoted(name)),
                    view.columns(),
                    view.selected(),
                    Map.of(
                            new TableName(database, name),
                            view.sources().values().iterator().next()),
                    view.definer(),
                    view.asInvoker(),
                    view.collation(),
                    view.dialect(),
                    new Materialization(
                            how.id(),
                            how.refresh(),
                            how.timeZone(),
                            how.active(),
                            how.refreshed(),
                            how.properties(),
                            how.comment(),
                            how.clauses(),
                            name)));
        }
    }
}
