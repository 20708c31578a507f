package dev.varve.frontend.statement.dml;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.frontend.base.client.InsertId;
import dev.varve.frontend.base.client.LocalFile;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.Tally;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.bulk.BulkLoad;
import dev.varve.frontend.write.bulk.BulkLoads;
import dev.varve.frontend.write.bulk.BulkRequest;
import dev.varve.frontend.write.bulk.Format;
import dev.varve.frontend.write.rows.Outcome;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.frontend.write.rows.UpsertWriter;
import dev.varve.optimizer.snapshot.PartitionNames;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.LoadData;
import dev.varve.optimizer.statement.Mapping;
import dev.varve.optimizer.statement.Privilege;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;

/** LOAD DATA LOCAL. The statement is checked before the client is asked for its file. */
public record LoadDataHandler(WritePath path, BulkLoads loads, RowWriters writers) implements Handler<LoadData> {
    @Override
    public Result run(LoadData statement, Scope scope) {
        return path.run(new Steps(statement, scope, loads, writers, new Tally()), scope);
    }

    private record Steps(LoadData statement, Scope scope, BulkLoads loads, RowWriters writers, Tally tally)
            implements WriteSteps {
        /** The file cannot be read twice. */
        @Override
        public boolean isRepeatable() {
            return false;
        }

        @Override
        public Target target(Request request, boolean again) {
            Targets.announce(scope.operation(), Operation.Load.Type.LOAD_DATA, statement.table(), null, request.view());
            scope.operation().countRowsWith(tally::loaded);
            scope.operation().countFilteredWith(tally::bad);
            Table table = Targets.toInsertInto(statement.table(), request.view());
            return new Target(table, looksUpRows(table) ? Turn.ALONE : Turn.NONE);
        }

        @Override
        public Plan plan(Table named, Request request, Function<Table, TableLocks.Hold> holds) {
            Table table = WriteSteps.same(named, request.view().table(statement.table()));
            if (!"binary".equals(statement.charset())) {
                Charsets.check(statement.charset());
            }
            Stream.concat(
                            statement.mapping().fields().stream().filter(name -> !name.startsWith("@")),
                            statement.mapping().derived().stream().map(Mapping.Derived::name))
                    .filter(name -> table.schema().find(name).isEmpty())
                    .findFirst()
                    .ifPresent(name -> {
                        throw ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in 'field list'");
                    });
            BulkRequest bulk = new BulkRequest(
                    table,
                    new PartitionNames(statement.partitions(), false),
                    statement.label(),
                    statement.dialect() == null
                            ? new Format.Arrow()
                            : new Format.Delimited(statement.dialect(), statement.skipLines(), false, false),
                    // As in MySQL, a line has a field for a generated column too.
                    statement.mapping().fields().isEmpty()
                                    && table.schema().columns().stream().anyMatch(Column::isGenerated)
                            ? new Mapping(
                                    table.schema().visibleColumns().stream()
                                            .map(Column::name)
                                            .toList(),
                                    statement.mapping().derived(),
                                    statement.mapping().where())
                            : statement.mapping(),
                    table.schema().keyModel() == KeyModel.PRIMARY
                            ? BulkRequest.Keeps.DEFAULTED
                            : BulkRequest.Keeps.NONE,
                    null,
                    statement.option() == LoadData.Option.IGNORE);
            return new Given(() -> looksUpRows(table) ? upsert(bulk, request, holds) : load(bulk, request));
        }

        /** In a table that merges, its kind of key says what a repeated one does. */
        private boolean looksUpRows(Table table) {
            return statement.option() != LoadData.Option.NONE
                    && !table.schema().keyModel().merges()
                    && !table.definition().uniqueKeys().isEmpty();
        }

        private Outcome load(BulkRequest bulk, Request request) {
            try (BulkLoad load = loads.open(bulk, request.writing(), tally)) {
                List<Pending> written = List.copyOf(read(load, request));
                return new Outcome(done(new UpsertWriter.Counts(tally.loaded(), 0, 0), load.insertId()), written);
            }
        }

        private Outcome upsert(BulkRequest bulk, Request request, Function<Table, TableLocks.Hold> holds) {
            boolean replaces = statement.option() == LoadData.Option.REPLACE;
            if (replaces) {
                request.view().require(statement.table(), Privilege.DELETE);
            }
            UpsertWriter writer = writers.upsert(
                    replaces ? new Insert.Replace() : new Insert.Skip(), bulk.table(), request.writing(), holds);
            List<Pending> work = new ArrayList<>();
            AtomicReference<InsertId> id = new AtomicReference<>(InsertId.NONE);
            try {
                work.addAll(writer.writeAll(rows -> {
                    try (BulkLoad load = loads.openFor(rows, bulk, request.writing(), tally)) {
                        work.addAll(read(load, request));
                        id.set(load.insertId());
                    }
                }));
            } catch (RuntimeException | Error failure) {
                work.forEach(writers::discard);
                throw failure;
            }
            return new Outcome(done(writer.counts(), requireNonNull(id.get())), work);
        }

        private List<WrittenLoad> read(BulkLoad load, Request request) {
            try (LocalFile file = scope.connection().files().open(statement.file(), request.cancellation()::check)) {
                List<WrittenLoad> written = load.write(file);
                tally.errors().forEach(request.warnings()::warn);
                return written;
            }
        }

        private Result.Done done(UpsertWriter.Counts counts, InsertId id) {
            long affected = counts.inserted() + counts.deleted();
            long skipped = tally.bad() + counts.skipped();
            return new Result.Done(
                    affected,
                    affected,
                    "Records: " + tally.total() + "  Deleted: " + counts.deleted() + "  Skipped: " + skipped
                            + "  Warnings: " + skipped,
                    id);
        }
    }
}
