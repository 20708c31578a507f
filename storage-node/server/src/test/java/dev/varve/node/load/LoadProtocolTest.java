package dev.varve.node.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.ErrorCode;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.load.LoadSpec;
import dev.varve.api.load.ReceiverReport;
import dev.varve.api.load.Route;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.load.SinkReport;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import dev.varve.node.Tables;
import dev.varve.node.batch.Batches;
import dev.varve.node.batch.Longs;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.Test;

/** The real sinks and receivers under seeded schedules. A failure names its seed. */
class LoadProtocolTest {
    private static final int NODES = 3;
    private static final TableSchema SCHEMA = Tables.partitioned(KeyModel.DUPLICATE, DataType.BIGINT);

    @Test
    void storesEveryRowOnceWhateverBecomesOfMessages() {
        for (int seed = 0; seed < 2000; seed++) {
            try (Run run = new Run(seed)) {
                run.network.runUntilQuiet();
                assertThat(run.reports).as("seed %d", seed).allSatisfy(report -> assertThat(report)
                        .isCompleted());
                run.assertStoredOnce();
            }
        }
    }

    @Test
    void endsWholeOrLeavesNothingWhenANodeDies() {
        int failures = 0;
        for (int seed = 0; seed < 500; seed++) {
            try (Run run = new Run(seed)) {
                run.network.schedule(
                        Duration.ofMillis(run.random.nextInt(8000)), () -> run.dead.add(run.random.nextInt(NODES)));
                run.network.runUntilQuiet();
                assertThat(run.reports).as("seed %d", seed).allMatch(CompletableFuture::isDone);
                if (run.reports.stream().noneMatch(CompletableFuture::isCompletedExceptionally)) {
                    run.assertStoredOnce();
                } else {
                    failures++;
                    CompletableFuture<?>[] aborts = run.receivers.stream()
                            .map(receiver -> receiver.abort("load", ErrorCode.INTERRUPTED.error("aborted")))
                            .toArray(CompletableFuture<?>[]::new);
                    run.network.runUntilQuiet();
                    assertThat(CompletableFuture.allOf(aborts)).isCompleted();
                    assertThat(run.writers).as("seed %d", seed).allMatch(writer -> writer.rows.isEmpty());
                }
            }
        }
        assertThat(failures).isBetween(50, 450);
    }

    /** One load with a random number of instances, rows and initial partitions. Partition n holds n00 to n99. */
    private static final class Run implements AutoCloseable {
        final int seed;
        final Random random;
        final SimulatedNetwork network;
        final BufferAllocator allocator = new RootAllocator();
        final List<Receiver> receivers = new ArrayList<>();
        final List<MemoryWriter> writers = new ArrayList<>();
        final Set<Integer> dead = new HashSet<>();
        final List<Long> given = new ArrayList<>();
        final List<CompletableFuture<SinkReport>> reports = new ArrayList<>();

        Run(int seed) {
            this.seed = seed;
            random = new Random(seed);
            network = new SimulatedNetwork(random);
            for (int node = 0; node < NODES; node++) {
                receivers.add(new Receiver(node, network, load -> {
                    writers.add(new MemoryWriter(allocator));
                    return writers.get(writers.size() - 1);
                }));
            }
            Sinks sinks = new Sinks(
                    network,
                    allocator,
                    node -> network.reach(receivers.get(node), () -> !dead.contains(node)),
                    (load, values) -> network.call(() -> CompletableFuture.completedFuture(values.stream()
                            .map(value -> route(((Value.Int) value.get(0)).value() / 100))
                            .toList())));
            LoadSpec load = new LoadSpec("load", 1, SCHEMA, 1 + random.nextInt(4), Set.of(), 0, Duration.ofMinutes(10));
            List<Route> initial = random.nextBoolean()
                    ? List.of(Route.dummy(0))
                    : LongStream.rangeClosed(0, random.nextInt(2))
                            .mapToObj(Run::route)
                            .toList();
            for (int instance = 0; instance < load.instances(); instance++) {
                SinkPlan.Batches source = new SinkPlan.Batches(Stream.generate(this::randomBatch)
                        .limit(random.nextInt(4))
                        .toList());
                SinkPlan plan = new SinkPlan(load, instance, initial, source);
                network.schedule(
                        Duration.ofMillis(random.nextInt(3000)),
                        () -> reports.add(sinks.run(plan, () -> new BatchSource(source, allocator))));
            }
        }

        static Route route(long partition) {
            Bounds bounds =
                    new Bounds.Range(Tuple.of(Value.of(partition * 100)), Tuple.of(Value.of(partition * 100 + 100)));
            return new Route(partition + 1, bounds, partition < NODES ? List.of((int) partition) : List.of(1, 2));
        }

        private ByteString randomBatch() {
            List<Long> values = random.longs(random.nextInt(4), 0, 400).boxed().toList();
            given.addAll(values);
            try (VectorSchemaRoot batch = Vectors.batch(
                    SCHEMA.types(),
                    values.stream().map(value -> List.of(Value.of(value))).toList(),
                    allocator)) {
                return Vectors.serialize(batch);
            }
        }

        void assertStoredOnce() {
            List<SinkReport> sinks =
                    reports.stream().map(CompletableFuture::join).toList();
            assertThat(writers.stream().flatMap(writer -> writer.rows.stream()))
                    .as("seed %d", seed)
                    .containsExactlyInAnyOrderElementsOf(given);
            assertThat(List.of(
                            sinks.stream().mapToLong(SinkReport::rowsAccepted).sum(),
                            sinks.stream().mapToLong(SinkReport::rowsRouted).sum(),
                            sinks.stream()
                                    .flatMap(sink -> sink.receivers().stream())
                                    .distinct()
                                    .mapToLong(ReceiverReport::rowsWritten)
                                    .sum()))
                    .as("seed %d", seed)
                    .containsOnly((long) given.size());
        }

        @Override
        public void close() {
            allocator.close();
        }
    }

    private static final class MemoryWriter implements RowsetWriter {
        final List<Long> rows = new ArrayList<>();
        private final BufferAllocator allocator;

        MemoryWriter(BufferAllocator allocator) {
            this.allocator = allocator;
        }

        @Override
        public void append(ByteString bytes) {
            try (VectorSchemaRoot batch = Batches.decode(bytes, allocator)) {
                IntStream.range(0, batch.getRowCount())
                        .mapToLong(new Longs(batch.getVector(0))::get)
                        .forEach(rows::add);
            }
        }

        @Override
        public Result finish() {
            return new Result(rows.size(), List.of());
        }

        @Override
        public void interrupt() {}

        @Override
        public void discard() {
            rows.clear();
        }
    }
}
