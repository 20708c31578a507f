package dev.varve.node.engine;

import java.io.IOException;
import java.util.Iterator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** Hands batches to DuckDB, which pulls them from its own threads. Each batch is closed once it is handed over. */
final class BatchFeed extends ArrowReader {
    private final Iterator<VectorSchemaRoot> batches;
    private final Schema schema;
    private @Nullable VectorSchemaRoot first;
    private volatile @Nullable RuntimeException failure;

    BatchFeed(VectorSchemaRoot first, Iterator<VectorSchemaRoot> batches, BufferAllocator allocator) {
        super(allocator);
        this.batches = batches;
        this.first = first;
        schema = first.getSchema();
    }

    /** What went wrong in making a batch. DuckDB passes on only its text. */
    @Nullable
    RuntimeException failure() {
        return failure;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
        prepareLoadNextBatch();
        try {
            if (first == null && !batches.hasNext()) {
                return false;
            }
            try (VectorSchemaRoot batch = first != null ? first : batches.next()) {
                first = null;
                loadRecordBatch(new VectorUnloader(batch).getRecordBatch());
            }
            return true;
        } catch (RuntimeException cause) {
            failure = cause;
            throw cause;
        }
    }

    @Override
    public long bytesRead() {
        return 0;
    }

    @Override
    protected Schema readSchema() {
        return schema;
    }

    @Override
    protected void closeReadSource() {
        if (first != null) {
            first.close();
            first = null;
        }
    }
}
