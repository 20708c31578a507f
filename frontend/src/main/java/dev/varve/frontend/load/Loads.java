package dev.varve.frontend.load;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.load.PartitionService;
import dev.varve.api.table.Rowset;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.Ledger;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.TableLocks;
import dev.varve.frontend.cluster.Cluster;
import dev.varve.frontend.config.Settings;
import dev.varve.frontend.constraint.Breaches;
import dev.varve.frontend.maintenance.Compactor;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Relationship;
import dev.varve.optimizer.snapshot.Table;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/**
 * The life of a load: {@link #write}, then exactly one of {@link #commit} and {@link #discard}. These calls block.
 *
 * <p>A commit has three outcomes. Done: the catalog now holds the files. Failed: they are deleted. Unknown: they are
 * left where they are, and the orphan sweep, which first resolves the doubt, deletes them only if the commit was lost.
 */
public final class Loads {
    private static final int KEY_CHECK_ATTEMPTS = 5;

    private final Catalog catalog;
    private final Cluster cluster;
    private final Settings settings;
    private final Clock clock;
    private final Compactor compactor;
    private final Planner planner;
    private final LoadCoordinator coordinator;
    private final RunningLabels labels;
    private final WriteGroups groups;

    public Loads(
            Catalog catalog,
            Cluster cluster,
            Settings settings,
            Clock clock,
            Compactor compactor,
            Planner planner,
            BufferAllocator allocator) {
        this.planner = planner;
        this.catalog = catalog;
        this.cluster = cluster;
        this.settings = settings;
        this.clock = clock;
        this.compactor = compactor;
        this.coordinator = new LoadCoordinator(catalog, cluster, settings);
        this.labels = new RunningLabels(catalog, settings, clock);
        this.groups = new WriteGroups(this, settings, allocator);
    }

    public RunningLabels labels() {
        return labels;
    }

    public WriteGroups groups() {
        return groups;
    }

    public PartitionService partitionService() {
        return coordinator;
    }

    public WrittenLoad write(LoadRequest request, CompletionStage<?> cancelled) {
        Label label = request.label();
        if (label != null) {
            labels.reserve(label);
        }
        try {
            // Not interruptible: a load that nobody waits for would never be discarded. Cancelling ends it promptly.
            return coordinator.write(request, cancelled).join();
        } catch (RuntimeException failure) {
            labels.release(label);
            throw VarveException.from(failure);
        }
    }

    /** Begins to write a stream of batches. {@code request} has no sources. */
    public StreamedLoad stream(LoadRequest request, CompletionStage<?> cancelled) {
        Label label = request.label();
        if (label != null) {
            labels.reserve(label);
        }
        return new StreamedLoad(this, coordinator, request, cancelled, () -> labels.release(label));
    }

    /** A pinned state with loads applied, as their transaction sees it. Nothing is stored. */
    public CatalogState preview(CatalogState state, List<? extends Pending> loads, boolean checkKeys) {
        CatalogEditor trial = new CatalogEditor(state, clock.instant());
        KeyCheck keys = new KeyCheck();
        keys.settle(trial, loads, settings, labels);
        if (checkKeys) {
            keys.run(cluster, () -> breaches(state));
        }
        return trial.state();
    }

    public Breaches breaches(CatalogState state) {
        return new Breaches(planner, cluster.any(), clock.instant(), ZoneId.of(state.timeZone()));
    }

    /** Commits work as one. Key checks take turns, so that they do not undo each other. */
    public void commit(List<? extends Pending> loads, TableLocks.Asker asker) {
        LockSupport.parkNanos(commitAtOnce(loads, asker).toNanos());
    }

    /** As {@link #commit}, for a caller that holds locks. Once it has let them go, it should pause as long as this returns, for compaction. */
    public Duration commitAtOnce(List<? extends Pending> loads, TableLocks.Asker asker) {
        List<TableLocks.Lock> locks = new ArrayList<>();
        loads.forEach(pending -> locks.add(new TableLocks.Lock(pending.table().id(), mode(pending))));
        // Rows that refer to those taken away must not arrive meanwhile.
        loads.stream()
                .filter(Effects::takesRows)
                .collect(Collectors.toMap(pending -> pending.table().id(), Pending::table, (first, same) -> first))
                .values()
                .forEach(table -> Relationship.to(catalog.current().snapshot(), table)
                        .forEach(relationship -> locks.add(
                                new TableLocks.Lock(relationship.child().id(), TableLocks.Mode.TURN))));
        Duration pause;
        try {
            TableLocks.Hold turn = catalog.locks().acquire(asker, locks);
            try (turn) {
                pause = commitChecked(turn, loads, asker);
            }
        } catch (RuntimeException failure) {
            discardIfRefused(loads, failure);
            throw failure;
        } finally {

            loads.forEach(this::release);
        }
        return pause;
    }

    private static TableLocks.Mode mode(Pending work) {
        if (KeyCheck.needsStoredKeys(work) || work instanceof Pending.Declaration) {
            // The table's other loads take no turns, and would undo this check again and again.
            return TableLocks.Mode.EXCLUSIVE;
        }
        return work instanceof Removal || KeyCheck.appliesTo(work) ? TableLocks.Mode.TURN : TableLocks.Mode.APPEND;
    }

