package dev.varve.frontend.job.view;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.user.Shift;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Loads;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.View;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Changes the stores of materialized views, one change of a view at a time. Each is one commit, which fails unless the view and its stores
 * are still those that it was computed for. So a kill, or two frontends at once, can waste work but not spoil a store.
 */
public final class Refresher {
    private static final int ATTEMPTS = 5;

    private final Catalog catalog;
    private final Planner planner;
    private final Loads loads;
    private final Shift.Contexts contexts;

    /** The ids of the views that this frontend is at work on. */
    private final Set<Long> busy = ConcurrentHashMap.newKeySet();

    public Refresher(Catalog catalog, Planner planner, Loads loads, Shift.Contexts contexts) {
        this.catalog = catalog;
        this.planner = planner;
        this.loads = loads;
        this.contexts = contexts;
    }

    /** What the stores of a view, which the catalog need not have, should hold. */
    public List<StorePlan> plan(View view, CatalogState state, Cancellation cancellation) {
        return plan(view, context(view, state, cancellation));
    }

    private WriteContext context(View view, CatalogState state, Cancellation cancellation) {
        return contexts.of(
                new UserJob.Owner(view.definer(), view.materialized().timeZone(), view.dialect()),
                view.database(),
                state,
                cancellation);
    }

    private List<StorePlan> plan(View view, WriteContext context) {
        return planner.planStores(view, context.planning()).complete(context.planning()::evaluate);
    }

    /** Makes a view's stores hold all that its query gives now, and nothing else. Returns their plans. */
    public List<StorePlan> refresh(View view, Cancellation cancellation) {
        return redefine(view, same -> same, cancellation);
    }

    /** The same, in one commit with a change of the view that leaves its name as it is. */
    public List<StorePlan> redefine(View handle, UnaryOperator<View> change, Cancellation cancellation) {
        for (int attempt = 1; ; attempt++) {
            try {
                return run(
                        handle,
                        cancellation,
                        state -> {
                            View old = current(handle, state.snapshot());
                            return new Aim(change.apply(old), editor -> checkUnchanged(old, editor), true);
                        },
                        Refresher::completely);
            } catch (VarveException failure) {
                if (failure.code() != ErrorCode.CONFLICT || attempt == ATTEMPTS) {
                    throw failure;
                }
            }
        }
    }

    /** Adds a view with its stores, which are filled first if {@code filled}. {@code check} runs first in the commit. */
    public void create(View view, boolean filled, Consumer<CatalogEditor> check, Cancellation cancellation) {
        run(view, cancellation, state -> new Aim(view, check, filled), filled ? Refresher::completely : change -> {});
    }

    /** Does some work on each store of a view that does not lag. */
    List<StorePlan> step(View view, Cancellation cancellation, Consumer<StoreChange> work) {
        return run(
                view,
                cancellation,
                state -> new Aim(
                        view,
                        editor -> {
                            catalog.checkLease();
                            checkUnchanged(view, editor);
                        },
                        false),
                work);
    }

    private static void completely(StoreChange change) {
        change.computeAll();
        change.tidy(true);
    }

    /**
     * The view that a commit leaves.
     *
     * @param complete whether its stores then hold all of its query's rows
     */
    private record Aim(View view, Consumer<CatalogEditor> check, boolean complete) {}

    private List<StorePlan> run(
            View handle, Cancellation cancellation, Function<CatalogState, Aim> aims, Consumer<StoreChange> work) {
        long id = handle.materialized().id();
        while (!busy.add(id)) {
            cancellation.check();
            if (Thread.currentThread().isInterrupted()) {
                throw ErrorCode.INTERRUPTED.error("The server is stopping");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
        List<StoreChange> changes = new ArrayList<>();
        boolean mayBeCommitted = false;
        try (Pins.Reader pin = catalog.pin()) {
            Aim aim = aims.apply(pin.state());
            WriteContext context = context(aim.view(), pin.state(), cancellation);
            List<StorePlan> plans = plan(aim.view(), context);
            plans.forEach(plan -> changes.add(
                    new StoreChange(aim.view(), plan, loads, context, () -> catalog.commit(CatalogEditor::reserveId))));
            changes.forEach(work);
            Materialization how = aim.view().materialized();
            View next = how.lags() && aim.complete()
                    ? aim.view().with(how.refreshedAt(context.planning().now().truncatedTo(ChronoUnit.MILLIS)))
                    : aim.view();
            CatalogSnapshot seen = pin.state().snapshot();
            if (!changes.stream().allMatch(StoreChange::isEmpty)
                    || Stores.of(next, seen).size() > plans.size()
                    || !seen.findView(next.database(), next.name()).equals(Optional.of(next))) {
                mayBeCommitted = true;
                catalog.change(editor -> {
                    aim.check().accept(editor);
                    apply(next, changes, editor);
                });
            }
            return plans;
        } catch (RuntimeException failure) {
            mayBeCommitted &= !Commits.isRefusal(failure);
            throw failure;
        } finally {
            busy.remove(id);
            for (StoreChange change : changes) {
                change.end(mayBeCommitted);
            }
        }
    }

    private static void apply(View view, List<StoreChange> changes, CatalogEditor editor) {
        if (!changes.stream().allMatch(change -> change.fits(editor.snapshot()))) {
            throw overtaken(view);
        }
        Stores.of(view, editor.snapshot()).stream().skip(changes.size()).forEach(spare -> {
            StoreChange.checkNothingKept(view, spare);
            editor.dropTable(spare, true);
        });
        changes.forEach(change -> change.apply(editor));
        if (!editor.snapshot().findView(view.database(), view.name()).equals(Optional.of(view))) {
            editor.putView(view);
        }
    }

    private static View current(View handle, CatalogSnapshot snapshot) {
        return snapshot.findView(handle.database(), handle.name())
                .filter(view -> view.isMaterialized()
                        && view.materialized().id() == handle.materialized().id())
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error(
                        "Materialized view '" + handle.name() + "' was dropped or renamed while it was refreshed"));
    }

    private static void checkUnchanged(View view, CatalogEditor editor) {
        if (!editor.snapshot().findView(view.database(), view.name()).equals(Optional.of(view))) {
            throw overtaken(view);
        }
    }

    private static VarveException overtaken(View view) {
        return ErrorCode.CONFLICT.error(
                "Materialized view '" + view.name() + "' changed while it was refreshed; try again");
    }
}
