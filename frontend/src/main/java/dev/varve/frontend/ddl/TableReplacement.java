package dev.varve.frontend.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.config.PropertyValues;
import dev.varve.frontend.constraint.ConstraintCheck;
import dev.varve.frontend.load.Pending;
import dev.varve.frontend.session.Services;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Repair;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Gives a table's name to another table, in one commit. Running loads stay with the tables that they began on. Foreign keys stay with the names, and are checked against the new rows. */
public record TableReplacement(Services services, StatementContext context) {
    /** No table can have this name, so one can step aside to it. */
    private static final String ASIDE = "";

    /** Whether the replaced table takes the other's name, rather than being dropped. */
    public static boolean swaps(Repair.ReplaceTable statement) {
        return !PropertyValues.switches(statement.properties(), Map.of("swap", true))
                .containsValue(false);
    }

    public void run(Repair.ReplaceTable statement, TableLocks.Asker asker) {
        Table table = context.writableTable(statement.table());
        Table other = context.writableTable(statement.other());
        if (Stream.of(table, other)
                .anyMatch(each -> !ForeignKeys.around(context.snapshot(), each).isEmpty())) {
            services.loads()
                    .commit(List.of(new Pending.Declaration(other, editor -> replace(statement, editor))), asker);
        } else {
            services.catalog().change(editor -> {
                if (!replace(statement, editor).isEmpty()) {
                    throw ErrorCode.CONFLICT.error(
                            "Table '" + table.name() + "' got a foreign key meanwhile; try restarting transaction");
                }
            });
        }
    }

    private List<ConstraintCheck.Proof> replace(Repair.ReplaceTable statement, CatalogEditor editor) {
        String database = StatementContext.writable(context.databaseOf(statement.table()));
        String otherDatabase = StatementContext.writable(context.databaseOf(statement.other()));
        CatalogSnapshot before = editor.snapshot();
        editor.because(context.cause("REPLACE WITH TABLE"));
        Table table = editor.snapshot().table(database, statement.table().name());
        Table other = editor.snapshot().table(otherDatabase, statement.other().name());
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
        ForeignKeys keys = new ForeignKeys(editor, context.checksForeignKeys());
        List<Table> renamed = swaps(statement) ? List.of(table, other) : List.of(other);
        keys.checkDropped(swaps(statement) ? List.of() : List.of(other));
        renamed.forEach(each -> keys.keepSound(before, each));
        return renamed.stream().flatMap(each -> keys.proofs(each).stream()).toList();
    }
}
