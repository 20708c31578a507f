package dev.varve.api.load;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.TableSchema;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What all sink instances and receivers of one load share.
 *
 * @param id unique for the life of the store, and safe in a file name
 * @param instances N, the number of sink instances
 * @param weakColumns ids of the columns that a partial update leaves out
 * @param inlineLimit a rowset of at most this many bytes may be returned inline; 0 asks for files
 * @param timeout after this long, every participant gives up on its own
 * @param partitionKey if the schema has partition expressions, the query for their values. Its one input is constant rows, each the partition
 *     columns and a number. It gives the values and that number
 * @param generated the columns that the sink computes, in order
 */
public record LoadSpec(
        String id,
        long tableId,
        TableSchema schema,
        int instances,
        Set<Integer> weakColumns,
        int inlineLimit,
        Duration timeout,
        @Nullable Fragment partitionKey,
        List<ColumnQuery> generated) {
    public LoadSpec(
            String id,
            long tableId,
            TableSchema schema,
            int instances,
            Set<Integer> weakColumns,
            int inlineLimit,
            Duration timeout) {
        this(id, tableId, schema, instances, weakColumns, inlineLimit, timeout, null, List.of());
    }
}
