package dev.varve.frontend.statement.system;

import static java.util.Objects.requireNonNull;

import dev.varve.api.VarveException;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.BoundsText;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Dropped;
import dev.varve.frontend.catalog.PartitionEvent;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.partition.PartitionMerge;
import dev.varve.frontend.job.retention.Expiry;
import dev.varve.frontend.job.retention.Forecast;
import dev.varve.frontend.job.retention.Rules;
import dev.varve.frontend.statement.Forecasts;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.ddl.DdlPrinter;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.PartitionTimes;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.Totals;
import dev.varve.optimizer.statement.Privilege;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** SHOW RETENTION, SHOW RECYCLE BIN and the partition history, as far as the account sees their tables. */
record RetentionListings(Request request, Settings settings, Forecasts forecasts) {
    MemoryTable tables() {
        record Item(Table table, List<Partition> dropped, long expiring, List<String> notes) {}
        Forecast forecast = forecasts.of(request);
        return new TableBuilder<Item>()
                .text("TableName", item -> item.table().name())
                .text("DbName", item -> item.table().database())
                .text("Rule", item -> joined(forecast.describe(item.table())))
                .number("Partitions", item -> item.table().partitions().size())
                .time("NextPassAt", request.planning().zone(), item -> forecast.nextPass())
                .number("DropsPartitions", item -> item.dropped().size())
                .number("DropsRows", item -> total(item.dropped(), Totals::rows))
                .text("Note", item -> joined(item.notes()))
                .number("ExpiringRows", Item::expiring)
                .build(request.view()
                        .visible()
                        .tables()
                        .filter(table -> table.isPartitioned() || Rules.expires(table.definition()))
                        .map(table -> {
                            try {
                                return new Item(
                                        table,
                                        forecast.dropsNext(table),
                                        forecast.expiringRows(table, null),
                                        forecast.notes(table));
                            } catch (VarveException failure) {
                                request.cancellation().check();
                                return new Item(
                                        table, List.of(), 0, List.of("the rule fails: " + failure.getMessage()));
                            }
                        }));
    }

    MemoryTable partitions(TableName name) {
        request.view().access().requireSight(request.view().databaseOf(name), name.name());
        Table table = request.view().table(name);
        Forecast forecast = forecasts.of(request);
        Function<Forecast.Fate, Optional<PartitionTimes.Period>> times = fate -> PartitionTimes.of(table.definition())
                .map(found -> found.of(fate.partition().bounds()));
        return new TableBuilder<Forecast.Fate>()
                .text("PartitionName", fate -> fate.partition().name())
                .text("Range", fate -> BoundsText.describe(fate.partition().bounds(), table.schema()))
                .time(
                        "RangeStart",
                        ZoneOffset.UTC,
                        fate -> asShown(times.apply(fate).map(PartitionTimes.Period::start)))
                .time(
                        "RangeEnd",
                        ZoneOffset.UTC,
                        fate -> asShown(times.apply(fate).map(PartitionTimes.Period::end)))
                .number("Rows", fate -> fate.partition().totals().rows())
                .number("Bytes", fate -> fate.partition().totals().bytes())
                .text("Rule", fate -> fate.rule() == null ? null : fate.rule().describe())
                .time(
                        "ExpiresAt",
                        request.planning().zone(),
                        fate -> fate.expiry() instanceof Expiry.At at ? at.time() : null)
                .text("NextPass", fate -> fate.dropsNext() ? "drop" : "keep")
                .text("Note", fate -> fate.expiry() instanceof Expiry.Open open ? open.reason() : null)
                .number("ExpiringRows", fate -> forecast.expiringRows(table, fate.partition()))
                .text("Merged", fate -> PartitionMerge.isMerged(fate.partition(), table) ? "yes" : "no")
                .build(forecast.fates(table).stream());
    }

    /** Null for MINVALUE and MAXVALUE. */
    private static @Nullable Instant asShown(Optional<LocalDateTime> bound) {
        return bound.map(time -> time.toInstant(ZoneOffset.UTC)).orElse(null);
    }

    /** An entry of the bin. {@code table} is null for a database, and {@code partition} for a whole table too. */
    private record Binned(
            Dropped dropped,
            String database,
            @Nullable Table table,
            @Nullable Partition partition) {
        @Nullable
        String partitionName() {
            return partition == null ? null : partition.name();
        }

        /** That of a table whose drop the partition history shows. */
        long tableId() {
            return table != null
                    ? table.id()
                    : dropped.tables().stream().mapToLong(Table::id).findFirst().orElse(0);
        }

        String undo() {
            return table == null
                    ? "RECOVER DATABASE " + DdlPrinter.name(database)
                    : "RECOVER "
                            + (partition == null
                                    ? "TABLE "
                                    : "PARTITION " + DdlPrinter.name(partition.name()) + " FROM ")
                            + DdlPrinter.name(database) + "." + DdlPrinter.name(table.name());
        }
    }

