package dev.varve.frontend.statement.system;

import dev.varve.api.type.Collation;
import dev.varve.frontend.base.config.Charsets;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.optimizer.MemoryTable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The collations that Varve has, and that of binary strings. Drivers look their numbers up here. */
record CollationInfo(String name, String charset, int id, boolean isDefault, int longestCharacter, boolean pads) {
    private static final List<CollationInfo> ALL = Stream.concat(
                    Stream.of(new CollationInfo("binary", "binary", 63, true, 1, false)),
                    Stream.of(Collation.values())
                            .map(known -> new CollationInfo(
                                    known.sql(),
                                    known.charset(),
                                    known.id(),
                                    known == Collation.ofCharset(known.charset()),
                                    known.charset().equals(Charsets.CHARSET)
                                            ? 4
                                            : known.charset().equals("utf8mb3") ? 3 : 1,
                                    known.ignoresTrailingSpaces())))
            .sorted(Comparator.comparing(CollationInfo::name))
            .toList();

    /** As SHOW COLLATION or information_schema lists them, under the names that each gives the columns. */
    static MemoryTable collations(String... labels) {
        return new TableBuilder<CollationInfo>()
                .text(labels[0], CollationInfo::name)
                .text(labels[1], CollationInfo::charset)
                .number(labels[2], CollationInfo::id)
                .text(labels[3], collation -> collation.isDefault() ? "Yes" : "")
                .always("Yes", labels[4])
                .number(labels[5], collation -> 1)
                .text(labels[6], collation -> collation.pads() ? "PAD SPACE" : "NO PAD")
                .build(ALL.stream());
    }

    static MemoryTable characterSets(
            String name, String defaultCollation, String description, String longestCharacter) {
        return new TableBuilder<CollationInfo>()
                .text(name, CollationInfo::charset)
                .text(defaultCollation, CollationInfo::name)
                .text(description, collation -> collation.charset().equals("binary") ? "Bytes" : "UTF-8 Unicode")
                .number(longestCharacter, CollationInfo::longestCharacter)
                .build(ALL.stream().filter(CollationInfo::isDefault));
    }

    static MemoryTable applicability() {
        return new TableBuilder<CollationInfo>()
                .text("COLLATION_NAME", CollationInfo::name)
                .text("CHARACTER_SET_NAME", CollationInfo::charset)
                .build(ALL.stream());
    }
}
