package dev.varve.client.load;

import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.Partitioning;
import dev.varve.client.Progress;
import dev.varve.client.TableName;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.Row;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code --create}, and the CREATE TABLE that they and the files lead to. */
final class NewTable {

    private static final Set<String> PARTS_OF_A_DAY = Set.of("hour", "minute", "second");

    @Option(
            names = "--create",
            description = "Make the table, and its database, if missing. The files decide the types.")
    boolean wanted;

    @Option(
            names = "--partition-by",
            paramLabel = "COLUMN:UNIT",
            description =
                    "Give the new table a partition for each year, quarter, month, week, day, hour, minute or second.")
    private @Nullable String partitionBy;

    @Option(
            names = "--type",
            paramLabel = "COLUMN=TYPE",
            description = "The type of a column of the new table. May be repeated.")
    private @Nullable Map<String, String> types;

    /** Fails for options that make no sense, before any file is read. */
    void check() {
        if (!wanted && (partitionBy != null || types != null)) {
            throw new Failure("--partition-by and --type describe a new table, so they need --create");
        }
        partitioning();
        chosenTypes();
    }

    private @Nullable Partitioning partitioning() {
        return partitionBy == null ? null : Partitioning.parse(partitionBy);
    }

    private Map<String, ColumnType> chosenTypes() {
        Map<String, ColumnType> chosen = new HashMap<>();
        if (types != null) {
            types.forEach((column, type) -> chosen.put(Row.key(column), ColumnType.parse(type)));
        }
        return chosen;
    }

    /** Reads every row of the files that declare no types. */
    String definition(TableName table, List<InputFile> files, boolean skipsBadRows, Progress progress) {
        Map<String, TypeGuess> guesses = new LinkedHashMap<>();
        files.forEach(file -> ColumnSurvey.survey(file, guesses, skipsBadRows, true, () -> progress.row(file.path())));
        guesses.values().removeIf(TypeGuess::isNothing);
        if (guesses.isEmpty()) {
            throw new Failure(files.get(0).path() + " names no column to make a table from");
        }
        Map<String, ColumnType> chosen = chosenTypes();
        chosen.keySet().forEach(column -> find(guesses, column, "--type"));
        String clause = "";
        Partitioning partitioning = partitioning();
        if (partitioning != null) {
            TypeGuess column = find(guesses, partitioning.column(), "--partition-by");
            ColumnType type = column.temporal();
            chosen.putIfAbsent(
                    Row.key(column.name()),
                    type.kind() == ColumnType.Kind.DATE && PARTS_OF_A_DAY.contains(partitioning.unit())
                            ? ColumnType.parse("DATETIME")
                            : type);
            clause = " " + partitioning.clause(column.name());
        }
        return guesses.values().stream()
                        .map(guess -> TableName.identifier(guess.name()) + " "
                                + chosen.computeIfAbsent(Row.key(guess.name()), unused -> guess.type(skipsBadRows))
                                        .sql())
                        .collect(Collectors.joining(", ", "CREATE TABLE " + table.sql() + " (", ")"))
                + clause;
    }

    private static TypeGuess find(Map<String, TypeGuess> guesses, String column, String option) {
        TypeGuess found = guesses.get(Row.key(column));
        if (found == null) {
            throw new Failure(option + " names the column " + Failure.quote(column) + ", but the files have "
                    + guesses.values().stream().map(TypeGuess::name).collect(Collectors.joining(", ")));
        }
        return found;
    }
}
