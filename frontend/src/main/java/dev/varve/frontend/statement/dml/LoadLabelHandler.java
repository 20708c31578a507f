package dev.varve.frontend.statement.dml;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.external.CheckedOptions;
import dev.varve.frontend.external.ExternalFiles;
import dev.varve.frontend.external.FileLoad;
import dev.varve.frontend.external.FileWork;
import dev.varve.frontend.external.Places;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.Tally;
import dev.varve.frontend.write.bulk.BulkLoads;
import dev.varve.frontend.write.bulk.LoadOptions;
import dev.varve.frontend.write.rows.Outcome;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Mapping;
import dev.varve.optimizer.statement.Privilege;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;

/** LOAD LABEL. All its files go into their tables in one commit, and only then does the statement return. */
public record LoadLabelHandler(
        WritePath path, BulkLoads loads, RowWriters writers, ExternalFiles files, Planner planner)
        implements Handler<LoadLabel> {
    private static final List<String> OF_STREAM_LOAD = List.of(
            "format",
            "jsonpaths",
            "json_root",
            "strip_outer_array",
            "enclose",
            "escape",
            "skip_lines",
            "skip_header",
            "trim_space",
            "trim_double_quotes",
            "compress_type",
            "compression",
            "partial_update",
            "partial_columns",
            "unique_key_update_mode",
            "partial_update_new_key_behavior",
            "merge_condition",
            "empty_field_as_null");
    /** They tune Doris and StarRocks, or ask for what always holds. */
    private static final List<String> WITHOUT_EFFECT = List.of(
            "strict_mode",
            "exec_mem_limit",
            "load_mem_limit",
            "load_parallelism",
            "send_batch_parallelism",
            "load_to_single_tablet",
            "priority",
            "comment",
            "log_rejected_record_num",
            "partial_update_mode",
            "warehouse",
            "fuzzy_parse",
            "num_as_string",
            "read_json_by_line");

    @Override
    public Result run(LoadLabel statement, Scope scope) {
        CheckedOptions job = new CheckedOptions(statement.properties());
        int seconds = job.number(0, 0, "timeout");
        if (seconds > 0) {
            scope.limitTime(TimeUnit.SECONDS.toMillis(seconds));
        }
        job.text("timezone")
                .map(zone -> SystemVariable.named(SystemVariable.TIME_ZONE).accept(Value.of(zone), warning -> {}))
                .ifPresent(zone -> scope.adjust(state ->
                        state.with(state.variables().with(SystemVariable.TIME_ZONE, zone), state.userVariables())));
        double tolerance = new LoadOptions(job, planner).tolerance();
        checkNames(job);
        statement.data().forEach(data -> {
            checkNames(new CheckedOptions(data.properties()));
            checkFilter(data);
        });
        return path.run(new Steps(this, statement, scope, tolerance, new Tally()), scope);
    }

    private static void checkNames(CheckedOptions options) {
        OF_STREAM_LOAD.forEach(options::skip);
        WITHOUT_EFFECT.forEach(options::skip);
        options.refuseRest("LOAD LABEL");
    }

    /** It is applied with the WHERE, which is the same unless a field has been computed anew by then. */
    private void checkFilter(LoadLabel.Data data) {
        Mapping mapping = planner.parseMapping(Options.of(data.clauses()).required("columns"), "");
        if (data.filtersFields()
                && mapping.derived().stream()
                        .anyMatch(item -> mapping.fields().isEmpty()
                                || Stream.concat(mapping.fields().stream(), data.fromPath().stream())
                                        .anyMatch(item.name()::equalsIgnoreCase))) {
            throw VarveException.notSupported(
                    "PRECEDING FILTER where SET computes a field anew; give that field another name");
        }
    }

    private record Steps(LoadLabelHandler server, LoadLabel statement, Scope scope, double tolerance, Tally tally)
            implements WriteSteps {
        @Override
        public boolean isRepeatable() {
            return false;
        }

        @Override
        public Target target(Request request, boolean again) {
            TableName first = nameOf(statement.data().get(0), request);
            Targets.announce(
                    scope.operation(),
                    Operation.Load.Type.BROKER,
                    first,
                    statement.label().name(),
                    request.view());
            scope.operation().countRowsWith(tally::loaded);
            request.view().access().require(Privilege.FILE);
            return new Target(Targets.toInsertInto(first, request.view()), Turn.NONE);
        }

        private TableName nameOf(LoadLabel.Data data, Request request) {
            String database = request.view().databaseOf(statement.label());
            if (data.table().database() != null && !data.table().database().equals(database)) {
                throw ErrorCode.INVALID.error("A load's tables must be in the database of its label");
            }
            return new TableName(database, data.table().name());
        }

        @Override
        public Plan plan(Table first, Request request, Function<Table, TableLocks.Hold> holds) {
            FileWork work = server.files.of(request.cancellation());
            CheckedOptions storage = new CheckedOptions(statement.storage());
            Places places = work.places(storage);
            storage.refuseRest("LOAD LABEL");
            List<FileLoad.Part> parts = new ArrayList<>();
            for (LoadLabel.Data data : statement.data()) {
                Table table = Targets.toInsertInto(nameOf(data, request), request.view());
                scope.connection().transactions().checkLocked(table);
                List<Property> options = Stream.of(statement.properties(), data.properties(), data.clauses())
                        .flatMap(List::stream)
                        .toList();
                parts.add(new FileLoad.Part(
                        table, places.filesAt(data.paths(), true), Options.of(options), data.fromPath()));
            }
            return new Given(() -> write(parts, work, request));
        }

        private Outcome write(List<FileLoad.Part> parts, FileWork work, Request request) {
            List<Pending> written = new ArrayList<>();
            try (FileLoad load = new FileLoad(
                    statement.label().name(), server.loads, server.writers::discard, work, request.writing(), tally)) {
                parts.forEach(load::write);
                tally.checkTolerated(tolerance);
                written.addAll(load.finish());
            }
            for (FileLoad.Part part : parts.subList(1, parts.size())) {
                written.add(Pending.by(request.view().account(), part.table()));
                if (!request.variables().checksForeignKeys()) {
                    written.add(new Pending.Unchecked(part.table()));
                }
            }
            tally.errors().forEach(request.warnings()::warn);
            return new Outcome(
                    new Result.Done(
                            tally.loaded(),
                            "Records: " + tally.total() + "  Deleted: 0  Skipped: " + tally.bad() + "  Warnings: "
                                    + tally.bad()),
                    written);
        }
    }
}
