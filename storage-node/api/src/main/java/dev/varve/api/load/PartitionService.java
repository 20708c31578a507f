package dev.varve.api.load;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Tuple;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The frontend's answers to a running sink: routes for values with no known partition, and the rows of a stream. */
public interface PartitionService {
    /**
     * Routes that hold all the given values of the partition columns. Idempotent: within a load, a value always gets the
     * same route, and no two routes overlap. Fails if a value can have no partition.
     */
    CompletableFuture<List<Route>> routes(String loadId, List<Tuple> values);

    /** The next batch of a {@link SinkPlan.Streamed} load, or empty at its end. Each is given once. */
    default CompletableFuture<Optional<ByteString>> nextBatch(String loadId) {
        return CompletableFuture.failedFuture(ErrorCode.INTERNAL.error("Load " + loadId + " has no stream"));
    }
}
