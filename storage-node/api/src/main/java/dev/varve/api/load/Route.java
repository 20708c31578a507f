package dev.varve.api.load;

import dev.varve.api.table.Bounds;
import java.util.List;

/**
 * Where a load sends the rows of one partition.
 *
 * @param id the partition's id; negative while it is provisional
 * @param bucketOwners the id of the node that owns each bucket
 */
public record Route(long id, Bounds bounds, List<Integer> bucketOwners) {
    /** A route that no row matches. It gives an anchor to a load that has no initial partition. */
    public static Route dummy(int node) {
        return new Route(0, new Bounds.Listed(List.of()), List.of(node));
    }
}