    MemoryTable bin() {
        record Drop(long tableId, @Nullable String partition, Instant at) {}
        CatalogState state = request.view().state();
        Map<Drop, String> causes = new HashMap<>();
        state.events().values().stream()
                .filter(event -> event.action() == PartitionEvent.Action.DROPPED)
                .forEach(event -> causes.put(
                        new Drop(event.subject().tableId(), event.partition(), event.at()), describe(event.cause())));
        List<Binned> entries = binned(state);
        // RECOVER takes the latest of a name.
        Map<String, Long> latest = new HashMap<>();
        entries.forEach(entry -> latest.put(entry.undo(), entry.dropped().order()));
        return new TableBuilder<Binned>()
                .text(
                        "TableName",
                        entry -> entry.table() == null ? null : entry.table().name())
                .text("DbName", Binned::database)
                .text("PartitionName", Binned::partitionName)
                .text(
                        "Range",
                        entry -> entry.partition() == null
                                ? null
                                : BoundsText.describe(
                                        entry.partition().bounds(),
                                        requireNonNull(entry.table()).schema()))
                .number("Rows", entry -> total(entry.dropped().partitions(), Totals::rows))
                .number("Bytes", entry -> total(entry.dropped().partitions(), Totals::bytes))
                .number("Id", entry -> entry.dropped().order())
                .time("DropTime", request.planning().zone(), entry -> entry.dropped()
                        .at())
                .time("ExpiresAt", request.planning().zone(), entry -> entry.dropped()
                        .at()
                        .plusSeconds(settings.get(Setting.BIN_EXPIRY_SECONDS)))
                .text(
                        "Cause",
                        entry -> causes.get(new Drop(
                                entry.tableId(),
                                entry.partitionName(),
                                entry.dropped().at())))
                .text(
                        "Undo",
                        entry -> Objects.equals(
                                        latest.get(entry.undo()),
                                        entry.dropped().order())
                                ? entry.undo()
                                : null)
                .build(entries.stream());
    }

    /** What was in the bin of a dropped database comes back into sight with it. */
    private List<Binned> binned(CatalogState state) {
        Map<Long, Table> tables = tablesById(state);
        Set<Long> databases =
                state.snapshot().databases().values().stream().map(Database::id).collect(Collectors.toSet());
        Set<Long> hidden = state.bin().values().stream()
                .filter(dropped -> dropped instanceof Dropped.OfDatabase
                        || (dropped instanceof Dropped.OfTable entry && !databases.contains(entry.databaseId())))
                .flatMap(dropped -> dropped.tables().stream())
                .map(Table::id)
                .collect(Collectors.toSet());
        Access access = request.view().access();
        List<Binned> entries = new ArrayList<>();
        for (Dropped dropped : state.bin().values()) {
            if (settings.hasExpired(
                    Setting.BIN_EXPIRY_SECONDS, dropped.at(), request.planning().now())) {
                continue;
            }
            if (dropped instanceof Dropped.OfDatabase whole) {
                if (access.has(Privilege.ALTER, new Level(whole.database().name(), null))) {
                    entries.add(new Binned(dropped, whole.database().name(), null, null));
                }
                continue;
            }
            Table table = dropped instanceof Dropped.OfPartition one
                    ? requireNonNull(tables.get(one.tableId()))
                    : ((Dropped.OfTable) dropped).table();
            if (!hidden.contains(table.id()) && access.sees(table.database(), table.name())) {
                entries.add(new Binned(
                        dropped,
                        table.database(),
                        table,
                        dropped instanceof Dropped.OfPartition one ? one.partition() : null));
            }
        }
        return entries;
    }

    /** A table that still exists has its present name, which is the one that grants use. */
    MemoryTable history() {
        record Item(PartitionEvent event, String database, String table) {}
        CatalogState state = request.view().state();
        Map<Long, Table> tables = tablesById(state);
        return new TableBuilder<Item>()
                .number("EVENT_ID", item -> item.event().number())
                .time("EVENT_TIME", request.planning().zone(), item -> item.event()
                        .at())
                .text("TABLE_SCHEMA", Item::database)
                .text("TABLE_NAME", Item::table)
                .text("PARTITION_NAME", item -> item.event().partition())
                .text(
                        "PARTITION_DESCRIPTION",
                        item -> item.event().partition() == null
                                ? null
                                : item.event().bounds())
                .text("ACTION", item -> item.event().action().name())
                .text("CAUSE", item -> describe(item.event().cause()))
                .number("TABLE_ROWS", item -> item.event().rows())
                .number("DATA_LENGTH", item -> item.event().bytes())
                .build(state.events().values().stream()
                        .map(event -> Optional.ofNullable(
                                        tables.get(event.subject().tableId()))
                                .map(table -> new Item(event, table.database(), table.name()))
                                .orElseGet(() -> new Item(
                                        event,
                                        event.subject().database(),
                                        event.subject().table())))
                        .filter(item -> request.view().access().sees(item.database(), item.table())));
    }

    /** Who did it is shown to those who could have watched them do it. */
    private String describe(PartitionEvent.Cause cause) {
        String account = cause.account();
        return account != null
                        && (account.equals(request.view().account())
                                || request.view().access().has(Privilege.PROCESS))
                ? cause.text() + " by " + account
                : cause.text();
    }

    /** Those in the bin too. */
    private static Map<Long, Table> tablesById(CatalogState state) {
        return state.tables().collect(Collectors.toMap(Table::id, table -> table));
    }

    private static long total(List<Partition> partitions, ToLongFunction<Totals> part) {
        return partitions.stream().map(Partition::totals).mapToLong(part).sum();
    }

    private static @Nullable String joined(List<String> parts) {
        return parts.isEmpty() ? null : String.join("; ", parts);
    }
}
