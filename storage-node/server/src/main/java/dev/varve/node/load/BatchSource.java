package dev.varve.node.load;

import dev.varve.api.load.SinkPlan;
import dev.varve.api.type.ByteString;
import dev.varve.node.batch.Batches;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Rows that came with the plan. */
public final class BatchSource implements RowSource {
    private final Iterator<ByteString> batches;
    private final BufferAllocator allocator;
    private Optional<VectorSchemaRoot> current = Optional.empty();

    public BatchSource(SinkPlan.Batches source, BufferAllocator allocator) {
        batches = source.batches().iterator();
        this.allocator = allocator;
    }

    @Override
    public CompletableFuture<Optional<VectorSchemaRoot>> next() {
        release();
        if (batches.hasNext()) {
            current = Optional.of(Batches.decode(batches.next(), allocator));
        }
        return CompletableFuture.completedFuture(current);
    }

    @Override
    public CompletableFuture<Void> close() {
        release();
        return CompletableFuture.completedFuture(null);
    }

    private void release() {
        current.ifPresent(VectorSchemaRoot::close);
        current = Optional.empty();
    }
}
