package dev.varve.client.importing;

import dev.varve.client.Session;
import dev.varve.client.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * A column in MySQL.
 *
 * @param type without its size, such as {@code varchar}
 * @param spelling the whole type, such as {@code int unsigned} or {@code enum('a','b')}
 * @param charset empty unless it holds text, as is {@code collation}
 */
record SourceColumn(String name, String type, String spelling, String charset, String collation, boolean nullable) {
    private static final Set<String> SPATIAL = Set.of(
            "geometry",
            "point",
            "linestring",
            "polygon",
            "multipoint",
            "multilinestring",
            "multipolygon",
            "geomcollection",
            "geometrycollection");

    /** Of a table on MySQL or on Varve. */
    static List<SourceColumn> of(Session session, TableName table) throws SQLException {
        return session
                .rows(
                        "SELECT column_name, column_type, character_set_name, collation_name, is_nullable"
                                + " FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
                        table.database(),
                        table.table())
                .stream()
                .map(row -> new SourceColumn(
                        row.get(0),
                        row.get(1).split("[ (]", 2)[0],
                        row.get(1),
                        row.get(2),
                        row.get(3),
                        row.get(4).equals("YES")))
                .toList();
    }

    SourceColumn named(String other) {
        return new SourceColumn(other, type, spelling, charset, collation, nullable);
    }

    boolean isSpatial() {
        return SPATIAL.contains(type);
    }

    boolean isInteger() {
        return type.endsWith("int") && !isSpatial();
    }

    boolean isReal() {
        return type.equals("float") || type.equals("double");
    }

    boolean isText() {
        return type.endsWith("char") || type.endsWith("text");
    }

    /** Of an ENUM or a SET. */
    List<String> members() {
        return type.equals("enum") || type.equals("set")
                ? ShownSql.items(spelling.substring(type.length())).stream()
                        .map(ShownSql::value)
                        .toList()
                : List.of();
    }

    String sql() {
        return TableName.identifier(name);
    }

    boolean isBit() {
        return type.equals("bit");
    }

    boolean holdsDates() {
        return type.equals("date") || type.equals("datetime") || type.equals("timestamp");
    }

    /** The condition that its month or day is zero. */
    String isZeroDate() {
        return "CAST(" + sql() + " AS CHAR) LIKE '%-00%'";
    }

    /** The expression whose text is the whole value. A FLOAT's own has only six digits, and a BIT's is bytes. */
    String value(boolean zeroDatesAsNull) {
        if (zeroDatesAsNull && holdsDates()) {
            return "IF(" + isZeroDate() + ", NULL, " + sql() + ")";
        } else if (isSpatial()) {
            return "ST_AsText(" + sql() + ")";
        }
        return switch (type) {
            case "float", "double" -> sql() + " + 0e0";
            case "bit" -> sql() + " + 0";
            default -> sql();
        };
    }
}
