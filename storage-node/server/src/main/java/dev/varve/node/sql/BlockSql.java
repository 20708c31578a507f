package dev.varve.node.sql;

import dev.varve.api.table.Column;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Layout;
import dev.varve.api.type.TypeKind;
import dev.varve.node.batch.Batches;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The statements of a hot block, which is a database with one table of rows. Each coded column adds an ENUM type, and a dictionary table
 * with a row for each code and one more for NULL.
 */
public final class BlockSql {
    /** The column that holds the position of a row's file in its block. */
    public static final String FILE = "file_number";

    private static final String DICTIONARY = "dictionary";
    private static final String ROWS = "hot_rows";
    private static final int BYTES_PER_PAGE = 256 << 10;

    /** The engine keeps a longer string outside its column's pages. */
    private static final int LONGEST_IN_PAGE = 4096;

    /** How a block stores a column. Codes are {@code raw}, since unpacking them costs more than reading them. The engine packs numbers into the fewest bits. */
    public record Stored(Column column, String type, boolean raw) {
        /** Unpacking a number of 128 bits takes ten times as long as reading it from Parquet. */
        private boolean isWide() {
            return column.type().kind() == TypeKind.DECIMAL && column.type().length() > 18;
        }
    }

    private BlockSql() {}

    /** The database, if the engine's report names the rows of a block; otherwise empty. */
    public static String databaseOfRows(String table) {
        return table.endsWith("." + ROWS) ? table.substring(0, table.indexOf('.')) : "";
    }

    public static String named(String value, String name) {
        return value + " AS " + name;
    }

    public static String attach(String database) {
        return "ATTACH ':memory:' AS " + database + " (COMPRESS)";
    }

    public static String detach(String database) {
        return "DETACH DATABASE IF EXISTS " + database;
    }

    public static String dictionary(String database, int columnId) {
        return database + "." + DICTIONARY + columnId;
    }

    /** For a name in the engine's report. */
    public static boolean isDictionary(String table) {
        return table.contains("." + DICTIONARY);
    }

    public static String codeType(String database, int columnId) {
        return database + ".code" + columnId;
    }

    /** {@code files} is an {@link EngineSql#parquet}. */
    public static String makeDictionary(String database, Column column, String files) {
        String name = Batches.name(column);
        return EngineSql.create(
                dictionary(database, column.id()),
                "SELECT CAST(row_number() OVER (ORDER BY " + name + " NULLS LAST) - 1 AS UINTEGER) AS code, " + name
                        + " FROM (SELECT DISTINCT " + name + " FROM " + files + " UNION SELECT NULL) ORDER BY code");
    }

    /** The number of its texts, and their bytes. */
    public static String dictionarySize(String database, Column column) {
        String name = Batches.name(column);
        return "SELECT count(" + name + "), CAST(coalesce(sum(strlen(" + name + ")), 0) AS BIGINT) FROM "
                + dictionary(database, column.id());
    }

    public static String makeCodeType(String database, Column column) {
        String name = Batches.name(column);
        return "CREATE TYPE " + codeType(database, column.id()) + " AS ENUM (SELECT " + name + " FROM "
                + dictionary(database, column.id()) + " WHERE " + name + " IS NOT NULL ORDER BY code)";
    }

    /** The number of texts to which the type gives another code than the dictionary does. */
    public static String wrongCodes(String database, Column column) {
        return "SELECT count(*) FROM " + dictionary(database, column.id()) + " WHERE enum_code("
                + Sql.cast(Batches.name(column), codeType(database, column.id())) + ") <> code";
    }

    public static String makeTable(String database, List<Stored> columns) {
        return "CREATE TABLE " + database + "." + ROWS + " (" + FILE + " USMALLINT, "
                + Sql.list(
                        columns,
                        stored -> Batches.name(stored.column()) + " " + stored.type()
                                + (stored.raw() || stored.isWide() ? " USING COMPRESSION uncompressed" : ""))
                + ")";
    }

    /** The rows keep the order of their files and of their positions there, so a row's id tells its position. */
    public static String fill(String database, List<Stored> columns, String files) {
        return "INSERT INTO " + database + "." + ROWS + " SELECT file_index, "
                + Sql.list(columns, stored -> Selects.computed(stored.column())) + " FROM " + files;
    }

    public static String compress(String database) {
        return "CHECKPOINT " + database;
    }

    /** The bytes of the table's pages. */
    public static String pageBytes(String database) {
        return "SELECT count(*) * " + BYTES_PER_PAGE + " FROM pragma_storage_info(" + Sql.string(database + "." + ROWS)
                + ") WHERE block_offset = 0 AND compression NOT IN ('Constant', 'Empty Validity')";
    }

    /** The bytes of a column's strings that are not in those pages. */
    public static String overflowBytes(String database, Column column) {
        return "SELECT CAST(coalesce(sum(" + overflow(Batches.name(column), column.type(), 0) + "), 0) AS BIGINT) FROM "
                + database + "." + ROWS;
    }

    private static String overflow(String value, DataType type, int depth) {
        if (type.kind() == TypeKind.STRUCT) {
            return IntStream.range(0, type.elements().size())
                    .mapToObj(i -> overflow(value + "['" + Layout.fieldName(i) + "']", type.part(i), depth))
                    .collect(Collectors.joining(", ", "list_sum([", "])"));
        } else if (type.kind().isNested()) {
            return "list_sum(list_transform(" + value + ", lambda item" + depth + ": "
                    + overflow("item" + depth, type.part(0), depth + 1) + "))";
        }
        String length =
                switch (Layout.computedSql(type)) {
                    case "VARCHAR" -> "strlen(" + value + ")";
                    case "BLOB" -> "octet_length(" + value + ")";
                    default -> "0";
                };
        return "CASE WHEN " + length + " >= " + LONGEST_IN_PAGE + " THEN " + length + " ELSE 0 END";
    }

    /** {@code rowIds} is a relation of one column. */
    public static String delete(String database, String rowIds) {
        return "DELETE FROM " + database + "." + ROWS + " WHERE rowid IN (" + Selects.all(rowIds) + ")";
    }

    /** A relation of some rows. Its text names the table's edition, since a prepared query may have taken answers from an earlier one. */
    public static String rows(String database, int edition, List<String> outputs, List<String> conditions) {
        return "(SELECT " + (outputs.isEmpty() ? "true" : String.join(", ", outputs)) + " FROM " + database + "." + ROWS
                + " AS edition" + edition + (conditions.isEmpty() ? "" : " WHERE " + String.join(" AND ", conditions))
                + ")";
    }

    /** The condition that a row is in none of some lent delete vectors. */
    public static String isLive(long vectors) {
        return EngineSql.IS_LIVE + "(" + vectors + ", CAST(" + FILE + " AS BIGINT), rowid)";
    }
}
