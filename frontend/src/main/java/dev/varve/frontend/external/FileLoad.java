package dev.varve.frontend.external;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.type.Value;
import dev.varve.client.Failure;
import dev.varve.client.FileFormat;
import dev.varve.frontend.base.config.Options;
import dev.varve.frontend.write.Pending;
import dev.varve.frontend.write.Tally;
import dev.varve.frontend.write.bulk.BulkLoad;
import dev.varve.frontend.write.bulk.BulkLoads;
import dev.varve.frontend.write.bulk.BulkRequest;
import dev.varve.frontend.write.bulk.Format;
import dev.varve.frontend.write.bulk.LoadOptions;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Mapping;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows of outside files into tables, as Stream Loads of them would. Files that follow each other share a load while they are
 * read alike. A copy of a file in S3 goes as soon as it has been read.
 */
public final class FileLoad implements AutoCloseable {
    /**
     * Some files, and how they are read.
     *
     * @param options as a Stream Load's headers, where the format may also be parquet, or left to each file's extension
     * @param fromPath the fields that folders give
     */
    public record Part(Table table, List<ExternalFile> files, Options options, List<String> fromPath) {}

    private final BulkLoads loads;
    private final Consumer<Pending> discard;
    private final FileWork work;
    private final WriteContext context;
    private final Tally tally;
    private final List<Pending> written = new ArrayList<>();
    private @Nullable String label;
    private @Nullable BulkLoad open;
    /** What the files of the open load have in common. */
    private @Nullable Likeness likeness;

    private record Likeness(Format format, List<String> fields, List<Value> folders) {}

    /** {@code discard} takes back what was written, if it is closed without {@link #finish}. */
    public FileLoad(
            String label,
            BulkLoads loads,
            Consumer<Pending> discard,
            FileWork work,
            WriteContext context,
            Tally tally) {
        this.label = label;
        this.loads = loads;
        this.discard = discard;
        this.work = work;
        this.context = context;
        this.tally = tally;
    }

    public void write(Part part) {
        for (ExternalFile file : part.files()) {
            Path copy = work.temporary();
            Path local = file.place().fetch(file, copy);
            try {
                work.explained(() -> read(part, file, local));
                file.place().confirm(file);
                work.forget(copy);
            } catch (VarveException failure) {
                context.cancellation().check();
                throw failure.getMessage().contains(file.url())
                                || failure.code().kind() != ErrorCode.Kind.USER
                                || failure.code() == ErrorCode.CONFLICT
                        ? failure
                        : failure.code().error(failure.getMessage() + " (in " + file.url() + ")", failure);
            }
        }
        endLoad();
    }

    private ExternalFile read(Part part, ExternalFile file, Path local) {
        String format = part.options()
                .text("format")
                .map(name -> name.toLowerCase(Locale.ROOT))
                .orElseGet(() -> formatOf(file));
        boolean parquet = format.equals("parquet");
        Options options = Delimiters.withUsualLineEnd(names -> names[0].equals("format")
                ? Optional.of(parquet ? "csv" : format)
                : part.options().text(names));
        BulkRequest request = new LoadOptions(options, work.planner()).request(part.table());
        List<String> listed = request.mapping().fields();
        List<String> fields = !listed.isEmpty() || (part.fromPath().isEmpty() && !parquet)
                ? listed
                : part.table().schema().visibleColumns().stream()
                        .map(Column::name)
                        .filter(name -> part.fromPath().stream().noneMatch(name::equalsIgnoreCase))
                        .toList();
        if (parquet && file.size() > 0) {
            return work.inTurn(() -> {
                try (ParquetLines lines = new ParquetLines(file, local, work.scratch())) {
                    List<String> present = listed.isEmpty()
                            ? fields.stream().filter(lines::has).toList()
                            : listed;
                    if (present.isEmpty()) {
                        throw ErrorCode.UNKNOWN_COLUMN.error("The file has none of the table's columns");
                    }
                    lines.select(present);
                    loadFor(request, ParquetLines.FORMAT, present, part, file).add(lines);
                    return file;
                }
            });
        }
        BulkLoad load = loadFor(request, request.format(), fields, part, file);
        Compression compression = file.size() == 0
                ? Compression.NONE
                : options.text("compress_type", "compression")
                        .flatMap(name -> Compression.named(name.toLowerCase(Locale.ROOT)))
                        .orElseGet(() -> Compression.ofFile(file.path()));
        try (InputStream bytes = compression.open(local, context.cancellation())) {
            load.add(bytes);
            return file;
        } catch (IOException failure) {
            throw new Failure("Cannot read " + file.url() + ": " + Failure.reason(failure), failure);
        }
    }

    private static String formatOf(ExternalFile file) {
        return switch (FileLayout.formatOf(file.path()).orElse(FileFormat.CSV)) {
            case PARQUET -> "parquet";
            case JSON, JSONL -> "json";
            case CSV, TSV ->
                file.path().matches("(?is).*\\.(orc|avro)")
                        ? file.path().substring(file.path().lastIndexOf('.') + 1)
                        : "csv";
        };
    }

    private BulkLoad loadFor(BulkRequest request, Format format, List<String> fields, Part part, ExternalFile file) {
        List<Value> folders = part.fromPath().stream()
                .map(name -> FolderColumns.required(file, name))
                .toList();
        Likeness wanted = new Likeness(format, fields, folders);
        if (open != null && wanted.equals(likeness)) {
            return open;
        }
        endLoad();
        Mapping mapping = new Mapping(
                fields,
                Stream.concat(
                                IntStream.range(0, folders.size())
                                        .mapToObj(i -> new Mapping.Derived(
                                                part.fromPath().get(i), new Expression.Literal(folders.get(i)))),
                                request.mapping().derived().stream())
                        .toList(),
                request.mapping().where());
        BulkLoad load = loads.open(
                new BulkRequest(
                        request.table(),
                        request.partitions(),
                        label,
                        format,
                        mapping,
                        request.keeps(),
                        request.condition(),
                        request.skipsBadRows()),
                context,
                tally);
        open = load;
        likeness = wanted;
        // The first load holds the label for all.
        label = null;
        return load;
    }

    private void endLoad() {
        try (BulkLoad load = open) {
            open = null;
            if (load != null) {
                written.addAll(load.finish());
            }
        }
    }

    /** The caller must commit or discard what this returns. */
    public List<Pending> finish() {
        List<Pending> all = List.copyOf(written);
        written.clear();
        return all;
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
        }
        written.forEach(discard);
    }
}
