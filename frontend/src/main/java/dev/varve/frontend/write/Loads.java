package dev.varve.frontend.write;

import dev.varve.api.VarveException;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.load.PartitionService;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Label;
import dev.varve.optimizer.Planner;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Writes the files of loads. Each load is then either {@link #discard discarded} or given to a commit. These calls block. */
public final class Loads {
    /** The nodes give up a load after this. */
    public static final Duration LONGEST = Duration.ofDays(3);

    private final Catalog catalog;
    private final BufferAllocator allocator;
    private final LoadCoordinator coordinator;
    private final RunningLabels labels;

    public Loads(
            Catalog catalog,
            Cluster cluster,
            Settings settings,
            Planner planner,
            Clock clock,
            BufferAllocator allocator) {
        this.catalog = catalog;
        this.allocator = allocator;
        this.coordinator = new LoadCoordinator(catalog, cluster, settings, planner);
        this.labels = new RunningLabels(catalog, settings, clock);
    }

    /** Rows as a batch that a sink reads. */
    public ByteString encode(List<DataType> types, List<List<Value>> rows) {
        try (VectorSchemaRoot batch = Vectors.batch(types, rows, allocator)) {
            return Vectors.serialize(batch);
        }
    }

    public RunningLabels labels() {
        return labels;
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

    public void discard(Pending pending) {
        deleteFiles(pending);
        release(pending);
    }

    void deleteFiles(Pending pending) {
        pending.keyMerges().ifPresent(Merges::discard);
        if (pending instanceof WrittenLoad load) {
            coordinator.discard(load).join();
        }
    }

    /** Lets go of what kept the files of some work from deletion. */
    public void release(Pending pending) {
        pending.keyMerges().ifPresent(merges -> merges.release(catalog));
        if (pending instanceof WrittenLoad load) {
            load.writer().close();
            labels.release(load.request().label());
        } else if (pending instanceof Removal removal) {
            removal.hold().close();
        }
    }
}
