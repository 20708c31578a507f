package dev.varve.frontend.job.routine;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.kafka.KafkaClient.Message;
import dev.varve.api.type.ByteString;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.userjob.JobNote.BadMessage;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.RoutineLoad.Progress;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.user.Shift;
import dev.varve.frontend.job.user.Worker;
import dev.varve.frontend.write.Tally;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.frontend.write.bulk.BulkLoad;
import dev.varve.frontend.write.bulk.Messages;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.Table;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Loads a topic, a batch at a time.
 *
 * <p>Invariants:
 * <ul>
 *   <li>Each commit holds the rows of some messages, the offsets after them, and the bad ones among them.
 *   <li>Only the bad messages that the job tolerates are passed over, and one more. That one is the last of its commit, which pauses the job.
 *   <li>If rows fail a load as a whole, as a repeated key does, its halves are loaded one after the other, until the fault is one message's.
 * </ul>
 */
final class RoutineWorker implements Worker {
    private static final Set<ErrorCode> FAULTS_OF_ROWS = Set.of(
            ErrorCode.DUPLICATE_KEY,
            ErrorCode.NO_PARTITION_FOR_VALUE,
            ErrorCode.ROW_OUTSIDE_NAMED_PARTITIONS,
            ErrorCode.TOO_MANY_PARTITIONS,
            ErrorCode.OUT_OF_RANGE,
            ErrorCode.VALUE_OUT_OF_RANGE,
            ErrorCode.CHECK_VIOLATED,
            ErrorCode.NO_REFERENCED_ROW,
            ErrorCode.ROW_IS_REFERENCED,
            ErrorCode.BAD_VALUE,
            ErrorCode.BAD_TEMPORAL_VALUE,
            ErrorCode.INVALID);
    /** A place in a batch means nothing to whoever reads the cause. */
    private static final Pattern PLACE =
            Pattern.compile(" at (?:row|line) \\d+| \\d+ \\(line \\d+\\)| \\(line \\d+\\)$|(?<=\\()line \\d+, ");

    private final RoutineLoads server;
    private final Shift shift;
    private final RoutineOptions options;
    private final @Nullable AvroMessages avro;
    private final Fetcher fetcher;

    RoutineWorker(RoutineLoads server, Shift shift) {
        this.server = server;
        this.shift = shift;
        RoutineLoad load = (RoutineLoad) shift.job().task();
        options = new RoutineOptions(load, server.planner);
        KafkaOptions kafka = new KafkaOptions(load.source());
        avro = options.isAvro() ? new AvroMessages(kafka.registry()) : null;
        long mostBytes = options.batchBytes();
        RoutineLoads.authorize(
                shift.context(server.catalog.current(), shift.job().owner().timeZone())
                        .view());
        fetcher = new Fetcher(
                server.kafka().open(kafka.source(shift.job().name())),
                load.progress(),
                kafka.partitions().isEmpty(),
                options.mostMessages(),
                () -> Math.min(mostBytes, server.bytesOfBatch()));
        server.working.incrementAndGet();
    }

    private RoutineLoad task() {
        return (RoutineLoad) shift.job().task();
    }

    @Override
    public Duration step() {
        Batch batch = fetcher.take(shift.cancellation());
        Progress before = task().progress();
        load(batch, 0, batch.messages().size());
        if (!task().progress().equals(before)) {
            fetcher.report(task().progress());
        }
        return Duration.ZERO;
    }

    /** Loads the messages from one place of a batch up to another, unless the job pauses first. */
    private void load(Batch batch, int from, int to) {
        if (shift.job().state() != UserJob.State.RUNNING) {
            return;
        }
        int stop;
        try (Pins.Reader pin = server.catalog.pinCurrent()) {
            Slice slice = new Slice(batch, from, to, pin.state());
            try (BulkLoad load = server.open(options.request(slice.table), slice.context, slice.tally)) {
                stop = slice.load(load);
            }
        }
        if (stop < to) {
            load(batch, from, stop);
            load(batch, stop, to);
        }
    }

    /** One attempt to load some of a batch's messages. */
    private final class Slice {
        private final Batch batch;
        private final int from;
        private final int to;
        private final WriteContext context;
        private final Table table;
        /** The first fault of each bad message, by its place in the batch. */
        private final TreeMap<Integer, VarveException> bad = new TreeMap<>();

        private final Tally tally;

        Slice(Batch batch, int from, int to, CatalogState state) {
            this.batch = batch;
            this.from = from;
            this.to = to;
            context = shift.context(state, options.timeZone(shift.job().owner()));
            table = task().target(state.snapshot(), shift.database(state))
                    .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error("Table '" + task().table()
                            + "' was dropped. Recover it or make it again, and resume the job"));
            tally = new Tally((error, line) -> bad.putIfAbsent(from + (int) line - 1, error));
        }

