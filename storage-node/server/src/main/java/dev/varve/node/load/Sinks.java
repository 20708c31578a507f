package dev.varve.node.load;

import dev.varve.api.VarveException;
import dev.varve.api.load.LoadReceiver;
import dev.varve.api.load.PartitionService;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.load.SinkReport;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** The sink instances that run on one node. */
public final class Sinks {
    private final Scheduler scheduler;
    private final BufferAllocator allocator;
    private final IntFunction<LoadReceiver> peers;
    private final PartitionService partitions;

    // Guarded by this.
    private final Set<SinkInstance> running = new LinkedHashSet<>();
    private final RecentLoads<VarveException> aborted = new RecentLoads<>();
    private @Nullable VarveException shutDown;

    public Sinks(
            Scheduler scheduler,
            BufferAllocator allocator,
            IntFunction<LoadReceiver> peers,
            PartitionService partitions) {
        this.scheduler = scheduler;
        this.allocator = allocator;
        this.peers = peers;
        this.partitions = partitions;
    }

    /** Runs an instance. By the time that the result is known, its source is closed. */
    public CompletableFuture<SinkReport> run(SinkPlan plan, Supplier<RowSource> source) {
        SinkInstance instance;
        synchronized (this) {
            VarveException refusal =
                    shutDown != null ? shutDown : aborted.get(plan.load().id());
            if (refusal != null) {
                return CompletableFuture.failedFuture(refusal);
            }
            instance = new SinkInstance(plan, source.get(), scheduler, allocator, peers, partitions);
            running.add(instance);
        }
        instance.start();
        return instance.report()
                .whenComplete((report, failure) -> forget(instance))
                .copy();
    }

    /** Stops a load's instances, and refuses later ones. Completes when they have stopped. */
    public CompletableFuture<Void> abort(String loadId, VarveException reason) {
        List<SinkInstance> instances;
        synchronized (this) {
            aborted.put(loadId, reason, 0);
            instances = running.stream()
                    .filter(instance -> instance.loadId().equals(loadId))
                    .toList();
        }
        CompletableFuture<Void> stopped = new CompletableFuture<>();
        Runnable oneStopped = Futures.countdown(instances.size(), () -> stopped.complete(null));
        for (SinkInstance instance : instances) {
            instance.abort(reason);
            Futures.after(instance.report(), oneStopped);
        }
        return stopped;
    }

    public void shutDown(VarveException reason) {
        synchronized (this) {
            shutDown = reason;
        }
        failAll("", reason);
    }

    /** Stops the instances of the loads whose ids begin so. */
    public void failAll(String prefix, VarveException reason) {
        List<SinkInstance> instances;
        synchronized (this) {
            instances = running.stream()
                    .filter(instance -> instance.loadId().startsWith(prefix))
                    .toList();
        }
        instances.forEach(instance -> instance.abort(reason));
    }

    private synchronized void forget(SinkInstance instance) {
        running.remove(instance);
    }
}
