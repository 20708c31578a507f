package dev.varve.frontend.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.ByteString;
import dev.varve.client.FileFormat;
import dev.varve.client.load.ColumnSurvey;
import dev.varve.client.load.TypedRows;
import dev.varve.client.read.Contents;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.ReadOptions;
import dev.varve.frontend.write.bulk.Format;
import dev.varve.optimizer.statement.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.output.UnsynchronizedByteArrayOutputStream;
import org.jspecify.annotations.Nullable;

/** Some columns of a Parquet file, as the lines that LOAD DATA reads by default. */
final class ParquetLines extends ChunkedStream {
    static final Format.Delimited FORMAT = new Format.Delimited(
            new Dialect(
                    ByteString.wrap(new byte[] {'\t'}),
                    ByteString.wrap(new byte[0]),
                    ByteString.wrap(new byte[] {'\n'}),
                    Dialect.NONE,
                    '\\',
                    true),
            0,
            false,
            false);
    private static final int CHUNK_BYTES = 1 << 16;

    private final InputFile file;
    private final List<TypedRows.Column> columns;
    private @Nullable TypedRows rows;

    ParquetLines(ExternalFile named, Path local, Path scratch) {
        file = new InputFile(
                new Contents(named.url(), local, FileFormat.PARQUET, InputStream::nullInputStream, null, scratch),
                ReadOptions.inEncoding(UTF_8));
        try {
            columns = ColumnSurvey.forQuery(List.of(file), () -> {});
        } catch (RuntimeException unreadable) {
            file.close();
            throw unreadable;
        }
    }

    boolean has(String name) {
        return columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
    }

    /** Chooses the fields of each line, before the first is read. */
    void select(List<String> names) {
        rows = new TypedRows(
                file,
                names.stream()
                        .map(name -> columns.stream()
                                .filter(column -> column.name().equalsIgnoreCase(name))
                                .findFirst()
                                .orElseThrow(
                                        () -> ErrorCode.UNKNOWN_COLUMN.error("The file has no column '" + name + "'")))
                        .toList());
    }

    @Override
    byte @Nullable [] nextChunk() throws IOException {
        UnsynchronizedByteArrayOutputStream lines =
                UnsynchronizedByteArrayOutputStream.builder().get();
        while (rows != null && lines.size() < CHUNK_BYTES) {
            byte[][] values = rows.next();
            if (values == null) {
                close();
            } else {
                write(values, lines);
            }
        }
        return lines.size() == 0 ? null : lines.toByteArray();
    }

    private static void write(byte[][] values, OutputStream lines) throws IOException {
        for (int i = 0; i < values.length; i++) {
            if (values[i] == null) {
                lines.write('\\');
                lines.write('N');
            } else {
                for (byte b : values[i]) {
                    if (b == '\\' || b == '\t' || b == '\n') {
                        lines.write('\\');
                    }
                    lines.write(b);
                }
            }
            lines.write(i == values.length - 1 ? '\n' : '\t');
        }
    }

    @Override
    public void close() {
        try (file) {
            if (rows != null) {
                rows.close();
            }
        } finally {
            rows = null;
        }
    }
}
