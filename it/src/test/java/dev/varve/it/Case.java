package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One case of a .test file. The format is in cases/README.md.
 *
 * @param words its first line, such as {@code query rowsort}
 */
record Case(int line, List<String> words, String sql, List<String> expected) {
    private static final Duration EVENTUALLY = Duration.ofSeconds(15);

    static List<Case> read(Path file) throws IOException {
        List<String> lines = List.of(Files.readString(file).split("\n", -1));
        List<Case> cases = new ArrayList<>();
        int start = 0;
        while (start < lines.size()) {
            int end = start + 1;
            if (!lines.get(start).isEmpty() && !lines.get(start).startsWith("#")) {
                while (end < lines.size() && !lines.get(end).isEmpty()) {
                    end++;
                }
                List<String> body = lines.subList(start + 1, end);
                int cut = body.contains("----") ? body.indexOf("----") : body.size();
                cases.add(new Case(
                        start + 1,
                        List.of(lines.get(start).split(" +")),
                        String.join("\n", body.subList(0, cut)),
                        body.subList(Math.min(cut + 1, body.size()), body.size())));
            }
            start = end;
        }
        return cases;
    }

    /** What went wrong, if anything did. */
    Optional<String> run(Connection connection) {
        if (isQuery() && words.contains("eventually")) {
            long deadline = System.nanoTime() + EVENTUALLY.toNanos();
            return await().atMost(EVENTUALLY.multipliedBy(4))
                    .until(() -> runOnce(connection), problem -> problem.isEmpty() || System.nanoTime() > deadline);
        }
        return runOnce(connection);
    }

    private boolean isQuery() {
        return words.get(0).equals("query");
    }

    private Optional<String> runOnce(Connection connection) {
        boolean wantsError = !isQuery() && words.get(1).equals("error");
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            boolean hasRows = statement.execute(sql);
            if (isQuery()) {
                return hasRows ? compare(statement.getResultSet()) : Optional.of("no result set");
            }
            long count = hasRows ? cells(statement.getResultSet()).size() : statement.getLargeUpdateCount();
            if (wantsError) {
                return Optional.of("expected an error, got none");
            }
            return words.get(1).equals("count") && count != Long.parseLong(words.get(2))
                    ? Optional.of("expected " + words.get(2) + " rows, got " + count)
                    : Optional.empty();
        } catch (SQLException error) {
            boolean matches = wantsError
                    && error.getErrorCode() > 0
                    && (words.get(2).equals("any") || words.get(2).equals("" + error.getErrorCode()))
                    && Pattern.compile(String.join(" ", words.subList(3, words.size())), Pattern.CASE_INSENSITIVE)
                            .matcher(error.getMessage())
                            .find();
            return matches
                    ? Optional.empty()
                    : Optional.of("error " + error.getErrorCode() + ": " + error.getMessage());
        }
    }

    private Optional<String> compare(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<String> labels = new ArrayList<>();
        List<Boolean> approximate = new ArrayList<>();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            labels.add(escape(columns.getColumnLabel(column)));
            approximate.add(Set.of(Types.REAL, Types.FLOAT, Types.DOUBLE).contains(columns.getColumnType(column)));
        }
        List<List<String>> rows = cells(result);
        if (words.contains("rowsort")) {
            rows.sort(Comparator.comparing(row -> String.join("\0", row).getBytes(UTF_8), Arrays::compareUnsigned));
        }
        if (words.contains("header")) {
            rows.add(0, labels);
        }
        boolean same = rows.size() == expected.size()
                && IntStream.range(0, rows.size()).allMatch(row -> {
                    List<String> wanted = List.of(expected.get(row).split("\t", -1));
                    return wanted.size() == labels.size()
                            && IntStream.range(0, wanted.size())
                                    .allMatch(i -> sameCell(rows.get(row).get(i), wanted.get(i), approximate.get(i)));
                });
        return same
                ? Optional.empty()
                : Optional.of("expected " + expected + ", got "
                        + rows.stream().map(row -> String.join("\t", row)).toList());
    }

    /** The cells as the text protocol sent them. */
    private static List<List<String>> cells(ResultSet result) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                byte[] bytes = result.getBytes(column);
                row.add(bytes == null ? "NULL" : escape(new String(bytes, UTF_8)));
            }
            rows.add(row);
        }
        return rows;
    }

    private static String escape(String text) {
        return text.isEmpty()
                ? "(empty)"
                : text.replace("\\", "\\\\")
                        .replace("\t", "\\t")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\0", "\\0");
    }

    private static boolean sameCell(String actual, String wanted, boolean approximate) {
        if (actual.equals(wanted) || !approximate) {
            return actual.equals(wanted);
        }
        try {
            return Math.abs(Double.parseDouble(actual) - Double.parseDouble(wanted))
                    <= 1e-9 * Math.abs(Double.parseDouble(wanted));
        } catch (NumberFormatException notNumbers) {
            return false;
        }
    }
}
