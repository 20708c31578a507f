package dev.varve.frontend.system;

import dev.varve.frontend.config.Charsets;
import dev.varve.optimizer.MemoryTable;
import java.util.List;

/** The collations whose numbers appear on the wire or in definitions. Drivers look those numbers up here. */
record Collation(String name, String charset, int id, boolean isDefault, int longestCharacter) {
    private static final List<Collation> ALL = List.of(
            new Collation("binary", "binary", 63, true, 1),
            new Collation("utf8mb4_0900_ai_ci", Charsets.CHARSET, 255, false, 4),
            new Collation(Charsets.COLLATION, Charsets.CHARSET, 309, true, 4));

    /** As SHOW COLLATION or information_schema lists them, under the names that each gives the columns. */
    static MemoryTable collations(String... labels) {
        return new TableBuilder<Collation>()
                .text(labels[0], Collation::name)
                .text(labels[1], Collation::charset)
                .number(labels[2], Collation::id)
                .text(labels[3], collation -> collation.isDefault() ? "Yes" : "")
                .always("Yes", labels[4])
                .number(labels[5], collation -> 1)
                .always("NO PAD", labels[6])
                .build(ALL.stream());
    }

    static MemoryTable characterSets(
            String name, String defaultCollation, String description, String longestCharacter) {
        return new TableBuilder<Collation>()
                .text(name, Collation::charset)
                .text(defaultCollation, Collation::name)
                .text(description, collation -> collation.longestCharacter() == 1 ? "Bytes" : "UTF-8 Unicode")
                .number(longestCharacter, Collation::longestCharacter)
                .build(ALL.stream().filter(Collation::isDefault));
    }

    static MemoryTable applicability() {
        return new TableBuilder<Collation>()
                .text("COLLATION_NAME", Collation::name)
                .text("CHARACTER_SET_NAME", Collation::charset)
                .build(ALL.stream());
    }
}
