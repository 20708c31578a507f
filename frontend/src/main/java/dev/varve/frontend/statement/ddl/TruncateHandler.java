package dev.varve.frontend.statement.ddl;

import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Privilege;

/** TRUNCATE, of a table or of some partitions. */
public record TruncateHandler(PartitionChanges changes) implements DdlHandler<Ddl.Truncate> {
    @Override
    public void authorize(Ddl.Truncate statement, CatalogView view) {
        view.require(statement.table(), Privilege.DROP);
    }

    @Override
    public long define(Ddl.Truncate statement, Request request, Scope scope) {
        changes.rearrange("TRUNCATE", statement.table(), false, request, scope, (editor, table) -> {
            if (statement.partitions().isEmpty()) {
                new ForeignKeys(editor, request.variables().checksForeignKeys()).checkTruncated(table);
            }
            for (Partition partition :
                    statement.partitions().isEmpty() ? table.partitions().all() : table.named(statement.partitions())) {
                editor.truncate(table, partition.id());
            }
            if (statement.partitions().isEmpty()) {
                table.partitions().temporary().all().forEach(staged -> editor.dropPartition(table, staged.id(), true));
                if (table.definition().nextNumber() > 1) {
                    editor.redefine(table, table.definition().numberingFrom(1));
                }
            }
        });
        return 0;
    }

    @Override
    public boolean takesTemporary() {
        return true;
    }
}
