package dev.varve.frontend.statement.ddl;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.client.LocalFile;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.partition.PartitionAdder;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.backup.Delivery;
import dev.varve.frontend.job.backup.Parcel;
import dev.varve.frontend.statement.Forecasts;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.constraint.ConstraintCheck;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.Relationship;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Undoing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * RESTORE LOCAL TABLE and DATABASE, which take a {@link Parcel} from the client and make all of it in one commit. They need SUPER,
 * since the server takes the client's word for statistics, keys and the definers of views.
 */
public record ParcelRestore(Catalog catalog, Commits commits, Cluster cluster, Settings settings, Forecasts forecasts) {
    /** A table of the parcel, and the table that it becomes, still without partitions. */
    private record Arrival(Table source, Table target) {}

    public DdlHandler<Undoing.ReceiveTable> ofTable() {
        return new DdlHandler<>() {
            @Override
            public void authorize(Undoing.ReceiveTable statement, CatalogView view) {
                view.access().require(Privilege.SUPER);
                view.require(statement.table(), Privilege.CREATE, Privilege.INSERT);
            }

            @Override
            public long define(Undoing.ReceiveTable statement, Request request, Scope scope) {
                TableName name = statement.table();
                return restore(
                        request.view().databaseOf(name),
                        name.name(),
                        editor -> TableNames.free(editor, request.view(), name),
                        request,
                        scope);
            }
        };
    }

    public DdlHandler<Undoing.ReceiveDatabase> ofDatabase() {
        return new DdlHandler<>() {
            @Override
            public void authorize(Undoing.ReceiveDatabase statement, CatalogView view) {
                view.access().require(Privilege.SUPER);
                view.access().require(Privilege.CREATE, new Level(statement.name(), null));
                view.access().require(Privilege.INSERT, new Level(statement.name(), null));
            }

            @Override
            public long define(Undoing.ReceiveDatabase statement, Request request, Scope scope) {
                String name = statement.name();
                Names.check(CatalogView.writable(name), "database", ErrorCode.WRONG_DATABASE_NAME);
                return restore(
                        name,
                        null,
                        editor -> {
                            if (editor.snapshot().databases().containsKey(name)) {
                                throw ErrorCode.DATABASE_EXISTS.error(
                                        "Can't restore database '" + name + "'; database exists");
                            }
                        },
                        request,
                        scope);
            }
        };
    }

    /** Returns the number of tables. {@code table} is null for a whole database. */
    private long restore(
            String database, @Nullable String table, Consumer<CatalogEditor> checkName, Request request, Scope scope) {
        // A taken name should not cost an upload.
        checkName.accept(
                new CatalogEditor(request.view().state(), request.planning().now()));
        List<Arrival> arrivals;
        Parcel parcel;
        try (Delivery delivery = new Delivery(catalog.pins(), cluster)) {
            boolean mayBeCommitted = false;
            try {
                try (LocalFile in = scope.connection().files().open("backup", request.cancellation()::check)) {
                    parcel = Parcel.read(in);
                    arrivals = arrivals(parcel.database(), database, table);
                    delivery.receive(
                            parcel,
                            in,
                            arrivals.stream()
                                    .collect(Collectors.toMap(
                                            each -> each.source().id(),
                                            each -> each.target().id())),
                            request.cancellation()::check);
                } catch (IOException cause) {
                    throw ErrorCode.STORAGE_FAILURE.error("Cannot receive the backup: " + cause, cause);
                }
                Function<CatalogEditor, List<ConstraintCheck.Proof>> change = editor -> {
                    checkName.accept(editor);
                    CatalogSnapshot before = editor.snapshot();
                    editor.because(request.view().cause("RESTORE FROM BACKUP"));
                    if (table == null) {
                        editor.createDatabase(database, parcel.database().collation());
                        parcel.database().renamed(database).views().values().forEach(editor::putView);
                        restoreScheduled(
                                parcel,
                                editor,
                                editor.snapshot().database(database).id());
                    }
                    arrivals.forEach(arrival -> create(editor, arrival, delivery));
                    return proofs(new ForeignKeys(editor, request.variables().checksForeignKeys()), before, arrivals);
                };
                mayBeCommitted = true;
                if (arrivals.isEmpty()) {
                    catalog.commit(change);
                } else {
                    commits.commit(
                            List.of(new Pending.Declaration(arrivals.get(0).target(), change)),
                            scope.connection().transactions().asker(request));
                }
            } catch (RuntimeException failure) {
                if (!mayBeCommitted || Commits.isRefusal(failure)) {
                    delivery.discard();
                }
                throw failure;
            }
        }
        List<Arrival> tables =
                arrivals.stream().filter(arrival -> !arrival.target().isStore()).toList();
        for (Arrival arrival : tables) {
            catalog.current().snapshot().heirOf(arrival.target()).ifPresent(commits::announce);
            forecasts.warnOfDrops(new TableName(database, arrival.target().name()), scope);
        }
        return tables.size();
    }

