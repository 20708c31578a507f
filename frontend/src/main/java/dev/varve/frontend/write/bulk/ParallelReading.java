package dev.varve.frontend.write.bulk;

import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.base.Futures;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.ObjIntConsumer;

/**
 * Reads a file on several cores. Workers each turn a stretch of it into batches, on the guess that it begins with a record.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>Results are taken in the file's order. A stretch counts only if every one before it was read to its end, outside any quote, which
 *       proves the guess.
 *   <li>A worker reports nothing about the file. A stretch with a bad row is read again by the load's own thread, which knows its line and row
 *       numbers. From one that cannot be read alone, that thread reads all the rest. So rows, counts and errors are those of reading in order.
 *   <li>At most two stretches for each core are held, and a stretch's batches are bounded by its length.
 * </ul>
 */
final class ParallelReading implements AutoCloseable {
    static final int STRETCH_BYTES = 512 << 10;

    private static final int MOST_GROWTH = 32;
    private static final int MOST_HELD = 2 * Math.min(16, Runtime.getRuntime().availableProcessors());

    /** The load, as its own thread sees it. */
    interface Load {
        /** The records of some text that follows so many lines. Any thread may ask. */
        Records records(InputStream text, long linesBefore) throws IOException;

        /** A writer for a worker, which the caller closes. */
        RowWriter newWriter(ObjIntConsumer<ByteString> batches);

        /** Reads some records to their end. */
        void read(Records records) throws IOException;

        /** Takes a batch of good rows, which come after all that it has read. */
        void add(ByteString batch, int rows);
    }

    private sealed interface Outcome {}

    private record Batch(ByteString bytes, int rows) {}

    private record Converted(List<Batch> batches, long lines) implements Outcome {}

    private enum Trouble implements Outcome {
        IN_ITS_ROWS,
        UNREADABLE
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Begun(byte[] text, CompletableFuture<Outcome> outcome) {}

    private final Load load;
    private final Format format;
    private final int fields;
    private final Executor threads;
    private final Deque<Begun> begun = new ArrayDeque<>();
    private final Queue<Worker> idle = new ConcurrentLinkedQueue<>();
    private long lines;

    ParallelReading(Load load, Format format, int fields, Executor threads) {
        this.load = load;
        this.format = format;
        this.fields = fields;
        this.threads = threads;
    }

    void read(Stretches stretches, long linesBefore) throws IOException {
        lines = linesBefore;
        boolean more = true;
        for (boolean first = linesBefore == 0; more || !begun.isEmpty(); first = false) {
            byte[] text = more ? stretches.next() : null;
            more = text != null;
            if (text != null) {
                boolean atStart = first;
                begun.add(new Begun(text, CompletableFuture.supplyAsync(() -> convert(text, atStart), threads)));
            }
            if (!begun.isEmpty() && (!more || begun.size() == MOST_HELD) && !takeFirst()) {
                break;
            }
        }
        List<InputStream> rest = new ArrayList<>();
        begun.forEach(stretch -> rest.add(new ByteArrayInputStream(stretch.text())));
        rest.add(stretches.rest());
        load.read(load.records(new SequenceInputStream(Collections.enumeration(rest)), lines));
    }

    /** False if the stretch cannot be read alone. */
    private boolean takeFirst() throws IOException {
        Outcome outcome = Futures.get(begun.element().outcome());
        if (outcome == Trouble.UNREADABLE) {
            return false;
        }
        byte[] text = begun.remove().text();
        if (outcome instanceof Converted converted) {
            converted.batches().forEach(batch -> load.add(batch.bytes(), batch.rows()));
            lines += converted.lines();
        } else {
            Records records = load.records(new ByteArrayInputStream(text), lines);
            load.read(records);
            lines = records.lines();
        }
        return true;
    }

    private Outcome convert(byte[] text, boolean atStart) {
        Worker worker = Objects.requireNonNullElseGet(idle.poll(), Worker::new);
        try {
            boolean skips = atStart && format instanceof Format.Delimited delimited && delimited.skipLines() > 0;
            Optional<Records> plain = !skips && format instanceof Format.Delimited delimited
                    ? PlainLines.of(text, delimited, fields)
                    : Optional.empty();
            // A worker needs only to know whether any line came before.
            int before = atStart || plain.isPresent() ? 0 : 1;
            return worker.convert(
                    plain.isPresent() ? plain.get() : load.records(new ByteArrayInputStream(text), before),
                    before,
                    (long) MOST_GROWTH * STRETCH_BYTES);
        } catch (IOException | VarveException unreadable) {
            return Trouble.UNREADABLE;
        } finally {
            idle.add(worker);
        }
    }

    private final class Worker {
        private final List<Batch> batches = new ArrayList<>();
        private long bytes;
        private final RowWriter writer = load.newWriter((batch, rows) -> {
            batches.add(new Batch(batch, rows));
            bytes += batch.size();
        });

        Outcome convert(Records records, int linesBefore, long mostBytes) throws IOException {
            writer.discard();
            batches.clear();
            bytes = 0;
            boolean good = true;
            boolean any = false;
            for (Fields record = records.next(); record != null; record = records.next()) {
                // A flaw may be a record that the stretch cuts in two.
                if (record.flaw() != null) {
                    return Trouble.UNREADABLE;
                }
                any = true;
                good = good
                        && bytes <= mostBytes
                        && record.count() == record.expected()
                        && writer.write(record, RowWriter.Computed.NOTHING, 0) == null;
            }
            if (!any) {
                // The lines to skip may go on.
                return Trouble.UNREADABLE;
            } else if (!good) {
                return Trouble.IN_ITS_ROWS;
            }
            writer.flush();
            return new Converted(List.copyOf(batches), records.lines() - linesBefore);
        }
    }

    /** Waits for the workers. */
    @Override
    public void close() {
        begun.forEach(stretch ->
                stretch.outcome().exceptionally(failure -> Trouble.UNREADABLE).join());
        idle.forEach(worker -> worker.writer.close());
    }
}
