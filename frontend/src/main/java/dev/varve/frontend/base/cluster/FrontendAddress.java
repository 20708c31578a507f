package dev.varve.frontend.base.cluster;

import java.net.URI;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where a frontend listens. The others read it in the catalog, as its text. */
public record FrontendAddress(String host, int port, int httpPort) {
    private static final Pattern TEXT = Pattern.compile("(.+):(\\d+) \\(HTTP (\\d+)\\)");

    /** Empty for a frontend that does not listen yet. */
    public static Optional<FrontendAddress> parse(String text) {
        return Optional.of(TEXT.matcher(text))
                .filter(Matcher::matches)
                .map(parts -> new FrontendAddress(
                        parts.group(1), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3))));
    }

    public URI url(boolean encrypted, String path) {
        return URI.create((encrypted ? "https://" : "http://") + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + httpPort + path);
    }

    @Override
    public String toString() {
        return host + ":" + port + " (HTTP " + httpPort + ")";
    }
}
