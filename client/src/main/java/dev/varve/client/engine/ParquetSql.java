package dev.varve.client.engine;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.varve.client.ColumnType;
import dev.varve.sql.Printed;
import dev.varve.sql.TypeTree;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The SQL that reads and writes Parquet files. Values pass in and out as text that loses nothing. */
public final class ParquetSql {
    /** The database, schema and table in which rows wait to be written. */
    public static final String SPOOL = "spool";

    public static final String SPOOL_SCHEMA = "main";
    public static final String SPOOL_TABLE = "result";

    private static final String WAITING = String.join(".", SPOOL, SPOOL_SCHEMA, SPOOL_TABLE);

    /** The key in a Parquet file's metadata whose value lists the columns' Varve types, split by semicolons. */
    private static final String TYPES_KEY = "varve_types";

    private ParquetSql() {}

    /** The fields of a file's own schema, without its root. */
    public static String fields(Path file) {
        return "FROM parquet_schema(" + pattern(file) + ") OFFSET 1";
    }

    /** The name and the engine's type of each column. */
    public static String describe(Path file) {
        return "DESCRIBE " + read(file, List.of("*"));
    }

    public static String read(Path file, List<String> expressions) {
        return "SELECT " + String.join(", ", expressions) + " FROM read_parquet(" + pattern(file)
                + ", hive_partitioning = false)";
    }

    /** Reads a column, counted from 1, as text. {@code lacksZone} marks its times as being in UTC. */
    public static String asText(int position, ColumnType type, boolean lacksZone) {
        String column = "#" + position;
        String text = cast(column, "VARCHAR");
        String spelled =
                switch (type.kind()) {
                    case BINARY -> "hex(" + column + ")";
                    case JSON -> json(column);
                    case NESTED -> nestedText(column, type.tree(), 0);
                    case DATE, DATETIME -> inOurEra(text);
                    case BOOLEAN, EXACT, REAL, TIME, TEXT -> text;
                };
        return lacksZone ? spelled + " || '+00'" : spelled;
    }

    /** A column, counted from 1, in some type. */
    public static String as(int position, String type) {
        return cast("#" + position, type);
    }

    /** Whether a time has more digits after its point than some. */
    public static String hasFinerTimes(int position, int scale) {
        return "epoch_us(#" + position + ") % " + (long) Math.pow(10, 6 - scale) + " <> 0";
    }

    /** Whether the rows of some row group are longer on average than so many bytes, or any row meets one of some conditions. */
    public static String longOrAny(Path file, long bytes, List<String> conditions) {
        return "SELECT EXISTS (FROM parquet_metadata(" + pattern(file) + ") WHERE row_group_bytes > " + bytes
                + " * row_group_num_rows + 65536)"
                + (conditions.isEmpty()
                        ? ""
                        : " OR EXISTS (" + read(file, List.of("1")) + " WHERE " + String.join(" OR ", conditions)
                                + ")");
    }

    /** What {@link #write} noted of the columns' types, if it wrote the file. */
    public static String notedTypes(Path file) {
        return "SELECT decode(value) FROM parquet_kv_metadata(" + pattern(file) + ") WHERE key = encode("
                + string(TYPES_KEY) + ")";
    }

    /** Makes the spool in a file, with so many columns of text. */
    public static List<String> createSpool(Path file, int width) {
        return List.of(
                "ATTACH " + string(file.toString()) + " AS " + SPOOL + " (ROW_GROUP_SIZE 8192)",
                IntStream.rangeClosed(1, width)
                        .mapToObj(position -> "c" + position + " VARCHAR")
                        .collect(Collectors.joining(", ", "CREATE TABLE " + WAITING + " (", ")")));
    }

    /** Gives a column of the spool, counted from 1, its type and name. */
    public static String output(int position, ColumnType type, String name) {
        return typed(SPOOL_TABLE + ".c" + position, type) + " AS " + identifier(name);
    }

    public static String write(Path file, List<String> outputs, String varveTypes, long groupRows, String codec) {
        return "COPY (SELECT " + String.join(", ", outputs) + " FROM " + WAITING + ") TO " + string(file.toString())
                + " (FORMAT parquet, COMPRESSION " + string(codec) + ", ROW_GROUP_SIZE " + groupRows + ", KV_METADATA {"
                + TYPES_KEY
                + ": " + string(varveTypes) + "})";
    }

