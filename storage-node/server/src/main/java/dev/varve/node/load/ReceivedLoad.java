package dev.varve.node.load;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.load.LoadReceiver;
import dev.varve.api.load.LoadSpec;
import dev.varve.api.load.ReceiverReport;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One load on one receiver.
 *
 * <p>All that it knows is in sets that only grow: who opened, who closed, which batches came. A repeated message
 * therefore changes nothing, at any time, and gets the first answer. An anchor finishes when all N instances have closed.
 * Another node finishes when all who opened have closed, which is safe because its first close is sent only after an
 * anchor has finished.
 *
 * <p>The writer's calls run in order on a lane, and futures complete outside the lock.
 */
final class ReceivedLoad {
    private static final Logger LOG = LoggerFactory.getLogger(ReceivedLoad.class);

    private record BatchId(int instance, long number) {}

    private final int node;
    private final LoadSpec spec;
    private final RowsetWriter writer;
    private final Lane lane;
    private final CompletableFuture<ReceiverReport> report = new CompletableFuture<>();

    // Guarded by this.
    private final Set<Integer> opened = new HashSet<>();
    private final Set<Integer> closed = new HashSet<>();
    private final Set<Long> routes = new HashSet<>();
    private final Map<BatchId, CompletableFuture<Void>> batches = new HashMap<>();
    private boolean anchor;
    private boolean finishing;
    private boolean finished;
    private @Nullable VarveException failure;

    ReceivedLoad(int node, LoadSpec spec, RowsetWriter writer, Scheduler scheduler) {
        this.node = node;
        this.spec = spec;
        this.writer = writer;
        lane = new Lane(scheduler);
    }

    static VarveException timedOut(LoadSpec load) {
        return ErrorCode.TIMED_OUT.error(
                "Load " + load.id() + " did not finish within " + load.timeout().toSeconds() + " seconds");
    }

    CompletableFuture<ReceiverReport> report() {
        return report;
    }

    synchronized CompletableFuture<Void> open(LoadReceiver.Open message) {
        int instance = message.instance();
        check(instance >= 0 && instance < spec.instances(), instance, "is not one of its instances");
        boolean repeat = opened.contains(instance) && routes.containsAll(message.routeIds());
        check(repeat || !(finishing || closed.contains(instance)), instance, "opened it too late");
        opened.add(instance);
        routes.addAll(message.routeIds());
        anchor |= message.init();
        return CompletableFuture.completedFuture(null);
    }

    synchronized CompletableFuture<Void> write(LoadReceiver.Batch message) {
        int instance = message.instance();
        BatchId id = new BatchId(instance, message.number());
        check(opened.contains(instance), instance, "wrote before it opened");
        check(batches.containsKey(id) || !closed.contains(instance), instance, "wrote after it closed");
        return batches.computeIfAbsent(id, first -> onLane(() -> writer.append(message.rows())));
    }

    synchronized CompletableFuture<ReceiverReport> close(LoadReceiver.Close message) {
        check(opened.contains(message.instance()), message.instance(), "closed before it opened");
        closed.add(message.instance());
        if (!finishing && (anchor ? closed.size() == spec.instances() : closed.equals(opened))) {
            finishing = true;
            return onLane(this::finish).thenCompose(done -> report);
        }
        return report;
    }

    /** Gives up, unless the report may already be on its way to a commit. */
    void failUnlessEnded(VarveException reason) {
        synchronized (this) {
            if (finished || failure != null) {
                return;
            }
            failure = reason;
        }
        Futures.listen(
                abort(reason), done -> {}, left -> LOG.warn("Cannot delete the files of load {}", spec.id(), left));
    }

    /** Completes when nothing of the load is left. Those who wait for the report hear of it no sooner. */
    CompletableFuture<Void> abort(VarveException reason) {
        VarveException first;
        synchronized (this) {
            failure = failure == null ? reason : failure;
            first = failure;
        }
        writer.interrupt();
        return CompletableFuture.runAsync(writer::discard, lane)
                .whenComplete((done, left) -> report.completeExceptionally(first))
                .copy();
    }

    private void finish() {
        RowsetWriter.Result result = writer.finish();
        synchronized (this) {
            checkNotFailed();
            if (!result.rowsets().stream().allMatch(written -> routes.contains(written.routeId()))) {
                throw ErrorCode.INTERNAL.error("Load " + spec.id() + " sent rows for a route that it had not opened");
            }
            finished = true;
        }
        report.complete(new ReceiverReport(node, result.rows(), List.copyOf(result.rowsets())));
    }

    /** Work for the writer. If it fails, so does the load. */
    private CompletableFuture<Void> onLane(Runnable work) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        checkNotFailed();
                        work.run();
                    } catch (RuntimeException | Error cause) {
                        failUnlessEnded(VarveException.from(cause));
                        checkNotFailed();
                    }
                },
                lane);
    }

    private void check(boolean allowed, int instance, String otherwise) {
        checkNotFailed();
        if (!allowed) {
            throw ErrorCode.INTERNAL.error(
                    "Load " + spec.id() + " on node " + node + ": instance " + instance + " " + otherwise);
        }
    }

    private synchronized void checkNotFailed() {
        if (failure != null) {
            throw failure;
        }
    }
}
