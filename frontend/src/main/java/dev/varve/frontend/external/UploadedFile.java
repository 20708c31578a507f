package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.Value;
import dev.varve.client.ColumnType;
import dev.varve.client.Failure;
import dev.varve.client.FileFormat;
import dev.varve.client.Partitioning;
import dev.varve.client.TableName;
import dev.varve.client.load.Preview;
import dev.varve.client.load.TypedRows;
import dev.varve.client.read.Contents;
import dev.varve.client.read.InputFile;
import dev.varve.client.read.ReadChoices;
import dev.varve.frontend.base.Cancellation;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.FileCall;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/**
 * A file that a user sends in parts, to make a table of. It lies in a scratch folder of its own until it is closed. One thread at a
 * time uses it.
 *
 * <p>The table and its rows come from one CREATE TABLE ... AS, and so in one commit. That statement finds the rows by a token, which
 * holds only while it runs.
 */
public final class UploadedFile implements AutoCloseable {
    public static final long MOST_BYTES = 1L << 30;

    /** {@code source} is the file's name for the column, and {@code type} is as the user wrote it. */
    public record Column(String source, String name, String type) {}

    /** {@code partitionBy} is empty, or a column's name and a unit of time with a colon between. */
    public record Table(String database, String name, List<Column> columns, String partitionBy) {}

    private final ExternalFiles server;
    private final String name;
    private final long size;
    private final Compression compression;
    /** It has the scratch folder, and outlasts each request. */
    private final FileWork work;

    private final Path stored;
    private long received;

    public UploadedFile(ExternalFiles server, String name, long size) {
        this.server = server;
        this.name = name;
        this.size = size;
        compression = Compression.ofFile(name);
        work = new FileWork(server, new Cancellation());
        stored = work.temporary();
    }

    public long size() {
        return size;
    }

    /** Adds the next part. */
    public void append(long offset, InputStream part) {
        if (offset != received) {
            throw ErrorCode.INVALID.error("A part starts at byte " + offset + ", but " + received + " have arrived");
        }
        received += copy(part, stored, size - received, "More bytes were sent than " + name + " has");
    }

