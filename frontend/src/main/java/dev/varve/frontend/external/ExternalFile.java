package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.time.Instant;
import java.util.List;

/**
 * A file outside the store, as a listing found it.
 *
 * @param path in the folder's file system, or its key in the bucket
 * @param version differs once the file has changed
 */
public record ExternalFile(Place place, String path, long size, Instant modified, String version) {
    public String url() {
        return place.url(path);
    }

    /** An object in S3 appears whole, but a file in a folder can be seen while it is written. */
    public boolean mayGrow() {
        return place instanceof FolderPlace;
    }

    /** Outermost first. */
    List<String> folders() {
        List<String> names = List.of(path.split("/", -1));
        return names.subList(0, names.size() - 1);
    }

    VarveException changed() {
        return ErrorCode.STORAGE_FAILURE.error(url() + " changed or went while it was read; run the statement again");
    }
}
