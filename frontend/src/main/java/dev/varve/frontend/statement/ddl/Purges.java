package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.PartitionEvent;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.version.Cut;
import dev.varve.frontend.catalog.version.VersionLog;
import dev.varve.frontend.job.storage.Compactor;
import dev.varve.frontend.job.storage.KeyMigration;
import dev.varve.frontend.job.view.Refresher;
import dev.varve.frontend.write.Commits;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Undoing;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PURGE, for data that must really go. The files are deleted as soon as no running query reads them. */
public record Purges(Catalog catalog, Commits commits, Compactor compactor, Refresher refresher) {
    /** Leaves of a table only the rows and columns that it has now. */
    public DdlHandler<Undoing.PurgeHistory> ofHistory() {
        return DdlHandler.of(
                (statement, view) -> view.require(statement.table(), Privilege.ALTER, Privilege.DROP),
                (statement, request) -> {
                    Table table = request.view().writableTable(statement.table());
                    KeyMigration.merge(table, commits);
                    compactor.scrub(table, request.cancellation());
                    CatalogSnapshot snapshot = catalog.current().snapshot();
                    snapshot.materializedViews().stream()
                            .filter(view -> !view.materialized().lags()
                                    && (view.sources().containsKey(new TableName(table.database(), table.name()))
                                            || !Stores.fedBy(table, view, snapshot)
                                                    .isEmpty()))
                            .forEach(view -> refresher.refresh(view, request.cancellation()));
                    purge(
                            state -> Stream.<Dropped>concat(
                                            state.formers(table).stream(), Ancestry.droppedFrom(state, table))
                                    .toList(),
                            Optional.of(table),
                            request.view().cause("PURGE HISTORY"));
                });
    }

    public DdlHandler<Undoing.PurgeTable> ofTable() {
        return DdlHandler.of(
                (statement, view) -> view.require(statement.table(), Privilege.DROP), (statement, request) -> {
                    Database database =
                            request.view().snapshot().database(request.view().databaseOf(statement.table()));
                    purge(
                            state -> named(
                                    state,
                                    dropped -> dropped instanceof Dropped.OfTable entry
                                            && entry.databaseId() == database.id()
                                            && entry.table()
                                                    .name()
                                                    .equals(statement.table().name())
                                            && state.snapshot().tables().noneMatch(live -> state.formers(live)
                                                    .contains(entry)),
                                    ErrorCode.CANNOT_DROP_TABLE,
                                    "Table '" + statement.table().name()),
                            Optional.empty(),
                            request.view().cause("PURGE TABLE"));
                });
    }

    public DdlHandler<Undoing.PurgeDatabase> ofDatabase() {
        return DdlHandler.of(
                (statement, view) -> view.access().require(Privilege.DROP, new Level(statement.name(), null)),
                (statement, request) -> purge(
                        state -> named(
                                state,
                                dropped -> dropped instanceof Dropped.OfDatabase entry
                                        && entry.database().name().equals(statement.name()),
                                ErrorCode.UNKNOWN_DATABASE,
                                "Database '" + statement.name()),
                        Optional.empty(),
                        request.view().cause("PURGE DATABASE")));
    }

    private static List<Dropped> named(
            CatalogState state, Predicate<Dropped> wanted, ErrorCode absent, String subject) {
        List<Dropped> found = state.bin().values().stream().filter(wanted).toList();
        if (found.isEmpty()) {
            throw absent.error(subject + "' is not in the recycle bin");
        }
        return found;
    }

    /** Deletes entries of the bin with their versions, and all but the newest version of a table that stays. */
    private void purge(
            Function<CatalogState, List<Dropped>> entries, Optional<Table> stays, PartitionEvent.Cause cause) {
        Set<Long> gone = catalog.commit(editor -> {
            Set<Long> ids = editor.state().tables().map(Table::id).collect(Collectors.toCollection(HashSet::new));
            editor.because(cause);
            entries.apply(editor.state()).forEach(editor::purge);
            editor.state().tables().map(Table::id).forEach(ids::remove);
            return ids;
        });
        long last = catalog.current().commit();
        Map<Cut, List<String>> cuts = new HashMap<>();
        try (VersionLog log = catalog.versions()) {
            Stream.concat(
                            gone.stream().map(id -> new Cut(id, last, 0)),
                            stays.stream()
                                    .flatMap(table -> log.newest(table.id(), last, 1).stream())
                                    .map(newest -> new Cut(newest.tableId(), last, newest.number())))
                    .forEach(cut -> cuts.put(cut, log.files(cut.tableId(), last)));
        }
        catalog.change(editor -> cuts.forEach((cut, files) -> editor.cut(cut, files, true)));
    }
}
