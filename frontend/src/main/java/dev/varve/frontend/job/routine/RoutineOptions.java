package dev.varve.frontend.job.routine;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.base.config.PropertyValues;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.RoutineLoad.Clause;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.write.bulk.BulkRequest;
import dev.varve.frontend.write.bulk.Format;
import dev.varve.frontend.write.bulk.LoadOptions;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a routine load's clauses and properties ask for. Most mean what the header of a Stream Load with the same name does. */
final class RoutineOptions {
    private static final Set<String> OF_STREAM_LOAD = Set.of(
            "format",
            "jsonpaths",
            "json_root",
            "strip_outer_array",
            "enclose",
            "escape",
            "trim_space",
            "trim_double_quotes",
            "partial_update",
            "partial_columns",
            "unique_key_update_mode",
            "partial_update_new_key_behavior",
            "merge_condition",
            "empty_field_as_null",
            "max_filter_ratio");
    private static final Set<String> OWN = Set.of(
            "envelope", "timezone", "max_error_number", "max_batch_rows", "max_batch_size", "max_batch_interval");
    /** They tune the tasks of Doris and StarRocks, or ask for what always holds. */
    private static final Set<String> WITHOUT_EFFECT = Set.of(
            "desired_concurrent_number",
            "exec_mem_limit",
            "send_batch_parallelism",
            "load_to_single_tablet",
            "workload_group",
            "warehouse",
            "task_consume_second",
            "task_timeout_second",
            "log_rejected_record_num",
            "pause_on_fatal_parse_error",
            "partial_update_mode",
            "strict_mode",
            "num_as_string",
            "fuzzy_parse");

    private static final int WINDOW_BATCHES = 10;
    /** A share of fewer messages than this says little. */
    private static final int FEWEST_FOR_RATIO = 1000;

    private final RoutineLoad load;
    private final Options own;
    private final LoadOptions common;
    private final Planner planner;

    RoutineOptions(RoutineLoad load, Planner planner) {
        this.load = load;
        this.planner = planner;
        load.properties().stream()
                .map(Property::name)
                .filter(name -> !OF_STREAM_LOAD.contains(name) && !OWN.contains(name) && !WITHOUT_EFFECT.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw VarveException.notSupported("the routine load property " + name);
                });
        own = Options.of(load.properties());
        // SHOW CREATE ROUTINE LOAD in Doris prints those that are not set as empty.
        List<Property> headers = new ArrayList<>(load.properties().stream()
                .filter(property -> OF_STREAM_LOAD.contains(property.name())
                        && !property.value().isEmpty())
                .toList());
        load.clauses().forEach((clause, text) -> headers.add(new Property(header(clause), text)));
        if (load.clauses().containsKey(Clause.PRECEDING_FILTER)) {
            headers.add(new Property(
                    "where",
                    Stream.of(Clause.PRECEDING_FILTER, Clause.WHERE)
                            .map(load.clauses()::get)
                            .filter(Objects::nonNull)
                            .collect(Collectors.joining(") AND (", "(", ")"))));
        }
        if (isAvro() || (isDebezium() && own.text("format").isEmpty())) {
            headers.add(new Property("format", "json"));
        }
        common = new LoadOptions(Options.of(headers), planner);
    }

    private static String header(Clause clause) {
        return switch (clause) {
            case MERGE_TYPE -> "merge_type";
            case COLUMN_SEPARATOR -> "column_separator";
            case ROW_SEPARATOR -> "row_delimiter";
            case COLUMNS -> "columns";
            case PRECEDING_FILTER, WHERE -> "where";
            case PARTITIONS -> "partitions";
            case TEMPORARY_PARTITIONS -> "temporary_partitions";
            case DELETE_ON -> "delete";
            case SEQUENCE -> "function_column.sequence_col";
        };
    }

    BulkRequest request(Table table) {
        BulkRequest request = common.request(table);
        if (request.format() instanceof Format.Delimited delimited && (delimited.skipLines() > 0 || isDebezium())) {
            throw VarveException.notSupported(
                    "the format " + own.required("format") + (isDebezium() ? " in an envelope" : " in a routine load"));
        } else if (request.format() instanceof Format.Json json
                && (isAvro() || isDebezium())
                && (json.inArrays() || !json.root().matches())) {
            throw VarveException.notSupported("json_root or strip_outer_array with Avro or an envelope");
        } else if (isDebezium() && !table.schema().keyModel().replaces()) {
            throw ErrorCode.INVALID.error(
                    "Debezium's changes need a table with a UNIQUE KEY or PRIMARY KEY clause after its columns. To keep each change as a row, leave out the envelope and use jsonpaths");
        }
        if (load.clauses().containsKey(Clause.PRECEDING_FILTER)) {
            Mapping written = planner.parseMapping(load.clauses().getOrDefault(Clause.COLUMNS, ""), "");
            if (written.derived().stream()
                    .anyMatch(item -> written.fields().isEmpty()
                            || written.fields().stream().anyMatch(item.name()::equalsIgnoreCase))) {
                throw VarveException.notSupported(
                        "PRECEDING FILTER where COLUMNS computes a field anew; give that field another name");
            }
        }
        return new BulkRequest(
                table,
                request.partitions(),
                null,
                request.format(),
                request.mapping(),
                request.keeps(),
                request.condition(),
                true);
    }

    boolean isAvro() {
        return own.text("format").orElse("").strip().equalsIgnoreCase("avro");
    }

    boolean isDebezium() {
        String envelope = own.text("envelope").orElse("none").strip().toLowerCase(Locale.ROOT);
        if (!envelope.matches("none|debezium")) {
            throw VarveException.notSupported("the envelope " + envelope);
        }
        return envelope.equals("debezium");
    }

    String timeZone(UserJob.Owner owner) {
        return own.text("timezone")
                .map(zone ->
                        PropertyValues.asZone(new Property("timezone", zone)).getId())
                .map(id -> id.equals("Z") ? "+00:00" : id)
                .orElse(owner.timeZone());
    }

    /** Unless it is given, only their bytes end a batch. */
    int mostMessages() {
        return own.number(Integer.MAX_VALUE, 1, "max_batch_rows");
    }

    private int batchMessages() {
        return own.number(200_000, 1, "max_batch_rows");
    }

    long batchBytes() {
        String given =
                own.text("max_batch_size").orElse("" + Long.MAX_VALUE / 10).strip();
        if (!given.matches("[1-9]\\d{0,17}")) {
            throw PropertyValues.invalid(new Property("max_batch_size", given), "expected a number of bytes");
        }
        return Long.parseLong(given);
    }

    /** Whether the count of bad messages begins again. */
    boolean endsWindow(RoutineLoad.Counts window) {
        return window.messages() >= (long) WINDOW_BATCHES * batchMessages();
    }

    /** How many of a window's messages may be bad. */
    long tolerated(long messages) {
        long byNumber = own.number(0, 0, "max_error_number");
        return own.text("max_filter_ratio").isEmpty() || common.tolerance() == 1
                ? byNumber
                : Math.min(byNumber, (long) (common.tolerance() * (double) Math.max(FEWEST_FOR_RATIO, messages)));
    }

    /** Reads the properties that a first batch might not. */
    void check() {
        batchMessages();
        batchBytes();
        tolerated(0);
        own.number(1, 1, "max_batch_interval");
    }
}