    /** Makes loads durable under a reserved label, without showing them. It has the three outcomes of a commit. */
    public void prepare(Table table, List<WrittenLoad> loads, Label label, Instant expires) {
        try {
            for (int attempt = 1; !prepareOnce(table, loads, label, expires); attempt++) {
                if (attempt == KEY_CHECK_ATTEMPTS) {
                    throw overtaken();
                }
            }
        } catch (RuntimeException failure) {
            discardIfRefused(loads, failure);
            throw failure;
        } finally {
            loads.forEach(this::release);
        }
    }

    /** False if another commit has undone the trial. */
    private boolean prepareOnce(Table table, List<WrittenLoad> loads, Label label, Instant expires) {
        KeyCheck trial = trial(loads);
        return catalog.commit(editor -> {
            labels.checkFree(label, editor);
            KeyCheck real = new KeyCheck();
            real.settle(new CatalogEditor(editor.state(), editor.now()), loads, settings, labels);
            if (!trial.vouchesForConstraintsOf(real)) {
                return false;
            }
            editor.ledger()
                    .prepare(new Ledger.Prepared(
                            labels.transactionId(label),
                            label,
                            editor.current(table).id(),
                            expires,
                            PreparedLoads.pieces(editor, loads)));
            return true;
        });
    }

    private static VarveException overtaken() {
        return ErrorCode.CONFLICT.error("The table changed while its keys were checked; try restarting transaction");
    }

    /** Only a refusal with a known cause proves that a commit stored nothing. */
    static boolean isRefusal(RuntimeException failure) {
        ErrorCode code = VarveException.from(failure).code();
        return code != ErrorCode.COMMIT_OUTCOME_UNKNOWN && code != ErrorCode.INTERNAL;
    }

    private void discardIfRefused(List<? extends Pending> loads, RuntimeException failure) {
        if (isRefusal(failure)) {
            loads.forEach(this::deleteFiles);
        }
    }

    public void discard(Pending pending) {
        deleteFiles(pending);
        release(pending);
    }

    private void deleteFiles(Pending pending) {
        if (pending instanceof WrittenLoad load) {
            coordinator.discard(load).join();
        } else if (pending instanceof Removal removal) {
            List<String> paths = removal.rewrites().stream()
                    .flatMap(rewrite -> rewrite.rest().stream())
                    .flatMap(rowset ->
                            rowset.data() instanceof Rowset.Parquet file ? Stream.of(file.path()) : Stream.empty())
                    .toList();
            // Files that no node can delete now are left to the orphan sweep.
            cluster.members().stream().findFirst().ifPresent(node -> node.deleteFiles(paths)
                    .exceptionally(unreachable -> null)
                    .join());
        }
    }

    private void release(Pending pending) {
        if (pending instanceof WrittenLoad load) {
            load.writer().close();
            labels.release(load.request().label());
        } else if (pending instanceof Removal removal) {
            removal.rewrites().forEach(rewrite -> rewrite.writer().close());
            removal.hold().close();
        }
    }

    /**
     * Returns how long the writer should pause for compaction. Work that seems to need no check skips the trial, and the commit
     * tells if it needed one after all.
     */
    private Duration commitChecked(TableLocks.Hold turn, List<? extends Pending> loads, TableLocks.Asker asker) {
        boolean tries = loads.stream()
                .anyMatch(work -> KeyCheck.appliesTo(work)
                        || !work.table().definition().checks().isEmpty());
        KeyCheck trial = new KeyCheck();
        for (int attempt = 1; ; attempt++) {
            // The compaction of a parent may be what undid the last attempt.
            List<TableLocks.Lock> still = trial.parents().stream()
                    .map(id -> new TableLocks.Lock(id, TableLocks.Mode.CHANGING))
                    .toList();
            TableLocks.Hold parents = still.isEmpty() ? null : catalog.locks().acquire(asker, still);
            try (parents) {
                trial = tries || attempt > 1 ? trial(loads) : trial;
                try {
                    return noticeAll(commitVouchedFor(turn, loads, trial));
                } catch (VarveException failure) {
                    if (failure.code() != ErrorCode.CONFLICT || attempt == KEY_CHECK_ATTEMPTS) {
                        throw failure;
                    }
                }
            }
        }
    }

    private KeyCheck trial(List<? extends Pending> loads) {
        KeyCheck trial = new KeyCheck();
        try (Pins.Reader pin = catalog.pin()) {
            trial.settle(new CatalogEditor(pin.state(), clock.instant()), loads, settings, labels);
            trial.run(cluster, () -> breaches(pin.state()));
        }
        return trial;
    }

    private List<Touched> commitVouchedFor(TableLocks.Hold turn, List<? extends Pending> loads, KeyCheck trial) {
        return catalog.commit(turn, editor -> {
                    KeyCheck real = new KeyCheck();
                    Map<Table, Set<Long>> touched = real.settle(editor, loads, settings, labels);
                    if (!trial.vouchesFor(real)) {
                        throw overtaken();
                    }
                    List<Touched> partitions = new ArrayList<>();
                    touched.forEach((table, ids) -> ids.forEach(id -> partitions.add(new Touched(
                            editor.current(table),
                            editor.current(table).partitions().get(id)))));
                    return partitions;
                })
                .orElseThrow(TableLocks::timedOut);
    }

    private record Touched(Table table, Partition partition) {}

    private Duration noticeAll(List<Touched> partitions) {
        partitions.forEach(touched -> compactor.notice(touched.table(), touched.partition()));
        return partitions.stream()
                .map(touched -> Compactor.pauseFor(touched.partition()))
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }
}
