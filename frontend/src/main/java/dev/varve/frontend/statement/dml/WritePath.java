package dev.varve.frontend.statement.dml;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.client.Result.Done;
import dev.varve.frontend.base.client.WriteId;
import dev.varve.frontend.base.history.Masks;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.catalog.TableLocks.Lock;
import dev.varve.frontend.catalog.TableLocks.Mode;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.Connection;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.Transactions;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Loads;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.Receipts;
import dev.varve.frontend.write.WriteGroups;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.rows.Cascades;
import dev.varve.frontend.write.rows.Outcome;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Privilege;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one path of every statement that changes rows: plan, write, check, commit.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Nothing that a statement writes is seen before its commit. In a transaction, the check runs at once and the commit is the
 *       transaction's.
 *   <li>A statement that rests on stored rows plans after it has got its turn, and keeps the turn until it has committed. So with
 *       autocommit, such statements never conflict with each other.
 *   <li>Only a conflict is tried again, on a newer state, and never inside a transaction.
 *   <li>The pause that compaction asks for comes after the turn has been given up.
 * </ul>
 */
public final class WritePath {
    private static final int ATTEMPTS = 4;

    private final TableLocks locks;
    private final Loads loads;
    private final Commits commits;
    private final WriteGroups groups;
    private final Receipts receipts;

    public WritePath(TableLocks locks, Loads loads, Commits commits, WriteGroups groups, Receipts receipts) {
        this.locks = locks;
        this.loads = loads;
        this.commits = commits;
        this.groups = groups;
        this.receipts = receipts;
    }

    /** Runs a statement. One that a driver has named runs at most once, however often it is sent. */
    Done run(WriteSteps steps, Scope scope) {
        Connection connection = scope.connection();
        boolean autocommits = !connection.transactions().isOpen()
                && connection.state().variables().isOn(SystemVariable.AUTOCOMMIT);
        WriteId id = autocommits ? scope.writeId() : null;
        Run run = new Run(steps, scope, id);
        if (id == null) {
            return run.untilNoConflict();
        } else if (connection.hasLapsed()) {
            // The driver sends it again on a new connection, with its true age.
            connection.disconnect();
            throw Receipts.unknown(Receipts.lapsed());
        }
        Runnable hurry = steps.isRepeatable() ? () -> {} : connection::disconnect;
        return receipts.once(id, scope.committed().cancellation(), hurry, run::untilNoConflict);
    }

    /** What the client is told, and how long to pause for compaction first. */
    private record Finished(Done done, Duration pause) {}

    /** One statement on its way. */
    private final class Run {
        private final WriteSteps steps;
        private final Scope scope;
        private final Transactions transactions;
        private final @Nullable WriteId id;

        Run(WriteSteps steps, Scope scope, @Nullable WriteId id) {
            this.steps = steps;
            this.scope = scope;
            this.transactions = scope.connection().transactions();
            this.id = id;
        }

        Done untilNoConflict() {
            for (int attempt = 1; ; attempt++) {
                try {
                    Finished finished = inTurn(attempt > 1);
                    LockSupport.parkNanos(finished.pause().toNanos());
                    return finished.done();
                } catch (VarveException failure) {
                    if (failure.code() != ErrorCode.CONFLICT
                            || !steps.isRepeatable()
                            || transactions.isOpen()
                            || attempt == ATTEMPTS) {
                        throw failure;
                    }
                    scope.repin();
                }
            }
        }

        private Finished inTurn(boolean again) {
            Request request = scope.request();
            transactions.checkWritable(request.variables());
            WriteSteps.Target target = steps.target(request, again);
            Table table = target.table();
            transactions.checkLocked(table);
            if (target.turn() == WriteSteps.Turn.NONE) {
                return planWriteCommit(table, request, false);
            }
            CatalogSnapshot before = request.view().snapshot();
            Set<Long> reached = new HashSet<>(Cascades.reach(before, table));
            reached.add(table.id());
            TableLocks.Hold turn = locks.acquire(transactions.asker(request), locksFor(reached, target.turn()));
            try (turn) {
                scope.repin();
                reached.forEach(each -> (each == table.id() ? Optional.of(table) : before.findTable(each))
                        .ifPresent(transactions::catchUpWithCompaction));
                return planWriteCommit(table, scope.request(), true);
            }
        }

