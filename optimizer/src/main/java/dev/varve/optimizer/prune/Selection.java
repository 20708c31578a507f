package dev.varve.optimizer.prune;

import dev.varve.api.table.Rowset;
import dev.varve.optimizer.snapshot.Partition;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/**
 * What a scan must read.
 *
 * @param condition the scan's, with this execution's constants computed
 * @param rowsets for each of {@code partitions}, oldest first
 */
public record Selection(RexNode condition, List<Partition> partitions, List<List<Rowset>> rowsets, int allPartitions) {
    public long rows() {
        return rowsets.stream()
                .flatMap(List::stream)
                .mapToLong(Rowset::rowCount)
                .sum();
    }
}
