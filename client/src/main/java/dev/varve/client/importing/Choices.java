package dev.varve.client.importing;

import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.Partitioning;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose tables, and change them on their way. */
final class Choices {
    private static final Pattern TYPE = Pattern.compile("(?s)(.+)=([^=]+)");

    @Option(names = "--tables", split = ",", paramLabel = "NAME", description = "Only these tables and views.")
    private @Nullable List<String> tables;

    @Option(
            names = "--partition-by",
            paramLabel = "TABLE.COLUMN:UNIT",
            description =
                    "Give a table a partition for each year, quarter, month, week, day, hour, minute or second. May be repeated.")
    private @Nullable List<String> partitionBy;

    @Option(
            names = "--type",
            paramLabel = "TABLE.COLUMN=TYPE",
            description = "Copy a column's values into a plain column of this type. May be repeated.")
    private @Nullable List<String> types;

    @Option(names = "--collation", paramLabel = "OLD=NEW", description = "Replace a collation. May be repeated.")
    private @Nullable Map<String, String> collations;

    @Option(
            names = "--zero-dates-as-null",
            description = "Store NULL for dates such as 0000-00-00, and let their columns hold it.")
    boolean zeroDatesAsNull;

    @Option(names = "--follow", description = "After the copy, keep it equal to MySQL from the binlog, until stopped.")
    boolean follows;

    boolean includes(String name) {
        return tables == null || tables.contains(name);
    }

    /** Whether {@code --type} or {@code --partition-by} names it. */
    boolean changes(String table) {
        return partitioning(table).isPresent() || !types(table).isEmpty();
    }

    boolean replacesCollations() {
        return collations != null;
    }

    /** A text that differs if the options would make another copy of this table. */
    String signature(String table, List<SourceColumn> columns) {
        return Stream.of(
                        about(table, partitionBy).map(text -> "--partition-by " + text),
                        about(table, types).map(text -> "--type " + text),
                        columns.stream()
                                .map(SourceColumn::collation)
                                .filter(own -> !collation(own).equals(own))
                                .map(own -> "--collation " + own + "=" + collation(own)),
                        columns.stream()
                                .filter(column -> zeroDatesAsNull && column.holdsDates())
                                .map(column -> "--zero-dates-as-null"))
                .flatMap(options -> options)
                .distinct()
                .sorted()
                .collect(Collectors.joining(" "));
    }

    /** A text that differs if any option does. */
    String signature() {
        return Arrays.asList(tables, partitionBy, types, collations, zeroDatesAsNull)
                .toString();
    }

    /** The chosen ones of the source's tables and views. Fails for an option that is about any other. */
    List<String> choose(List<String> all, String database) {
        for (String name : orNone(tables)) {
            if (!all.contains(name)) {
                throw new Failure("--tables names " + Failure.quote(name) + ", which MySQL's " + database
                        + " lacks or does not show to this account");
            }
        }
        List<String> chosen = all.stream().filter(this::includes).toList();
        requireTable("--partition-by", partitionBy, chosen);
        requireTable("--type", types, chosen);
        return chosen;
    }

    Optional<Partitioning> partitioning(String table) {
        List<Partitioning> given =
                about(table, partitionBy).map(Partitioning::parse).toList();
        if (given.size() > 1) {
            throw new Failure("--partition-by names " + table + " twice");
        }
        return given.stream().findFirst();
    }

    /** By column, as the option spells it. */
    Map<String, ColumnType> types(String table) {
        Map<String, ColumnType> chosen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        about(table, types).forEach(text -> {
            Matcher parts = TYPE.matcher(text);
            if (!parts.matches()) {
                throw new Failure("--type must be TABLE.COLUMN=TYPE, not " + Failure.quote(table + "." + text));
            }
            chosen.put(parts.group(1), ColumnType.parse(parts.group(2)));
        });
        return chosen;
    }

    void requireNoChange(String view) {
        if (changes(view)) {
            throw new Failure("--partition-by and --type are for tables, and " + view + " is a view");
        }
    }

    String collation(String inSource) {
        return collations == null ? inSource : collations.getOrDefault(inSource, inSource);
    }

    private static void requireTable(String option, @Nullable List<String> values, List<String> chosen) {
        for (String value : orNone(values)) {
            if (chosen.stream().noneMatch(table -> value.startsWith(table + "."))) {
                throw new Failure(
                        option + " " + Failure.quote(value) + " must start with a table that is copied, and a dot");
            }
        }
    }

    private static Stream<String> about(String table, @Nullable List<String> values) {
        return orNone(values).stream()
                .filter(value -> value.startsWith(table + "."))
                .map(value -> value.substring(table.length() + 1));
    }

    private static List<String> orNone(@Nullable List<String> values) {
        return values == null ? List.of() : values;
    }
}
