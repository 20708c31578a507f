package dev.varve.it;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a server made of a query: an error, or labels and rows. Cells are as the text protocol has them.
 *
 * @param error MySQL's number, or 0
 * @param approximate for each column, whether it is a FLOAT or a DOUBLE
 */
record Answer(int error, String message, List<String> labels, List<Boolean> approximate, List<List<String>> rows) {
    static final String NULL = "NULL";

    /** The last digits of a sum or a logarithm depend on the order of addition, and on the C library. */
    private static final double TOLERANCE = 1e-11;

    private static final Pattern WRITE = Pattern.compile("(?:INSERT INTO|UPDATE|DELETE FROM|DELETE) (\\w+)");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e-?\\d{1,3})?");
    private static final Pattern TRAILING_ZEROS =
            Pattern.compile("( 00:00:00(\\.0+)?|(?<=:\\d\\d)\\.0+|(?<=:\\d\\d\\.\\d{1,5})0+)$");

    /** For a write, the rows that it would leave in its table. */
    static Answer of(Connection connection, String sql) {
        Matcher write = WRITE.matcher(sql);
        return write.lookingAt() ? afterWrite(connection, sql, write.group(1)) : ofQuery(connection, sql);
    }

    /** One at a time, since MySQL's would wait for each other's locks. */
    private static synchronized Answer afterWrite(Connection connection, String write, String table) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute("BEGIN");
            try {
                int matched = statement.executeUpdate(write);
                return ofQuery(connection, "SELECT *, " + matched + " AS matched FROM " + table + " ORDER BY id");
            } finally {
                statement.execute("ROLLBACK");
            }
        } catch (SQLException failure) {
            return failed(failure);
        }
    }

    private static Answer failed(SQLException failure) {
        return new Answer(
                failure.getErrorCode() == 0 ? -1 : failure.getErrorCode(),
                failure.getMessage(),
                List.of(),
                List.of(),
                List.of());
    }

    private static Answer ofQuery(Connection connection, String query) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSet result = statement.executeQuery(query);
            ResultSetMetaData columns = result.getMetaData();
            List<String> labels = new ArrayList<>();
            List<Boolean> approximate = new ArrayList<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                labels.add(columns.getColumnLabel(i));
                approximate.add(columns.getColumnTypeName(i).matches("(DOUBLE|FLOAT).*"));
            }
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= labels.size(); i++) {
                    row.add(cell(result.getBytes(i)));
                }
                rows.add(row);
            }
            if (!query.matches(".* ORDER BY [^()]*|SELECT id FROM v ORDER BY .*")) {
                Function<List<String>, String> text =
                        row -> row.stream().map(Answer::respelled).toList().toString();
                rows.sort(Comparator.comparing(text, String.CASE_INSENSITIVE_ORDER)
                        .thenComparing(text));
            }
            return new Answer(0, "", labels, approximate, rows);
        } catch (SQLException failure) {
            return failed(failure);
        }
    }

    private static String cell(byte[] bytes) {
        if (bytes == null) {
            return NULL;
        }
        String text = new String(bytes, UTF_8);
        return Arrays.equals(text.getBytes(UTF_8), bytes) && !text.equals(NULL)
                ? text
                : "0x" + HexFormat.of().formatHex(bytes);
    }

    /** A number or a time in one spelling, whatever zeros it was printed with. */
    static String respelled(String cell) {
        return NUMBER.matcher(cell).matches()
                ? new BigDecimal(cell).stripTrailingZeros().toString()
                : TRAILING_ZEROS.matcher(cell).replaceAll("");
    }

    boolean agrees(Answer other) {
        return agrees(other, (mine, theirs) -> false);
    }

    /** Whether the two are the same, but for pairs of cells that are excused. */
    boolean agrees(Answer other, BiPredicate<String, String> excused) {
        return error == other.error
                && labels.equals(other.labels)
                && rows.size() == other.rows.size()
                && IntStream.range(0, rows.size())
                        .allMatch(row -> IntStream.range(0, labels.size()).allMatch(column -> {
                            String mine = rows.get(row).get(column);
                            String theirs = other.rows.get(row).get(column);
                            return mine.equals(theirs)
                                    || excused.test(mine, theirs)
                                    || (approximate.get(column)
                                            && other.approximate.get(column)
                                            && close(mine, theirs, TOLERANCE));
                        }));
    }

    /** The places of the rows that differ, if both have equally many. */
    Optional<Set<Integer>> differingRows(Answer other) {
        return error != 0 || other.error != 0 || rows.size() != other.rows.size()
                ? Optional.empty()
                : Optional.of(IntStream.range(0, rows.size())
                        .filter(place -> !only(place).agrees(other.only(place)))
                        .boxed()
                        .collect(Collectors.toSet()));
    }

    private Answer only(int place) {
        return new Answer(error, message, labels, approximate, List.of(rows.get(place)));
    }

    boolean hasCell(Predicate<String> test) {
        return rows.stream().flatMap(List::stream).anyMatch(test);
    }

    static boolean close(String first, String second, double tolerance) {
        try {
            double number = Double.parseDouble(first);
            return Math.abs(number - Double.parseDouble(second)) <= Math.abs(number) * tolerance;
        } catch (NumberFormatException notNumbers) {
            return false;
        }
    }

    @Override
    public String toString() {
        return error != 0 ? "error " + error + ": " + message : labels + " " + rows;
    }
}
