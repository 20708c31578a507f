package dev.varve.it.bench;

import dev.varve.it.Events;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A file of queries on the events. */
enum Suite {
    EVENTS("queries.sql", "Events queries", "E"),
    DASHBOARD("dashboard.sql", "Dashboard queries", "D");

    private final String file;
    private final String title;
    private final String prefix;

    Suite(String file, String title, String prefix) {
        this.file = file;
        this.title = title;
        this.prefix = prefix;
    }

    String title() {
        return title;
    }

    /** Numbered in the file's order, with sliding windows that end at {@code now}. */
    List<Query> queries(String now) throws IOException {
        List<String> lines = Events.queries(file);
        return IntStream.range(0, lines.size())
                .mapToObj(i -> new Query(prefix + (i + 1), lines.get(i).replace("${NOW}", now)))
                .toList();
    }

    static List<Query> all(String now) throws IOException {
        return Stream.concat(EVENTS.queries(now).stream(), DASHBOARD.queries(now).stream())
                .toList();
    }
}
