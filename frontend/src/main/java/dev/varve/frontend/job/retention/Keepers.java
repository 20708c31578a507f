package dev.varve.frontend.job.retention;

import static java.util.Objects.requireNonNull;

import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.catalog.partition.Periods;
import dev.varve.frontend.job.view.Refresher;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.PartitionTimes;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The views that keep what the expired partitions of one table gave them, once they have stored all that the table has. */
public final class Keepers {
    private final Table table;
    private final List<View> views;

    /** By the name of a store in its database, the pieces that were current, by their units. */
    private final Map<TableName, Map<Long, Piece>> current = new HashMap<>();

    /** Refreshes them. It fails if one cannot be refreshed, and then nothing may expire. */
    Keepers(Table table, CatalogState state, Refresher refresher) {
        this.table = table;
        CatalogSnapshot snapshot = state.snapshot();
        views = reading(table, snapshot);
        for (View view : views) {
            /* A plain view that it reads may have got another query since it was checked. */
            check(view, refresher.plan(view, state, new Cancellation()), snapshot);
            for (StorePlan plan : refresher.refresh(view, new Cancellation())) {
                current.put(
                        new TableName(view.database(), plan.name()),
                        plan.current().stream().collect(Collectors.toMap(Piece::unit, piece -> piece)));
            }
        }
    }

    /** Marks the pieces of the partitions that every view still holds in full, and returns those partitions. The commit must drop them. */
    List<Partition> keep(CatalogEditor editor, List<Partition> expired) {
        CatalogSnapshot snapshot = editor.snapshot();
        if (!reading(table, snapshot).equals(views)) {
            return List.of();
        }
        List<Table> stores = views.stream()
                .flatMap(view -> Stores.fedBy(table, view, snapshot).stream())
                .toList();
        List<Partition> held = new ArrayList<>(expired);
        for (Table store : stores) {
            Map<Long, Piece> wanted = current.getOrDefault(new TableName(store.database(), store.name()), Map.of());
            Set<Piece> stored = Stores.pieces(store).collect(Collectors.toSet());
            held.removeIf(partition -> !unitsOf(partition)
                    .allMatch(unit -> wanted.containsKey(unit) && stored.contains(wanted.get(unit))));
        }
        Map<Long, Piece.Kept> marks = new HashMap<>();
        for (Partition partition : stores.isEmpty() ? List.<Partition>of() : held) {
            LocalDateTime end = PartitionTimes.of(table.definition())
                    .map(times -> times.of(partition.bounds()).end())
                    .orElse(Periods.END.minusSeconds(1));
            unitsOf(partition).forEach(unit -> marks.put(unit, new Piece.Kept(partition.id(), editor.now(), end)));
        }
        for (Table store : stores) {
            Map<Long, Piece> wanted = current.getOrDefault(new TableName(store.database(), store.name()), Map.of());
            Stores.mark(
                    editor,
                    store,
                    piece -> marks.containsKey(piece.unit()) && piece.equals(wanted.get(piece.unit()))
                            ? piece.with(marks.get(piece.unit()))
                            : piece);
        }
        return held;
    }

    private Stream<Long> unitsOf(Partition partition) {
        return Piece.units(partition, table.schema()).stream()
                .filter(unit -> !unit.isEmpty())
                .map(unit -> Piece.unitOf(unit.stream()));
    }

    /** Lets go of the kept figures that have outlived their view's own TTL. */
    static void expire(View view, CatalogEditor editor, ZoneId server) {
        view.materialized()
                .property(Rules.TTL)
                .filter(property -> !property.value().isBlank())
                .map(Rules::age)
                .ifPresent(age -> {
                    for (Table store : Stores.of(view, editor.snapshot())) {
                        ZoneId zone = Stores.source(store, editor.snapshot())
                                .map(source -> Rule.zoneOf(source, server))
                                .orElse(server);
                        LocalDateTime limit = age.before(LocalDateTime.ofInstant(editor.now(), zone));
                        Stores.forgetKept(editor, store, kept -> !kept.end().isAfter(limit));
                    }
                });
    }

