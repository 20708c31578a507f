package dev.varve.client.load;

import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.Partitioning;
import dev.varve.client.Progress;
import dev.varve.client.TableName;
import dev.varve.client.read.Cell;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.Row;
import dev.varve.client.read.Spelling;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code --create}, and the CREATE TABLE that they and the files lead to. */
final class NewTable {

    private static final Set<String> PARTS_OF_A_DAY = Set.of("hour", "minute", "second");
    private static final int MOST_COLUMNS = 4096;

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
        files.forEach(file -> survey(file, guesses, skipsBadRows, progress));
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

    private static void survey(
            InputFile file, Map<String, TypeGuess> guesses, boolean skipsBadRows, Progress progress) {
        try (InputFile.Pass pass = file.read()) {
            List<String> names = pass.header();
            List<TypeGuess> columns = columns(names, guesses);
            if (!pass.types().isEmpty()) {
                for (int i = 0; i < columns.size(); i++) {
                    if (i < pass.types().size()) {
                        columns.get(i).declare(pass.types().get(i));
                    } else {
                        Cell value = Objects.requireNonNull(file.folderColumns().get(names.get(i)));
                        columns.get(i).add(value, file.spelling(names.get(i)), file, 1);
                    }
                }
                return;
            }
            List<Spelling> spellings = names.stream().map(file::spelling).toList();
            for (Row row = pass.next(); row != null; row = pass.next()) {
                if (row.fault() != null && !skipsBadRows) {
                    throw new Failure(file.place(row.line()) + ": " + row.fault());
                } else if (!row.names().equals(names)) {
                    names = row.names();
                    columns = columns(names, guesses);
                    spellings = names.stream().map(file::spelling).toList();
                }
                for (int i = 0; i < columns.size(); i++) {
                    columns.get(i).add(row.cells().get(i), spellings.get(i), file, row.line());
                }
                progress.row(file.path());
            }
        }
    }

    private static List<TypeGuess> columns(List<String> names, Map<String, TypeGuess> guesses) {
        if (guesses.size() > MOST_COLUMNS) {
            throw new Failure(
                    "The files name more than " + MOST_COLUMNS + " columns, which is the most that a table has");
        }
        return IntStream.range(0, names.size())
                .mapToObj(i -> {
                    boolean named = !names.get(i).isBlank();
                    String name = named ? names.get(i).strip() : ColumnMatch.nameAt(i);
                    return guesses.computeIfAbsent(Row.key(name), unused -> new TypeGuess(name, named));
                })
                .toList();
    }
}