    /** Parquet has no type for 39 digits, or for a time beyond one day, so those stay text. */
    private static String typed(String text, ColumnType type) {
        if (type.kind() == ColumnType.Kind.NESTED) {
            // Only a cast from text reads the escapes of bytes, and keeps JSON's null apart from NULL.
            return cast(cast(cast(text, "JSON"), nestedType(type.tree(), true)), engineType(type));
        }
        return type.kind() == ColumnType.Kind.BINARY ? "unhex(substr(" + text + ", 3))" : cast(text, engineType(type));
    }

    /** Parquet has no type for 39 digits, or for a time beyond one day, so those stay text. */
    private static String engineType(ColumnType type) {
        String sql = type.sql();
        return switch (type.kind()) {
            case TEXT, TIME -> "VARCHAR";
            case BINARY -> "BLOB";
            case DATETIME -> "TIMESTAMP";
            case DATE, JSON -> sql;
            case REAL -> sql.replace(" UNSIGNED", "");
            case BOOLEAN, EXACT ->
                switch (sql) {
                    case "LARGEINT" -> "VARCHAR";
                    case "BOOLEAN" -> "TINYINT";
                    default ->
                        sql.replaceFirst("^(TINYINT)\\(1\\)", "$1")
                                .replaceFirst("^(MEDIUM)?INT", "INTEGER")
                                .replaceFirst("(.*) UNSIGNED", "U$1");
                };
            case NESTED -> nestedType(type.tree(), false);
        };
    }

    /** With {@code asText}, bytes and JSON inside are texts. */
    private static String nestedType(TypeTree type, boolean asText) {
        if (!type.isNested()) {
            String scalar = engineType(ColumnType.of(type));
            return asText && (scalar.equals("JSON") || scalar.equals("BLOB")) ? "VARCHAR" : scalar;
        }
        String parts = type.parts().stream()
                .map(part ->
                        (part.name().isEmpty() ? "" : identifier(part.name()) + " ") + nestedType(part.type(), asText))
                .collect(Collectors.joining(", "));
        return type.head().equals("ARRAY") ? parts + "[]" : type.head() + "(" + parts + ")";
    }

    private static String cast(String expression, String type) {
        return "CAST(" + expression + " AS " + type + ")";
    }

    private static String string(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    private static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
    /** A path for functions that read patterns: it matches that path alone. */
    private static String pattern(Path path) {
        return string(path.toAbsolutePath().toString().replaceAll("[*?\\[]", "[$0]"));
    }

    /** As JSON, with every digit of each number, where the engine would write doubles. */
    private static String nestedText(String value, TypeTree type, int depth) {
        String item = "item" + depth;
        String each = "array_to_string(list_transform(%s, lambda " + item + ": %s), ',')";
        String text =
                switch (type.head()) {
                    case "ARRAY" -> "'[' || " + each.formatted(value, partText(item, type.part(0), depth)) + " || ']'";
                    case "MAP" ->
                        "'{' || "
                                + each.formatted(
                                        "map_entries(" + value + ")",
                                        json(scalarText(item + "['key']", type.part(0))) + " || ':' || "
                                                + partText(item + "['value']", type.part(1), depth))
                                + " || '}'";
                    default ->
                        IntStream.range(0, type.parts().size())
                                .mapToObj(i ->
                                        string(jsonString(type.parts().get(i).name()) + ":") + " || "
                                                + partText(
                                                        "struct_extract_at(" + value + ", " + (i + 1) + ")",
                                                        type.part(i),
                                                        depth))
                                .collect(Collectors.joining(", ", "'{' || concat_ws(',', ", ") || '}'"));
                };
        return "CASE WHEN " + value + " IS NOT NULL THEN " + text + " END";
    }

    /** JSON's null is quoted, so that it differs from NULL. */
    private static String partText(String value, TypeTree type, int depth) {
        String text =
                switch (ColumnType.of(type).kind()) {
                    case NESTED -> nestedText(value, type, depth + 1);
                    case BOOLEAN, EXACT, REAL -> scalarText(value, type);
                    case JSON ->
                        "regexp_replace(" + json(value) + ", '^null$', " + string(Printed.quoted("null")) + ")";
                    case DATE, DATETIME, TIME, TEXT, BINARY -> json(scalarText(value, type));
                };
        return "coalesce(" + text + ", 'null')";
    }

    private static String scalarText(String value, TypeTree type) {
        String text = cast(value, "VARCHAR");
        return type.family().startsWith("DATE") ? "regexp_replace(" + inOurEra(text) + ", '\\+00$', '+00:00')" : text;
    }

    private static String json(String text) {
        return cast("to_json(" + text + ")", "VARCHAR");
    }

    private static String inOurEra(String text) {
        return "regexp_replace(" + text + ", '^0001(-..-..) \\(BC\\)', '0000\\1')";
    }

    public static String jsonString(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