    /** Refuses a view that could not keep all that its tables lose by their rules. */
    public static void check(View view, List<StorePlan> plans, CatalogSnapshot snapshot) {
        Optional<Property> ttl = view.materialized().property(Rules.TTL).filter(property -> !property.value()
                .isBlank());
        ttl.ifPresent(Rules::age);
        if (view.materialized().lags()
                || plans.isEmpty()
                || plans.stream().anyMatch(plan -> plan.method() != StorePlan.Method.BY_ROWSET)) {
            throw VarveException.notSupported(
                    view.materialized().lags()
                            ? "keep_expired with a manual or timed refresh"
                            : "keep_expired for a query that is not kept up rowset by rowset");
        }
        for (StorePlan plan : plans) {
            TableName name = requireNonNull(plan.source());
            Table source = snapshot.findTable(requireNonNull(name.database()), name.name())
                    .orElseThrow(() ->
                            VarveException.notSupported("keep_expired over another materialized view's stored rows"));
            checkNoRowExpires(source.definition(), view);
            ttl.ifPresent(property -> Rules.require(
                    PartitionTimes.of(source.definition()).isPresent(),
                    property,
                    "it needs a table that is partitioned by time"));
        }
        checkEveryPartitionedTableFeeds(view, plans, snapshot);
    }

    /** A view can keep only what whole partitions gave it. */
    public static void checkNoRowExpires(TableDefinition definition, View keeper) {
        if (RowTtl.declared(definition).isPresent()) {
            throw VarveException.notSupported("a TTL of rows on a table whose expired figures the view '"
                    + keeper.name() + "' keeps; use partition_ttl");
        }
    }

    /** A partitioned table may lack pieces of its own only where it is joined to one that has them. Otherwise its expiry would take figures from the view. */
    private static void checkEveryPartitionedTableFeeds(View view, List<StorePlan> plans, CatalogSnapshot snapshot) {
        Set<TableName> accounted = plans.stream()
                .filter(plan -> isPartitioned(requireNonNull(plan.source()), snapshot))
                .flatMap(plan -> Stream.concat(Stream.of(plan.source()), plan.others().stream()))
                .collect(Collectors.toSet());
        tablesOf(view, snapshot)
                .filter(name -> isPartitioned(name, snapshot) && !accounted.contains(name))
                .findFirst()
                .ifPresent(name -> {
                    throw VarveException.notSupported(
                            "keep_expired for a query that is not kept up rowset by rowset of its partitioned table '"
                                    + name.name() + "'");
                });
    }

    private static boolean isPartitioned(TableName name, CatalogSnapshot snapshot) {
        return snapshot.findTable(requireNonNull(name.database()), name.name())
                .filter(Table::isPartitioned)
                .isPresent();
    }

    /** The tables and views that a view reads, directly or not. */
    public static Stream<TableName> tablesOf(View view, CatalogSnapshot snapshot) {
        Set<TableName> names = new LinkedHashSet<>(view.sources().keySet());
        for (Deque<TableName> left = new ArrayDeque<>(names); !left.isEmpty(); ) {
            TableName name = left.remove();
            snapshot.findView(requireNonNull(name.database()), name.name())
                    .ifPresent(inner ->
                            inner.sources().keySet().stream().filter(names::add).forEach(left::add));
        }
        return names.stream();
    }

    /** It includes those whose stores were made for an earlier query of a plain view that they read. */
    private static List<View> reading(Table table, CatalogSnapshot snapshot) {
        TableName name = new TableName(table.database(), table.name());
        return snapshot.materializedViews().stream()
                .filter(view -> view.materialized().keepsExpired()
                        && (!Stores.fedBy(table, view, snapshot).isEmpty()
                                || tablesOf(view, snapshot).anyMatch(name::equals)))
                .toList();
    }
}
