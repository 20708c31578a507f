package dev.varve.api.load;

import dev.varve.api.table.Rowset;
import java.util.List;

/**
 * What one node wrote for a load. The files and their folder are synced.
 *
 * @param rowsWritten counted before any key merge
 */
public record ReceiverReport(int node, long rowsWritten, List<Written> rowsets) {
    public record Written(long routeId, Rowset rowset) {}
}
