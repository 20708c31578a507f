package dev.varve.client.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.FileFormat;
import dev.varve.client.Scratch;
import dev.varve.client.engine.DuckDb;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** One of the user's files. It can be read many times, which is what keeps a load's memory bounded. */
public final class InputFile implements Closeable {
    private static final int BUFFER = 1 << 16;

    private final Path path;

    /** Where its bytes are: the path itself, or a copy of what a pipe gave. */
    private final Path source;

    private final FileFormat format;
    private final ReadOptions options;
    private final @Nullable CsvLayout layout;
    private final Map<String, Spelling> spellings = new HashMap<>();
    private final Map<String, Cell> folderColumns;
    /** Null for a file of the command line's. */
    private final @Nullable Contents served;

    private Charset encoding;
    private @Nullable Scratch scratch;

    /** {@code known} has the keys of the table's columns, which help to find the header. */
    InputFile(Path path, Map<String, Cell> folderColumns, ReadOptions options, Set<String> known) {
        this.path = path;
        served = null;
        this.folderColumns = folderColumns;
        this.options = options;
        encoding = options.encoding;
        if (!isStandardInput(path) && !Files.exists(path)) {
            throw new Failure("Cannot read " + path + ": there is no such file");
        }
        format = FileFormat.of(path, options.format);
        try {
            source = !isStandardInput(path) && Files.isRegularFile(path) ? path : spooled();
            layout = format == FileFormat.CSV || format == FileFormat.TSV
                    ? CsvLayout.find(() -> text(bytes()), format == FileFormat.TSV ? '\t' : ',', known, options)
                    : null;
        } catch (IOException failure) {
            throw unreadable(failure);
        }
    }

    /** A file that a server reads. */
    public InputFile(Contents contents, ReadOptions options) {
        folderColumns = Map.of();
        this.options = options;
        served = contents;
        path = contents.local();
        source = path;
        format = contents.format();
        encoding = options.encoding;
        try {
            layout = contents.records() == null && (format == FileFormat.CSV || format == FileFormat.TSV)
                    ? CsvLayout.find(() -> text(bytes()), format == FileFormat.TSV ? '\t' : ',', Set.of(), options)
                    : null;
        } catch (IOException failure) {
            throw unreadable(failure);
        }
    }

    /** A pass over the rows, whose failures name the file. */
    public final class Pass implements AutoCloseable {
        private final RowReader reader;

        private final @Nullable InputStream bytes;

        private Pass(RowReader reader, @Nullable InputStream bytes) {
            this.bytes = bytes;
            this.reader = folderColumns.isEmpty() ? reader : new WithFolderColumns(reader, folderColumns);
        }

        /** The names that every row has. It is empty where each row brings its own. */
        public List<String> header() {
            return reader.header();
        }

        /** The types that the file declares, for the first names of the header, or none. */
        public List<ColumnType> types() {
            return reader.types();
        }

        /** How many rows it has, if the file says so. */
        public OptionalLong declaredRows() {
            try {
                return reader.declaredRows();
            } catch (IOException failure) {
                throw unreadable(failure);
            }
        }

        public @Nullable Row next() {
            if (bytes instanceof Rationed rationed) {
                rationed.nextRecord();
            }
            try {
                return reader.next();
            } catch (IOException failure) {
                throw unreadable(failure);
            }
        }

        /** The query for some of its columns, if it is a Parquet file and they can be sent as they are. */
        public Optional<String> queryFor(List<ParquetColumns.Wanted> wanted) {
            try {
                return reader instanceof ParquetRows parquet ? parquet.queryFor(wanted) : Optional.empty();
            } catch (SQLException failure) {
                throw unreadable(DuckDb.failure(failure));
            }
        }

        /** The stream of such a query, which the caller closes first. */
        public ParquetColumns columns(String query) {
            try {
                return ((ParquetRows) reader).columns(query);
            } catch (SQLException failure) {
                throw unreadable(DuckDb.failure(failure));
            } catch (IOException failure) {
                throw unreadable(failure);
            }
        }

        @Override
        public void close() {
            try {
                reader.close();
            } catch (IOException failure) {
                throw unreadable(failure);
            }
        }
    }

