package dev.varve.node.sql;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.Column;
import dev.varve.api.table.Positions;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Layout;
import dev.varve.api.type.Value;
import dev.varve.node.batch.Batches;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The SQL that reads rowsets, wherever their rows are, and that marks each row's place and weak columns. */
public final class ScanSql {
    /**
     * The last column of every scan, so that one with no table columns still has rows. In a merged scan it is text with a
     * character for each of the table's columns: 1 if no row of the key has given that column a value, otherwise 0.
     */
    public static final String WEAK_MASK = "weak_mask";

    /** A row's place in its rowset, from 0. */
    public static final String POSITION = "row_position";

    private ScanSql() {}

    /** The last output of rows that have not been merged. */
    public static String maskOutput(TableSchema schema, Set<Integer> weak) {
        return Sql.string(schema.columns().stream()
                        .map(column -> weak.contains(column.id()) ? "1" : "0")
                        .collect(Collectors.joining()))
                + " AS " + WEAK_MASK;
    }

    /** The last outputs of rows that are read for where they are. */
    public static String placeAndPosition() {
        return Batches.PLACE + ", " + POSITION;
    }

    public static String empty(List<Column> columns) {
        return Selects.select(columns, column -> Sql.literal(Value.NULL, column.type()), "'' AS " + WEAK_MASK)
                + " WHERE false";
    }

    /** {@code query} also gives {@link TableSchema#DELETED}. */
    public static String withoutDeleted(List<Column> columns, String query) {
        return Selects.select(columns, Batches::name, WEAK_MASK) + " FROM (" + query + ") WHERE "
                + Batches.name(TableSchema.DELETED) + " = 0";
    }

    public static String withoutWeakness(String query) {
        return "SELECT * REPLACE ('' AS " + WEAK_MASK + ") FROM (" + query + ")";
    }

    /** A column that is not stored is {@code derived}, or else its fill value. */
    public static String read(
            List<Column> columns,
            Predicate<Column> stored,
            Map<Column, String> derived,
            String extra,
            String relation) {
        return Selects.select(
                        columns,
                        column -> stored.test(column)
                                ? Selects.computed(column)
                                : derived.getOrDefault(column, Sql.literal(column.fill(), column.type())),
                        extra)
                + " FROM " + relation;
    }

    /** The {@link TableSchema#ADDRESS} of a row of these rowsets. */
    public static String address(List<Rowset> rowsets) {
        return "[" + Sql.list(rowsets, rowset -> Sql.string(rowset.id() + ":")) + "][" + Batches.PLACE + "] || "
                + POSITION;
    }

    /** The {@link TableSchema#PIECE} of a row of these rowsets. {@code pieces} has it by rowset id. */
    public static String piece(List<Rowset> rowsets, Map<String, Integer> pieces) {
        return Sql.lookUp(
                Batches.PLACE,
                1,
                rowsets.stream()
                        .map(rowset -> (long) requireNonNull(pieces.get(rowset.id())))
                        .toList());
    }

    /** Adds each row's place and position to an {@link EngineSql#parquet}. {@code places} has one for each file. */
    public static String placedFiles(String files, List<Long> places) {
        return "(SELECT *, " + Sql.lookUp("file_index", 0, places) + " AS " + Batches.PLACE + ", file_row_number AS "
                + POSITION + " FROM " + files + ")";
    }

    /** Keeps the live rows of an {@link EngineSql#parquet}, by some lent delete vectors. */
    public static String liveInFiles(String files, long vectors) {
        return withNumbers(files, EngineSql.IS_LIVE + "(" + vectors + ", CAST(file_index AS BIGINT), file_row_number)");
    }

    /** Keeps a few rows of one file. The engine then skips the row groups that hold none. */
    public static String fewInFile(String file, Positions rows) {
        return withNumbers(
                file, "file_row_number IN (" + Sql.list(rows.stream().boxed().toList(), String::valueOf) + ")");
    }

    /** So many located rows from a position on, in their order and their stored types. */
    public static String stretch(List<Column> columns, String rows, long first, long length) {
        return Selects.project(columns, Selects::stored, Selects.nested(rows)) + " WHERE " + POSITION + " >= " + first
                + " AND " + POSITION + " < " + (first + length) + " ORDER BY " + POSITION;
    }

    private static String withNumbers(String files, String condition) {
        return "(SELECT *, file_index AS file_index, file_row_number AS file_row_number FROM " + files + " WHERE "
                + condition + ")";
    }

    /** Gives delete markers a mask of their own, so that they are written apart from the rows. */
    public static String markersApart(String query) {
        return "SELECT * REPLACE (CASE WHEN " + Batches.name(TableSchema.DELETED) + " = 0 THEN '' ELSE 'marker' END AS "
                + WEAK_MASK + ") FROM (" + query + ")";
    }

    /** The place and position of so many rows of {@code among} as {@code sought} has with the same values. */
    public static String sameRows(List<Column> columns, String among, String sought) {
        String names = Sql.list(columns, Batches::name);
        String equal = columns.stream()
                .map(Batches::name)
                .map(name -> "a." + name + " IS NOT DISTINCT FROM s." + name)
                .collect(Collectors.joining(" AND "));
        return "SELECT a." + Batches.PLACE + ", a." + POSITION + " FROM (" + among + ") a JOIN (SELECT " + names
                + ", count(*) AS copies, row_number() OVER () AS kind FROM (" + sought + ") GROUP BY " + names
                + ") s ON " + equal + " QUALIFY row_number() OVER (PARTITION BY s.kind) <= s.copies";
    }

    /** Whether a column is stored as bytes. A stream carries those in Base64, since the driver writes no binary string. */
    public static boolean isBytes(Column column) {
        return Layout.of(column.type()).form() == Layout.Form.BYTES;
    }

    /** A file's rows as a stream carries them: in the present layouts of these columns and, if {@code numbered}, with their places and positions. */
    public static String intoStream(List<Column> columns, boolean numbered, String file) {
        List<String> outputs = new ArrayList<>();
        for (Column column : columns) {
            String stored =
                    Sql.cast(Selects.computed(column), Layout.of(column.type()).sql());
            outputs.add(isBytes(column) ? "to_base64(" + stored + ")" : stored);
        }
        if (numbered) {
            outputs.addAll(List.of(Sql.cast(Batches.PLACE, "BIGINT"), POSITION));
        }
        return "SELECT " + String.join(", ", outputs) + " FROM " + file;
    }

    /** The relation of such rows, with bytes as bytes. */
    public static String outOfStream(List<Column> columns, String stream) {
        String decoded = Sql.list(
                columns.stream().filter(ScanSql::isBytes).map(Batches::name).toList(),
                name -> "from_base64(" + name + ") AS " + name);
        return decoded.isEmpty() ? stream : "(SELECT * REPLACE (" + decoded + ") FROM " + stream + ")";
    }
}
