package dev.varve.frontend.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.config.PropertyValues;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Repair;
import java.util.Map;

/** Gives a table's name to another table, in one commit. Running loads stay with the tables that they began on. */
public record TableReplacement(Catalog catalog, StatementContext context) {
    /** No table can have this name, so one can step aside to it. */
    private static final String ASIDE = "";

    /** Whether the replaced table takes the other's name, rather than being dropped. */
    public static boolean swaps(Repair.ReplaceTable statement) {
        return !PropertyValues.switches(statement.properties(), Map.of("swap", true))
                .containsValue(false);
    }

    public void run(Repair.ReplaceTable statement) {
        String database = StatementContext.writable(context.databaseOf(statement.table()));
        String otherDatabase = StatementContext.writable(context.databaseOf(statement.other()));
        catalog.change(context.cause("REPLACE WITH TABLE"), editor -> {
            Table table = editor.snapshot().table(database, statement.table().name());
            Table other =
                    editor.snapshot().table(otherDatabase, statement.other().name());
            if (table.id() == other.id()) {
                throw ErrorCode.ALIAS_REPEATED.error(
                        "Not unique table/alias: '" + table.name() + "' cannot replace itself");
            }
            if (swaps(statement)) {
                editor.rename(other, otherDatabase, ASIDE);
                editor.rename(table, otherDatabase, other.name());
            } else {
                editor.dropTable(table, statement.force());
            }
            editor.rename(other, database, table.name());
        });
    }
}
