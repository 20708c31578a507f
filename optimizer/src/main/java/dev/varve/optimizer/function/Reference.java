package dev.varve.optimizer.function;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The function reference, gathered as the functions are declared. */
final class Reference {
    private static final String INTRODUCTION = """
            # Functions

            These mean what they do in MySQL's manual, apart from the [known differences](differences.md). An argument in
            brackets may be left out. A constant is a literal, a parameter or a variable. The operators are in [Queries](sql.md).
            A dagger (†) marks what MySQL lacks and Varve takes from Doris and StarRocks.

            This page is generated from the declarations; `ReferenceTest` says how.
            """;

    /** A longer note stands below its table. */
    private static final int LONGEST_NOTE = 90;

    private static final int NAMES_IN_A_ROW = 4;

    /** Functions that are declared together. */
    static final class Entry {
        private final String names;
        private final String parameters;
        private final StringJoiner notes = new StringJoiner(" ");
        private boolean foreign;

        private Entry(String names, String parameters) {
            this.names = names;
            this.parameters = parameters;
        }

        Entry note(String text) {
            notes.add(text);
            return this;
        }

        /** For a function that MySQL lacks. */
        Entry fromDoris(String meaning) {
            foreign = true;
            return note(Character.toUpperCase(meaning.charAt(0)) + meaning.substring(1));
        }

        private Stream<String> rows() {
            String note = notes.length() > LONGEST_NOTE ? "See below." : notes.toString();
            List<String> all = List.of(names.split(", "));
            return IntStream.iterate(0, first -> first < all.size(), first -> first + NAMES_IN_A_ROW)
                    .mapToObj(first -> all.subList(first, Math.min(all.size(), first + NAMES_IN_A_ROW)))
                    .map(some -> "| `" + String.join("`, `", some) + (foreign ? "` † | " : "` | ")
                            + (parameters.isEmpty() ? "" : "`" + parameters + "` ")
                            + "| " + (note + " |").stripLeading() + "\n");
        }

        private Stream<String> longNote() {
            return notes.length() > LONGEST_NOTE
                    ? Stream.of("\n`" + names.split(", ", -1)[0] + "(" + parameters + ")`: " + notes + "\n")
                    : Stream.empty();
        }
    }

    private record Family(String title, List<Entry> entries) {}

    private final List<Family> families = new ArrayList<>();

    void startFamily(String title) {
        families.add(new Family(title, new ArrayList<>()));
    }

    Entry add(String names, String parameters) {
        Entry entry = new Entry(names, parameters);
        families.get(families.size() - 1).entries().add(entry);
        return entry;
    }

    Stream<String> names() {
        return families.stream()
                .flatMap(family -> family.entries().stream())
                .flatMap(entry -> Stream.of(entry.names.split(", ")));
    }

    String markdown() {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        for (Family family : families) {
            page.append("\n## ")
                    .append(family.title())
                    .append("\n\n| function | " + (family.title().endsWith("dialects") ? "`sql_dialect`" : "arguments")
                            + " | notes |\n| --- | --- | --- |\n");
            family.entries().stream().flatMap(Entry::rows).sorted().forEach(page::append);
            family.entries().stream().flatMap(Entry::longNote).sorted().forEach(page::append);
        }
        return page.toString();
    }
}
