package dev.varve.frontend.external;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.client.Failure;
import dev.varve.client.Scratch;
import dev.varve.client.export.RowSink;
import dev.varve.client.export.Sinks;
import dev.varve.client.load.TypedRows;
import dev.varve.client.read.InputFiles;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.write.bulk.DelimitedText;
import dev.varve.frontend.write.bulk.Format;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.FileCall;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a query's rows as new files outside the store. No file appears before all of them have been made in the scratch folder, and a
 * failure takes back those that have. Making one checks all that can be checked without the rows.
 */
public final class Unload {

    private static final long USUAL_FILE_BYTES = 1L << 30;
    private static final List<String> PARQUET_CODECS = List.of("uncompressed", "gzip", "snappy", "zstd", "lz4");

    private final FileWork work;
    private final Place place;
    private final String format;
    private final String codec;
    private final Compression compression;
    private final Format.Delimited delimited;
    private final boolean hasHeader;
    private final List<String> partitionBy;
    private final long fileBytes;
    private final RowSpool spool;
    /** By the endings of their paths. */
    private final Map<String, Path> made = new LinkedHashMap<>();

    private List<ResultColumn> columns = List.of();
    private List<TypedRows.Column> written = List.of();

    public Unload(FileCall call, FileWork work) {
        this.work = work;
        CheckedOptions options = new CheckedOptions(call.properties());
        String path = FileSource.pathOf(call, options);
        if (!Glob.literalStart(path).equals(path)) {
            throw ErrorCode.INVALID.error("A path to write to takes no wildcard");
        }
        place = work.places(options).at(path);
        format = options.word("format")
                .orElseThrow(() -> ErrorCode.INVALID.error("INSERT INTO FILES() needs the property 'format'"));
        if (!List.of("parquet", "csv", "json").contains(format)) {
            throw VarveException.notSupported("the format " + format + "; Varve writes csv, json and parquet");
        }
        boolean parquet = format.equals("parquet");
        codec = options.word("compression").orElse(parquet ? "zstd" : "uncompressed");
        compression = parquet ? Compression.NONE : Compression.named(codec).orElse(Compression.NONE);
        if (parquet ? !PARQUET_CODECS.contains(codec) : !compression.canWrite()) {
            throw VarveException.notSupported("writing " + format + " with the compression " + codec);
        }
        delimited = Delimiters.of(options, work.planner());
        DelimitedText.check(delimited);
        hasHeader = options.flag(false, "csv.include_header");
        partitionBy = options.names("partition_by");
        long most = options.bytes(USUAL_FILE_BYTES, "target_max_file_size");
        boolean single = options.flag(false, "single");
        if (single && !partitionBy.isEmpty()) {
            throw ErrorCode.INVALID.error("The properties 'single' and 'partition_by' exclude each other");
        }
        fileBytes = single ? Long.MAX_VALUE : most;
        options.refuseRest("INSERT INTO FILES()");
        spool = new RowSpool(work);
    }

    /** Takes the rows, and gives their number. */
    public long take(Result.Rows rows) {
        columns = rows.columns();
        FileTypes.checkDistinct(columns);
        if (!format.equals("csv")
                && columns.stream().anyMatch(column -> column.label().isBlank())) {
            throw ErrorCode.WRONG_COLUMN_NAME.error("Incorrect column name ''; give it one with AS");
        }
        written = work.explained(() -> columns.stream()
                .map(column -> new TypedRows.Column(column.label(), FileTypes.inFiles(column.type())))
                .toList());
        List<Integer> keys = partitionBy.stream().map(this::placeOf).toList();
        long count = 0;
        try {
            for (List<Value> row = rows.nextInPlace(); row != null; row = rows.nextInPlace(), count++) {
                work.cancellation().check();
                List<@Nullable String> texts = new ArrayList<>(row.size());
                for (int i = 0; i < row.size(); i++) {
                    texts.add(text(row.get(i), columns.get(i).type()));
                }
                spool.add(
                        keys.stream()
                                .map(key -> folder(columns.get(key).label(), texts.get(key)))
                                .collect(Collectors.joining()),
                        texts);
            }
        } catch (IOException failure) {
            throw unwritable(failure);
        }
        return count;
    }

