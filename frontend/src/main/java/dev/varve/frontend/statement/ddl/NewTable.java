package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Bounds;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.PartitionEvent;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.partition.PartitionAdder;
import dev.varve.frontend.job.retention.DynamicRule;
import dev.varve.frontend.job.retention.Rule;
import dev.varve.frontend.job.retention.Rules;
import dev.varve.frontend.statement.Request;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import java.util.function.Consumer;

/** A table that is about to be created, with its first partitions. */
record NewTable(
        String database,
        String name,
        TableDefinition definition,
        Consumer<PartitionAdder> declarePartitions,
        Settings settings,
        PartitionEvent.Cause cause,
        boolean checksForeignKeys) {
    Table create(CatalogEditor editor, long id) {
        if (editor.snapshot().database(database).has(name)) {
            throw TableNames.taken(name);
        }
        editor.because(cause);
        CatalogSnapshot before = editor.snapshot();
        Table table = editor.createTable(id, database, name, definition);
        new ForeignKeys(editor, checksForeignKeys).keepSound(before, table);
        addFirstPartitions(editor, table, settings, declarePartitions);
        return editor.current(table);
    }

    static void addFirstPartitions(
            CatalogEditor editor, Table table, Settings settings, Consumer<PartitionAdder> declared) {
        if (table.isPartitioned()) {
            declared.accept(new PartitionAdder(editor, table, settings));
            for (Rule rule : Rules.of(table.definition())) {
                if (rule instanceof DynamicRule dynamic) {
                    dynamic.createPartitions(editor, table, settings);
                }
            }
        } else {
            editor.addPartition(table, table.name(), new Bounds.Whole(), false);
        }
    }

    static NewTable of(
            TableName name,
            TableDefinition definition,
            Consumer<PartitionAdder> declarePartitions,
            Settings settings,
            Request request) {
        String database = CatalogView.writable(request.view().databaseOf(name));
        if (!request.view().isTemporary(name)) {
            Names.check(name.name(), "table", ErrorCode.WRONG_TABLE_NAME);
        }
        return new NewTable(
                database,
                name.name(),
                definition,
                declarePartitions,
                settings,
                request.view().cause("CREATE TABLE"),
                request.variables().checksForeignKeys());
    }

    void createEmpty(Catalog catalog, boolean ifNotExists, Warnings warnings) {
        try {
            catalog.commit(editor -> create(editor, editor.reserveId()));
        } catch (VarveException failure) {
            excuse(failure, ifNotExists, warnings);
        }
    }

    /** Throws a failure again, unless it only says what IF NOT EXISTS allows. */
    static void excuse(VarveException failure, boolean ifNotExists, Warnings warnings) {
        warnings.failUnless(ifNotExists && failure.code() == ErrorCode.TABLE_EXISTS, failure);
    }
}
