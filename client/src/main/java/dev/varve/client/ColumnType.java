package dev.varve.client;

import dev.varve.sql.TypeTree;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A column's type, as far as files need to know it.
 *
 * @param scale the digits that it keeps after the point
 * @param sql its spelling, which is safe to put in a statement
 */
public record ColumnType(Kind kind, int scale, String sql) {
    private static final Pattern SPELLING = Pattern.compile(
            "([A-Z][A-Z0-9]*) *(?:\\( *(\\d{1,9}) *(?:, *(\\d{1,2}) *)?\\))?(?: +UNSIGNED)?(?: +ZEROFILL)?");

    public static final ColumnType TEXT = parse("TEXT");

    /** Types of one kind are spelled alike in files. */
    public enum Kind {
        BOOLEAN,
        EXACT,
        REAL,
        DATE,
        DATETIME,
        TIME,
        TEXT,
        BINARY,
        JSON,
        /** ARRAY, MAP and STRUCT. */
        NESTED;

        public boolean isNumber() {
            return this == BOOLEAN || this == EXACT || this == REAL;
        }
    }

    /** As SHOW COLUMNS gives it. In a file, an ENUM or a SET is text and a BIT is a number. */
    public static ColumnType shown(String text) {
        if (text.startsWith("enum(") || text.startsWith("set(")) {
            return TEXT;
        }
        return text.matches("bit\\(\\d+\\)")
                ? new ColumnType(Kind.BOOLEAN, 0, text.toUpperCase(Locale.ROOT))
                : parse(text);
    }

    /** The items of an array that can only be empty or hold NULLs have no type, and are taken for text. */
    public static ColumnType of(TypeTree type) {
        return type.isNested()
                ? new ColumnType(Kind.NESTED, 0, typed(type).sql())
                : parse(typed(type).head());
    }

    private static TypeTree typed(TypeTree type) {
        return new TypeTree(
                type.head().equals("NULL") ? "TEXT" : type.head(),
                type.parts().stream()
                        .map(part -> new TypeTree.Part(part.name(), typed(part.type())))
                        .toList());
    }

    public TypeTree tree() {
        return TypeTree.parse(sql);
    }

    public boolean isBit() {
        return sql.startsWith("BIT(");
    }

    public static ColumnType parse(String text) {
        if (text.contains("<")) {
            try {
                return of(TypeTree.parse(text));
            } catch (IllegalArgumentException malformed) {
                throw new Failure(
                        Failure.quote(text)
                                + " is not a column type, such as ARRAY<INT>, MAP<TEXT,INT> or STRUCT<a INT>",
                        malformed);
            }
        }
        String sql = text.strip().toUpperCase(Locale.ROOT);
        Matcher parts = SPELLING.matcher(sql);
        Kind kind =
                switch (parts.matches() ? parts.group(1) : "") {
                    case "BOOLEAN", "BOOL", "TINYINT" -> Kind.BOOLEAN;
                    case "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "BIGINT", "LARGEINT", "DECIMAL", "YEAR" ->
                        Kind.EXACT;
                    case "FLOAT", "DOUBLE" -> Kind.REAL;
                    case "DATE" -> Kind.DATE;
                    case "DATETIME", "TIMESTAMP" -> Kind.DATETIME;
                    case "TIME" -> Kind.TIME;
                    case "CHAR", "VARCHAR", "TEXT", "STRING", "TINYTEXT", "MEDIUMTEXT", "LONGTEXT" -> Kind.TEXT;
                    case "BINARY",
                            "VARBINARY",
                            "BLOB",
                            "TINYBLOB",
                            "MEDIUMBLOB",
                            "LONGBLOB",
                            "BITMAP",
                            "HLL",
                            "PERCENTILE",
                            "QUANTILE_STATE" -> Kind.BINARY;
                    case "JSON", "VARIANT" -> Kind.JSON;
                    default ->
                        throw new Failure(Failure.quote(text)
                                + " is not a column type, such as BIGINT, DECIMAL(10,2), DATE or TEXT");
                };
        String scale = parts.group(kind == Kind.DATETIME || kind == Kind.TIME ? 2 : 3);
        return new ColumnType(kind, scale == null ? 0 : Integer.parseInt(scale), sql);
    }
}
