package dev.varve.frontend.session;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.ResultStream;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.frontend.cluster.Cluster;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** The rows of a fragment, read from a node one batch at a time. */
final class FragmentRows implements AutoCloseable {
    private final List<DataType> types;
    private final Cancellation cancellation;
    private final ResultStream stream;
    private @Nullable VectorSchemaRoot batch;
    private int position;

    /** Starts the fragment and waits for its first batch, so that most errors come before any part of a result is sent. */
    FragmentRows(Cluster cluster, Fragment fragment, Cancellation cancellation) {
        this.types = fragment.outputTypes();
        this.cancellation = cancellation;
        ResultStream started = cluster.any().execute(fragment);
        this.stream = started;
        cancellation.signal().whenComplete((never, reason) -> started.cancel());
        try {
            fetch();
        } catch (RuntimeException failure) {
            started.close();
            throw failure;
        }
    }

    @Nullable
    List<Value> next() {
        while (batch != null && position == batch.getRowCount()) {
            fetch();
        }
        return batch == null ? null : Vectors.row(batch, types, position++);
    }

    private void fetch() {
        try {
            batch = stream.next();
            position = 0;
        } finally {
            // The reason for a cancellation, such as a time limit, says more than the node's "interrupted".
            cancellation.check();
        }
    }

    @Override
    public void close() {
        stream.close();
    }
}
