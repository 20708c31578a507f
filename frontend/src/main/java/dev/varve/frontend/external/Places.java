package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.config.ExternalAccess;
import dev.varve.optimizer.statement.Secrets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the places that one statement's paths name. */
public final class Places {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z0-9]+)://");

    private final ExternalAccess access;
    private final String store;
    private final S3Access s3;
    private final Cancellation cancellation;

    /** Takes the options that say how to reach S3. */
    Places(ExternalAccess access, String store, CheckedOptions options, Cancellation cancellation) {
        this.access = access;
        this.store = store;
        this.cancellation = cancellation;
        s3 = new S3Access(options);
    }

    /** A path without a scheme is in a folder. If it is relative, it starts at the first one that the operator lists. */
    public Place at(String path) {
        if (Secrets.isSignedUrl(path) || Secrets.isSignedUrl(s3.endpoint())) {
            throw VarveException.notSupported(
                    "a URL that holds a password or a signature; give the keys as properties");
        }
        Matcher scheme = SCHEME.matcher(path);
        String local = !scheme.lookingAt()
                ? path
                : switch (scheme.group(1).toLowerCase(Locale.ROOT)) {
                    case "file" -> path.substring(scheme.end());
                    case "s3", "s3a", "s3n", "http", "https" -> null;
                    default ->
                        throw VarveException.notSupported(
                                "paths that start with " + scheme.group() + "; Varve reads s3:// and file://");
                };
        if (local == null) {
            return new BucketPlace(path, s3, access.endpoints(), store, cancellation);
        }
        return new FolderPlace(
                local.startsWith("/") || access.folders().isEmpty()
                        ? local
                        : access.folders().get(0) + "/" + local,
                access,
                cancellation);
    }

    /** Each file once, in the order of the paths. If they are {@code required}, it fails for a path that matches none. */
    public List<ExternalFile> filesAt(List<String> paths, boolean required) {
        Map<String, ExternalFile> files = new LinkedHashMap<>();
        for (Place place : paths.stream().map(this::at).toList()) {
            List<ExternalFile> found = place.list();
            if (required && found.isEmpty()) {
                throw ErrorCode.FILE_NOT_FOUND.error("No file matches " + place.url());
            }
            found.forEach(file -> files.putIfAbsent(file.url(), file));
            if (files.size() > Place.MOST_FILES) {
                throw ErrorCode.OUT_OF_RESOURCES.error("The paths match more than " + Place.MOST_FILES + " files");
            }
        }
        return List.copyOf(files.values());
    }
}
