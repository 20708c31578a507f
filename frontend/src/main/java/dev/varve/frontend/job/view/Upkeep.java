package dev.varve.frontend.job.view;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.job.Job;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stores the pieces that views which never lag are missing. No answer depends on it, only the cost of reading.
 *
 * <p>It leaves alone what is about to be outdated: small new rowsets, which compaction will merge, and all of a store while another of its
 * tables keeps changing. While other commits go on, it works a fifth of the time.
 */
public final class Upkeep implements Job {
    public static final String NAME = "view_upkeep";

    /** A little longer than compaction waits. */
    private static final Duration QUIET = Duration.ofSeconds(7);

    private static final long LARGE_ROWS = 50_000;
    private static final int REST = 4;
    private static final Duration RETRY_AFTER = Duration.ofMinutes(1);

    /** What a view was last looked at with. Until some of it changes, or {@code again}, there is nothing to do. */
    private record Look(View view, List<TableName> tables, CatalogSnapshot snapshot, Instant again) {
        @SuppressWarnings("ReferenceEquality") // A table that no commit has touched is the same object.
        boolean holdsFor(View other, CatalogSnapshot now, Instant time) {
            return view.equals(other)
                    && time.isBefore(again)
                    && tables.stream()
                            .allMatch(name -> find(name, now).orElse(null)
                                    == find(name, snapshot).orElse(null));
        }
    }

    private final Catalog catalog;
    private final Refresher refresher;
    private final Clock clock;
    private final Map<TableName, Look> looks = new HashMap<>();
    private long restUntil = System.nanoTime();

    public Upkeep(Catalog catalog, Refresher refresher, Clock clock) {
        this.catalog = catalog;
        this.refresher = refresher;
        this.clock = clock;
    }

    @Override
    public Schedule schedule() {
        return Schedule.every(Duration.ofMillis(500), NAME, Trait.LEASED, Trait.NEEDS_NODE);
    }

    @Override
    public void run(Problems problems) {
        for (boolean progress = true;
                progress
                        && System.nanoTime() - restUntil >= 0
                        && catalog.peers().leads(); ) {
            long start = System.nanoTime();
            CatalogSnapshot before = catalog.current().snapshot();
            List<View> views = before.materializedViews().stream()
                    .filter(view ->
                            view.materialized().active() && !view.materialized().lags())
                    .toList();
            looks.keySet().retainAll(views.stream().map(Upkeep::nameOf).collect(Collectors.toSet()));
            progress = false;
            for (View view : views) {
                progress |= visit(view, problems);
            }
            CatalogSnapshot after = catalog.current().snapshot();
            if (progress
                    && after.tables().anyMatch(table -> before.findTable(table.database(), table.name())
                            .filter(old -> old.partitions().rows()
                                    != table.partitions().rows())
                            .isPresent())) {
                restUntil = System.nanoTime() + REST * (System.nanoTime() - start);
            }
        }
    }

    /** True if it has stored something. */
    private boolean visit(View view, Problems problems) {
        CatalogSnapshot snapshot = catalog.current().snapshot();
        Instant now = clock.instant();
        Look last = looks.get(nameOf(view));
        if (last != null && last.holdsFor(view, snapshot, now)) {
            return false;
        }
        AtomicBoolean progress = new AtomicBoolean();
        try {
            List<StorePlan> plans = refresher.step(view, new Cancellation(), change -> {
                change.computeSome(due(change.plan(), snapshot, now));
                change.tidy(false);
                progress.compareAndSet(false, !change.isEmpty());
            });
            List<TableName> tables = plans.stream()
                    .flatMap(plan -> Stream.of(
                                    Stream.ofNullable(plan.source()),
                                    plan.others().stream(),
                                    Stream.of(new TableName(view.database(), plan.name())))
                            .flatMap(names -> names))
                    .toList();
            looks.put(
                    nameOf(view),
                    new Look(
                            view,
                            tables,
                            snapshot,
                            now.plus(
                                    plans.stream().allMatch(plan -> plan.missing()
                                                    .isEmpty())
                                            ? RETRY_AFTER
                                            : Duration.ofSeconds(1))));
            return progress.get();
        } catch (VarveException failure) {
            if (Thread.currentThread().isInterrupted()) {
                throw failure;
            } else if (failure.code() != ErrorCode.CONFLICT) {
                looks.put(nameOf(view), new Look(view, List.of(), CatalogSnapshot.EMPTY, now.plus(RETRY_AFTER)));
                if (failure.code() == ErrorCode.VIEW_INVALID
                        && !view.materialized().keepsExpired()) {
                    empty(view);
                }
                problems.report("view " + view.database() + "." + view.name(), failure);
            }
            return false;
        }
    }

    private static List<StorePlan.Missing> due(StorePlan plan, CatalogSnapshot snapshot, Instant now) {
        Instant quiet = now.minus(QUIET);
        boolean othersChange = !plan.missing().isEmpty()
                && plan.others().stream()
                        .flatMap(name -> find(name, snapshot).stream())
                        .flatMap(table -> table.partitions().unordered().stream())
                        .anyMatch(partition -> partition.updated().isAfter(quiet));
        return othersChange
                ? List.of()
                : plan.missing().stream()
                        .filter(unit -> !unit.updated().isAfter(quiet)
                                || (plan.method() == StorePlan.Method.BY_ROWSET && unit.rows() >= LARGE_ROWS))
                        .toList();
    }

    private static Optional<Table> find(TableName name, CatalogSnapshot snapshot) {
        return snapshot.findWithStores(requireNonNull(name.database()), name.name());
    }

    private static TableName nameOf(View view) {
        return new TableName(view.database(), view.name());
    }

    /** Its table may have been dropped so that the rows are gone for good. */
    private void empty(View view) {
        catalog.change(editor -> editor.snapshot()
                .findView(view.database(), view.name())
                .filter(view::equals)
                .ifPresent(same -> Stores.of(view, editor.snapshot()).forEach(store -> store.partitions()
                        .unordered()
                        .forEach(bundle -> editor.dropPartition(store, bundle.id(), true)))));
    }
}