    /** It is paused, and has no history. */
    private static void restoreScheduled(Parcel parcel, CatalogEditor editor, long databaseId) {
        parcel.state().jobs().restored(editor.now()).ofKind(ScheduledSql.class).forEach(old -> {
            ScheduledSql sql = (ScheduledSql) old.task();
            editor.jobs()
                    .put(UserJob.begin(editor.reserveId(), databaseId, old.name(), old.owner(), editor.now(), sql)
                            .advanced(
                                    old.status(),
                                    sql.with(ScheduledSql.Progress.NONE.dueAt(
                                            sql.progress().next()))));
        });
    }

    private List<Arrival> arrivals(Database source, String database, @Nullable String table) {
        if (table != null && (source.tables().size() != 1 || !source.stores().isEmpty())) {
            throw ErrorCode.INVALID.error("RESTORE LOCAL TABLE takes one table; use the command varve restore");
        }
        return catalog.commit(editor -> source.withStores().stream()
                .map(each -> new Arrival(
                        each,
                        new Table(
                                editor.reserveId(),
                                database,
                                table == null ? each.name() : table,
                                editor.now(),
                                each.definition(),
                                Partitions.EMPTY)))
                .toList());
    }

    private void create(CatalogEditor editor, Arrival arrival, Delivery delivery) {
        Table target = arrival.target();
        Table table = editor.createTable(target.id(), target.database(), target.name(), target.definition());
        ForeignKeys.followOwnName(editor, table, arrival.source().name());
        for (Partition model : arrival.source().partitions().stored()) {
            if (table.isStore()) {
                // The ids of the backup's partitions mean nothing here.
                Stores.add(
                        editor,
                        table,
                        Piece.of(model).stream()
                                .map(piece -> piece.kept() == null
                                        ? piece
                                        : piece.with(new Piece.Kept(
                                                0,
                                                piece.kept().expired(),
                                                piece.kept().end())))
                                .toList(),
                        model.rowsets().stream()
                                .map(rowset -> delivery.delivered(rowset, editor.reserveId()))
                                .toList());
                continue;
            }
            Partition partition = table.isPartitioned()
                    ? new PartitionAdder(editor, table, settings, model.temporary())
                            .add(model.name(), model.bounds(), model.madeByLoad())
                    : editor.addPartition(table, table.name(), model.bounds(), false);
            if (!model.rowsets().isEmpty()) {
                editor.append(
                        table,
                        partition.id(),
                        model.rowsets().stream()
                                .map(rowset -> delivery.delivered(rowset, editor.reserveId()))
                                .toList());
            }
        }
    }

    /** Tables that arrive together are as they were in the backup, so only the keys between them and others are checked. */
    private static List<ConstraintCheck.Proof> proofs(
            ForeignKeys keys, CatalogSnapshot before, List<Arrival> arrivals) {
        Set<Long> arrived =
                arrivals.stream().map(arrival -> arrival.target().id()).collect(Collectors.toSet());
        List<ConstraintCheck.Proof> proofs = new ArrayList<>();
        for (Arrival arrival : arrivals) {
            Table table = keys.editor().current(arrival.target());
            List<Relationship> outer = ForeignKeys.around(keys.editor().snapshot(), table).stream()
                    .filter(key -> !arrived.contains(key.child().id())
                            || key.parent()
                                    .filter(parent -> arrived.contains(parent.id()))
                                    .isEmpty())
                    .toList();
            if (!outer.isEmpty()) {
                keys.keepSound(before, table);
            }
            if (keys.checked()) {
                outer.forEach(key -> proofs.add(new ConstraintCheck.Proof(key.child(), key.key())));
            }
        }
        return proofs;
    }
}
