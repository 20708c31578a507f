package dev.varve.frontend.statement.dml;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.client.Result.Done;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.Transactions;
import dev.varve.frontend.write.SmallInsert;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.rows.InsertWriter;
import dev.varve.frontend.write.rows.Outcome;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** INSERT and REPLACE, in all their forms. */
public record InsertHandler(WritePath path, RowWriters writers) implements Handler<Insert> {
    @Override
    public Result run(Insert statement, Scope scope) {
        Insert insert = statement.source() instanceof Insert.FromQuery
                ? scope.withoutBeginning().queries().withColumnsByName(statement)
                : statement;
        return path.run(new Steps(insert, scope, writers), scope);
    }

    private record Steps(Insert insert, Scope scope, RowWriters writers) implements WriteSteps {
        @Override
        public Target target(Request request, boolean again) {
            Targets.announce(
                    scope.operation(),
                    insert.overwrite() ? Operation.Load.Type.INSERT_OVERWRITE : Operation.Load.Type.INSERT,
                    insert.table(),
                    insert.label(),
                    request.view());
            if (insert.overwrite() || insert.onRepeat() instanceof Insert.Replace) {
                request.view().require(insert.table(), Privilege.DELETE);
            }
            Table table = Targets.toInsertInto(insert, request.view());
            return new Target(
                    table, looksUpRows(table) || (insert.overwrite() && again) ? Turn.ofAttempt(again) : Turn.NONE);
        }

        @Override
        public Plan plan(Table named, Request request, Function<Table, TableLocks.Hold> holds) {
            Table table = WriteSteps.same(named, request.view().table(insert.table()));
            WriteContext context = request.writing();
            if (looksUpRows(named)) {
                return new Computed(() ->
                        writers.upsert(insert.onRepeat(), table, context, holds).write(insert));
            }
            InsertWriter writer = writers.insert(insert, table, context);
            if (insert.onRepeat() instanceof Insert.Update) {
                writer.checkUpdate();
            }
            if (insert.source() instanceof Insert.FromQuery) {
                return new Computed(() -> write(writers.insert(insert, table, context)));
            }
            Optional<SmallInsert> small = mayJoinGroup(table, context) ? writer.small() : Optional.empty();
            return small.isPresent()
                    ? new Small(small.get(), done(small.get().rows().size(), writer))
                    : new Given(() -> write(writer));
        }

        /** Whether what becomes of a row depends on those that are stored. */
        private boolean looksUpRows(Table table) {
            return (insert.onRepeat() instanceof Insert.Skip
                            && !table.definition().constraints().isEmpty())
                    || (!(insert.onRepeat() instanceof Insert.Fail)
                            && !table.definition().uniqueKeys().isEmpty());
        }

        private boolean mayJoinGroup(Table table, WriteContext context) {
            Transactions transactions = scope.connection().transactions();
            return !transactions.isOpen()
                    && !transactions.holdsAnything()
                    && (context.options().checksForeignKeys()
                            || table.definition().constraints().isEmpty());
        }

        private Outcome write(InsertWriter writer) {
            List<WrittenLoad> loads = writer.write();
            return new Outcome(done(loads.stream().mapToLong(WrittenLoad::rows).sum(), writer), List.copyOf(loads));
        }

        private Done done(long rows, InsertWriter writer) {
            return new Done(
                    rows,
                    rows,
                    rows == 1 && insert.source() instanceof Insert.Rows
                            ? ""
                            : "Records: " + rows + "  Duplicates: 0  Warnings: 0",
                    writer.insertId());
        }
    }
}
