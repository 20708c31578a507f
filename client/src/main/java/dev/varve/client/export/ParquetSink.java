package dev.varve.client.export;

import dev.varve.client.DuckDb;
import dev.varve.client.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Parquet, written by DuckDB. The rows wait as text in a database on disk, so memory stays bounded. */
final class ParquetSink implements RowSink {
    private static final long GROUP_BYTES = 64 << 20;
    private static final long GROUP_ROWS = 122_880;

    private final DuckDBConnection engine;
    private final DuckDBAppender appender;
    private final List<ResultColumn> columns;
    private final Path file;

    /** Whether a value has had a point: a bare DATETIME may keep microseconds without declaring them. */
    private final boolean[] hasFraction;

    private long rows;
    private long bytes;

    ParquetSink(Scratch scratch, Path file, List<ResultColumn> columns) throws IOException {
        this.columns = columns;
        this.file = file;
        hasFraction = new boolean[columns.size()];
        try {
            engine = DuckDb.open(scratch);
            try (Statement statement = engine.createStatement()) {
                statement.execute("ATTACH "
                        + DuckDb.string(scratch.resolve("spool.duckdb").toString())
                        + " AS spool (ROW_GROUP_SIZE 8192)");
                statement.execute(columns.stream()
                        .map(column -> "c" + column.index() + " VARCHAR")
                        .collect(Collectors.joining(", ", "CREATE TABLE spool.main.result (", ")")));
                appender = engine.createAppender("spool", "main", "result");
            } catch (SQLException failure) {
                engine.close();
                throw failure;
            }
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }

    @Override
    public void write(List<@Nullable String> values) throws IOException {
        try {
            long before = bytes / GROUP_BYTES;
            appender.beginRow();
            for (int i = 0; i < values.size(); i++) {
                String value = values.get(i);
                hasFraction[i] |= value != null && value.indexOf('.') >= 0;
                appender.append(value);
                bytes += Long.BYTES + (value == null ? 0 : value.length());
            }
            appender.endRow();
            rows++;
            if (bytes / GROUP_BYTES > before) {
                appender.flush();
            }
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }

    @Override
    public void finish() throws IOException {
        String select = columns.stream()
                .map(column -> typed(column) + " AS " + DuckDb.identifier(column.name()))
                .collect(Collectors.joining(", "));
        String types = columns.stream().map(this::varveType).collect(Collectors.joining(";"));
        long groupRows = Math.min(GROUP_ROWS, 1 + GROUP_BYTES / (1 + bytes / Math.max(1, rows)));
        try (Statement statement = engine.createStatement()) {
            appender.flush();
            statement.execute("COPY (SELECT " + select + " FROM spool.main.result) TO " + DuckDb.string(file.toString())
                    + " (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE " + groupRows + ", KV_METADATA {"
                    + DuckDb.TYPES_KEY + ": " + DuckDb.string(types) + "})");
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }

    private String varveType(ResultColumn column) {
        String sql = column.type().sql();
        return sql.equals("DATETIME") && hasFraction[column.index() - 1] ? "DATETIME(6)" : sql;
    }

    /** Parquet has no type for 39 digits, or for a time beyond one day, so those stay text. */
    private static String typed(ResultColumn column) {
        String text = "result.c" + column.index();
        String sql = column.type().sql();
        return switch (column.type().kind()) {
            case TEXT, TIME -> text;
            case BINARY -> "unhex(substr(" + text + ", 3))";
            case DATETIME -> cast(text, "TIMESTAMP");
            case DATE, JSON -> cast(text, sql);
            case REAL -> cast(text, sql.replace(" UNSIGNED", ""));
            case BOOLEAN, EXACT ->
                sql.equals("LARGEINT")
                        ? text
                        : cast(
                                text,
                                sql.replaceFirst("^(MEDIUM)?INT", "INTEGER").replaceFirst("(.*) UNSIGNED", "U$1"));
        };
    }

    private static String cast(String expression, String type) {
        return "CAST(" + expression + " AS " + type + ")";
    }

    @Override
    public void close() throws IOException {
        try (engine) {
            appender.close();
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }
}
