package dev.varve.client.read;

import dev.varve.client.ColumnType;
import dev.varve.client.DuckDb;
import dev.varve.client.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file, which DuckDB streams as text that loses nothing. */
final class ParquetRows implements RowReader {
    private final DuckDBConnection engine;
    private final List<String> names = new ArrayList<>();
    private final List<ColumnType> types = new ArrayList<>();
    private final List<Cell.Kind> kinds = new ArrayList<>();
    private final String query;
    private final ReadOptions options;
    private @Nullable ResultSet rows;
    private long number;

    /** Takes over the engine. */
    ParquetRows(DuckDBConnection engine, Path file, Scratch scratch, ReadOptions options)
            throws SQLException, IOException {
        this.engine = engine;
        this.options = options;
        try {
            ParquetSchema schema = new ParquetSchema(engine, file);
            String source = "read_parquet("
                    + DuckDb.pattern(schema.lossless(file, scratch.resolve("lossless.parquet")))
                    + ", hive_partitioning = false)";
            List<String> expressions = new ArrayList<>();
            try (Statement statement = engine.createStatement();
                    ResultSet columns = statement.executeQuery("DESCRIBE SELECT * FROM " + source)) {
                while (columns.next()) {
                    String type = columns.getString(2);
                    boolean lacksZone = schema.isInUtc(names.size()) && !type.endsWith("TIME ZONE");
                    expressions.add(addColumn(columns.getString(1), type) + (lacksZone ? " || '+00'" : ""));
                }
            }
            restoreTypes(file);
            query = "SELECT " + String.join(", ", expressions) + " FROM " + source;
        } catch (SQLException | IOException | RuntimeException failure) {
            engine.close();
            throw failure;
        }
    }

    /** Returns the expression that reads it as text. */
    private String addColumn(String name, String engineType) {
        ColumnType type = ColumnType.parse(varveType(engineType));
        String column = "#" + (names.size() + 1);
        String text = "CAST(" + column + " AS VARCHAR)";
        names.add(name);
        types.add(type);
        kinds.add(
                type.kind() == ColumnType.Kind.BINARY
                        ? Cell.Kind.BYTES
                        : type.kind().isNumber() && !engineType.equals("BOOLEAN")
                                ? Cell.Kind.NUMBER
                                : Cell.Kind.STRING);
        return switch (type.kind()) {
            case BINARY -> "hex(" + column + ")";
            case JSON -> "CAST(to_json(" + column + ") AS VARCHAR)";
            case DATE, DATETIME -> "regexp_replace(" + text + ", '^0001(-..-..) \\(BC\\)', '0000\\1')";
            case BOOLEAN, EXACT, REAL, TIME, TEXT -> text;
        };
    }

    private static String varveType(String type) {
        if (type.endsWith("]") || type.matches("(?s)(STRUCT|MAP|UNION)\\(.*|VARIANT")) {
            return "JSON";
        }
        return switch (type) {
            case "BOOLEAN", "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "DATE", "BLOB", "JSON" ->
                type;
            case "UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT" -> type.substring(1) + " UNSIGNED";
            case "TIME", "TIME_NS" -> "TIME(6)";
            default -> type.startsWith("DECIMAL") ? type : type.startsWith("TIMESTAMP") ? "DATETIME(6)" : "TEXT";
        };
    }

    /** An export notes the types that Parquet has no name for. */
    private void restoreTypes(Path file) throws SQLException {
        try (Statement statement = engine.createStatement();
                ResultSet noted = statement.executeQuery("SELECT decode(value) FROM parquet_kv_metadata("
                        + DuckDb.pattern(file) + ") WHERE key = encode(" + DuckDb.string(DuckDb.TYPES_KEY) + ")")) {
            List<String> spellings = noted.next() ? List.of(noted.getString(1).split(";", -1)) : List.of();
            if (spellings.size() == types.size()) {
                types.clear();
                spellings.forEach(spelling -> types.add(ColumnType.parse(spelling)));
            }
        }
    }

    @Override
    public List<String> header() {
        return names;
    }

    @Override
    public List<ColumnType> types() {
        return types;
    }

    @Override
    public @Nullable Row next() throws IOException {
        try {
            if (rows == null) {
                rows = engine.createStatement().executeQuery(query);
            }
            if (!rows.next()) {
                return null;
            }
            List<Cell> cells = new ArrayList<>(names.size());
            for (int i = 0; i < names.size(); i++) {
                String text = rows.getString(i + 1);
                cells.add(text == null ? Cell.NULL : options.cell(kinds.get(i), text));
            }
            return new Row(++number, names, cells, null);
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }

    @Override
    public void close() throws IOException {
        try {
            engine.close();
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }
}
