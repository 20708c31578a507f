package dev.varve.optimizer.render;

import com.google.common.collect.Lists;
import java.util.List;

/** Prints chains of AND and OR. The engine's time to plan a chain grows with the square of its length, and its stack with the length. */
final class Junctions {
    private static final int LONGEST = 64;
    private static final int GROUP = 32;

    private Junctions() {}

    /** A long chain becomes a tree of short ones, which casts keep the engine from joining again. Its first terms stay in sight. */
    static String join(String operator, List<String> terms) {
        String separator = " " + operator + " ";
        if (terms.size() <= LONGEST) {
            return String.join(separator, terms);
        }
        List<String> rest = terms.subList(GROUP, terms.size());
        while (rest.size() > 1) {
            rest = Lists.partition(rest, GROUP).stream()
                    .map(group -> "CAST(CAST((" + String.join(separator, group) + ") AS TINYINT) AS BOOLEAN)")
                    .toList();
        }
        return String.join(separator, terms.subList(0, GROUP)) + separator + rest.get(0);
    }
}