        /** An error may quote a stored row, which is not for an account that cannot read all of it. */
        private static VarveException asShown(VarveException failure, Table table, Request request) {
            String masked = Masks.message(failure.getMessage());
            return masked.equals(failure.getMessage())
                            || table.isStore()
                            || request.view().access().has(Privilege.SELECT, new Level(table.database(), table.name()))
                    ? failure
                    : failure.code().error(masked, failure);
        }

        private Finished planWriteCommit(Table table, Request request, boolean readsRows) {
            WriteSteps.Plan plan = steps.plan(
                    table,
                    request,
                    changed ->
                            locks.acquire(transactions.asker(request), List.of(new Lock(changed.id(), Mode.CHANGING))));
            if (plan instanceof WriteSteps.Small small) {
                return inGroup(small, table, request);
            }
            try {
                Outcome written = plan instanceof WriteSteps.Computed computed
                        ? scope.inTurn(computed.write())
                        : ((WriteSteps.Given) plan).write().get();
                Duration pause = checkAndCommit(table, written, request);
                return new Finished(written.done(), pause);
            } catch (VarveException failure) {
                throw readsRows ? asShown(failure, table, request) : failure;
            }
        }

        /** Whoever leads the group writes and commits for all its members. A member that is left alone does it itself. */
        private Finished inGroup(WriteSteps.Small small, Table table, Request request) {
            CompletionStage<Void> cancelled = request.cancellation().signal();
            Supplier<Duration> alone = () -> {
                WrittenLoad load = loads.write(small.rows().request(loads), cancelled);
                return checkAndCommit(table, new Outcome(small.done(), List.of(load)), request);
            };
            return new Finished(
                    small.done(),
                    groups.commit(
                            small.rows(),
                            Stream.concat(receipt(table, small.done()).stream(), authorship(table, request).stream())
                                    .toList(),
                            cancelled,
                            alone));
        }

        private Duration checkAndCommit(Table table, Outcome written, Request request) {
            if (written.work().isEmpty() && id == null) {
                return Duration.ZERO;
            }
            List<Pending> work = new ArrayList<>(written.work());
            work.addAll(authorship(table, request));
            if (!request.variables().checksForeignKeys()) {
                work.add(new Pending.Unchecked(table));
            }
            if (transactions.isOpen()) {
                transactions.add(work);
                return Duration.ZERO;
            }
            work.addAll(receipt(table, written.done()));
            return commits.commitWithoutPause(work, transactions.asker(request));
        }

        /** Another frontend may have recorded a lapsed run as cut off, and begun the next. */
        private List<Pending> authorship(Table table, Request request) {
            Pending author = Pending.by(request.view().account(), table);
            Connection connection = scope.connection();
            return !connection.servesJob()
                    ? List.of(author)
                    : List.of(author, new Pending.Step(table, editor -> {
                        if (connection.hasLapsed()) {
                            throw ErrorCode.INTERRUPTED.error(
                                    "The run was cut off: the other frontends had given this one up");
                        }
                    }));
        }

        private List<Pending> receipt(Table table, Done done) {
            return id == null ? List.of() : List.of(Receipts.of(id, table, done, scope.connection()::hasLapsed));
        }

        /** A transaction only keeps compaction away. Its conflicts are found when it commits. */
        private List<Lock> locksFor(Set<Long> tables, WriteSteps.Turn turn) {
            List<Lock> wanted = new ArrayList<>();
            for (long table : tables) {
                wanted.add(new Lock(table, Mode.CHANGING));
                if (!transactions.isOpen()) {
                    wanted.add(new Lock(table, turn == WriteSteps.Turn.ALONE ? Mode.EXCLUSIVE : Mode.TURN));
                }
            }
            return wanted;
        }
    }
}
