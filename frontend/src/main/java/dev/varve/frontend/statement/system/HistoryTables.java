package dev.varve.frontend.statement.system;

import static java.util.Objects.requireNonNull;

import dev.varve.api.query.Work;
import dev.varve.frontend.base.history.AuditEntry;
import dev.varve.frontend.base.history.Compaction;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.statement.Privilege;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of information_schema about work and its past. An account sees its own operations, and with PROCESS all of them. */
public record HistoryTables(
        Request request, Catalog catalog, History history, Frontends frontends, RetentionListings retention) {
    private static final Map<String, Function<HistoryTables, MemoryTable>> TABLES = Map.of(
            "QUERIES",
            HistoryTables::queries,
            "LOADS",
            HistoryTables::loads,
            "AUDIT_LOG",
            HistoryTables::audit,
            "COMPACTIONS",
            HistoryTables::compactions,
            "PARTITION_HISTORY",
            tables -> tables.retention.history());

    static Stream<String> names() {
        return TABLES.keySet().stream();
    }

    public Optional<MemoryTable> table(String name) {
        return Optional.ofNullable(TABLES.get(name.toUpperCase(Locale.ROOT))).map(table -> table.apply(this));
    }

    private MemoryTable queries() {
        return new TableBuilder<Frontends.On<Operation.Report>>()
                .text("QUERY_ID", on -> on.item().id())
                .number("CONNECTION_ID", on -> on.item().origin().connectionId())
                .text("USER", on -> on.item().origin().account().user())
                .text("HOST", on -> on.item().origin().host())
                .text("DB", on -> on.item().origin().database())
                .text("STATE", on -> on.item().state().name())
                .time("START_TIME", request.planning().zone(), on -> on.item().start())
                .number("QUEUED_MS", on -> on.item().queued().toMillis())
                .number("DURATION_MS", on -> on.item().took().toMillis())
                .number("ROW_COUNT", on -> on.item().rows())
                .number("ERROR_CODE", on -> Optional.ofNullable(on.item().failure())
                        .map(failure -> failure.code().number())
                        .orElse(null))
                .longText("ERROR_MESSAGE", on -> Optional.ofNullable(on.item().failure())
                        .map(Operation.Failure::message)
                        .orElse(null))
                .longText(
                        "STATEMENT", on -> requireNonNull(on.item().statement()).shown())
                .number("SCAN_ROWS", ofWork(Work::rows))
                .number("SCAN_BYTES", ofWork(Work::bytes))
                .number("MEMORY_BYTES", ofWork(Work::memory))
                .text("FRONTEND", Frontends.On::frontend)
                .build(seen(Operation.Kind.STATEMENT));
    }

    private static TableBuilder.Cell<Frontends.On<Operation.Report>, Number> ofWork(Function<Work, Long> figure) {
        return on -> Optional.ofNullable(on.item().work()).map(figure).orElse(null);
    }

    /** It has rows only for SUPER. */
    private MemoryTable audit() {
        return new TableBuilder<Frontends.On<AuditEntry>>()
                .exactTime("TIME", request.planning().zone(), on -> on.item().time())
                .text("EVENT", on -> on.item().event().name())
                .text("OUTCOME", on -> on.item().outcome().name())
                .text("USER", on -> on.item().user())
                .text("HOST", on -> on.item().host())
                .text("VIA", on -> Objects.toString(on.item().via(), null))
                .number("TIMES", on -> on.item().count())
                .number("CONNECTION_ID", on -> on.item().connectionId())
                .text("QUERY_ID", on -> on.item().queryId())
                .text("DB", on -> on.item().database())
                .longText("STATEMENT", on -> on.item().statement())
                .number("ERROR_CODE", on -> on.item().errorCode())
                .text("FRONTEND", Frontends.On::frontend)
                .build(request.view().access().has(Privilege.SUPER) ? frontends.audit(request) : Stream.of());
    }

    /** A prepared load has no operation: it waits in the catalog, perhaps since before the server started. */
    private record LoadRow(
            Operation.Load load, long rows, @Nullable String frontend, Operation.@Nullable Report operation) {}

    private MemoryTable loads() {
        return new TableBuilder<LoadRow>()
                .text("QUERY_ID", ofOperation(Operation.Report::id))
                .text("LABEL", row -> row.load().label())
                .text("TYPE", row -> row.load().type().name().replace('_', ' '))
                .text("TABLE_SCHEMA", row -> row.load().database())
                .text("TABLE_NAME", row -> row.load().table())
                .text(
                        "USER",
                        ofOperation(operation -> operation.origin().account().user()))
                .text(
                        "STATE",
                        row -> row.operation() == null
                                ? "PREPARED"
                                : row.operation().state().name())
                .time("START_TIME", request.planning().zone(), ofOperation(Operation.Report::start))
                .number("DURATION_MS", ofOperation(operation -> operation.took().toMillis()))
                .number("ROW_COUNT", LoadRow::rows)
                .number(
                        "ERROR_CODE",
                        ofOperation(operation -> operation.failure() == null
                                ? null
                                : operation.failure().code().number()))
                .longText(
                        "ERROR_MESSAGE",
                        ofOperation(operation -> operation.failure() == null
                                ? null
                                : operation.failure().message()))
                .number("FILTERED_ROWS", ofOperation(Operation.Report::filtered))
                .text("FRONTEND", LoadRow::frontend)
                .build(Stream.concat(
                        seen(Operation.Kind.LOAD)
                                .map(on -> new LoadRow(
                                        requireNonNull(on.item().load()),
                                        on.item().rows(),
                                        on.frontend(),
                                        on.item())),
                        prepared()));
    }

    /** SHOW LOAD, with the columns that Doris and StarRocks share, oldest first. */
    MemoryTable loadJobs(@Nullable String named) {
        String database = request.view().databaseOr(named);
        request.view().access().requireSight(database);
        String found = request.view().snapshot().database(database).name();
        ZoneId zone = request.planning().zone();
        Predicate<Operation.Report> runs = Operation.Report::isRunning;
        return new TableBuilder<Operation.Report>()
                .text("JobId", Operation.Report::id)
                .text("Label", load -> requireNonNull(load.load()).label())
                .text("State", load -> load.failure() != null ? "CANCELLED" : runs.test(load) ? "LOADING" : "FINISHED")
                .text("Progress", load -> load.failure() != null || runs.test(load) ? null : "ETL:100%; LOAD:100%")
                .text("Type", load -> requireNonNull(load.load()).type().name())
                .text("TableName", load -> requireNonNull(load.load()).table())
                .number("SinkRows", Operation.Report::rows)
                .always(null, "EtlInfo", "TaskInfo")
                .longText(
                        "ErrorMsg",
                        load -> load.failure() == null ? null : load.failure().message())
                .time("CreateTime", zone, Operation.Report::start)
                .time("LoadStartTime", zone, Operation.Report::start)
                .time(
                        "LoadFinishTime",
                        zone,
                        load -> runs.test(load) ? null : load.start().plus(load.took()))
                .build(seen(Operation.Kind.LOAD)
                        .map(Frontends.On::item)
                        .filter(load -> requireNonNull(load.load()).database().equals(found)));
    }

    private Stream<LoadRow> prepared() {
        CatalogState state = catalog.current();
        return state.ledger().prepared().values().stream()
                .flatMap(load -> state.snapshot().findTable(load.tableId()).stream()
                        .filter(table -> request.view().access().sees(table.database(), table.name()))
                        .map(table -> new LoadRow(
                                new Operation.Load(
                                        Operation.Load.Type.STREAM_LOAD,
                                        table.database(),
                                        table.name(),
                                        load.label().name()),
                                load.rows(),
                                null,
                                null)));
    }

    private static <V> TableBuilder.Cell<LoadRow, V> ofOperation(TableBuilder.Cell<Operation.Report, V> cell) {
        return row -> row.operation() == null ? null : cell.of(row.operation());
    }

    private MemoryTable compactions() {
        return new TableBuilder<Compaction>()
                .text("TABLE_SCHEMA", Compaction::database)
                .text("TABLE_NAME", Compaction::table)
                .text("PARTITION_NAME", Compaction::partition)
                .text("STATE", merge -> merge.state().name())
                .time("START_TIME", request.planning().zone(), Compaction::start)
                .number("DURATION_MS", merge -> merge.took().toMillis())
                .number("INPUT_ROWSETS", merge -> merge.input().rowsets())
                .number("INPUT_ROWS", merge -> merge.input().rows())
                .number("INPUT_BYTES", merge -> merge.input().bytes())
                .number("OUTPUT_ROWSETS", merge -> merge.output().rowsets())
                .number("OUTPUT_ROWS", merge -> merge.output().rows())
                .number("OUTPUT_BYTES", merge -> merge.output().bytes())
                .longText("ERROR_MESSAGE", Compaction::error)
                .build(history.compactions()
                        .filter(merge -> request.view().access().sees(merge.database(), merge.table())));
    }

    private Stream<Frontends.On<Operation.Report>> seen(Operation.Kind kind) {
        Access access = request.view().access();
        boolean seesAll = access.has(Privilege.PROCESS);
        return frontends
                .operations(kind, request)
                .filter(on -> seesAll || on.item().origin().account().equals(access.name()));
    }
}
