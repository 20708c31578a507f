package dev.varve.client.load;

import dev.varve.client.Failure;
import dev.varve.client.LoadLine;
import dev.varve.client.read.BadValue;
import dev.varve.client.read.Cell;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.Row;
import dev.varve.client.read.Spelling;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of all the files into lines in LOAD DATA's default format, one line for each good row. Every pass gives the
 * same lines, so a line that the server names is traced to its file by reading again, with no index in memory.
 */
final class LoadLines implements AutoCloseable {
    private final List<InputFile> files;
    private final ColumnMatch match;
    private final Tolerance tolerance;
    private final List<TargetColumn> columns;
    private int fileNumber = -1;
    private InputFile.@Nullable Pass pass;
    private @Nullable List<String> names;
    private int[] positions = new int[0];
    private int[] unnamed = new int[0];
    private List<Spelling> spellings = List.of();
    private boolean matchesAny;
    private long rows;
    private final LoadLine line = new LoadLine();

    /**
     * Where a row is, and why it has no line, if it has none.
     *
     * @param number counts the rows of all the files
     */
    record Origin(
            long number,
            InputFile file,
            long line,
            @Nullable String fault) {
        Origin because(String reason) {
            return new Origin(number, file, line, reason);
        }

        String describe() {
            return file.place(line) + ": " + fault;
        }
    }

    LoadLines(List<InputFile> files, ColumnMatch match, Tolerance tolerance) {
        this.files = files;
        this.match = match;
        this.tolerance = tolerance;
        columns = match.filled();
    }

    /** Moves to the next row, or returns null after the last. */
    @Nullable
    Origin next() {
        Row row = pass == null ? null : pass.next();
        while (row == null) {
            close();
            if (fileNumber + 1 == files.size()) {
                return null;
            }
            pass = files.get(++fileNumber).read();
            names = null;
            row = pass.next();
        }
        InputFile file = files.get(fileNumber);
        line.clear();
        return new Origin(++rows, file, row.line(), row.fault() != null ? row.fault() : write(row, file));
    }

    /** The line of a row that has no fault. It lasts until the next move. */
    ByteBuffer line() {
        return line.bytes();
    }

    private @Nullable String write(Row row, InputFile file) {
        if (!row.names().equals(names)) {
            List<String> given = row.names();
            names = given;
            positions = match.positions(given, file.place(row.line()));
            matchesAny = IntStream.of(positions).anyMatch(at -> at != ColumnMatch.NONE);
            unnamed = IntStream.range(0, given.size())
                    .filter(i ->
                            given.get(i).isBlank() && IntStream.of(positions).noneMatch(at -> at == i))
                    .toArray();
            spellings = IntStream.range(0, positions.length)
                    .mapToObj(i -> file.spelling(
                            positions[i] == ColumnMatch.NONE ? columns.get(i).name() : given.get(positions[i])))
                    .toList();
        }
        if (!matchesAny) {
            return "it names none of the table's columns";
        }
        for (int i : unnamed) {
            if (!tolerance.ignoresExtraColumns && !row.cells().get(i).text().isBlank()) {
                throw new Failure(file.place(row.line()) + ": field " + (i + 1) + " holds "
                        + Failure.quote(row.cells().get(i).text())
                        + " but has no name; give --ignore-extra-columns, or --header-line if the header is elsewhere");
            }
        }
        for (int i = 0; i < positions.length; i++) {
            TargetColumn column = columns.get(i);
            Cell cell = positions[i] == ColumnMatch.NONE
                    ? column.absent()
                    : row.cells().get(positions[i]);
            if (cell == null) {
                return "it lacks column " + Failure.quote(column.name())
                        + ", whose binary or computed default applies only if no row names it";
            }
            try {
                line.add(column.encode(cell, spellings.get(i), tolerance.rounds), i + 1 == positions.length);
            } catch (BadValue bad) {
                String fault = bad.describe(column.name(), cell.text());
                if (bad.isAmbiguous()) {
                    throw new Failure(file.place(row.line()) + ": " + fault, bad);
                }
                return fault;
            }
        }
        return null;
    }

    @Override
    public void close() {
        if (pass != null) {
            pass.close();
            pass = null;
        }
    }
}
