package dev.varve.node.sql;

import dev.varve.api.routine.EngineCasts;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Layout;
import dev.varve.api.type.TypeKind;
import dev.varve.node.batch.Batches;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The SQL that sorts rows, cuts them into rowsets and writes those as Parquet. */
public final class WriteSql {
    private WriteSql() {}

    /** A load's rows with their routes, after the key merge if the table has one. */
    public static String received(TableSchema schema, String relation) {
        String rows = Selects.select(schema.columns(), Selects::computed, Batches.ROUTE + ", " + Batches.PLACE)
                + " FROM " + relation;
        return schema.keyModel().merges()
                ? new KeyMerge(schema, Set.of())
                        .sql(rows, schema.columns(), "min(" + Batches.ROUTE + ") AS " + Batches.ROUTE)
                : rows;
    }

    /** By group, then in the table's order, and then by {@code ties}. */
    public static String sorted(TableSchema schema, String query, String groupColumn, List<String> ties) {
        return Selects.select(schema.columns(), Batches::name, groupColumn) + ordered(schema, query, groupColumn, ties);
    }

    /** As {@link #sorted}, in the types that store the rows, and with the group as text. */
    public static String sortedAndStored(TableSchema schema, String query, String groupColumn, List<String> ties) {
        return Selects.select(schema.columns(), Selects::stored, Sql.cast(groupColumn, "VARCHAR"))
                + ordered(schema, query, groupColumn, ties);
    }

    private static String ordered(TableSchema schema, String query, String groupColumn, List<String> ties) {
        List<String> order = new ArrayList<>(List.of(groupColumn));
        schema.columns(schema.sortColumns()).forEach(column -> order.add(Batches.name(column)));
        order.addAll(ties);
        return " FROM (" + query + ") unsorted ORDER BY "
                + Sql.list(order, name -> "unsorted." + name + " NULLS FIRST");
    }

    /** Each group as text, in order, with its number of rows and the most bytes that the strings of one row have. */
    public static String groupSizes(TableSchema schema, String table, String groupColumn) {
        String bytes = schema.columns().stream()
                .map(column -> switch (Layout.computedSql(column.type())) {
                    case "VARCHAR" -> "strlen(" + Batches.name(column) + ")";
                    case "BLOB" -> "octet_length(" + Batches.name(column) + ")";
                    default -> column.type().kind().isNested() ? "strlen(" + Selects.stored(column) + ")" : "";
                })
                .filter(length -> !length.isEmpty())
                .map(length -> " + coalesce(" + length + ", 0)")
                .collect(Collectors.joining("", "0", ""));
        return "SELECT CAST(" + groupColumn + " AS VARCHAR), count(*), CAST(max(" + bytes + ") AS BIGINT) FROM " + table
                + " GROUP BY " + groupColumn + " ORDER BY " + groupColumn;
    }

    /** A sorted table's rows, in the types that store them. */
    public static String stored(TableSchema schema, String table) {
        return Selects.project(schema.columns(), Selects::stored, table);
    }

    /** So many of them, from one row on. */
    public static String stored(TableSchema schema, String table, long firstRow, long rows) {
        return stored(schema, table) + " WHERE rowid >= " + firstRow + " AND rowid < " + (firstRow + rows);
    }

    /** Rows that have their stored types, in the table's order. */
    public static String inOrder(TableSchema schema, String relation, boolean alreadySorted) {
        String rows = "SELECT " + Sql.list(schema.columns(), Batches::name) + " FROM " + relation;
        return alreadySorted
                ? rows
                : rows + " ORDER BY "
                        + Sql.list(
                                schema.columns(schema.sortColumns()),
                                column -> Selects.computed(column) + " NULLS FIRST");
    }

    public static String toParquet(TableSchema schema, String query, Path file, long groupRows, long dictionary) {
        String fieldIds = Sql.list(
                schema.columns(),
                column -> Batches.name(column) + ": "
                        + fieldIds(column.type(), column.id(), Layout.partIds(column.id())));
        String rows = schema.types().stream().noneMatch(type -> type.kind().isNested())
                ? query
                : Selects.project(
                        schema.columns(),
                        column -> EngineCasts.filed(Batches.name(column), column.type()),
                        Selects.nested(query));
        return "COPY (" + rows + ") TO " + Sql.string(file.toString())
                + " (FORMAT parquet, PARQUET_VERSION "
                + (schema.compression() == TableSchema.Compression.PORTABLE ? "v1" : "v2") + ", COMPRESSION "
                + codec(schema) + ", ROW_GROUP_SIZE " + groupRows
                + ", DICTIONARY_SIZE_LIMIT " + dictionary + ", FIELD_IDS {" + fieldIds + "}, USE_TMP_FILE false)";
    }

    /** {@code parts} gives the ids of the types that it holds. */
    private static String fieldIds(DataType type, int id, PrimitiveIterator.OfInt parts) {
        if (!type.kind().isNested()) {
            return Integer.toString(id);
        }
        boolean struct = type.kind() == TypeKind.STRUCT;
        StringJoiner ids = new StringJoiner(", ", "{", "}").add("__duckdb_field_id: " + id);
        for (int i = 0; i < (struct ? type.elements().size() : 1); i++) {
            ids.add((struct ? Layout.fieldName(i) : "element") + ": " + fieldIds(type.part(i), parts.nextInt(), parts));
        }
        return ids.toString();
    }

    private static String codec(TableSchema schema) {
        return switch (schema.compression()) {
            case LZ4 -> "lz4_raw";
            case ZSTD, PORTABLE -> "zstd";
            case SNAPPY -> "snappy";
            case GZIP -> "gzip";
            case NONE -> "uncompressed";
        };
    }
}
