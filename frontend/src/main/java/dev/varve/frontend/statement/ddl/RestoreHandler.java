package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Rowset;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.Past;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.partition.PartitionAdder;
import dev.varve.frontend.job.retention.HistoryTtl;
import dev.varve.frontend.statement.Forecasts;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.Transactions;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Pending;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Undoing;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * RESTORE TABLE, which is one more version and copies no row: the table gets rowsets that name the old files. If that version has other
 * columns or bounds, a new table takes the name, as in a rewrite, so that no running load meets a definition that it was not written for.
 */
public record RestoreHandler(Catalog catalog, Commits commits, Settings settings, Forecasts forecasts)
        implements DdlHandler<Undoing.Restore> {
    @Override
    public void authorize(Undoing.Restore statement, CatalogView view) {
        view.require(statement.table(), Privilege.ALTER, Privilege.DROP, Privilege.INSERT);
    }

    @Override
    public long define(Undoing.Restore statement, Request request, Scope scope) {
        Table table = request.view().writableTable(statement.table());
        Transactions transactions = scope.connection().transactions();
        transactions.checkLocked(table);
        String term = catalog.pins().term();
        Past.Found past = request.past(table, statement.version());
        long id = catalog.commit(CatalogEditor::reserveId);
        transactions.lockSuccessor(table, id, request);
        commits.commit(
                List.of(new Pending.Declaration(table, editor -> {
                    catalog.pins().checkTerm(term);
                    CatalogSnapshot before = editor.snapshot();
                    editor.because(request.view().cause("RESTORE TABLE"));
                    Table restored = restore(
                            editor,
                            editor.current(table),
                            past.table(),
                            past.since(),
                            id,
                            request.planning().zone());
                    ForeignKeys keys =
                            new ForeignKeys(editor, request.variables().checksForeignKeys());
                    keys.keepSound(before, restored);
                    return keys.proofs(restored);
                })),
                transactions.asker(request));
        catalog.current().snapshot().heirOf(table).ifPresent(commits::announce);
        forecasts.warnOfDrops(statement.table(), scope);
        return 0;
    }

    private Table restore(CatalogEditor editor, Table now, Table past, Instant since, long id, ZoneId zone) {
        // The recycle bin must not offer rows that are back.
        for (Table owner : Ancestry.line(editor.state(), now)) {
            boolean comparable = owner.schema().isPartitionedAs(past.schema())
                    && owner.definition().partitioning().isRange()
                            == past.definition().partitioning().isRange();
            Ancestry.droppedFrom(editor.state(), owner)
                    .filter(dropped -> !dropped.at().isBefore(since)
                            && (!comparable
                                    || past.partitions()
                                            .overlapping(dropped.partition().bounds())
                                            .isPresent()))
                    .toList()
                    .forEach(editor::release);
        }
        for (View keeper : Stores.keepersOf(now, editor.snapshot())) {
            Stores.fedBy(now, keeper, editor.snapshot())
                    .forEach(store -> Stores.forgetKept(
                            editor,
                            store,
                            kept -> kept.expired().isAfter(since)
                                    || past.partitions()
                                            .find(kept.partitionId())
                                            .isPresent()));
        }
        // A shorter history_ttl of that time could end the very version that undoes this.
        TableDefinition definition = HistoryTtl.from(now.definition(), past.definition())
                .with(now.definition().lineage())
                .withNextNumber(now.definition().nextNumber());
        Table table;
        if (past.schema()
                        .withColumns(now.schema().version(), past.schema().columns())
                        .equals(now.schema())
                && definition.partitioning().equals(now.definition().partitioning())
                && definition.uniqueKeys().equals(now.definition().uniqueKeys())) {
            table = editor.redefine(now, definition.with(now.schema()));
        } else {
            editor.ledger().current().preparedFor(now.id()).findFirst().ifPresent(load -> {
                throw ErrorCode.INVALID.error("That version has other columns than the prepared load '"
                        + load.label().name() + "'; commit or abort the load first");
            });
            int version = now.schema().version() + 1;
            table = editor.succeed(
                    TableRewrite.unchanged(editor, now),
                    id,
                    definition
                            .with(past.schema()
                                    .withColumns(version, past.schema().columns()))
                            .with(definition.lineage().converted(version, zone)));
        }
        for (Partition partition : table.partitions().all()) {
            if (past.partitions().find(partition.id()).isEmpty()) {
                editor.dropPartition(table, partition.id(), true);
            }
        }
        for (Partition wanted : past.partitions().all()) {
            Optional<Partition> present = table.partitions().find(wanted.id());
            if (present.isEmpty()) {
                fill(editor, table, wanted, id, settings);
            } else if (present.get().version() != wanted.version()) {
                Map<String, Rowset> held =
                        present.get().rowsets().stream().collect(Collectors.toMap(Rowset::id, rowset -> rowset));
                editor.revise(
                        table,
                        wanted.id(),
                        wanted.rowsets().stream()
                                .map(rowset -> rowset.equals(held.get(rowset.id())) ? rowset : rowset.copy(id))
                                .toList(),
                        true);
                editor.countNumbers(table, wanted.rowsets());
            }
        }
        return editor.current(table);
    }

    /** Gives a table a partition like another's, with the same files. {@code tag} is an id that nothing else has. */
    static void fill(CatalogEditor editor, Table table, Partition model, long tag, Settings settings) {
        Partition partition = table.isPartitioned()
                ? new PartitionAdder(editor, table, settings).add(model.name(), model.bounds(), model.madeByLoad())
                : editor.addPartition(table, table.name(), model.bounds(), false);
        if (!model.rowsets().isEmpty()) {
            editor.append(
                    table,
                    partition.id(),
                    model.rowsets().stream().map(rowset -> rowset.copy(tag)).toList());
        }
    }
}
