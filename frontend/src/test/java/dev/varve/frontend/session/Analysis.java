package dev.varve.frontend.session;

import dev.varve.frontend.TestServer;
import java.util.regex.Pattern;

/** What EXPLAIN ANALYZE says of one run of a query. */
record Analysis(String text) {
    static Analysis of(TestServer server, String query) {
        return new Analysis(String.join("\n", server.rows("EXPLAIN ANALYZE " + query)));
    }

    long rowsRead() {
        return figure("Read: .* rows=");
    }

    long files() {
        return figure("Read: files=");
    }

    long decoded() {
        return figure("Read: .* decoded=");
    }

    long bytes() {
        return figure("Read: .* bytes=");
    }

    long hits() {
        return figure("Cache: hits=");
    }

    long misses() {
        return figure("Cache: .* misses=");
    }

    private long figure(String label) {
        return Long.parseLong(Pattern.compile(label + "(\\d+)")
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
