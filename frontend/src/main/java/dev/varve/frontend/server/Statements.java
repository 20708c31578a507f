package dev.varve.frontend.server;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.Passwords;
import dev.varve.frontend.job.Jobs;
import dev.varve.frontend.job.view.Refresher;
import dev.varve.frontend.statement.Connections;
import dev.varve.frontend.statement.Forecasts;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.account.AlterUserHandler;
import dev.varve.frontend.statement.account.CreateUserHandler;
import dev.varve.frontend.statement.account.DropUserHandler;
import dev.varve.frontend.statement.account.GrantHandler;
import dev.varve.frontend.statement.account.RevokeEverythingHandler;
import dev.varve.frontend.statement.account.RevokeHandler;
import dev.varve.frontend.statement.account.Roles;
import dev.varve.frontend.statement.control.AlterJob;
import dev.varve.frontend.statement.control.BuildIndex;
import dev.varve.frontend.statement.control.CancelAlter;
import dev.varve.frontend.statement.control.CancelLoad;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.control.DeallocateHandler;
import dev.varve.frontend.statement.control.ExecuteHandler;
import dev.varve.frontend.statement.control.FlushHandler;
import dev.varve.frontend.statement.control.HintedHandler;
import dev.varve.frontend.statement.control.KillHandler;
import dev.varve.frontend.statement.control.PrepareHandler;
import dev.varve.frontend.statement.control.SetConfigHandler;
import dev.varve.frontend.statement.control.SetHandler;
import dev.varve.frontend.statement.control.SetNextTransactionHandler;
import dev.varve.frontend.statement.control.TransactionHandlers;
import dev.varve.frontend.statement.control.UseHandler;
import dev.varve.frontend.statement.ddl.AddPartitionsHandler;
import dev.varve.frontend.statement.ddl.AddTemporaryHandler;
import dev.varve.frontend.statement.ddl.AlterDatabaseHandler;
import dev.varve.frontend.statement.ddl.AlterTableHandler;
import dev.varve.frontend.statement.ddl.CloneHandler;
import dev.varve.frontend.statement.ddl.CreateDatabaseHandler;
import dev.varve.frontend.statement.ddl.CreateTableHandler;
import dev.varve.frontend.statement.ddl.CreateTableLikeHandler;
import dev.varve.frontend.statement.ddl.CreateViewHandler;
import dev.varve.frontend.statement.ddl.DefinitionChecks;
import dev.varve.frontend.statement.ddl.DropDatabaseHandler;
import dev.varve.frontend.statement.ddl.DropPartitionHandler;
import dev.varve.frontend.statement.ddl.DropTableHandler;
import dev.varve.frontend.statement.ddl.DropTemporaryHandler;
import dev.varve.frontend.statement.ddl.DropViewHandler;
import dev.varve.frontend.statement.ddl.MaterializedViews;
import dev.varve.frontend.statement.ddl.ParcelRestore;
import dev.varve.frontend.statement.ddl.PartitionChanges;
import dev.varve.frontend.statement.ddl.Purges;
import dev.varve.frontend.statement.ddl.RecoverDatabaseHandler;
import dev.varve.frontend.statement.ddl.RecoverPartitionHandler;
import dev.varve.frontend.statement.ddl.RecoverPartitionsHandler;
import dev.varve.frontend.statement.ddl.RecoverTableHandler;
import dev.varve.frontend.statement.ddl.RenameTablesHandler;
import dev.varve.frontend.statement.ddl.RepartitionHandler;
import dev.varve.frontend.statement.ddl.Repartitioning;
import dev.varve.frontend.statement.ddl.ReplacePartitionsHandler;
import dev.varve.frontend.statement.ddl.ReplaceTableHandler;
import dev.varve.frontend.statement.ddl.RestoreHandler;
import dev.varve.frontend.statement.ddl.SetPropertiesHandler;
import dev.varve.frontend.statement.ddl.TableRollups;
import dev.varve.frontend.statement.ddl.TemporaryTableHandler;
import dev.varve.frontend.statement.ddl.TruncateHandler;
import dev.varve.frontend.statement.dml.ChangeHandler;
import dev.varve.frontend.statement.dml.InsertHandler;
import dev.varve.frontend.statement.dml.LoadDataHandler;
import dev.varve.frontend.statement.dml.LoadLabel;
import dev.varve.frontend.statement.dml.LoadLabelHandler;
import dev.varve.frontend.statement.dml.WritePath;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.frontend.statement.pipe.PipeStatements;
import dev.varve.frontend.statement.query.ActingHandler;
import dev.varve.frontend.statement.query.AssigningHandler;
import dev.varve.frontend.statement.query.BackupHandler;
import dev.varve.frontend.statement.query.CountingHandler;
import dev.varve.frontend.statement.query.DescribeFilesHandler;
import dev.varve.frontend.statement.query.ExplainHandler;
import dev.varve.frontend.statement.query.ListingHandler;
import dev.varve.frontend.statement.query.LockingHandler;
import dev.varve.frontend.statement.query.Results;
import dev.varve.frontend.statement.query.SelectHandler;
import dev.varve.frontend.statement.query.ShowFunctions;
import dev.varve.frontend.statement.query.ShowHandler;
import dev.varve.frontend.statement.query.ShowRoles;
import dev.varve.frontend.statement.query.ShowViews;
import dev.varve.frontend.statement.query.StalledResults;
import dev.varve.frontend.statement.query.TimedHandler;
import dev.varve.frontend.statement.query.TraceViewsHandler;
import dev.varve.frontend.statement.query.UnloadHandler;
import dev.varve.frontend.statement.state.Globals;
import dev.varve.frontend.statement.system.Listings;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Receipts;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.Change;
import dev.varve.optimizer.statement.CreateTable;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.FileStatement;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.LoadData;
import dev.varve.optimizer.statement.Repair;
import dev.varve.optimizer.statement.Repartition;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.Undoing;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Names the handler of each kind of statement, and gives it what it uses. */
final class Statements {
    private final Handlers.Builder handlers = new Handlers.Builder();
    private final Storage storage;
    private final Catalog catalog;
    private final Settings settings;
    private final Planner planner;

