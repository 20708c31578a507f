package dev.varve.frontend.statement.routine;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.RoutineLoad.Clause;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.routine.KafkaOptions;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.statement.Command;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What CREATE or ALTER ROUTINE LOAD says after the job's name and table. The names of properties are in lower case. */
record Definition(
        Map<Clause, String> clauses,
        List<Property> properties,
        List<Property> source,
        @Nullable String comment) {
    static Definition read(Command.Words in) {
        Map<Clause, String> clauses = new EnumMap<>(Clause.class);
        while (readClause(in, clauses)) {
            in.accept(",");
        }
        List<Property> properties = in.accept("PROPERTIES") ? folded(in.propertyList()) : List.of();
        List<Property> source = List.of();
        if (in.accept("FROM")) {
            if (!in.accept("KAFKA")) {
                throw VarveException.notSupported("ROUTINE LOAD FROM " + in.word());
            }
            source = folded(in.propertyList());
        }
        return new Definition(clauses, properties, source, in.accept("COMMENT") ? in.string() : null);
    }

    private static boolean readClause(Command.Words in, Map<Clause, String> clauses) {
        for (Clause clause : Clause.values()) {
            if (in.accept(start(clause).split(" ", -1))
                    || (clause == Clause.PARTITIONS && in.accept("PARTITIONS"))
                    || (clause == Clause.TEMPORARY_PARTITIONS && in.accept("TEMPORARY", "PARTITIONS"))) {
                String text =
                        switch (clause) {
                            case MERGE_TYPE -> in.word();
                            case COLUMN_SEPARATOR, ROW_SEPARATOR -> in.string();
                            case COLUMNS -> in.mappingText();
                            case PARTITIONS, TEMPORARY_PARTITIONS ->
                                in.at("(") ? in.mappingText() : Names.quoted(in.name());
                            case PRECEDING_FILTER, WHERE, DELETE_ON -> in.expressionText();
                            case SEQUENCE -> in.name();
                        };
                if (clauses.put(clause, text) != null) {
                    throw ErrorCode.SYNTAX.error(
                            "You have an error in your SQL syntax: " + start(clause) + " stands twice");
                }
                return true;
            }
        }
        return false;
    }

    private static String start(Clause clause) {
        return switch (clause) {
            case MERGE_TYPE -> "WITH";
            case COLUMN_SEPARATOR -> "COLUMNS TERMINATED BY";
            case ROW_SEPARATOR -> "ROWS TERMINATED BY";
            case COLUMNS -> "COLUMNS";
            case PRECEDING_FILTER -> "PRECEDING FILTER";
            case WHERE -> "WHERE";
            case PARTITIONS -> "PARTITION";
            case TEMPORARY_PARTITIONS -> "TEMPORARY PARTITION";
            case DELETE_ON -> "DELETE ON";
            case SEQUENCE -> "ORDER BY";
        };
    }

    private static List<Property> folded(List<Property> properties) {
        return properties.stream()
                .map(property -> new Property(property.name().toLowerCase(Locale.ROOT), property.value()))
                .toList();
    }

    /** A job with this in place of what it said before. Offsets are no part of a definition, and neither are the partitions that an ALTER names for them. */
    RoutineLoad appliedTo(RoutineLoad load) {
        Map<Clause, String> all = new EnumMap<>(Clause.class);
        all.putAll(load.clauses());
        all.putAll(clauses);
        boolean afresh = !Options.of(merged(load.source(), source))
                .text(KafkaOptions.TOPIC)
                .equals(Options.of(load.source()).text(KafkaOptions.TOPIC));
        List<Property> kept = new ArrayList<>(source.stream()
                .filter(property -> !property.name().equals(KafkaOptions.OFFSETS)
                        && (afresh || !property.name().equals(KafkaOptions.PARTITIONS)))
                .toList());
        List<Integer> confined = new KafkaOptions(load.source()).partitions();
        if (!afresh && !confined.isEmpty()) {
            kept.add(new Property(
                    KafkaOptions.PARTITIONS,
                    Stream.concat(confined.stream(), new KafkaOptions(source).partitions().stream())
                            .distinct()
                            .sorted()
                            .map(String::valueOf)
                            .collect(Collectors.joining(", "))));
        }
        return new RoutineLoad(
                load.tableId(),
                load.table(),
                all,
                merged(load.properties(), properties),
                merged(load.source(), kept),
                Objects.requireNonNullElse(comment, load.comment()),
                afresh ? load.progress().at("", new TreeMap<>()) : load.progress());
    }

    private static List<Property> merged(List<Property> earlier, List<Property> later) {
        Map<String, Property> byName = new LinkedHashMap<>();
        Stream.concat(earlier.stream(), later.stream()).forEach(property -> byName.put(property.name(), property));
        return List.copyOf(byName.values());
    }

    /** The statement that makes the job again, from where it stands, once its secrets are filled in. */
    static String print(UserJob job, String database, String table) {
        RoutineLoad load = (RoutineLoad) job.task();
        StringBuilder sql = new StringBuilder("CREATE ROUTINE LOAD " + Names.quoted(database) + "."
                + Names.quoted(job.name()) + " ON " + Names.quoted(table));
        String separator = "\n";
        for (Map.Entry<Clause, String> each : new TreeMap<>(load.clauses()).entrySet()) {
            sql.append(separator)
                    .append(start(each.getKey()))
                    .append(' ')
                    .append(
                            switch (each.getKey()) {
                                case COLUMN_SEPARATOR, ROW_SEPARATOR -> quoted(each.getValue());
                                case COLUMNS, PARTITIONS, TEMPORARY_PARTITIONS -> "(" + each.getValue() + ")";
                                case SEQUENCE -> Names.quoted(each.getValue());
                                case MERGE_TYPE, PRECEDING_FILTER, WHERE, DELETE_ON -> each.getValue();
                            });
            separator = each.getKey() == Clause.MERGE_TYPE ? "\n" : ",\n";
        }
        List<Integer> confined = new KafkaOptions(load.source()).partitions();
        Property offsets = new Property(
                KafkaOptions.OFFSETS,
                (confined.isEmpty() ? load.progress().partitions().keySet() : confined)
                        .stream()
                                .map(partition -> ""
                                        + requireNonNull(load.progress()
                                                        .partitions()
                                                        .get(partition))
                                                .next())
                                .collect(Collectors.joining(", ")));
        // Partitions that come after these offsets must be read from their beginnings.
        List<Property> source = merged(
                load.source().stream()
                        .filter(property -> !property.name().endsWith("kafka_default_offsets"))
                        .map(KafkaOptions::masked)
                        .toList(),
                List.of(offsets));
        return sql + "\nPROPERTIES "
                + print(merged(List.of(new Property("timezone", job.owner().timeZone())), load.properties()))
                + "\nFROM KAFKA " + print(source)
                + (load.comment().isEmpty() ? "" : "\nCOMMENT " + quoted(load.comment()));
    }

    private static String print(List<Property> properties) {
        return properties.stream()
                .map(property -> "  " + quoted(property.name()) + " = " + quoted(property.value()))
                .collect(Collectors.joining(",\n", "(\n", "\n)"));
    }

    private static String quoted(String text) {
        return "\""
                + text.replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\t", "\\t")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + "\"";
    }
}
