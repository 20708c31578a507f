package dev.varve.node.store;

import dev.varve.api.node.StorageNode;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A node's way to the files of the store, by their {@link FileNames paths}. The engine reads and writes only local files. */
public interface FileStore {
    /** A finished file. */
    record Sealed(Rowset.Parquet file, long bytes) {}

    /** A job that reads files. */
    interface Reader {
        /** Runs an action once the job reads no more. */
        void afterClose(Runnable action);

        void checkNotCancelled();
    }

    /** The one folder that the engine may use. */
    Path root();

    /** A path that no file has, ready to be written at its {@link #resolve local place}. */
    String newPath(long tableId, String writerId);

    Path resolve(String path);

    /** Makes the bytes of a file that has been written durable, and describes them. */
    Sealed seal(String path);

    /** Makes the names of a table's sealed files durable. */
    void syncFolder(long tableId);

    /** Adds a small file, durably. */
    void write(String path, ByteString bytes);

    /** Writes some bytes of a new file, which is yet to be sealed. */
    void writePart(String path, long offset, ByteString bytes);

    /** Where the files of some rowsets are, once they are known to hold the bytes that were written. Parquet's reader would trust damaged ones. Empty if the node has no room for them all at once. */
    Optional<List<Path>> verified(List<Rowset> files, Reader reader);

    /** The same for one file, with or without room. A reader may ask this for only one file. */
    Path verifiedAnyway(Rowset file, Reader reader);

    /**
     * Starts to fetch a file that the reader will ask for, if there is room to spare.
     *
     * @param ahead the bytes that are being fetched ahead for the same scan
     */
    boolean fetchAhead(Rowset file, long ahead, Reader reader);

    /** Some of a file's bytes, unverified; fewer than asked for at its end. */
    ByteString read(String path, long offset, int length);

    List<StorageNode.StoredFile> list();

    /** A missing file is not an error. */
    void delete(List<String> paths);
}
