package dev.varve.api.query;

import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** The batches of a running fragment. One thread reads and closes it; any thread may cancel it. */
public interface ResultStream extends AutoCloseable {
    /** Blocks for the next batch, which is valid until the next call. Null at the end. The first call starts the work. */
    @Nullable
    VectorSchemaRoot next();

    /** Makes a running or later {@link #next} fail with {@link ErrorCode#INTERRUPTED}. */
    void cancel();

    /** What the fragment took. It is complete once {@link #next} has returned null. */
    Work work();

    @Override
    void close();
}
