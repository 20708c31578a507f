package dev.varve.client.read;

import dev.varve.client.ColumnType;
import dev.varve.client.Scratch;
import dev.varve.client.engine.DuckDb;
import dev.varve.client.engine.ParquetSql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file, which DuckDB streams as text that loses nothing. */
final class ParquetRows implements RowReader {
    private final DuckDBConnection engine;
    private final List<String> names = new ArrayList<>();
    private final List<ColumnType> types = new ArrayList<>();
    private final List<Cell.Kind> kinds = new ArrayList<>();
    private final String query;
    private final Path source;

    /** The engine's types of the columns; empty for one whose times it reads without their zone. */
    private final List<String> engineTypes = new ArrayList<>();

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
            source = schema.lossless(file, scratch.resolve("lossless.parquet"));
            List<String> expressions = new ArrayList<>();
            try (Statement statement = engine.createStatement();
                    ResultSet columns = statement.executeQuery(ParquetSql.describe(source))) {
                while (columns.next()) {
                    String type = columns.getString(2);
                    boolean lacksZone = schema.isInUtc(names.size()) && !type.endsWith("TIME ZONE");
                    engineTypes.add(lacksZone ? "" : type);
                    ColumnType added = addColumn(columns.getString(1), type);
                    expressions.add(ParquetSql.asText(names.size(), added, lacksZone));
                }
            }
            restoreTypes(file);
            query = ParquetSql.read(source, expressions);
        } catch (SQLException | IOException | RuntimeException failure) {
            engine.close();
            throw failure;
        }
    }

    private ColumnType addColumn(String name, String engineType) {
        ColumnType type = EngineTypes.read(engineType);

        names.add(name);
        types.add(type);
        kinds.add(
                type.kind() == ColumnType.Kind.BINARY
                        ? Cell.Kind.BYTES
                        : type.kind().isNumber() && !engineType.equals("BOOLEAN")
                                ? Cell.Kind.NUMBER
                                : Cell.Kind.STRING);
        return type;
    }

    /** Empty if the values must be read as text. */
    Optional<String> queryFor(List<ParquetColumns.Wanted> wanted) throws SQLException {
        return options.nulls != null ? Optional.empty() : ParquetColumns.query(engine, source, engineTypes, wanted);
    }

    ParquetColumns columns(String query) throws SQLException, IOException {
        return new ParquetColumns(engine, query);
    }

    /** An export notes the types that Parquet has no name for. */
    private void restoreTypes(Path file) throws SQLException {
        try (Statement statement = engine.createStatement();
                ResultSet noted = statement.executeQuery(ParquetSql.notedTypes(file))) {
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

    @Override
    public OptionalLong declaredRows() throws IOException {
        try (Statement statement = engine.createStatement();
                ResultSet counted = statement.executeQuery(ParquetSql.read(source, List.of("count(*)")))) {
            return counted.next() ? OptionalLong.of(counted.getLong(1)) : OptionalLong.empty();
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }
}
