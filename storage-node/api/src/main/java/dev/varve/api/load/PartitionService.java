package dev.varve.api.load;

import dev.varve.api.type.Tuple;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The frontend's answer to a sink that meets values with no known partition. */
public interface PartitionService {
    /**
     * Routes that hold all the given values of the partition columns. Idempotent: within a load, a value always gets the
     * same route, and no two routes overlap. Fails if a value can have no partition.
     */
    CompletableFuture<List<Route>> routes(String loadId, List<Tuple> values);
}