    Statements(Storage storage) {
        this.storage = storage;
        this.catalog = storage.catalog;
        this.settings = storage.settings;
        this.planner = storage.planner;
    }

    Statements and(Consumer<Handlers.Builder> more) {
        more.accept(handlers);
        return this;
    }

    Handlers build() {
        return handlers.build();
    }

    Statements queries(StalledResults stalled, Connections connections, Frontends frontends, Forecasts forecasts) {
        Results results = new Results(storage.engines, stalled);
        Listings listings = new Listings(
                planner,
                settings,
                catalog,
                storage.cluster,
                connections,
                frontends,
                forecasts,
                storage.history,
                storage.namedLoads);
        handlers.add(Statement.Select.class, new SelectHandler(planner, results));
        handlers.add(Statement.Assigning.class, new AssigningHandler());
        handlers.add(Statement.Locking.class, new LockingHandler(planner));
        handlers.add(Statement.Timed.class, new TimedHandler());
        handlers.add(Statement.Acting.class, new ActingHandler());
        handlers.add(Statement.Counting.class, new CountingHandler(planner));
        handlers.add(Statement.Do.class, (ControlHandler<Statement.Do>)
                (statement, scope) -> scope.request().queries().valuesOf(statement.values()));
        handlers.add(Statement.Explain.class, new ExplainHandler(planner, results));
        handlers.add(Statement.TraceViews.class, new TraceViewsHandler(planner, results));
        ShowViews.addTo(handlers, planner, results);
        ShowRoles.addTo(handlers, planner, results);
        handlers.add(Show.class, new ShowHandler(planner, listings, results));
        handlers.add(ShowFunctions.SYNTAX, new ListingHandler<>(planner, results, (show, request) -> show.rows()));
        handlers.add(FileStatement.Describe.class, new DescribeFilesHandler(results));
        handlers.add(FileStatement.Unload.class, new UnloadHandler(storage.external, results));
        PipeStatements.addTo(handlers, catalog, storage.external, planner, results);
        handlers.add(Statement.Backup.class, new BackupHandler(catalog, storage.cluster));
        return this;
    }

    Statements writes() {
        WritePath path = new WritePath(
                catalog.locks(), storage.loads, storage.commits, storage.groups, new Receipts(catalog, settings));
        handlers.add(Insert.class, new InsertHandler(path, storage.writers));
        handlers.add(Change.class, new ChangeHandler(path, planner, storage.writers));
        handlers.add(
                LoadLabel.SYNTAX,
                new LoadLabelHandler(path, storage.files, storage.writers, storage.external, planner));
        handlers.add(LoadData.class, new LoadDataHandler(path, storage.files, storage.writers));
        return this;
    }

