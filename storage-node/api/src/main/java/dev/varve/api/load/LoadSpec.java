package dev.varve.api.load;

import dev.varve.api.table.TableSchema;
import java.time.Duration;
import java.util.Set;

/**
 * What all sink instances and receivers of one load share.
 *
 * @param id unique for the life of the store, and safe in a file name
 * @param instances N, the number of sink instances
 * @param weakColumns ids of the columns that a partial update leaves out
 * @param inlineLimit a rowset of at most this many bytes may be returned inline; 0 asks for files
 * @param timeout after this long, every participant gives up on its own
 */
public record LoadSpec(
        String id,
        long tableId,
        TableSchema schema,
        int instances,
        Set<Integer> weakColumns,
        int inlineLimit,
        Duration timeout) {}
