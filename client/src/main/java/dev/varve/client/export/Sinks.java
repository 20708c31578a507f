package dev.varve.client.export;

import dev.varve.client.Scratch;
import dev.varve.client.engine.DuckDb;
import dev.varve.client.load.TypedRows;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** The writers of an export, for a server that has the rows itself. Values are text, and bytes are 0x and hex digits. */
public final class Sinks {
    private Sinks() {}

    /** {@code codec} is a compression that Parquet has, by DuckDB's name. */
    public static RowSink parquet(Scratch scratch, Path file, List<TypedRows.Column> columns, String codec)
            throws IOException {
        try {
            return new ParquetSink(DuckDb.openInServer(scratch), scratch, file, numbered(columns), codec);
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }

    public static RowSink jsonLines(OutputStream out, List<TypedRows.Column> columns) throws IOException {
        return new JsonSink(out, false, numbered(columns));
    }

    private static List<ResultColumn> numbered(List<TypedRows.Column> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new ResultColumn(
                        i + 1, columns.get(i).name(), columns.get(i).type(), false))
                .toList();
    }
}