    private long copy(InputStream from, Path to, long most, String excess) {
        try (OutputStream out = Files.newOutputStream(to, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            long copied = IOUtils.copyLarge(from, out, 0, most);
            if (from.read() >= 0) {
                throw ErrorCode.INVALID.error(excess);
            }
            return copied;
        } catch (IOException failure) {
            throw ErrorCode.STORAGE_FAILURE.error("Cannot take in " + name + ": " + Failure.reason(failure), failure);
        }
    }

    public Preview preview(ReadChoices choices, Cancellation cancellation) {
        Preview found = reading(choices, cancellation, file -> new FileWork(server, cancellation)
                .inTurn(() -> Preview.of(file, cancellation::check)));
        return new Preview(
                found.columns().stream()
                        .map(column -> new Preview.Column(
                                column.name(),
                                column.type(),
                                column.doubt() == null ? null : UploadAdvice.inFormsTerms(column.doubt()),
                                column.samples()))
                        .toList(),
                found.rows(),
                found.headerLine());
    }

    /** {@code run} runs the statement that it is given, as the user. */
    public <T> T load(ReadChoices choices, Table table, Cancellation cancellation, Function<String, T> run) {
        return reading(choices, cancellation, file -> {
            List<TypedRows.Column> read = table.columns().stream()
                    .map(column -> new TypedRows.Column(column.source(), ColumnType.parse(column.type())))
                    .toList();
            String token = UUID.randomUUID().toString();
            String statement = definition(table, read) + " AS SELECT * FROM FILES('" + FileCall.UPLOAD_TOKEN + "' = '"
                    + token + "')";
            server.offered.put(
                    token,
                    new Rows(
                            file,
                            read,
                            IntStream.range(0, read.size())
                                    .mapToObj(i -> ResultColumn.of(
                                            table.columns().get(i).name(),
                                            FileTypes.inServer(read.get(i).type(), server.planner)))
                                    .toList(),
                            cancellation));
            try {
                return run.apply(statement);
            } finally {
                server.offered.remove(token);
            }
        });
    }

    private static String definition(Table table, List<TypedRows.Column> read) {
        if (read.isEmpty()) {
            throw new Failure("A table needs a column");
        }
        String columns = IntStream.range(0, read.size())
                .mapToObj(i -> TableName.identifier(table.columns().get(i).name()) + " "
                        + read.get(i).type().sql())
                .collect(Collectors.joining(", "));
        return "CREATE TABLE " + new TableName(table.database(), table.name()).sql() + " (" + columns + ")"
                + Optional.of(table.partitionBy())
                        .filter(text -> !text.isEmpty())
                        .map(Partitioning::parse)
                        .map(by -> " " + by.clause(by.column()))
                        .orElse("");
    }

    private <T> T reading(ReadChoices choices, Cancellation cancellation, Function<InputFile, T> action) {
        if (size == 0 || received < size) {
            throw ErrorCode.NO_DATA.error(size == 0 ? name + " is empty" : "Only a part of " + name + " has arrived");
        }
        Path unpacked = work.temporary();
        try {
            return explained(
                    () -> {
                        try (InputFile file = open(choices, unpacked, cancellation)) {
                            return action.apply(file);
                        }
                    },
                    cancellation);
        } finally {
            work.forget(unpacked);
        }
    }

    private InputFile open(ReadChoices choices, Path unpacked, Cancellation cancellation) {
        FileFormat format = FileFormat.named(choices.format())
                .or(() -> FileLayout.formatOf(name))
                .orElseThrow(() -> new Failure(
                        name.matches("(?is).*\\.(xlsx?|ods)")
                                ? name + " is a workbook. Save its sheet as CSV, and upload that"
                                : "The extension of " + name + " does not tell its format; give --format"));
        Contents.Opener<InputStream> bytes = () -> compression.open(stored, cancellation);
        boolean unpacks = format == FileFormat.PARQUET && compression != Compression.NONE;
        if (unpacks) {
            try (InputStream in = bytes.open()) {
                copy(in, unpacked, MOST_BYTES, name + " unpacks to more than 1 GiB");
            } catch (IOException failure) {
                throw new Failure("Cannot read " + name + ": " + Failure.reason(failure), failure);
            }
        }
        return new InputFile(
                new Contents(name, unpacks ? unpacked : stored, format, bytes, null, work.scratch()),
                choices.options());
    }

    private static <T> T explained(Supplier<T> work, Cancellation cancellation) {
        try {
            return work.get();
        } catch (Failure failure) {
            cancellation.check();
            throw ErrorCode.BAD_VALUE.error(UploadAdvice.inFormsTerms(Failure.reason(failure)), failure);
        }
    }

    /** No value is rounded or left out. */
    private record Rows(
            InputFile file, List<TypedRows.Column> read, List<ResultColumn> columns, Cancellation cancellation)
            implements FileRows {
        @Override
        public int starred() {
            return columns.size();
        }

        @Override
        public void forEach(ZoneId zone, Consumer<List<Value>> action) {
            List<Assignment> assignments = columns.stream()
                    .map(column -> new Assignment(column.label(), column.type(), true, zone))
                    .toList();
            explained(
                    () -> {
                        long number = 0;
                        try (TypedRows rows = new TypedRows(file, read, false)) {
                            for (byte[][] values = rows.next(); values != null; values = rows.next()) {
                                cancellation.check();
                                number++;
                                List<Value> row = new ArrayList<>(values.length);
                                for (int i = 0; i < values.length; i++) {
                                    row.add(
                                            values[i] == null
                                                    ? Value.NULL
                                                    : FileSet.converted(
                                                            values[i],
                                                            read.get(i).type(),
                                                            assignments.get(i),
                                                            rows,
                                                            number));
                                }
                                action.accept(row);
                            }
                        }
                        return number;
                    },
                    cancellation);
        }
    }

    @Override
    public void close() {
        work.end();
    }
}
