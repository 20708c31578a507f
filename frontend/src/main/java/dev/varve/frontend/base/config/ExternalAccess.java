package dev.varve.frontend.base.config;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;

/**
 * What the operator lets statements reach outside the store. It is fixed at the start, so no statement can widen it.
 *
 * @param endpoints of S3, each perhaps with a bucket and a prefix as its path
 * @param own the server's own files and folders, which stay out of reach even inside a listed folder
 * @param scratch where copies of files wait while a statement runs
 */
public record ExternalAccess(List<Path> folders, List<URI> endpoints, List<Path> own, Path scratch) {
    public static final ExternalAccess NONE =
            new ExternalAccess(List.of(), List.of(), List.of(), Path.of(System.getProperty("java.io.tmpdir")));
}
