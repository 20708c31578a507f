package dev.varve.frontend.statement.dml;

import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.optimizer.TableUse;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the statements that change rows do alike with the name of their table. */
final class Targets {
    private Targets() {}

    static Table toInsertInto(TableName name, CatalogView view) {
        view.require(name, Privilege.INSERT);
        return writable(name, view);
    }

    /** Privileges on the columns that an INSERT fills will do. In a table that merges it overwrites the others too, so it needs them all. */
    static Table toInsertInto(Insert insert, CatalogView view) {
        TableName name = insert.table();
        TableUse whole = new TableUse(Privilege.INSERT, view.databaseOf(name), name.name(), null);
        if (view.isTemporary(name)
                || view.access().allows(whole)
                || !view.access().allows(whole.ofColumn(TableUse.ANY_COLUMN))) {
            return toInsertInto(name, view);
        }
        Table table = writable(name, view);
        if (insert.columns() == null || insert.target() instanceof Insert.Named) {
            view.require(name, Privilege.INSERT);
        }
        List<String> given = table.schema().keyModel().merges()
                ? table.schema().visibleColumns().stream().map(Column::name).toList()
                : List.of();
        Stream.of(
                        given,
                        Objects.requireNonNullElse(insert.columns(), List.<String>of()),
                        insert.target() instanceof Insert.Holding holding ? holding.columns() : List.<String>of())
                .flatMap(List::stream)
                .forEach(column -> view.access()
                        .require(Privilege.INSERT, new Level(whole.database(), name.name()).ofColumn(column)));
        return table;
    }

    private static Table writable(TableName name, CatalogView view) {
        if (view.snapshot().findView(view.databaseOf(name), name.name()).isPresent()) {
            throw VarveException.notSupported("INSERT through a view");
        }
        return view.writableTable(name);
    }

    /** Lists the statement among the loads. */
    static void announce(
            Operation operation, Operation.Load.Type type, TableName table, @Nullable String label, CatalogView view) {
        operation.loads(new Operation.Load(type, view.databaseOf(table), table.name(), label));
    }
}