    Statements definitions(Forecasts forecasts, Refresher refresher) {
        Commits commits = storage.commits;
        DefinitionChecks checks = new DefinitionChecks(settings, planner);
        PartitionChanges changes = new PartitionChanges(catalog, commits);
        handlers.add(Ddl.CreateDatabase.class, new CreateDatabaseHandler(catalog));
        handlers.add(Ddl.AlterDatabase.class, new AlterDatabaseHandler(catalog));
        handlers.add(Ddl.DropDatabase.class, new DropDatabaseHandler(catalog));
        CreateTableHandler create = new CreateTableHandler(catalog, commits, storage.writers, checks);
        CreateTableLikeHandler createLike = new CreateTableLikeHandler(catalog, settings);
        handlers.add(CreateTable.class, create);
        handlers.add(Ddl.CreateTableLike.class, createLike);
        handlers.add(Statement.Temporary.class, new TemporaryTableHandler(catalog, create, createLike));
        handlers.add(
                Ddl.AlterTable.class,
                new AlterTableHandler(catalog, commits, storage.writers, checks, storage.history.schemaChanges()));
        handlers.add(Ddl.SetProperties.class, new SetPropertiesHandler(catalog, checks, forecasts));
        handlers.add(Ddl.RenameTables.class, new RenameTablesHandler(catalog));
        handlers.add(Repair.ReplaceTable.class, new ReplaceTableHandler(catalog, commits));
        handlers.add(Ddl.DropTable.class, new DropTableHandler(catalog));
        handlers.add(Undoing.RecoverTable.class, new RecoverTableHandler(commits, settings, forecasts));
        handlers.add(Ddl.CreateView.class, new CreateViewHandler(catalog, planner));
        handlers.add(Ddl.DropView.class, new DropViewHandler(catalog));
        new MaterializedViews(catalog, planner, refresher).addTo(handlers);
        new TableRollups(catalog, planner).addTo(handlers);
        handlers.add(Ddl.AddPartitions.class, new AddPartitionsHandler(changes, settings, forecasts));
        handlers.add(Repair.AddTemporary.class, new AddTemporaryHandler(changes, settings));
        handlers.add(Repair.ReplacePartitions.class, new ReplacePartitionsHandler(changes, settings, forecasts));
        handlers.add(Ddl.DropPartition.class, new DropPartitionHandler(changes));
        handlers.add(Repair.DropTemporary.class, new DropTemporaryHandler(changes));
        handlers.add(Undoing.RecoverDatabase.class, new RecoverDatabaseHandler(catalog, commits, settings));
        handlers.add(
                Undoing.RecoverPartitions.class,
                new RecoverPartitionsHandler(commits, storage.writers, checks, forecasts));
        handlers.add(Undoing.Restore.class, new RestoreHandler(catalog, commits, settings, forecasts));
        handlers.add(Undoing.Clone.class, new CloneHandler(catalog, commits, settings, forecasts));
        ParcelRestore parcels = new ParcelRestore(catalog, commits, storage.cluster, settings, forecasts);
        handlers.add(Undoing.ReceiveTable.class, parcels.ofTable());
        handlers.add(Undoing.ReceiveDatabase.class, parcels.ofDatabase());
        Purges purges = new Purges(catalog, commits, storage.compactor, refresher);
        handlers.add(Undoing.PurgeHistory.class, purges.ofHistory());
        handlers.add(Undoing.PurgeTable.class, purges.ofTable());
        handlers.add(Undoing.PurgeDatabase.class, purges.ofDatabase());
        Repartitioning repartitioning =
                new Repartitioning(catalog, commits, storage.writers, checks, storage.history.schemaChanges());
        Stream.of(
                        Repartition.Redefine.class,
                        Repartition.Merge.class,
                        Repartition.Reorganize.class,
                        Repartition.Exchange.class,
                        Repartition.DropWhere.class)
                .forEach(kind -> handlers.add(kind, new RepartitionHandler<>(repartitioning, changes, forecasts)));
        handlers.add(Ddl.Truncate.class, new TruncateHandler(changes));
        handlers.add(Undoing.RecoverPartition.class, new RecoverPartitionHandler(changes, settings, forecasts));
        return this;
    }

    Statements accounts(Passwords passwords) {
        handlers.add(AccountStatement.CreateUser.class, new CreateUserHandler(catalog, passwords));
        handlers.add(AccountStatement.AlterUser.class, new AlterUserHandler(catalog, passwords));
        handlers.add(AccountStatement.DropUser.class, new DropUserHandler(catalog));
        new Roles(catalog).addTo(handlers);
        handlers.add(AccountStatement.Grant.class, new GrantHandler(catalog));
        handlers.add(AccountStatement.Revoke.class, new RevokeHandler(catalog));
        handlers.add(AccountStatement.RevokeEverything.class, new RevokeEverythingHandler(catalog));
        return this;
    }

    Statements controls(Frontends frontends, Globals globals, Jobs jobs) {
        TransactionHandlers.addTo(handlers);
        handlers.add(Statement.Nothing.class, (statement, scope) -> Result.Done.NOTHING);
        handlers.add(Statement.Hinted.class, new HintedHandler());
        handlers.add(SessionStatement.Use.class, new UseHandler());
        handlers.add(SessionStatement.SetVariables.class, new SetHandler(globals, frontends));
        handlers.add(SessionStatement.SetNextTransaction.class, new SetNextTransactionHandler());
        handlers.add(SessionStatement.SetConfig.class, new SetConfigHandler(frontends));
        handlers.add(AlterJob.SYNTAX, AlterJob.handler(jobs, frontends));
        handlers.add(CancelLoad.SYNTAX, CancelLoad.handler(frontends));
        handlers.add(BuildIndex.SYNTAX, BuildIndex.handler());

        handlers.add(CancelAlter.SYNTAX, CancelAlter.handler(storage.history.schemaChanges()));
        handlers.add(SessionStatement.Kill.class, new KillHandler(frontends));
        handlers.add(SessionStatement.Prepare.class, new PrepareHandler());
        handlers.add(SessionStatement.Execute.class, new ExecuteHandler());
        handlers.add(SessionStatement.Deallocate.class, new DeallocateHandler());
        handlers.add(SessionStatement.Flush.class, new FlushHandler());
        return this;
    }
}
