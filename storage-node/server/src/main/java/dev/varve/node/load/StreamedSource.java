package dev.varve.node.load;

import dev.varve.api.load.PartitionService;
import dev.varve.api.type.ByteString;
import dev.varve.node.batch.Batches;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Rows that the frontend is still receiving. */
public final class StreamedSource implements RowSource {
    private final String loadId;
    private final PartitionService frontend;
    private final Executor threads;
    private final BufferAllocator allocator;

    // Guarded by this.
    private Optional<VectorSchemaRoot> current = Optional.empty();
    private boolean closed;

    public StreamedSource(String loadId, PartitionService frontend, Executor threads, BufferAllocator allocator) {
        this.threads = threads;
        this.loadId = loadId;
        this.frontend = frontend;
        this.allocator = allocator;
    }

    @Override
    public CompletableFuture<Optional<VectorSchemaRoot>> next() {
        return frontend.nextBatch(loadId).thenApplyAsync(this::replace, threads);
    }

    private synchronized Optional<VectorSchemaRoot> replace(Optional<ByteString> batch) {
        current.ifPresent(VectorSchemaRoot::close);
        current = Optional.empty();
        current = batch.filter(bytes -> !closed).map(bytes -> Batches.decode(bytes, allocator));
        return current;
    }

    @Override
    public synchronized CompletableFuture<Void> close() {
        closed = true;
        replace(Optional.empty());
        return CompletableFuture.completedFuture(null);
    }
}
