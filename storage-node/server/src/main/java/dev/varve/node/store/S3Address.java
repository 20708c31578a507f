package dev.varve.node.store;

import dev.varve.api.ErrorCode;
import java.net.URI;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a store is in S3.
 *
 * @param prefix empty, or else it ends in a slash
 * @param endpoint null for Amazon's own
 * @param region null to let the SDK find it
 */
public record S3Address(
        String bucket,
        String prefix,
        @Nullable URI endpoint,
        @Nullable String region) {
    /** The characters that no program which reads the files would take for an escape or a pattern. */
    private static final Pattern URL =
            Pattern.compile("s3://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])((?:/[\\w=-][\\w.=-]*)*)/?");

    public static S3Address of(String url, @Nullable URI endpoint, @Nullable String region) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw ErrorCode.INVALID.error(
                    "--store must be a folder, or s3://BUCKET/PREFIX with letters, digits and . _ = - in the prefix, not '"
                            + url + "'");
        } else if (endpoint != null
                && (endpoint.getHost() == null
                        || !List.of("http", "https").contains(String.valueOf(endpoint.getScheme())))) {
            throw ErrorCode.INVALID.error(
                    "--s3-endpoint must be a URL such as https://HOST:PORT, not '" + endpoint + "'");
        }
        return new S3Address(
                parts.group(1),
                (parts.group(2) + "/").substring(1),
                endpoint,
                region == null && endpoint != null ? "us-east-1" : region);
    }

    @Override
    public String toString() {
        return ("s3://" + bucket + "/" + prefix).replaceFirst("/$", "");
    }
}