        /** Returns its end if it has committed, and otherwise the place at which to cut it in two. */
        int load(BulkLoad load) {
            if (from == to) {
                Progress progress = batch.progress(task().progress(), from, to);
                if (!progress.equals(task().progress())
                        || !shift.job().status().reason().isEmpty()
                        || !table.name().equals(task().table())) {
                    shift.advance(shift.progressed(task().with(table, progress)), notes -> {});
                }
                return to;
            }
            try {
                List<WrittenLoad> written = write(load.messages());
                int end = bad.keySet().stream()
                        .skip(stillTolerated())
                        .findFirst()
                        .map(fatal -> fatal + 1)
                        .orElse(to);
                if (end < to) {
                    written.forEach(server.loads::discard);
                    return end;
                }
                commit(written, tally.loaded(), tally.unselected());
            } catch (VarveException failure) {
                if (!FAULTS_OF_ROWS.contains(failure.code())) {
                    throw failure;
                } else if (to - from > 1) {
                    return (from + to) >>> 1;
                }
                bad.put(from, failure);
                commit(List.of(), 0, 0);
            }
            return to;
        }

        private List<WrittenLoad> write(Messages sink) {
            Debezium debezium = options.isDebezium() ? new Debezium(table.schema()) : null;
            for (Message message : batch.messages().subList(from, to)) {
                byte[] value = message.value();
                if (value == null || value.length == 0) {
                    sink.add(() -> List.of());
                } else if (avro != null) {
                    sink.add(() ->
                            debezium == null ? List.of(avro.decode(value)) : debezium.rows(avro.decode(value), true));
                } else if (debezium != null) {
                    sink.add(() -> Messages.documents(value).stream()
                            .flatMap(change -> debezium.rows(change, false).stream())
                            .toList());
                } else {
                    sink.add(value);
                }
            }
            return sink.finish();
        }

        private RoutineLoad.Counts window() {
            RoutineLoad.Counts window = task().progress().window();
            return options.endsWindow(window) ? RoutineLoad.Counts.NONE : window;
        }

        /** It counts the whole rest of the batch, so that cutting the batch does not change it. */
        private long stillTolerated() {
            return Math.max(
                    0,
                    options.tolerated(window().messages() + batch.messages().size() - from) - window().badMessages());
        }

        private void commit(List<WrittenLoad> written, long loaded, long unselected) {
            Instant now = context.planning().now();
            long bytes = batch.messages().subList(from, to).stream()
                    .map(Message::value)
                    .mapToLong(value -> value == null ? 0 : value.length)
                    .sum();
            Progress moved = batch.progress(task().progress(), from, to);
            RoutineLoad next = task().with(
                            table,
                            (options.endsWindow(moved.window()) ? moved.withNewWindow() : moved)
                                    .plus(new RoutineLoad.Counts(1, to - from, bytes, loaded, unselected, bad.size())));
            List<BadMessage> notes = bad.entrySet().stream()
                    .skip(Math.max(0, bad.size() - BadMessage.MOST_KEPT))
                    .map(each -> note(batch.messages().get(each.getKey()), each.getValue(), now))
                    .toList();
            UserJob job = bad.size() <= stillTolerated()
                    ? shift.progressed(next)
                    : shift.job()
                            .advanced(
                                    new UserJob.Status(UserJob.State.PAUSED, now, reason(notes.get(notes.size() - 1))),
                                    next);
            shift.advance(
                    table,
                    written,
                    job,
                    jobs -> notes.forEach(note -> jobs.note(job.id(), note, BadMessage.MOST_KEPT)));
        }
    }

    private static BadMessage note(Message message, VarveException fault, Instant now) {
        byte[] value = requireNonNull(message.value());
        String cause = PLACE.matcher(fault.getMessage()).replaceAll("");
        return new BadMessage(
                now,
                message.partition(),
                message.offset(),
                fault.code().number(),
                cause.substring(0, Math.min(cause.length(), 1000)),
                ByteString.wrap(Arrays.copyOf(value, Math.min(value.length, BadMessage.LONGEST))));
    }

    private static String reason(BadMessage last) {
        return "More messages were bad than max_error_number or max_filter_ratio allows. The last is at offset "
                + last.offset() + " of partition " + last.partition() + ": " + last.cause();
    }

    @Override
    public void close() {
        server.working.decrementAndGet();
        fetcher.close();
    }
}
