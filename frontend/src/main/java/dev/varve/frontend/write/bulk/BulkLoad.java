package dev.varve.frontend.write.bulk;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.client.InsertId;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.write.LoadRequest;
import dev.varve.frontend.write.StreamedLoad;
import dev.varve.frontend.write.Tally;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.rows.AutoNumbers;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Loads one file, whichever way it arrives: bytes become records, records checked rows, and rows go through the same sink as
 * an INSERT's. Memory holds a few batches, whatever the file's size. Making one checks all that can be checked without the file.
 */
public final class BulkLoad implements AutoCloseable {
    private final BulkRequest request;
    private final WriteContext context;
    private final Sources sources;
    private final Tally tally;
    private final StreamedLoad load;
    private final RowWriter writer;
    private final AutoNumbers numbers;
    private final @Nullable Expressions expressions;
    private final BulkLoads parts;
    private final Function<ObjIntConsumer<ByteString>, RowWriter> writers;

    /** Whether a row depends on no other, and on nothing that only one thread may use. */
    private final boolean rowsAreIndependent;

    /** The records so far. */
    private long number;

    BulkLoad(
            BulkRequest request,
            BulkLoads parts,
            WriteContext context,
            Tally tally,
            @Nullable Consumer<List<Value>> upsert) {
        this.request = request;
        this.parts = parts;
        this.context = context;
        this.tally = tally;
        sources = new Sources(request);
        expressions =
                sources.computes() ? new Expressions(sources, parts.planner, context, this::write, this::skip) : null;
        checkFormat();
        Table table = sources.table();
        numbers = new AutoNumbers(parts.catalog, table, context);
        String label = request.label();
        Omissions omissions = new Omissions(sources, request.keeps(), request.condition(), context);
        LoadRequest whole = new LoadRequest(
                table,
                request.partitions().isEmpty()
                        ? null
                        : table.named(request.partitions()).stream()
                                .map(Partition::bounds)
                                .toList(),
                LoadRequest.Replaces.NOTHING,
                label == null
                        ? null
                        : new Label(
                                context.view()
                                        .snapshot()
                                        .database(table.database())
                                        .id(),
                                label),
                Set.of(),
                List.of(),
                true,
                request.partitions().temporary(),
                false,
                request.condition());
        load = parts.loads.stream(whole, context.cancellation().signal());
        try {
            Destinations destinations = new Destinations(parts.catalog, whole);
            Sieve sieve = omissions.isPartial() ? null : Sieve.of(request, parts.commits, context, tally);
            writers = batches -> new RowWriter(
                    sources,
                    omissions,
                    destinations,
                    sieve,
                    this::checkMayDelete,
                    load,
                    batches,
                    numbers,
                    parts.allocator,
                    context.queries(),
                    upsert);
            writer = writers.apply(load::add);
            rowsAreIndependent = sieve == null
                    && upsert == null
                    && !sources.computes()
                    && !omissions.isPartial()
                    && table.schema().autoIncrement().isEmpty();
        } catch (RuntimeException refused) {
            load.close();
            throw refused;
        }
    }

    public InsertId insertId() {
        return numbers.insertId();
    }

    private void checkFormat() {
        if (request.format() instanceof Format.Delimited delimited) {
            DelimitedRecords.separator(delimited.dialect());
        } else if (request.format() instanceof Format.Json json
                && !json.paths().isEmpty()
                && (json.paths().size() > sources.fields().size()
                        || sources.marks().nextClearBit(json.paths().size())
                                < sources.fields().size())) {
            throw ErrorCode.VALUE_COUNT_MISMATCH.error(
                    "There are " + json.paths().size() + " jsonpaths for "
                            + (sources.fields().size() - sources.marks().cardinality()) + " fields");
        }
    }

    /** Fields go to columns by their places, so a line of names that has the columns in another order means a mistake. */
    private void checkNames(Fields line) {
        if (!request.mapping().fields().isEmpty() || line.count() != line.expected()) {
            return;
        }
        List<String> wanted = sources.fields().stream().map(Sources::fold).toList();
        List<String> names = IntStream.range(0, line.count())
                .mapToObj(field -> Sources.fold(line.text(field).strip()))
                .toList();
        if (!names.equals(wanted) && names.containsAll(wanted)) {
            throw ErrorCode.INVALID.error("Line " + line.line() + " names the table's columns in another order ("
                    + String.join(", ", names) + "). Fields are matched by position, so list the columns in the load");
        }
    }

