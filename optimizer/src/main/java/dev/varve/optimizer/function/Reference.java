package dev.varve.optimizer.function;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The function reference, gathered as the functions are declared. */
final class Reference {
    private static final String INTRODUCTION = """
            # Functions

            These mean what they do in MySQL's manual, apart from the [known differences](differences.md). An argument in
            brackets may be left out. A constant is a literal, a parameter or a variable. The operators are in [Queries](sql.md).

            This page is generated from the declarations; `ReferenceTest` says how.
            """;

    /** Functions that are declared together. */
    static final class Entry {
        private final String names;
        private final String parameters;
        private final StringJoiner notes = new StringJoiner(" ");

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
            return note("From Doris and StarRocks: " + meaning);
        }

        private String row() {
            return "| `" + names.replace(", ", "`, `") + "` | " + (parameters.isEmpty() ? "" : "`" + parameters + "` ")
                    + "| " + (notes + " |").stripLeading() + "\n";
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

    String markdown() {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        for (Family family : families) {
            page.append("\n## ")
                    .append(family.title())
                    .append("\n\n| function | arguments | notes |\n| --- | --- | --- |\n");
            family.entries().stream().map(Entry::row).sorted().forEach(page::append);
        }
        return page.toString();
    }
}
