package dev.varve.frontend.job.view;

import dev.varve.api.ErrorCode;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Bounds;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.write.LoadRequest;
import dev.varve.frontend.write.Loads;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.View;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * New bundles for one store, and the old ones that they replace. They are computed on one pinned snapshot, and then applied in a commit.
 * What a piece holds is right on any snapshot, so the tables may change meanwhile.
 */
final class StoreChange {
    private static final long BUNDLE_ROWS = 8_000_000;
    private static final int BUNDLE_PIECES = 500;
    private static final long SMALL_ROWS = 200_000;
    private static final int MOST_SMALL = 6;

    private record Bundle(List<Piece> pieces, WrittenLoad load) {}

    private final View view;
    private final StorePlan plan;
    private final Loads loads;
    private final WriteContext context;
    private final TableDefinition definition;

    /** As the snapshot has it. */
    private final @Nullable Table seen;

    /** Those of {@link #seen}, unless it has other columns and so is replaced. */
    private final List<Partition> bundles;

    private final long id;
    private final List<Bundle> added = new ArrayList<>();
    private final List<Partition> retired = new ArrayList<>();

    StoreChange(View view, StorePlan plan, Loads loads, WriteContext context, LongSupplier newId) {
        this.view = view;
        this.plan = plan;
        this.loads = loads;
        this.context = context;
        definition = Stores.definition(plan, view.database());
        seen = context.view()
                .snapshot()
                .findWithStores(view.database(), plan.name())
                .orElse(null);
        Optional<Table> fitting =
                Optional.ofNullable(seen).filter(store -> store.schema().types().equals(plan.types()));
        if (seen != null && fitting.isEmpty()) {
            checkNothingKept(view, seen);
        }
        bundles = fitting.map(store -> List.copyOf(store.partitions().unordered()))
                .orElse(List.of());
        id = fitting.map(Table::id).orElseGet(newId::getAsLong);
    }

    static void checkNothingKept(View view, Table store) {
        if (view.materialized().keepsExpired() && Stores.pieces(store).anyMatch(piece -> piece.kept() != null)) {
            throw ErrorCode.VIEW_INVALID.error("Materialized view '" + view.name()
                    + "' keeps expired figures of other types than its query now gives");
        }
    }

    StorePlan plan() {
        return plan;
    }

    /** Computes pieces until a bundle is full. Returns those that are left. */
    List<StorePlan.Missing> computeSome(List<StorePlan.Missing> wanted) {
        int count = 0;
        for (long rows = 0; count < Math.min(wanted.size(), BUNDLE_PIECES) && rows < BUNDLE_ROWS; count++) {
            rows += wanted.get(count).rows();
        }
        List<Piece> pieces =
                wanted.subList(0, count).stream().map(StorePlan.Missing::piece).toList();
        if (count > 0) {
            write(pieces, plan.rows().apply(pieces));
        }
        return wanted.subList(count, wanted.size());
    }

    void computeAll() {
        for (List<StorePlan.Missing> left = plan.missing(); !left.isEmpty(); ) {
            left = computeSome(left);
        }
    }

    /**
     * Lets go of bundles that nothing asks for, and copies together the small ones and those that are a third dead.
     *
     * @param thorough whether no dead piece may stay
     */
    void tidy(boolean thorough) {
        boolean crowded = bundles.stream().filter(StoreChange::isSmall).count() > MOST_SMALL;
        List<Partition> run = new ArrayList<>();
        for (Partition bundle : bundles) {
            int all = Piece.of(bundle).size();
            long dead = all - wantedIn(bundle).count();
            if (dead == all) {
                retired.add(bundle);
            } else if ((thorough && dead > 0) || (isSmall(bundle) ? crowded : dead * 3 >= all)) {
                run.add(bundle);
                if (run.stream().mapToLong(each -> each.totals().rows()).sum() >= BUNDLE_ROWS
                        || run.stream().flatMap(this::wantedIn).count() >= BUNDLE_PIECES) {
                    copy(run);
                }
            }
        }
        copy(run);
    }

    private static boolean isSmall(Partition bundle) {
        return bundle.totals().rows() < SMALL_ROWS && Piece.of(bundle).size() < BUNDLE_PIECES / 2;
    }

    private Stream<Piece> wantedIn(Partition bundle) {
        return Piece.of(bundle).stream()
                .filter(piece -> piece.kept() == null
                        ? plan.current().contains(piece)
                        : view.materialized().keepsExpired());
    }

    /** Empties the list. */
    private void copy(List<Partition> run) {
        if (!run.isEmpty()) {
            write(run.stream().flatMap(this::wantedIn).toList(), plan.copy().apply(run));
            retired.addAll(run);
            run.clear();
        }
    }

    private void write(List<Piece> pieces, Fragment rows) {
        context.cancellation().check();
        Instant now = context.planning().now();
        Table whole = new Table(
                id,
                view.database(),
                plan.name(),
                now,
                definition,
                Partitions.EMPTY.with(Partition.empty(0, view.name(), new Bounds.Whole(), false, now)));
        List<SinkPlan.Feed> feeds = IntStream.range(0, plan.types().size())
                .<SinkPlan.Feed>mapToObj(SinkPlan.AsItIs::new)
                .toList();
        added.add(new Bundle(
                pieces,
                loads.write(
                        new LoadRequest(
                                whole,
                                null,
                                LoadRequest.Replaces.NOTHING,
                                null,
                                Set.of(),
                                List.of(new SinkPlan.Query(
                                        rows, feeds, context.planning().zone())),
                                false),
                        context.cancellation().signal())));
    }

    boolean isEmpty() {
        return added.isEmpty() && retired.isEmpty() && seen != null && seen.id() == id && isAsDefined(seen);
    }

    private boolean isAsDefined(Table store) {
        return store.definition().comment().equals(definition.comment())
                && store.definition().properties().equals(definition.properties());
    }

    /** Whether nothing has changed the store since the snapshot. */
    boolean fits(CatalogSnapshot now) {
        return now.findWithStores(view.database(), plan.name())
                .map(StoreChange::content)
                .equals(Optional.ofNullable(seen).map(StoreChange::content));
    }

    private static Map.Entry<Long, Map<Long, Long>> content(Table store) {
        return Map.entry(
                store.id(),
                store.partitions().unordered().stream().collect(Collectors.toMap(Partition::id, Partition::version)));
    }

    void apply(CatalogEditor editor) {
        if (seen != null && seen.id() != id) {
            editor.dropTable(seen, true);
        }
        Table store = seen != null && seen.id() == id
                ? seen
                : editor.createTable(id, view.database(), plan.name(), definition);
        if (!isAsDefined(store)) {
            editor.redefine(store, definition);
        }
        retired.forEach(bundle -> editor.dropPartition(store, bundle.id(), true));
        added.forEach(bundle -> Stores.add(
                editor, store, bundle.pieces(), bundle.load().rowsets().toList()));
    }

    /** Lets go of the files, and deletes them if no commit can hold them. */
    void end(boolean mayBeCommitted) {
        added.forEach(bundle -> {
            if (mayBeCommitted) {
                loads.release(bundle.load());
            } else {
                loads.discard(bundle.load());
            }
        });
    }
}