    /** Connectors mark every row, so what a delete needs is asked only of a file that has one. */
    private void checkMayDelete() {
        context.view()
                .require(
                        new TableName(
                                request.table().database(), request.table().name()),
                        Privilege.DELETE);
    }

    /** Reads the file to its end. The caller must commit or discard what this returns. */
    public List<WrittenLoad> write(InputStream file) {
        read(file, 0);
        return finish();
    }

    /** Reads one of several files, each with its own header. {@link #finish} ends the load. */
    public void add(InputStream file) {
        number = 0;
        read(file, 0);
        if (expressions != null) {
            expressions.flush();
        }
    }

    /** For rows that come in messages, and not in one file. */
    public Messages messages() {
        return new Messages(this, request.format(), sources);
    }

    /** Reads some whole lines of the file. */
    void read(InputStream file, long linesBefore) {
        try {
            Reading reading = new Reading();
            InputStream text = BOMInputStream.builder().setInputStream(file).get();
            Optional<Stretches> stretches = rowsAreIndependent
                    ? Stretches.of(text, request.format(), ParallelReading.STRETCH_BYTES)
                    : Optional.empty();
            if (stretches.isEmpty()) {
                reading.read(reading.records(text, linesBefore));
            } else {
                try (ParallelReading parallel = new ParallelReading(
                        reading, request.format(), sources.fields().size(), parts.threads)) {
                    parallel.read(stretches.get(), linesBefore);
                }
            }
        } catch (IOException | UncheckedIOException broken) {
            throw ErrorCode.BAD_VALUE.error(
                    "Cannot read the file: "
                            + (broken instanceof UncheckedIOException unchecked ? unchecked.getCause() : broken),
                    broken);
        }
    }

    /** The caller must commit or discard what this returns. */
    public List<WrittenLoad> finish() {
        if (expressions != null) {
            expressions.flush();
        }
        writer.flush();
        return load.finish();
    }

    private final class Reading implements ParallelReading.Load {
        @Override
        public Records records(InputStream text, long linesBefore) throws IOException {
            if (request.format() instanceof Format.Delimited delimited) {
                return new DelimitedRecords(
                        text, delimited, sources.fields().size(), BulkLoad.this::checkNames, linesBefore);
            }
            return request.format() instanceof Format.Json json
                    ? new JsonRecords(text, json, sources.fields(), sources.marks(), linesBefore)
                    : new ArrowRecords(text, sources.fields().size());
        }

        @Override
        public RowWriter newWriter(ObjIntConsumer<ByteString> batches) {
            return writers.apply(batches);
        }

        @Override
        public void read(Records records) throws IOException {
            for (Fields fields = records.next(); fields != null; fields = records.next()) {
                take(fields);
            }
        }

        @Override
        public void add(ByteString batch, int rows) {
            context.cancellation().check();
            writer.flush();
            load.add(batch, rows);
            number += rows;
            tally.countLoaded(rows);
        }
    }

    void take(Fields fields) {
        if (++number % 1024 == 0) {
            context.cancellation().check();
        }
        VarveException flaw = fields.flaw();
        if (flaw != null) {
            skip(flaw, fields.line());
        } else if (fields.count() != fields.expected()) {
            skip(
                    (fields.count() < fields.expected() ? ErrorCode.TOO_FEW_FIELDS : ErrorCode.TOO_MANY_FIELDS)
                            .error("Row " + number + " (line " + fields.line() + ") has " + fields.count()
                                    + " fields, not " + fields.expected()
                                    + (fields.count() == 1 ? "; check the separator" : "")),
                    fields.line());
        } else if (expressions == null) {
            write(fields, RowWriter.Computed.NOTHING, number);
        } else {
            expressions.add(fields, number);
        }
    }

    private void write(Fields fields, RowWriter.@Nullable Computed computed, long row) {
        if (computed == null) {
            tally.countUnselected();
            return;
        }
        VarveException bad = writer.write(fields, computed, row);
        if (bad == null) {
            tally.countLoaded(1);
        } else {
            skip(bad, fields.line());
        }
    }

    void skip(VarveException bad, long line) {
        tally.countBad(bad, line);
        if (!request.skipsBadRows()) {
            throw bad;
        }
    }

    @Override
    public void close() {
        writer.close();
        load.close();
    }
}
