package dev.varve.client.load;

import com.mysql.cj.jdbc.JdbcStatement;
import dev.varve.client.Failure;
import dev.varve.client.Progress;
import dev.varve.client.TableName;
import dev.varve.client.read.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends all the files as one LOAD DATA, and so one commit, and tells of bad rows in the files' terms. */
final class Upload {
    private static final int MOST_REPORTED = 100;
    private static final Pattern LOCATED =
            Pattern.compile("(?s)(.*?)(?: at row \\d+)? \\(line (\\d+)(?:, value ('.*'))?\\)");
    private static final Pattern UNREADABLE = Pattern.compile("(?s)Cannot read the record at line (\\d+): (.*)");

    private final TargetTable table;
    private final List<InputFile> files;
    private final ColumnMatch match;
    private final Tolerance tolerance;
    private final List<LoadLines.Origin> skipped = new ArrayList<>();
    private long rows;
    private @Nullable RuntimeException interruption;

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
                Statement statement = table.statement()) {
            statement.unwrap(JdbcStatement.class).setLocalInfileInputStream(new Body(lines, progress));
            long loaded = statement.executeLargeUpdate(sql);
            List<String> warnings = new ArrayList<>();
            for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
                warnings.add(Failure.reason(warning));
            }
            skipped.addAll(trace(warnings));
            return new Outcome(
                    loaded,
                    rows - loaded,
                    skipped.stream()
                            .sorted(Comparator.comparingLong(LoadLines.Origin::number))
                            .limit(MOST_REPORTED)
                            .map(LoadLines.Origin::describe)
                            .toList());
        } catch (SQLException failure) {
            if (interruption != null) {
                throw interruption;
            } else if (Failure.isLostConnection(failure)) {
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
            Matcher located = LOCATED.matcher(message.replaceFirst("^Data truncation: ", ""));
            Matcher unreadable = UNREADABLE.matcher(message);
            if (unreadable.matches()) {
                reasons.put(Long.valueOf(unreadable.group(1)), unreadable.group(2));
            } else if (located.matches()) {
                String value = located.group(3);
                reasons.put(
                        Long.valueOf(located.group(2)),
                        located.group(1) + (value == null || located.group(1).contains(value) ? "" : ": " + value));
            }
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

    /** What Connector/J sends in place of a file. */
    private final class Body extends InputStream {
        private final LoadLines lines;
        private final Progress progress;
        private ByteBuffer line = ByteBuffer.allocate(0);

        Body(LoadLines lines, Progress progress) {
            this.lines = lines;
            this.progress = progress;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            boolean failed = true;
            try {
                int count = 0;
                while (count < length && (line.hasRemaining() || advance())) {
                    int part = Math.min(length - count, line.remaining());
                    line.get(into, offset + count, part);
                    count += part;
                }
                failed = false;
                return count == 0 && length > 0 ? -1 : count;
            } catch (RuntimeException failure) {
                interruption = failure;
                throw new IOException(failure);
            } finally {
                if (failed) {
                    abort();
                }
            }
        }

        private boolean advance() {
            for (LoadLines.Origin row = lines.next(); row != null; row = lines.next()) {
                rows++;
                progress.row(row.file().path());
                if (row.fault() == null) {
                    line = lines.line();
                    return true;
                } else if (!tolerance.skipsBadRows) {
                    throw new Failure(row.describe());
                } else if (skipped.size() < MOST_REPORTED) {
                    skipped.add(row);
                }
            }
            return false;
        }

        /** The protocol cannot cancel a file. Connector/J would end it in good order, and the server would commit the part. */
        private void abort() throws IOException {
            try {
                table.connection().abort(Runnable::run);
            } catch (SQLException failure) {
                throw new IOException(failure);
            }
        }
    }
}
