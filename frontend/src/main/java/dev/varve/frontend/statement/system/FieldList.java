package dev.varve.frontend.statement.system;

import dev.varve.frontend.base.Names;
import dev.varve.frontend.statement.Request;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;
import java.util.Optional;

/** The answer to COM_FIELD_LIST. */
public final class FieldList {
    private FieldList() {}

    /** The columns of a table or view in the current database. */
    public static List<ResultColumn> of(String table, Planner planner, Request request) {
        String database = request.view().databaseOr(null);
        Optional<MemoryTable> system =
                Names.isInformationSchema(database) ? request.planning().systemTable(table) : Optional.empty();
        if (system.isPresent()) {
            return system.get().columns();
        }
        return visibleTable(database, table, new Views(planner, request), request).schema().columns().stream()
                .map(column -> new ResultColumn(
                        column.name(),
                        column.type(),
                        column.nullable(),
                        new ResultColumn.Origin(database, table, table, column.name(), false)))
                .toList();
    }

    /** A table, or the shell of a view, with the columns that the account sees. */
    static Table visibleTable(String database, String name, Views views, Request request) {
        CatalogSnapshot snapshot = request.view().snapshot();
        request.view().access().requireSightOfColumns(database, name);
        return request.view()
                .access()
                .visible(snapshot.findView(database, name)
                        .map(view -> Shells.of(view, views.columnsOf(view)))
                        .orElseGet(() -> snapshot.table(database, name)));
    }
}
