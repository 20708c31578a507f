package dev.varve.client.importing;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What will not arrive as it is in MySQL. */
final class Findings {
    private final Set<String> notes = new LinkedHashSet<>();
    private final Map<String, String> refusals = new TreeMap<>();

    /** For something that is left out or changed, while every row still arrives. */
    void note(String about, String text) {
        notes.add("Note on " + about + ": " + text);
    }

    void refuse(String tableOrView, String reason) {
        refusals.put(tableOrView, reason);
    }

    /** For what has changed since it was looked at. */
    void withdraw(Set<String> names) {
        refusals.keySet().removeAll(names);
    }

    int refused() {
        return refusals.size();
    }

    List<String> notes() {
        return List.copyOf(notes);
    }

    List<String> refusals() {
        return refusals.entrySet().stream()
                .map(entry -> "Cannot copy " + entry.getKey() + ": " + entry.getValue())
                .toList();
    }

    List<String> lines() {
        return Stream.concat(notes.stream(), refusals().stream()).toList();
    }
}
