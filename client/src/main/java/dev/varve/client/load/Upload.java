package dev.varve.client.load;

import dev.varve.client.Failure;
import dev.varve.client.LineUpload;
import dev.varve.client.Progress;
import dev.varve.client.RefusedLine;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import dev.varve.client.read.InputFile;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends all the files as one LOAD DATA, and so one commit, and tells of bad rows in the files' terms. */
final class Upload {
    private static final int MOST_REPORTED = 100;

    private final TargetTable table;
    private final List<InputFile> files;
    private final ColumnMatch match;
    private final Tolerance tolerance;
    private final List<LoadLines.Origin> skipped = new ArrayList<>();
    private long rows;

    /** {@code firstSkipped} describes at most a hundred of the skipped rows. */
    record Outcome(long loaded, long skipped, List<String> firstSkipped) {}

    Upload(TargetTable table, List<InputFile> files, ColumnMatch match, Tolerance tolerance) {
        this.table = table;
        this.files = files;
        this.match = match;
        this.tolerance = tolerance;
    }

    Outcome run(@Nullable String label, Progress progress) throws SQLException {
        String sql = "LOAD DATA LOCAL INFILE 'files' " + (tolerance.skipsBadRows ? "IGNORE " : "") + "INTO TABLE "
                + table.name().sql()
                + (label == null ? "" : " WITH LABEL " + TableName.identifier(label))
                + match.filled().stream()
                        .map(column -> TableName.identifier(column.name()))
                        .collect(Collectors.joining(", ", " (", ")"));
        try (LoadLines lines = new LoadLines(files, match, tolerance);
                Statement statement = table.session().statement()) {
            long loaded = LineUpload.run(statement, sql, () -> nextGood(lines, progress));
            skipped.addAll(trace(Session.warnings(statement)));
            return new Outcome(
                    loaded,
                    rows - loaded,
                    skipped.stream()
                            .sorted(Comparator.comparingLong(LoadLines.Origin::number))
                            .limit(MOST_REPORTED)
                            .map(LoadLines.Origin::describe)
                            .toList());
        } catch (SQLException failure) {
            if (Failure.isLostConnection(failure)) {
                throw new Failure(
                        "The connection to the server was lost, so either all the rows are loaded or none; with --label it is safe to run a load again",
                        failure);
            }
            List<LoadLines.Origin> bad = trace(List.of(Failure.reason(failure)));
            throw bad.isEmpty()
                    ? new Failure(Failure.reason(failure), failure)
                    : new Failure(bad.get(0).describe(), failure);
        }
    }

    /** Finds the rows that the server's messages are about. */
    private List<LoadLines.Origin> trace(List<String> messages) {
        Map<Long, String> reasons = new HashMap<>();
        for (String message : messages) {
            RefusedLine.of(message).ifPresent(line -> reasons.put(line.number(), line.reason()));
        }
        List<LoadLines.Origin> found = new ArrayList<>();
        try (LoadLines lines = new LoadLines(files, match, tolerance)) {
            long line = 0;
            while (!reasons.isEmpty()) {
                LoadLines.Origin row = lines.next();
                if (row == null) {
                    break;
                }
                String reason = row.fault() == null ? reasons.remove(++line) : null;
                if (reason != null) {
                    found.add(row.because(reason));
                }
            }
        }
        return found;
    }

    private @Nullable ByteBuffer nextGood(LoadLines lines, Progress progress) {
        for (LoadLines.Origin row = lines.next(); row != null; row = lines.next()) {
            rows++;
            progress.row(row.file().path());
            if (row.fault() == null) {
                return lines.line();
            } else if (!tolerance.skipsBadRows) {
                throw new Failure(row.describe());
            } else if (skipped.size() < MOST_REPORTED) {
                skipped.add(row);
            }
        }
        return null;
    }
}
