package dev.varve.node.cache;

import dev.varve.api.ErrorCode;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.ResultStream;
import dev.varve.api.query.Work;
import dev.varve.api.type.DataType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Gives a fragment's result from the cache, or else runs it, and keeps the result if it is small and is read to its end. */
public final class CachedStream implements ResultStream {
    private static final long LARGEST_RESULT = 1 << 20;

    private final ResultCache cache;
    private final ResultCache.Key key;
    private final List<DataType> types;
    private final ResultStream source;
    private final BufferAllocator allocator;
    private final @Nullable Iterator<PackedRows> found;
    private final List<PackedRows> recorded = new ArrayList<>();
    private long recordedBytes;
    private @Nullable VectorSchemaRoot replayed;
    private volatile boolean cancelled;

    /** {@code source} must do no work until it is read. */
    public CachedStream(ResultCache cache, Fragment fragment, ResultStream source, BufferAllocator allocator) {
        this.cache = cache;
        this.source = source;
        this.allocator = allocator;
        key = ResultCache.Key.whole(fragment);
        types = fragment.outputTypes();
        found = cache.find(key) instanceof ResultCache.Rows rows ? rows.parts().iterator() : null;
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
        if (cancelled) {
            throw ErrorCode.INTERRUPTED.error("Query execution was interrupted");
        } else if (found == null) {
            return record(source.next());
        }
        release();
        replayed = found.hasNext() ? PackedRows.join(List.of(found.next()), types, allocator) : null;
        return replayed;
    }

    private @Nullable VectorSchemaRoot record(@Nullable VectorSchemaRoot batch) {
        if (batch != null) {
            recordedBytes += batch.getFieldVectors().stream()
                    .mapToLong(FieldVector::getBufferSize)
                    .sum();
        }
        if (recordedBytes > LARGEST_RESULT) {
            recorded.clear();
        } else if (batch == null) {
            cache.put(key, new ResultCache.Rows(List.copyOf(recorded)));
        } else {
            recorded.add(PackedRows.of(batch));
        }
        return batch;
    }

    @Override
    public Work work() {
        if (found != null) {
            return Work.lookups(1, 0);
        }
        Work work = source.work();
        return work.cacheHits() + work.cacheMisses() == 0 ? work.plus(Work.lookups(0, 1)) : work;
    }

    @Override
    public void cancel() {
        cancelled = true;
        source.cancel();
    }

    @Override
    public void close() {
        // A closed source gives no more batches, which must not be taken for the end of the result.
        cancelled = true;
        release();
        source.close();
    }

    private void release() {
        if (replayed != null) {
            replayed.close();
            replayed = null;
        }
    }
}
