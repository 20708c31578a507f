package dev.varve.client.export;

import dev.varve.client.Failure;
import dev.varve.client.FileFormat;
import dev.varve.client.Progress;
import dev.varve.client.Scratch;
import dev.varve.client.ServerOptions;
import dev.varve.client.TableName;
import dev.varve.client.engine.DuckDb;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code varve export}: a table or a query's result into a file on the client's side. The file appears whole or not at all. */
@Command(
        name = "export",
        description = "Write a table or a query's result to a CSV, TSV, JSON Lines or Parquet file.",
        sortOptions = false,
        footer = ServerOptions.PASSWORD_HELP)
public final class ExportCommand implements Callable<Integer> {
    @Option(names = "--table", paramLabel = "DB.TABLE", description = "The table to export.")
    private @Nullable String table;

    @Option(
            names = {"-e", "--execute"},
            paramLabel = "SQL",
            description = "The query to export.")
    private @Nullable String query;

    @Option(
            names = "--to",
            required = true,
            paramLabel = "FILE",
            description = "The file to write or replace; .gz compresses it.")
    private @Nullable Path to;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "csv, tsv, jsonl, json or parquet, if the extension does not say.")
    private @Nullable String format;

    @Option(
            names = "--verbatim",
            description = "Put no apostrophe before text that a spreadsheet would take for a formula or a number.")
    private boolean verbatim;

    @Mixin
    private ServerOptions server = new ServerOptions();

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter out = Objects.requireNonNull(spec).commandLine().getOut();
        PrintWriter errors = spec.commandLine().getErr();
        Path target = Objects.requireNonNull(to);
        return Failure.exitCode(errors, () -> {
            long rows;
            try (Progress progress = new Progress(errors, "Writing")) {
                rows = export(target, progress);
            } catch (IOException failure) {
                throw new Failure("Cannot write " + target + ": " + Failure.reason(failure), failure);
            }
            out.println(Failure.printable("Wrote " + Progress.count(rows, "row") + " to " + target));
            out.flush();
        });
    }

    private long export(Path target, Progress progress) throws IOException, SQLException {
        if ((table == null) == (query == null)) {
            throw new Failure("Give either --table DB.TABLE or -e SQL");
        }
        TableName name = table == null ? null : TableName.parse(table);
        FileFormat chosen = FileFormat.of(target, format);
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new IOException("it is a folder, a pipe or a device");
        } else if (chosen == FileFormat.PARQUET && FileFormat.isGzipped(target)) {
            throw new IOException("Parquet is compressed already, so leave out .gz");
        }
        Path real = Files.exists(target) ? target.toRealPath() : target.toAbsolutePath();
        try (Scratch scratch = new Scratch(Objects.requireNonNull(real.getParent()))) {
            Path draft = scratch.resolve("draft");
            long rows = 0;
            Connection connection = server.connect();
            try {
                RepeatedHours hours = name == null
                        ? RepeatedHours.ofQuery(connection)
                        : RepeatedHours.ofTable(connection, name, chosen != FileFormat.PARQUET);
                ResultSet result =
                        stream(connection, name == null ? Objects.requireNonNull(query) : hours.select(name));
                List<ResultColumn> columns =
                        ResultColumn.of(result.getMetaData(), hours.numbered().size());
                try (RowSink sink = sink(chosen, scratch, draft, FileFormat.isGzipped(target), columns)) {
                    for (; result.next(); rows++) {
                        List<@Nullable String> values = new ArrayList<>(columns.size());
                        for (ResultColumn column : columns) {
                            String value = column.read(result);
                            values.add(value == null ? null : value + hours.offset(column, value, result));
                        }
                        sink.write(values);
                        progress.row(target);
                    }
                    sink.finish();
                }
                connection.close();
            } finally {
                // Closing a result that is half read would read the rest.
                connection.abort(Runnable::run);
            }
            publish(draft, real);
            return rows;
        }
    }

    private static ResultSet stream(Connection connection, String sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        if (statement.getParameterMetaData().getParameterCount() > 0) {
            throw new Failure("The query has a ?, and an export has no value to put there");
        }
        statement.setFetchSize(Integer.MIN_VALUE);
        try {
            return statement.executeQuery();
        } catch (SQLException failure) {
            if (failure.getErrorCode() == 0 && Failure.reason(failure).contains("executeQuery")) {
                throw new Failure("-e must be a query that returns rows", failure);
            }
            throw failure;
        }
    }

    private RowSink sink(FileFormat chosen, Scratch scratch, Path draft, boolean gzip, List<ResultColumn> columns)
            throws IOException, SQLException {
        return switch (chosen) {
            case CSV, TSV -> new CsvSink(open(draft, gzip), chosen == FileFormat.CSV ? ',' : '\t', columns, verbatim);
            case JSONL, JSON -> new JsonSink(open(draft, gzip), chosen == FileFormat.JSON, columns);
            case PARQUET -> new ParquetSink(DuckDb.open(scratch), scratch, draft, columns, "zstd");
        };
    }

    private static OutputStream open(Path file, boolean gzip) throws IOException {
        OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
        return gzip ? new GZIPOutputStream(out) : out;
    }

    /** A file that is replaced keeps its permissions. */
    private static void publish(Path draft, Path target) throws IOException {
        try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
        if (Files.exists(target)
                && target.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    }
}
