package dev.varve.client.load;

import dev.varve.client.Failure;
import dev.varve.client.read.Cell;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.Row;
import dev.varve.client.read.Spelling;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Finds the columns of some files, and their types. It reads every row of the files that declare none. */
public final class ColumnSurvey {
    private static final int MOST_COLUMNS = 4096;

    private ColumnSurvey() {}

    /** For a query, which has nobody to ask: a column whose values disagree is text. */
    public static List<TypedRows.Column> forQuery(List<InputFile> files, Runnable eachRow) {
        Map<String, TypeGuess> guesses = new LinkedHashMap<>();
        files.forEach(file -> survey(file, guesses, false, false, eachRow));
        return guesses.values().stream()
                .filter(guess -> !guess.isNothing())
                .map(guess -> new TypedRows.Column(guess.name(), guess.widest()))
                .toList();
    }

    /** Unless it {@code countsAll}, it looks no further at a column that has shown some text. */
    static void survey(
            InputFile file, Map<String, TypeGuess> guesses, boolean skipsBadRows, boolean countsAll, Runnable eachRow) {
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
                    if (countsAll || !columns.get(i).hasText()) {
                        columns.get(i).add(row.cells().get(i), spellings.get(i), file, row.line());
                    }
                }
                eachRow.run();
            }
        }
    }

    private static List<TypeGuess> columns(List<String> names, Map<String, TypeGuess> guesses) {
        if (Math.max(guesses.size(), names.size()) > MOST_COLUMNS) {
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
