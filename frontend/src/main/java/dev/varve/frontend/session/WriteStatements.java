package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.bulk.Tally;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.catalog.TableLocks.Lock;
import dev.varve.frontend.catalog.TableLocks.Mode;
import dev.varve.frontend.history.Job;
import dev.varve.frontend.load.ChangeWriter;
import dev.varve.frontend.load.InsertPlanner;
import dev.varve.frontend.load.Pending;
import dev.varve.frontend.load.SmallInsert;
import dev.varve.frontend.load.WrittenLoad;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.frontend.protocol.ClientSession.Done;
import dev.varve.frontend.protocol.WriteId;
import dev.varve.optimizer.ChangePlan;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Change;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.LoadData;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.TableName;
import dev.varve.optimizer.statement.Write;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a statement that changes rows: into the open transaction, or else as a commit of its own, which is tried again
 * after a conflict.
 */
record WriteStatements(
        Services services,
        Transactions transactions,
        StatementScope scope,
        ClientSession.LocalFiles files,
        @Nullable WriteId id) {
    private static final int ATTEMPTS = 4;

    Done run(Write write) {
        transactions.checkWritable(scope.context().variables(false));
        if (write instanceof LoadData load) {
            // The file cannot be read twice.
            return load(load);
        }
        for (int attempt = 1; ; attempt++) {
            try {
                return write instanceof Insert insert ? insert(insert) : change((Change) write, attempt > 1);
            } catch (VarveException failure) {
                if (failure.code() != ErrorCode.CONFLICT || transactions.isOpen() || attempt == ATTEMPTS) {
                    throw failure;
                }
                scope.repin();
            }
        }
    }

    private Table insertTarget(TableName name, StatementContext context) {
        context.require(name, Privilege.INSERT);
        if (context.snapshot().findView(context.databaseOf(name), name.name()).isPresent()) {
            throw VarveException.notSupported("INSERT through a view");
        }
        Table table = context.writableTable(name);
        transactions.checkLocked(table);
        return table;
    }

    private void announce(Job.Load.Type type, TableName table, @Nullable String label, StatementContext context) {
        scope.job().loads(new Job.Load(type, context.databaseOf(table), table.name(), label));
    }

    private Done load(LoadData statement) {
        StatementContext context = scope.context();
        Tally tally = new Tally();
        try {
            announce(Job.Load.Type.LOAD_DATA, statement.table(), null, context);
            scope.job().countRowsWith(tally::loaded);
            Table table = insertTarget(statement.table(), context);
            List<WrittenLoad> written = new LoadDataStatement(statement, table, services, context).write(files, tally);
            Done done = new Done(
                    tally.loaded(),
                    "Records: " + tally.total() + "  Deleted: 0  Skipped: " + tally.bad() + "  Warnings: "
                            + tally.bad());
            LockSupport.parkNanos(
                    finish(table, List.copyOf(written), done, context).toNanos());
            return done;
        } catch (VarveException failure) {
            throw failure.code() == ErrorCode.DUPLICATE_KEY && statement.option() != LoadData.Option.NONE
                    ? VarveException.notSupported("LOAD DATA ... " + statement.option()
                            + " for a repeated PRIMARY KEY: " + failure.getMessage())
                    : failure;
        }
    }

    private Done insert(Insert insert) {
        StatementContext context = scope.context();
        announce(
                insert.overwrite() ? Job.Load.Type.INSERT_OVERWRITE : Job.Load.Type.INSERT,
                insert.table(),
                insert.label(),
                context);
        if (insert.overwrite()) {
            context.require(insert.table(), Privilege.DELETE);
        }
        Table table = insertTarget(insert.table(), context);
        InsertPlanner planner = new InsertPlanner(insert, table, context, services.allocator());
        CompletionStage<Void> cancelled = context.cancellation().signal();
        SmallInsert small = transactions.isOpen() || transactions.holdsAnything()
                ? null
                : planner.small().orElse(null);
        if (small != null) {
            Done done = inserted(insert, small.rows().size());
            LockSupport.parkNanos(services.loads()
                    .groups()
                    .commit(
                            small,
                            receipt(table, done),
                            cancelled,
                            () -> finish(
                                    table,
                                    List.of(services.loads().write(small.request(services.allocator()), cancelled)),
                                    done,
                                    context))
                    .toNanos());
            return done;
        }
        Supplier<WrittenLoad> write = () -> services.loads()
                .write(planner.plan(context.variables(false).isOn(SystemVariable.DYNAMIC_OVERWRITE)), cancelled);
        WrittenLoad load = insert.source() instanceof Insert.FromQuery ? scope.inTurn(write) : write.get();
        Done done = inserted(insert, load.rows());
        LockSupport.parkNanos(finish(table, List.of(load), done, context).toNanos());
        return done;
    }

    private static Done inserted(Insert insert, long rows) {
        return new Done(
                rows,
                rows == 1 && insert.source() instanceof Insert.Rows
                        ? ""
                        : "Records: " + rows + "  Duplicates: 0  Warnings: 0");
    }

    /**
     * With autocommit, changes of one table take turns and so never conflict with each other. One that loads have
     * overtaken runs again {@code alone}, while they wait to commit.
     */
    private Done change(Change change, boolean alone) {
        StatementContext before = scope.context();
        Table table = services.planner().plan(change, before).table();
        announce(Job.Load.Type.UPDATE_OR_DELETE, new TableName(table.database(), table.name()), null, before);
        transactions.checkLocked(table);
        if (!change.isRestricted() && before.variables(false).isOn("sql_safe_updates")) {
            throw ErrorCode.UNSAFE_CHANGE.error(
                    "You are using safe update mode and you tried to change a table without a WHERE or LIMIT");
        }
        TableLocks locks = services.catalog().locks();
        TableLocks.Asker asker = transactions.asker(before);
        Lock changing = new Lock(table.id(), Mode.CHANGING);
        TableLocks.Hold turn = locks.acquire(
                asker,
                transactions.isOpen()
                        ? List.of(changing)
                        : List.of(changing, new Lock(table.id(), alone ? Mode.EXCLUSIVE : Mode.TURN)));
        Done done;
        Duration pause;
        try (turn) {
            scope.repin();
            transactions.catchUpWithCompaction(table);
            StatementContext context = scope.context();
            ChangePlan plan = services.planner().plan(change, context);
            if (plan.table().id() != table.id()) {
                throw ErrorCode.CONFLICT.error("Table '" + table.name() + "' was replaced; try restarting transaction");
            }
            ChangeWriter.Written written = scope.inTurn(
                    () -> new ChangeWriter(services, context, plan).write(locks.acquire(asker, List.of(changing))));
            done = new Done(
                    written.changed(),
                    written.matched(),
                    plan.assigned().isEmpty()
                            ? ""
                            : "Rows matched: " + written.matched() + "  Changed: " + written.changed()
                                    + "  Warnings: 0");
            pause = written.work().isEmpty() && id == null
                    ? Duration.ZERO
                    : finish(table, written.work(), done, context);
        }
        LockSupport.parkNanos(pause.toNanos());
        return done;
    }

    /** Returns how long to pause for compaction. */
    private Duration finish(Table table, List<Pending> work, Done done, StatementContext context) {
        if (transactions.isOpen()) {
            transactions.add(work);
            return Duration.ZERO;
        }
        return services.loads()
                .commitAtOnce(
                        Stream.concat(work.stream(), receipt(table, done).stream())
                                .toList(),
                        transactions.asker(context));
    }

    private List<Pending> receipt(Table table, Done done) {
        return id == null ? List.of() : List.of(Receipts.of(id, table, done, scope::hasLapsed));
    }
}
