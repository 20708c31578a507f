package dev.varve.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A column, and the literals that mean the same to it in a file as in an INSERT. A field of a file has no type, so the others do
 * not: a blank is NULL in a number's column, the digits of a number are valid JSON, and so on.
 *
 * @param type as SHOW COLUMNS gives it
 * @param loadable those literals, besides NULL and ordinary text
 */
record TableColumn(String name, String type, Set<Literal> loadable, boolean autoIncrement) {
    /** {@code table} is SQL. Unlike a query, SHOW COLUMNS is open to an account that may only insert. */
    static List<TableColumn> read(Statement statement, String table) throws SQLException {
        List<TableColumn> columns = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery("SHOW COLUMNS FROM " + table + Loader.NO_LIMIT)) {
            while (rows.next()) {
                String type = rows.getString(2);
                columns.add(new TableColumn(
                        rows.getString(1),
                        type,
                        loadable(type),
                        rows.getString("Extra").contains("auto_increment")));
            }
        }
        return columns;
    }

    static Optional<TableColumn> find(List<TableColumn> columns, String name) {
        return columns.stream()
                .filter(column -> column.name.equalsIgnoreCase(name))
                .findFirst();
    }

    private static Set<Literal> loadable(String type) {
        return switch (family(type)) {
            case "char",
                    "varchar",
                    "text",
                    "tinytext",
                    "mediumtext",
                    "longtext",
                    "binary",
                    "varbinary",
                    "blob",
                    "tinyblob",
                    "mediumblob",
                    "longblob" -> EnumSet.complementOf(EnumSet.of(Literal.REAL, Literal.LONG));
            case "float", "double", "decimal" ->
                EnumSet.of(Literal.INTEGER, Literal.DECIMAL, Literal.REAL, Literal.LONG);
            case "tinyint", "smallint", "mediumint", "int", "bigint", "largeint" ->
                type.contains("unsigned")
                        ? EnumSet.of(Literal.INTEGER)
                        : EnumSet.of(Literal.INTEGER, Literal.DECIMAL, Literal.LONG);
            case "json" -> EnumSet.of(Literal.TRUTH);
            default -> EnumSet.noneOf(Literal.class);
        };
    }

    /** The type without its size and sign. */
    static String family(String type) {
        return type.split("[ (]", 2)[0];
    }

    boolean loads(Literal literal) {
        return literal == Literal.NULL || literal == Literal.TEXT || loadable.contains(literal);
    }
}
