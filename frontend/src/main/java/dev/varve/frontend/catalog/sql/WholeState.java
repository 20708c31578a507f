package dev.varve.frontend.catalog.sql;

import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.Edit;
import dev.varve.frontend.catalog.version.Undo;
import dev.varve.frontend.catalog.version.Version;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The edits that make a state from an empty one. Whatever a state gains must be added here, or backups lose it. Publications and earlier versions are
 * left out: a backup has none of their files. */
final class WholeState {
    private WholeState() {}

    static List<Edit> edits(CatalogState state) {
        List<Edit> edits = new ArrayList<>();
        state.snapshot().databases().values().forEach(database -> add(edits, database));
        state.tables()
                .forEach(table -> edits.add(new Edit.PutVersion(Version.first(table, state.commit()), Undo.NOTHING)));
        for (Dropped dropped : state.bin().values()) {
            if (dropped instanceof Dropped.OfTable table) {
                add(edits, table.databaseId(), table.table(), dropped);
            } else if (dropped instanceof Dropped.OfPartition partition) {
                add(edits, partition.tableId(), partition.partition(), dropped);
            } else if (dropped instanceof Dropped.OfDatabase whole) {
                add(edits, whole.database());
                edits.add(new Edit.BinDatabase(whole.database().id(), dropped));
            }
        }
        edits.add(new Edit.PutDialect(state.dialect()));
        state.accounts().all().forEach(account -> edits.add(new Edit.PutAccount(account)));
        state.ledger().labels().forEach((label, committed) -> edits.add(new Edit.PutLabel(label, committed)));
        state.ledger().prepared().values().forEach(load -> edits.add(new Edit.PutPrepared(load)));
        state.ledger().receipts().values().forEach(receipt -> edits.add(new Edit.PutReceipt(receipt)));
        state.events().values().forEach(event -> edits.add(new Edit.PutEvent(event)));
        state.jobs().byId().values().forEach(job -> edits.add(new Edit.PutJob(job)));
        state.jobs()
                .notes()
                .forEach((jobId, notes) ->
                        notes.forEach((number, note) -> edits.add(new Edit.PutNote(jobId, number, note))));
        return edits;
    }

    private static void add(List<Edit> edits, Database database) {
        edits.add(new Edit.PutDatabase(database.id(), database.name(), database.collation()));
        database.withStores().forEach(table -> add(edits, database.id(), table, null));
        database.views().values().forEach(view -> edits.add(new Edit.PutView(database.id(), view)));
    }

    private static void add(List<Edit> edits, long databaseId, Table table, @Nullable Dropped dropped) {
        edits.add(new Edit.PutTable(databaseId, table, dropped));
        table.partitions().stored().forEach(partition -> add(edits, table.id(), partition, null));
    }

    private static void add(List<Edit> edits, long tableId, Partition partition, @Nullable Dropped dropped) {
        edits.add(new Edit.PutPartition(tableId, partition, dropped));
        edits.add(new Edit.SpliceRowsets(partition.id(), 0, 0, partition.rowsets()));
    }
}
