package dev.varve.frontend.system;

import static java.util.Objects.requireNonNull;

import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.history.Compaction;
import dev.varve.frontend.history.Job;
import dev.varve.frontend.session.Services;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.statement.Privilege;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of information_schema about work and its past. An account sees its own jobs, and with PROCESS all of them. */
public record HistoryTables(StatementContext context, Services services) {
    private static final Map<String, Function<HistoryTables, MemoryTable>> TABLES = Map.of(
            "QUERIES", HistoryTables::queries,
            "LOADS", HistoryTables::loads,
            "COMPACTIONS", HistoryTables::compactions,
            "PARTITION_HISTORY", tables -> new RetentionListings(tables.context, tables.services.settings()).history());

    static Stream<String> names() {
        return TABLES.keySet().stream();
    }

    public Optional<MemoryTable> table(String name) {
        return Optional.ofNullable(TABLES.get(name.toUpperCase(Locale.ROOT))).map(table -> table.apply(this));
    }

    private MemoryTable queries() {
        return new TableBuilder<Job.Report>()
                .text("QUERY_ID", Job.Report::id)
                .number("CONNECTION_ID", job -> job.origin().connectionId())
                .text("USER", job -> job.origin().account().user())
                .text("HOST", job -> job.origin().host())
                .text("DB", job -> job.origin().database())
                .text("STATE", job -> job.state().name())
                .time("START_TIME", context.zone(), Job.Report::start)
                .number("QUEUED_MS", job -> job.queued().toMillis())
                .number("DURATION_MS", job -> job.took().toMillis())
                .number("ROW_COUNT", Job.Report::rows)
                .number(
                        "ERROR_CODE",
                        job -> job.failure() == null
                                ? null
                                : job.failure().code().number())
                .longText(
                        "ERROR_MESSAGE",
                        job -> job.failure() == null ? null : job.failure().message())
                .longText("STATEMENT", job -> requireNonNull(job.statement()).shown())
                .build(services.history().statements().filter(this::sees));
    }

    /** A prepared load has no job: it waits in the catalog, perhaps since before the server started. */
    private record LoadRow(Job.Load load, long rows, Job.@Nullable Report job) {}

    private MemoryTable loads() {
        return new TableBuilder<LoadRow>()
                .text("QUERY_ID", ofJob(Job.Report::id))
                .text("LABEL", row -> row.load().label())
                .text("TYPE", row -> row.load().type().name().replace('_', ' '))
                .text("TABLE_SCHEMA", row -> row.load().database())
                .text("TABLE_NAME", row -> row.load().table())
                .text("USER", ofJob(job -> job.origin().account().user()))
                .text(
                        "STATE",
                        row -> row.job() == null
                                ? "PREPARED"
                                : row.job().state().name())
                .time("START_TIME", context.zone(), ofJob(Job.Report::start))
                .number("DURATION_MS", ofJob(job -> job.took().toMillis()))
                .number("ROW_COUNT", LoadRow::rows)
                .number(
                        "ERROR_CODE",
                        ofJob(job -> job.failure() == null
                                ? null
                                : job.failure().code().number()))
                .longText(
                        "ERROR_MESSAGE",
                        ofJob(job ->
                                job.failure() == null ? null : job.failure().message()))
                .build(Stream.concat(
                        services.history()
                                .loads()
                                .filter(this::sees)
                                .map(job -> new LoadRow(requireNonNull(job.load()), job.rows(), job)),
                        prepared()));
    }

    private Stream<LoadRow> prepared() {
        CatalogState state = services.catalog().current();
        return state.ledger().prepared().values().stream()
                .flatMap(load -> state.snapshot().findTable(load.tableId()).stream()
                        .filter(table -> context.access().sees(table.database(), table.name()))
                        .map(table -> new LoadRow(
                                new Job.Load(
                                        Job.Load.Type.STREAM_LOAD,
                                        table.database(),
                                        table.name(),
                                        load.label().name()),
                                load.rows(),
                                null)));
    }

    private static <V> TableBuilder.Cell<LoadRow, V> ofJob(TableBuilder.Cell<Job.Report, V> cell) {
        return row -> row.job() == null ? null : cell.of(row.job());
    }

    private MemoryTable compactions() {
        return new TableBuilder<Compaction>()
                .text("TABLE_SCHEMA", Compaction::database)
                .text("TABLE_NAME", Compaction::table)
                .text("PARTITION_NAME", Compaction::partition)
                .text("STATE", merge -> merge.state().name())
                .time("START_TIME", context.zone(), Compaction::start)
                .number("DURATION_MS", merge -> merge.took().toMillis())
                .number("INPUT_ROWSETS", merge -> merge.input().rowsets())
                .number("INPUT_ROWS", merge -> merge.input().rows())
                .number("INPUT_BYTES", merge -> merge.input().bytes())
                .number("OUTPUT_ROWSETS", merge -> merge.output().rowsets())
                .number("OUTPUT_ROWS", merge -> merge.output().rows())
                .number("OUTPUT_BYTES", merge -> merge.output().bytes())
                .longText("ERROR_MESSAGE", Compaction::error)
                .build(services.history().compactions().filter(merge -> context.access()
                        .sees(merge.database(), merge.table())));
    }

    private boolean sees(Job.Report job) {
        return job.origin().account().equals(context.access().name())
                || context.access().has(Privilege.PROCESS);
    }
}
