package dev.varve.client.export;

import dev.varve.client.Scratch;
import dev.varve.client.engine.DuckDb;
import dev.varve.client.engine.ParquetSql;
import dev.varve.sql.Printed;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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
    private final String codec;
    private final Map<Integer, NestedForm> nested;

    /** Whether a value has had a point: a bare DATETIME may keep microseconds without declaring them. */
    private final boolean[] hasFraction;

    private long rows;
    private long bytes;

    /** Takes over the engine. */
    ParquetSink(DuckDBConnection engine, Scratch scratch, Path file, List<ResultColumn> columns, String codec)
            throws IOException {
        this.engine = engine;
        this.codec = codec;
        this.columns = columns;
        this.file = file;
        nested = NestedForm.of(columns);
        hasFraction = new boolean[columns.size()];
        try {

            try (Statement statement = engine.createStatement()) {
                for (String sql : ParquetSql.createSpool(scratch.resolve("spool.duckdb"), columns.size())) {
                    statement.execute(sql);
                }
                appender = engine.createAppender(ParquetSql.SPOOL, ParquetSql.SPOOL_SCHEMA, ParquetSql.SPOOL_TABLE);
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
                NestedForm form = nested.get(i);
                appender.append(
                        form == null || value == null
                                ? value
                                : form.forEngine(
                                        Printed.read(value), columns.get(i).name()));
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
        List<String> outputs = IntStream.range(0, columns.size())
                .mapToObj(i -> ParquetSql.output(
                        i + 1, columns.get(i).type(), columns.get(i).name()))
                .toList();
        String types = columns.stream().map(this::varveType).collect(Collectors.joining(";"));
        long groupRows = Math.min(GROUP_ROWS, 1 + GROUP_BYTES / (1 + bytes / Math.max(1, rows)));
        try (Statement statement = engine.createStatement()) {
            appender.flush();
            statement.execute(ParquetSql.write(file, outputs, types, groupRows, codec));
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }

    private String varveType(ResultColumn column) {
        String sql = column.type().sql();
        return sql.equals("DATETIME") && hasFraction[column.index() - 1] ? "DATETIME(6)" : sql;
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
