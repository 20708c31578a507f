package dev.varve.node.store;

import dev.varve.api.table.Rowset;
import java.util.Optional;
import java.util.Set;

/** Where a restore puts rowset files. No node is using it, and a file has its name only once it is whole. */
public interface FileTarget {
    /** What is wrong with a file's presence, size or checksum, as the end of a sentence about it. */
    Optional<String> damage(Rowset.Parquet file, long bytes);

    /**
     * Adds or replaces a file, unless the content has the wrong checksum.
     *
     * @param source names the content in that error
     */
    void add(Rowset.Parquet file, String source, Disk.Content content);

    /** Deletes all other rowset files, finished or not, and returns their number. Files of any other kind stay. */
    int keepOnly(Set<String> paths);

    /** Makes the names of all files durable, also of those that a run which was killed has left. */
    void sync();
}
