package dev.varve.client.importing;

import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.TableName;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns MySQL's SHOW CREATE TABLE into the table for Varve. It spells out collations, applies the user's choices, and leaves out
 * what is only about storage. All else stays as MySQL wrote it, for the server to accept or refuse.
 */
final class Translation {
    private final String table;
    private final List<SourceColumn> columns;
    private final String collation;
    private final Choices choices;
    private final Findings findings;

    /** {@code collation} is the table's default. */
    Translation(String table, List<SourceColumn> columns, String collation, Choices choices, Findings findings) {
        this.table = table;
        this.columns = columns;
        this.collation = choices.collation(collation);
        this.choices = choices;
        this.findings = findings;
    }

    /** {@code mustHoldNull} are NOT NULL columns whose zero dates become NULL. */
    TableDdl of(String shown, Set<SourceColumn> mustHoldNull) {
        Map<String, ColumnType> types = choices.types(table);
        types.keySet().forEach(name -> find(name, "--type"));
        Optional<SourceColumn> partitionColumn =
                choices.partitioning(table).map(by -> find(by.column(), "--partition-by"));
        List<String> statement = ShownSql.words(shown);
        List<String> elements = new ArrayList<>();
        List<String> primaryKey = ShownKeys.primary(shown);
        int position = 0;
        for (String element : ShownSql.items(statement.get(3))) {
            List<String> words = new ArrayList<>(ShownSql.words(element));
            if (element.startsWith("`")) {
                SourceColumn column = columns.get(position++);
                elements.add(column(
                        column,
                        words,
                        types.get(column.name()),
                        mustHoldNull.contains(column) && !primaryKey.contains(column.name())));
            } else if (!choices.follows || words.get(0).equals("PRIMARY")) {
                partitionColumn.ifPresent(column -> freeFromPartitions(words, column));
                key(words).ifPresent(elements::add);
            }
        }
        List<String> options = statement.subList(4, statement.size());
        if (options.stream().anyMatch(word -> word.matches("(?s)(/\\*!\\d+ )?PARTITION\\b.*"))) {
            findings.note(table, "MySQL's partitioning is left out; --partition-by gives it Varve's");
        }
        return new TableDdl(
                "(\n  " + String.join(",\n  ", elements) + "\n) ENGINE=InnoDB COLLATE=" + name(collation)
                        + option(options, "COMMENT=")
                                .map(text -> " COMMENT=" + text)
                                .orElse(""),
                choices.partitioning(table)
                        .map(by ->
                                "\n" + by.clause(partitionColumn.orElseThrow().name()))
                        .orElse(""),
                option(options, "AUTO_INCREMENT=").map(BigInteger::new));
    }

    private String column(SourceColumn column, List<String> words, @Nullable ColumnType type, boolean mustHoldNull) {
        remove(words, "CHARACTER", 3);
        remove(words, "COLLATE", 2);
        if (words.stream().anyMatch(word -> word.matches("/\\*!\\d+ INVISIBLE \\*/"))) {
            findings.note(table, "the invisible column " + column.name() + " becomes visible");
        }
        words.removeIf(word -> word.startsWith("/*!"));
        if (choices.follows) {
            // MariaDB shows a column's check with it.
            remove(words, "CHECK", 2);
            // The binlog has the values.
            remove(words, "GENERATED", 4);
            words.removeAll(List.of("VIRTUAL", "STORED"));
            // A cascade does not touch the row in MySQL.
            remove(words, "ON", 3);
        }
        if (type != null) {
            retype(words, type);
        }
        if (choices.zeroDatesAsNull && column.holdsDates()) {
            dropZeroDates(column, words, mustHoldNull);
        }
        // MySQL shows no collation that is the default of its character set, and the user may have chosen another.
        String own = choices.collation(column.collation());
        if (!own.isEmpty() && !own.equals(collation) && (type == null || type.kind() == ColumnType.Kind.TEXT)) {
            words.add(2, "COLLATE " + name(own));
        }
        return String.join(" ", words);
    }

    /** Leaves a plain column: no expression computes it or its default. */
    private static void retype(List<String> words, ColumnType type) {
        words.set(1, type.sql());
        words.removeAll(List.of("unsigned", "zerofill", "VIRTUAL", "STORED"));
        remove(words, "GENERATED", 4);
        if (defaultOf(words).startsWith("(")) {
            remove(words, "DEFAULT", 2);
        }
    }

    private void dropZeroDates(SourceColumn column, List<String> words, boolean mustHoldNull) {
        boolean isDefault = defaultOf(words).matches("'\\d{4}(-00|-\\d\\d-00).*");
        if (isDefault) {
            words.set(words.indexOf("DEFAULT") + 1, "NULL");
        }
        if ((isDefault || mustHoldNull) && words.remove("NOT")) {
            findings.note(table, "the column " + column.name() + " may now hold NULL, in place of zero dates");
        }
    }

    /** A primary key must hold the partition column, and with it added would let more rows in. A unique key need not. */
    private void freeFromPartitions(List<String> key, SourceColumn partitionColumn) {
        if (key.get(0).equals("PRIMARY") && !ShownSql.tokens(key.get(2)).contains(partitionColumn.sql())) {
            key.set(0, "UNIQUE");
            findings.note(table, "its primary key lacks the partition column, and so becomes a UNIQUE KEY");
        }
    }

    private Optional<String> key(List<String> words) {
        words.removeIf(word -> word.startsWith("/*!") && !word.contains("ENFORCED"));
        boolean isPlain = words.get(0).equals("KEY");
        if (words.get(0).equals("FULLTEXT")
                || words.get(0).equals("SPATIAL")
                || (isPlain && ShownSql.items(words.get(2)).stream().anyMatch(part -> part.startsWith("(")))) {
            findings.note(table, "the index " + words.get(isPlain ? 1 : 2) + " is left out");
            return Optional.empty();
        }
        return Optional.of(String.join(" ", words));
    }

    private SourceColumn find(String name, String option) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new Failure(option + " names the column " + Failure.quote(name) + ", but " + table
                        + " has " + columns.stream().map(SourceColumn::name).collect(Collectors.joining(", "))));
    }

    private static String name(String collation) {
        return collation.matches("\\w+") ? collation : TableName.identifier(collation);
    }

    private static String defaultOf(List<String> words) {
        return words.contains("DEFAULT") ? words.get(words.indexOf("DEFAULT") + 1) : "";
    }

    private static Optional<String> option(List<String> options, String prefix) {
        return options.stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .findFirst();
    }

    private static void remove(List<String> words, String first, int count) {
        int at = words.indexOf(first);
        if (at >= 0) {
            words.subList(at, at + count).clear();
        }
    }
}