    private VarveException unwritable(IOException cause) {
        return ErrorCode.STORAGE_FAILURE.error(
                "Cannot write the files for " + place.url() + ": " + Failure.reason(cause), cause);
    }

    private int placeOf(String name) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).label().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in 'partition_by'"));
    }

    /** {@code stem} is in the name of each file. Files that have these names already are replaced. */
    public void write(String stem) {
        String start = place.url().endsWith("/") ? "" : partitionBy.isEmpty() && !place.isFolder() ? "_" : "/";
        try {
            for (Map.Entry<String, RowSpool.Pile> pile : spool.finish().entrySet()) {
                try (DataInputStream in = pile.getValue().open()) {
                    for (long left = pile.getValue().rows(); left > 0; ) {
                        Path file = work.temporary();
                        made.put(
                                start + pile.getKey() + stem + "_" + made.size() + "." + format
                                        + compression.extension(),
                                file);
                        long most = left;
                        left -= work.explained(() -> work.inTurn(() -> fill(file, in, most)));
                    }
                }
            }
        } catch (IOException failure) {
            throw unwritable(failure);
        }
        publish();
    }

    /** With every digit, and bytes in hexadecimal. */
    private static @Nullable String text(Value value, DataType type) {
        if (value instanceof Value.Bytes bytes) {
            return "0x" + HexFormat.of().formatHex(bytes.value().toArray());
        } else if (value instanceof Value.Real real && type.kind() == TypeKind.FLOAT) {
            return Float.toString((float) real.value());
        }
        return value.isNull()
                ? null
                : value instanceof Value.Int && !type.unsigned() ? ValueText.of(value) : ValueText.of(value, type);
    }

    private static String folder(String column, @Nullable String value) {
        return encoded(column) + "=" + (value == null ? InputFiles.NULL : encoded(value)) + "/";
    }

    /** A name that started with a dot would be hidden. */
    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replaceFirst("^\\.", "%2E");
    }

    /** Writes one file, and gives how many rows went into it. */
    private long fill(Path file, DataInputStream in, long most) {
        long rows = 0;
        try (Scratch scratch = new Scratch(work.scratch());
                RowSink sink = open(file, scratch)) {
            for (long bytes = 0; rows < most && bytes < fileBytes; rows++) {
                work.cancellation().check();
                List<@Nullable String> row = RowSpool.read(in, columns.size());
                bytes += row.stream()
                        .mapToLong(value -> 1L + (value == null ? 0 : value.length()))
                        .sum();
                sink.write(row);
            }
            sink.finish();
        } catch (IOException failure) {
            throw unwritable(failure);
        }
        return rows;
    }

    private RowSink open(Path file, Scratch scratch) throws IOException {
        if (format.equals("parquet")) {
            return Sinks.parquet(scratch, file, written, codec);
        } else if (format.equals("json")) {
            return Sinks.jsonLines(compression.create(file), written);
        }
        return new DelimitedSink(
                compression.create(file),
                delimited.dialect(),
                hasHeader ? columns.stream().map(ResultColumn::label).toList() : List.of());
    }

    private void publish() {
        List<String> begun = new ArrayList<>();
        try {
            made.forEach((ending, file) -> {
                work.cancellation().check();
                begun.add(ending);
                place.put(ending, file);
            });
        } catch (VarveException failure) {
            try {
                begun.forEach(place::remove);
            } catch (VarveException left) {
                if (begun.size() > 1) {
                    throw failure.code()
                            .error(failure.getMessage() + "; some of its files were left at " + place.url(), failure);
                }
            }
            throw failure;
        }
    }
}
