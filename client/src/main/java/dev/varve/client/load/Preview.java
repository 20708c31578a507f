package dev.varve.client.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.read.BadValue;
import dev.varve.client.read.Cell;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.Row;
import dev.varve.client.read.Spelling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The table that a file would make, for a user who can still change it.
 *
 * @param rows how many the whole file has
 * @param headerLine the header's line, if lines above it are left out that the user did not ask to leave out
 */
public record Preview(
        List<Column> columns, long rows, @Nullable Long headerLine) {
    private static final int SAMPLES = 20;
    private static final int LONGEST_SAMPLE = 200;

    /** {@code doubt} says why the user should look at this column. */
    public record Column(String name, String type, @Nullable String doubt, List<Sample> samples) {}

    /** A value as the file has it, and as a column of the guessed type takes it. */
    public record Sample(@Nullable String written, @Nullable String read) {}

    /** Reads every row, unless the file declares its types. */
    public static Preview of(InputFile file, Runnable eachRow) {
        Map<String, TypeGuess> guesses = new LinkedHashMap<>();
        AtomicLong rows = new AtomicLong();
        ColumnSurvey.survey(file, guesses, false, true, () -> {
            rows.incrementAndGet();
            eachRow.run();
        });
        guesses.values().removeIf(TypeGuess::isNothing);
        if (guesses.isEmpty()) {
            throw new Failure(file.name() + " names no column to make a table from");
        }
        List<Map<String, Cell>> first = new ArrayList<>();
        try (InputFile.Pass pass = file.read()) {
            for (Row row = pass.next(); row != null && first.size() < SAMPLES; row = pass.next()) {
                Map<String, Cell> cells = new HashMap<>();
                List<Cell> given = row.cells();
                TypedRows.placesByKey(row.names(), file)
                        .forEach((key, place) -> cells.put(key, startOf(given.get(place))));
                first.add(cells);
            }
            rows.set(pass.declaredRows().orElse(rows.get()));
        }
        return new Preview(
                guesses.values().stream()
                        .map(guess -> column(guess, first, file))
                        .toList(),
                rows.get(),
                file.headerBelowTitle().orElse(null));
    }

    /** A row may be large. The length is even, for the sake of hex digits. */
    private static Cell startOf(Cell cell) {
        return new Cell(
                cell.kind(), cell.text().substring(0, Math.min(cell.text().length(), 2 * LONGEST_SAMPLE)));
    }

    private static Column column(TypeGuess guess, List<Map<String, Cell>> first, InputFile file) {
        ColumnType type;
        String doubt;
        try {
            type = guess.type(false);
            doubt = type.equals(ColumnType.TEXT) ? null : guess.firstUnreadable();
        } catch (Failure mixed) {
            type = ColumnType.TEXT;
            doubt = Failure.reason(mixed);
        }
        TargetColumn target = new TargetColumn(guess.name(), type, true, null, false);
        return new Column(
                guess.name(),
                type.sql(),
                doubt,
                first.stream()
                        .map(row -> sample(
                                row.getOrDefault(Row.key(guess.name()), Cell.NULL),
                                target,
                                file.spelling(guess.name())))
                        .toList());
    }

    private static Sample sample(Cell cell, TargetColumn column, Spelling spelling) {
        String written =
                cell.kind() == Cell.Kind.NULL || cell.kind() == Cell.Kind.EMPTY ? null : shortened(cell.text());
        try {
            byte[] read = column.encode(cell, spelling, false);
            return new Sample(
                    written,
                    read == null
                            ? null
                            : cell.kind() == Cell.Kind.BYTES ? written : shortened(new String(read, UTF_8)));
        } catch (BadValue bad) {
            return new Sample(written, written);
        }
    }

    private static String shortened(String text) {
        return text.length() > LONGEST_SAMPLE ? text.substring(0, LONGEST_SAMPLE) + "…" : text;
    }
}