    public Pass read() {
        try {
            if (served != null && served.records() != null) {
                return new Pass(served.records().open(), null);
            } else if (format == FileFormat.PARQUET) {
                return new Pass(parquet(), null);
            }
            InputStream bytes = bytes();
            return new Pass(
                    layout != null
                            ? new CsvRows(text(bytes), layout, options)
                            : new JsonRows(text(bytes), format == FileFormat.JSONL, options),
                    bytes);
        } catch (IOException failure) {
            throw unreadable(failure);
        }
    }

    public Path path() {
        return path;
    }

    /** As messages name it. */
    public String name() {
        return served == null ? path.toString() : served.name();
    }

    /** The values that its folders' names give every row. */
    public Map<String, Cell> folderColumns() {
        return folderColumns;
    }

    /** Such as "orders.csv line 7". */
    public String place(long line) {
        return name() + (format == FileFormat.PARQUET ? " row " : " line ") + line;
    }

    /** The header's line, if lines above it are left out that the user did not ask to leave out. */
    public Optional<Long> headerBelowTitle() {
        return layout != null && layout.hasTitle() ? Optional.of(layout.headerLine()) : Optional.empty();
    }

    /** How this file writes the numbers and dates of a column. */
    public Spelling spelling(String name) {
        return spellings.computeIfAbsent(
                Row.key(name),
                key -> new Spelling(
                        options, layout == null || layout.separator() != ';', wanted -> search(key, wanted)));
    }

    private void search(String key, Predicate<String> wanted) {
        try (Pass pass = read()) {
            List<String> names = List.of();
            int at = -1;
            for (Row row = pass.next(); row != null; row = pass.next()) {
                if (!row.names().equals(names)) {
                    names = row.names();
                    at = names.stream().map(Row::key).toList().indexOf(key);
                }
                if (at >= 0 && wanted.test(row.cells().get(at).text().strip())) {
                    return;
                }
            }
        }
    }

    private InputStream bytes() throws IOException {
        if (served != null) {
            return new Rationed(served.bytes().open());
        }
        InputStream in = new BufferedInputStream(Files.newInputStream(source), BUFFER);
        try {
            return FileFormat.isGzipped(path)
                    ? GzipCompressorInputStream.builder()
                            .setInputStream(in)
                            .setDecompressConcatenated(true)
                            .get()
                    : in;
        } catch (IOException notGzip) {
            in.close();
            throw notGzip;
        }
    }

    private Reader text(InputStream bytes) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
        encoding = Charsets.toCharset(in.getBOMCharsetName(), options.encoding);
        return new InputStreamReader(in, encoding.newDecoder());
    }

    private Scratch scratch() throws IOException {
        if (scratch == null) {
            scratch = new Scratch(served == null ? PathUtils.getTempDirectory() : served.scratch());
        }
        return scratch;
    }

    static boolean isStandardInput(Path path) {
        return path.toString().equals("-");
    }

    /** A pipe can be read only once, and a load may need several passes. */
    private Path spooled() throws IOException {
        Path copy = scratch().resolve("piped");
        try (InputStream in =
                isStandardInput(path) ? CloseShieldInputStream.wrap(System.in) : Files.newInputStream(path)) {
            Files.copy(in, copy);
        }
        return copy;
    }

    private ParquetRows parquet() throws IOException {
        Path plain = served == null && FileFormat.isGzipped(path) ? scratch().resolve("plain.parquet") : source;
        if (!Files.exists(plain)) {
            try (InputStream in = bytes()) {
                Files.copy(in, plain);
            }
        }
        try {
            return new ParquetRows(
                    served == null ? DuckDb.open(scratch()) : DuckDb.openInServer(scratch()),
                    plain,
                    scratch(),
                    options);
        } catch (SQLException failure) {
            throw DuckDb.failure(failure);
        }
    }

    public Failure unreadable(IOException failure) {
        Throwable cause = failure.getCause() instanceof IOException inner && !(inner instanceof JsonProcessingException)
                ? inner
                : failure;
        return new Failure(
                "Cannot read " + name() + ": "
                        + (cause instanceof CharacterCodingException
                                ? "it is not " + encoding
                                        + " text; give its encoding, such as --encoding windows-1252 or UTF-16"
                                : Failure.reason(cause).replace(path.toString(), name())),
                failure);
    }

    @Override
    public void close() {
        if (scratch != null) {
            scratch.close();
            scratch = null;
        }
    }
}
