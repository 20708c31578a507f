package dev.varve.client.importing;

import dev.varve.client.TableName;
import java.util.Set;

/**
 * A column in MySQL.
 *
 * @param type without its size, such as {@code varchar}
 * @param charset empty unless it holds text, as is {@code collation}
 */
record SourceColumn(String name, String type, String charset, String collation, boolean nullable) {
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
        } else if (SPATIAL.contains(type)) {
            return "ST_AsText(" + sql() + ")";
        }
        return switch (type) {
            case "float", "double" -> sql() + " + 0e0";
            case "bit" -> sql() + " + 0";
            default -> sql();
        };
    }
}
