package dev.varve.frontend.job.routine;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.kafka.KafkaClient;
import dev.varve.api.kafka.KafkaClient.Start;
import dev.varve.api.kafka.KafkaSource;
import dev.varve.frontend.base.Bridges;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.RoutineLoad.Place;
import dev.varve.frontend.catalog.userjob.RoutineLoad.Progress;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.user.Shift;
import dev.varve.frontend.job.user.Worker;
import dev.varve.frontend.write.Loads;
import dev.varve.frontend.write.Tally;
import dev.varve.frontend.write.bulk.BulkLoad;
import dev.varve.frontend.write.bulk.BulkLoads;
import dev.varve.frontend.write.bulk.BulkRequest;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the routine loads of a frontend share: Kafka's client, which is loaded when it is first needed, and the memory for batches. */
public final class RoutineLoads {
    /** A worker holds two batches, and a copy of one as text. Together they then take about a fifth of the heap. */
    private static final long BYTES_OF_ALL_BATCHES = Runtime.getRuntime().maxMemory() / 16;

    private static final long SMALLEST_BATCH = 256 << 10;
    private static final long LARGEST_BATCH = 64 << 20;

    final Catalog catalog;
    final Planner planner;
    final Loads loads;
    final AtomicInteger working = new AtomicInteger();
    private final BulkLoads files;
    private @Nullable KafkaClient kafka;

    public RoutineLoads(Catalog catalog, Planner planner, Loads loads, BulkLoads files) {
        this.catalog = catalog;
        this.planner = planner;
        this.loads = loads;
        this.files = files;
    }

    /** In place of the real client. */
    public synchronized void use(KafkaClient client) {
        kafka = client;
    }

    synchronized KafkaClient kafka() {
        if (kafka == null) {
            kafka = Bridges.load(KafkaClient.class, "kafka");
        }
        return kafka;
    }

    public Worker worker(Shift shift) {
        return new RoutineWorker(this, shift);
    }

    long bytesOfBatch() {
        return Math.max(SMALLEST_BATCH, Math.min(LARGEST_BATCH, BYTES_OF_ALL_BATCHES / Math.max(1, working.get())));
    }

    public static void authorize(CatalogView view) {
        view.access().require(Privilege.CREATE_ROUTINE_LOAD);
    }

    BulkLoad open(BulkRequest request, WriteContext context, Tally tally) {
        authorize(context.view());
        context.view()
                .require(
                        new TableName(
                                request.table().database(), request.table().name()),
                        Privilege.INSERT);
        return files.open(request, context, tally);
    }

    /**
     * Checks all of a definition, and gives it the offsets to go on from. It asks the brokers, so no message that is sent afterwards is missed.
     *
     * @param written the Kafka properties of this statement alone. Partitions for which they name no place keep their offsets
     */
    public RoutineLoad prepare(
            String name,
            UserJob.Owner owner,
            RoutineLoad load,
            List<Property> written,
            Table table,
            WriteContext context) {
        RoutineOptions options = new RoutineOptions(load, planner);
        options.check();
        open(options.request(table), context, new Tally()).close();
        KafkaOptions all = new KafkaOptions(load.source());
        if (options.isAvro()) {
            all.registry();
        }
        KafkaSource source = all.source(name);
        ZoneId zone = ZoneId.of(options.timeZone(owner));
        KafkaOptions given = new KafkaOptions(written);
        Map<Integer, Start> starts = new HashMap<>(given.namedStarts(zone));
        Optional<Start> fallback = load.progress().partitions().isEmpty()
                ? all.defaultStart(zone).or(() -> Optional.of(new Start.End()))
                : given.defaultStart(zone);
        if (starts.isEmpty() && fallback.isEmpty()) {
            if (!given.partitions().isEmpty()) {
                throw ErrorCode.INVALID.error(
                        "To change " + KafkaOptions.PARTITIONS + ", give their " + KafkaOptions.OFFSETS + " too");
            }
            return load;
        }
        try (KafkaClient.Topic topic = kafka().open(source)) {
            KafkaClient.Description now = topic.describe();
            List<Integer> read = all.partitions().isEmpty()
                    ? IntStream.range(0, now.partitions()).boxed().toList()
                    : all.partitions();
            // Where some offsets are named, a partition without one is newer than they are.
            Optional<Start> rest = starts.isEmpty() || given.defaultStart(zone).isPresent()
                    ? fallback
                    : fallback.map(unnamed -> new Start.Beginning());
            rest.ifPresent(start -> (given.partitions().isEmpty() ? read : given.partitions())
                    .forEach(partition -> starts.putIfAbsent(partition, start)));
            return load.with(table, moved(load.progress(), starts, source, now, topic));
        }
    }

    private static Progress moved(
            Progress progress,
            Map<Integer, Start> starts,
            KafkaSource source,
            KafkaClient.Description now,
            KafkaClient.Topic topic) {
        if (Collections.max(starts.keySet()) >= now.partitions()) {
            throw ErrorCode.INVALID.error("Topic '" + source.topic() + "' has no partition "
                    + Collections.max(starts.keySet()) + "; it has " + now.partitions());
        }
        boolean sameTopic = progress.topicId().isEmpty() || progress.topicId().equals(now.id());
        SortedMap<Integer, Place> places = new TreeMap<>(sameTopic ? progress.partitions() : Map.of());
        Map<Integer, Long> offsets = topic.offsets(starts);
        Map<Integer, Long> ends = topic.offsets(starts.keySet().stream()
                .collect(Collectors.toMap(partition -> partition, partition -> new Start.End())));
        offsets.forEach((partition, offset) -> {
            long end = requireNonNull(ends.get(partition));
            if (offset > end) {
                throw ErrorCode.INVALID.error("Partition " + partition + " of topic '" + source.topic()
                        + "' ends at offset " + end + ", before " + offset);
            }
            places.put(partition, new Place(offset, end, 0));
        });
        if (!sameTopic
                && progress.partitions().keySet().stream()
                        .anyMatch(partition -> partition < now.partitions() && !places.containsKey(partition))) {
            throw ErrorCode.INVALID.error("Topic '" + source.topic()
                    + "' was made again, so each of the job's partitions needs a new offset");
        }
        return progress.at(now.id(), places);
    }
}
