package dev.varve.client.importing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The key by which a table is cut into chunks; it has no parts if the table goes whole.
 *
 * <p>Only MySQL ever compares its values, so the order is that of the key's own collation. A position is a row's key as MySQL
 * gave it: each value's bytes in hex, in the column's character set.
 */
record ChunkKey(List<Part> parts) {
    private static final Set<String> NUMBERS =
            Set.of("tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "year");

    /** Not a FLOAT, whose text is not its value, nor an ENUM, which sorts otherwise than it compares. */
    private static final Set<String> STRINGS =
            Set.of("char", "varchar", "binary", "varbinary", "date", "datetime", "timestamp", "time");

    record Part(SourceColumn column, boolean descending) {
        /** A position has been stored in Varve, so only what is sure to be a value gets into MySQL's SQL. */
        private String literal(String hex) {
            byte[] bytes = HexFormat.of().parseHex(hex);
            if (NUMBERS.contains(column.type())) {
                return new BigDecimal(new String(bytes, US_ASCII)).toPlainString();
            }
            String charset = column.type().endsWith("binary")
                    ? "binary"
                    : column.charset().isEmpty() ? "ascii" : column.charset();
            // A literal has its character set's default collation, and yields to the column's.
            return "_" + charset + " x'" + HexFormat.of().formatHex(bytes) + "'";
        }
    }

    /** The primary key, or else a unique key without NULLs. */
    static ChunkKey of(Source source, String table, List<SourceColumn> columns) {
        Map<String, List<Part>> keys = new LinkedHashMap<>();
        Set<String> unfit = new HashSet<>();
        for (List<String> row : source.rows(
                "SELECT index_name, column_name, collation, sub_part FROM information_schema.statistics"
                        + " WHERE table_schema = DATABASE() AND table_name = ? AND non_unique = 0"
                        + " ORDER BY index_name <> 'PRIMARY', index_name, seq_in_index",
                table)) {
            columns.stream()
                    .filter(column -> column.name().equals(row.get(1))
                            && !column.nullable()
                            && row.get(3).isEmpty())
                    .filter(column -> NUMBERS.contains(column.type()) || STRINGS.contains(column.type()))
                    .findFirst()
                    .ifPresentOrElse(
                            column -> keys.computeIfAbsent(row.get(0), unused -> new ArrayList<>())
                                    .add(new Part(column, row.get(2).equals("D"))),
                            () -> unfit.add(row.get(0)));
        }
        keys.keySet().removeAll(unfit);
        return new ChunkKey(keys.values().stream().findFirst().orElse(List.of()));
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    /** The expression for a row's position, which is never empty. */
    String position() {
        return parts.stream()
                .map(part -> ", HEX(CONCAT(" + part.column().sql() + "))")
                .collect(Collectors.joining("", "CONCAT_WS(',', 'at'", ")"));
    }

    String orderBy(boolean reversed) {
        return isEmpty()
                ? ""
                : parts.stream()
                        .map(part -> part.column().sql() + (part.descending() == reversed ? "" : " DESC"))
                        .collect(Collectors.joining(", ", " ORDER BY ", ""));
    }

    /** The condition for the rows after a position, which are all of them for the empty one. */
    String after(String position) {
        return position.isEmpty() ? "TRUE" : beyond(position, false);
    }

    /** The condition for the rows up to a position, and at it. */
    String through(String position) {
        return isEmpty() ? "TRUE" : beyond(position, true);
    }

    /** Spelled out, since MySQL makes no index range of a comparison of rows. */
    private String beyond(String position, boolean backwards) {
        String[] values = position.split(",", -1);
        List<String> choices = new ArrayList<>();
        List<String> equal = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            String literal = part.literal(values[i + 1]);
            List<String> terms = new ArrayList<>(equal);
            terms.add(part.column().sql()
                    + (part.descending() == backwards ? " >" : " <")
                    + (backwards && i == parts.size() - 1 ? "= " : " ")
                    + literal);
            choices.add(String.join(" AND ", terms));
            equal.add(part.column().sql() + " = " + literal);
        }
        return "(" + String.join(" OR ", choices) + ")";
    }
}
