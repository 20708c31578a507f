package dev.varve.client.importing;

import dev.varve.client.Failure;
import dev.varve.client.LineUpload;
import dev.varve.client.Progress;
import dev.varve.client.RefusedLine;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Brings one staged table to the state that it has in the source's snapshot.
 *
 * <p>An earlier run read another snapshot. Its rows are kept only if this snapshot has as many up to the checkpoint, with the same
 * checksum. So the finished tables are of one moment, however many runs they took.
 */
final class TableCopy {
    private static final Pattern ZERO_DATE = Pattern.compile("'\\d{4}-(00|\\d\\d-00)");

    /** The position after a table that went whole. */
    private static final String END = "end";

    private final SourceTable table;
    private final ChunkKey key;
    private final Source source;
    private final Staging staging;
    private final Report report;

    TableCopy(SourceTable table, Source source, Staging staging, Report report) {
        this.table = table;
        this.source = source;
        this.staging = staging;
        this.report = report;
        key = table.key();
    }

    /** Returns the number of rows that both sides have. */
    long run(int chunkRows) throws SQLException {
        Checkpoint start = resume();
        try (Progress progress = report.progress()) {
            Runnable counted = () -> progress.row(table.name(), start.rows(), table.expectedRows());
            Checkpoint reached = start;
            for (Optional<String> end = endOfChunk(reached, chunkRows);
                    end.isPresent();
                    end = endOfChunk(reached, chunkRows)) {
                reached = copy(reached, end.get(), counted);
            }
        }
        long inSource = Long.parseLong(
                source.rows("SELECT COUNT(*) FROM " + table.sql()).get(0).get(0));
        long copied = staging.count(table);
        if (copied != inSource) {
            throw new Failure(
                    table.name() + " has " + Progress.count(inSource, "row") + " in MySQL, but its copy has " + copied);
        }
        source.unlockTables();
        return copied;
    }

    private Checkpoint resume() throws SQLException {
        Checkpoint earlier = staging.checkpoint(table).orElse(null);
        if (earlier != null) {
            List<String> now = source.rows("SELECT COUNT(*), IFNULL(SUM(" + table.checksum() + "), 0) FROM "
                            + table.sql() + " WHERE " + key.through(earlier.position()))
                    .get(0);
            if (earlier.equals(new Checkpoint(
                    earlier.position(), Long.parseLong(now.get(0)), new BigDecimal(now.get(1)).longValue()))) {
                report.note("Resuming " + table.name() + " after " + Progress.count(earlier.rows(), "row"));
                return earlier;
            }
            report.note("Starting " + table.name() + " again, since rows that were copied have changed in MySQL");
        }
        staging.restart(table);
        return Checkpoint.START;
    }

    /** Empty if no row is left. The last chunk ends at the last row, so that a later run finds those that were appended. */
    private Optional<String> endOfChunk(Checkpoint after, int chunkRows) {
        if (key.isEmpty()) {
            return after.position().equals(END) ? Optional.empty() : Optional.of(END);
        }
        String rest = "SELECT " + key.position() + " FROM " + table.sql() + " WHERE " + key.after(after.position());
        Optional<String> end = first(rest + key.orderBy(false) + " LIMIT 1 OFFSET " + (chunkRows - 1))
                .or(() -> first(rest + key.orderBy(true) + " LIMIT 1"));
        if (end.equals(Optional.of(after.position()))) {
            throw new Failure("MySQL sorts the key of " + table.name() + " otherwise than it compares it");
        }
        return end;
    }

    private Optional<String> first(String query) {
        return source.rows(query).stream().map(row -> row.get(0)).findFirst();
    }

    private Checkpoint copy(Checkpoint before, String end, Runnable counted) throws SQLException {
        String rows = " FROM " + table.sql() + " WHERE " + key.after(before.position()) + " AND " + key.through(end)
                + key.orderBy(false);
        String columns = table.columns().stream().map(SourceColumn::sql).collect(Collectors.joining(", ", " (", ")"));
        try {
            return staging.commit(table, (statement, staged) -> {
                try (SourceLines lines = new SourceLines(source, table, rows, counted)) {
                    long loaded = LineUpload.run(
                            statement, "LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + staged + columns, lines);
                    return new Checkpoint(end, before.rows() + loaded, before.checksum() + lines.checksum());
                }
            });
        } catch (SQLException failure) {
            String reason = Failure.reason(failure);
            throw new Failure(
                    table.name()
                            + RefusedLine.of(reason)
                                    .map(line -> describe(line, rows))
                                    .orElse(": " + reason),
                    failure);
        }
    }

    /** Names the row by its key, or else by its first values. */
    private String describe(RefusedLine line, String rows) {
        List<SourceColumn> shown = key.isEmpty()
                ? table.columns().stream().limit(3).toList()
                : key.parts().stream().map(ChunkKey.Part::column).toList();
        String values = shown.stream()
                .map(column -> column.type().matches(".*(binary|blob)")
                        ? "CONCAT('0x', HEX(LEFT(" + column.sql() + ", 40)))"
                        : "QUOTE(LEFT(" + column.value(false) + ", 80))")
                .collect(Collectors.joining(", "));
        List<List<String>> found = source.rows("SELECT " + values + rows + " LIMIT 1 OFFSET " + (line.number() - 1));
        String row = found.isEmpty()
                ? ""
                : IntStream.range(0, shown.size())
                        .mapToObj(
                                i -> shown.get(i).name() + " = " + found.get(0).get(i))
                        .collect(Collectors.joining(", ", ", the row with ", ""));
        return row + ": " + line.reason()
                + (ZERO_DATE.matcher(line.reason()).find()
                        ? "; Varve has no zero dates, so correct it in MySQL or give --zero-dates-as-null"
                        : "");
    }
}
