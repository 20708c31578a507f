package dev.varve.client.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.client.Failure;
import dev.varve.client.LineUpload;
import dev.varve.client.LoadLine;
import dev.varve.client.RefusedLine;
import dev.varve.client.Session;
import dev.varve.client.TableName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A followed table in Varve, and SQL about its rows.
 *
 * @param columns as Varve has them, in the order of the layout's
 */
record Copy(Session session, TableName name, Layout layout, List<SourceColumn> columns) {
    /** The most rows that one statement lists. */
    static final int LISTED = 5000;

    static Copy of(Target target, String table, Layout layout) throws SQLException {
        TableName name = new TableName(target.database(), table);
        List<SourceColumn> columns = SourceColumn.of(target.session(), name);
        if (!columns.stream()
                .map(SourceColumn::name)
                .toList()
                .equals(layout.columns().stream().map(SourceColumn::name).toList())) {
            throw new Failure(name + " was dropped or altered in Varve; run with --copy-again");
        }
        return new Copy(target.session(), name, layout, columns);
    }

    String list(List<Integer> places) {
        return places.stream().map(place -> columns.get(place).sql()).collect(Collectors.joining(", "));
    }

    /** The condition that these columns have the values of one of the rows. A NULL matches a NULL. */
    String among(List<Integer> places, List<Values> rows) {
        List<String> tuples = new ArrayList<>();
        List<String> choices = new ArrayList<>();
        for (Values row : rows) {
            if (row.hasNull()) {
                choices.add(
                        joined(places, " AND ", (column, i) -> column.sql() + " <=> " + literal(column, row.get(i))));
            } else {
                tuples.add(tuple(places, joined(places, ", ", (column, i) -> literal(column, row.get(i)))));
            }
        }
        if (!tuples.isEmpty()) {
            choices.add(tuple(places, list(places)) + " IN (" + String.join(", ", tuples) + ")");
        }
        return "(" + String.join(" OR ", choices) + ")";
    }

    private static String tuple(List<Integer> places, String items) {
        return places.size() == 1 ? items : "(" + items + ")";
    }

    /** {@code part} gets each column, and its place among {@code places}. */
    String joined(List<Integer> places, String separator, BiFunction<SourceColumn, Integer, String> part) {
        return IntStream.range(0, places.size())
                .mapToObj(i -> part.apply(columns.get(places.get(i)), i))
                .collect(Collectors.joining(separator));
    }

    /** An expression that is equal only for the same value of the column, whatever its collation. */
    static String exact(SourceColumn column, String sql) {
        return column.isText() || column.type().equals("json") ? "CAST(" + sql + " AS BINARY)" : sql;
    }

    static String literal(SourceColumn column, byte @Nullable [] value) {
        if (value == null) {
            return "NULL";
        } else if (column.isBit()) {
            return new BigInteger(1, value).toString();
        } else if (column.type().matches(".*(binary|blob)")) {
            return "x'" + HexFormat.of().formatHex(value) + "'";
        }
        String text = new String(value, UTF_8);
        if (column.isReal()) {
            double number = Double.parseDouble(text);
            String digits = Double.toString(column.type().equals("float") ? (float) number : number);
            return digits.contains("E") ? digits : digits + "E0";
        } else if (column.isInteger()
                || column.type().equals("decimal")
                || column.type().equals("year")) {
            return new BigDecimal(text).toPlainString();
        }
        return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
    }

    /** Returns the number of rows that matched. */
    long run(String sql) throws SQLException {
        try (Statement statement = session.statement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    void insert(Iterator<Values> rows) throws SQLException {
        load(name.sql(), rows, (row, line) -> row.addTo(line, true));
    }

    <T> void load(String table, Iterator<T> rows, BiConsumer<T, LoadLine> write) throws SQLException {
        if (!rows.hasNext()) {
            return;
        }
        LoadLine line = new LoadLine();
        try (Statement statement = session.statement()) {
            LineUpload.run(statement, "LOAD DATA LOCAL INFILE 'rows' INTO TABLE " + table, () -> {
                if (!rows.hasNext()) {
                    return null;
                }
                line.clear();
                write.accept(rows.next(), line);
                return line.bytes();
            });
        } catch (SQLException failure) {
            if (Setbacks.mayPass(failure)) {
                throw failure;
            }
            String reason = RefusedLine.of(Failure.reason(failure))
                    .map(RefusedLine::reason)
                    .orElse(Failure.reason(failure));
            throw new Failure(
                    "Varve refuses a change of " + name + ": " + reason
                            + (reason.matches("(?s).*'\\d{4}-(00|\\d\\d-00).*")
                                    ? "; Varve has no zero dates, so give --zero-dates-as-null"
                                    : "; correct the row in MySQL or give --type, and run with --copy-again"),
                    failure);
        }
    }

    Failure differs() {
        return new Failure(
                name
                        + " lacks a row that MySQL has changed, as after a write to the copy or one under sql_log_bin = 0; run with --copy-again");
    }

    static <T> List<List<T>> inLists(List<T> all) {
        return IntStream.iterate(0, from -> from < all.size(), from -> from + LISTED)
                .mapToObj(from -> all.subList(from, Math.min(all.size(), from + LISTED)))
                .toList();
    }
}
