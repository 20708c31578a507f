package dev.varve.frontend.external;

import java.nio.file.Path;
import java.util.List;

/** A path or a pattern of paths outside the store. Making one checks that the operator allows it. Its calls block until they are cancelled. */
public sealed interface Place permits FolderPlace, BucketPlace {
    int MOST_FILES = 100_000;

    /** The files that match, in the order of their paths. */
    List<ExternalFile> list();

    /** Whether the path names a folder although it does not end in a slash. */
    boolean isFolder();

    /** As messages name the pattern. */
    String url();

    /** The same for one of its files. */
    String url(String path);

    /** Where a file's bytes can be read: the file itself, or else {@code copy}, which this makes. */
    Path fetch(ExternalFile file, Path copy);

    /** Fails unless what was fetched is still the file that was listed. */
    void confirm(ExternalFile file);

    /** Makes a file whose path is this one with an ending. It appears whole or not at all. */
    void put(String ending, Path bytes);

    /** Takes back what {@link #put} made, even after a cancellation. */
    void remove(String ending);
}
