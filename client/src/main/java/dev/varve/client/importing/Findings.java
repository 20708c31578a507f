package dev.varve.client.importing;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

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

    int refused() {
        return refusals.size();
    }

    List<String> lines() {
        List<String> lines = new ArrayList<>(notes);
        refusals.forEach((name, reason) -> lines.add("Cannot copy " + name + ": " + reason));
        return lines;
    }
}
