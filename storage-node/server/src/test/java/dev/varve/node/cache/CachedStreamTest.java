package dev.varve.node.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.varve.api.ErrorCode;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.ResultStream;
import dev.varve.api.query.Work;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.node.batch.Batches;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CachedStreamTest {
    private static final List<DataType> TYPES = List.of(DataType.BIGINT);
    private static final Fragment QUERY = new Fragment("SELECT 1", List.of(), TYPES, true);

    private final BufferAllocator allocator = new RootAllocator();
    private final ResultCache cache = new ResultCache(2 << 20);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger runs = new AtomicInteger();

    @AfterEach
    void nothingLeaks() {
        threads.shutdownNow();
        allocator.close();
    }

    /** Counts from zero, in batches of a thousand, once its gate opens. */
    private final class Counting implements ResultStream {
        final CompletableFuture<Boolean> gate = new CompletableFuture<>();
        private final int batches;
        private int sent;
        private VectorSchemaRoot batch;

        Counting(int batches) {
            this.batches = batches;
        }

        @Override
        public VectorSchemaRoot next() {
            runs.addAndGet(sent == 0 ? 1 : 0);
            if (!gate.join()) {
                throw ErrorCode.INTERRUPTED.error("interrupted");
            }
            close();
            if (sent < batches) {
                long first = 1000L * sent++;
                batch = VectorSchemaRoot.of(Batches.longs("c0", 1000, row -> first + row, allocator));
            }
            return batch;
        }

        @Override
        public Work work() {
            return Work.NONE;
        }

        @Override
        public void cancel() {
            gate.complete(false);
        }

        @Override
        public void close() {
            if (batch != null) {
                batch.close();
                batch = null;
            }
        }
    }

    private Counting open(int batches) {
        Counting source = new Counting(batches);
        source.gate.complete(true);
        return source;
    }

    private ResultStream stream(Counting source) {
        return new CachedStream(cache, QUERY, source, allocator);
    }

    /** How many rows it has. They must count from zero. */
    private static long count(ResultStream stream) {
        try (stream) {
            long rows = 0;
            for (VectorSchemaRoot batch = stream.next(); batch != null; batch = stream.next()) {
                assertThat(Vectors.row(batch, TYPES, 0)).containsExactly(Value.of(rows));
                rows += batch.getRowCount();
            }
            return rows;
        }
    }

    /** Starts reading on another thread, and returns once that thread has to wait. */
    private Future<Long> waiting(ResultStream stream) {
        CompletableFuture<Thread> reader = new CompletableFuture<>();
        Future<Long> rows = threads.submit(() -> {
            reader.complete(Thread.currentThread());
            return count(stream);
        });
        await().until(() -> reader.join().getState() == Thread.State.WAITING);
        return rows;
    }

    @Test
    void equalFragmentsThatArriveTogetherRunOnce() throws Exception {
        Counting slow = new Counting(2);
        Future<Long> first = waiting(stream(slow));
        Future<Long> second = waiting(stream(open(2)));
        slow.gate.complete(true);
        assertThat(List.of(first.get(), second.get())).containsOnly(2000L);
        assertThat(runs).hasValue(1);
    }

    @Test
    void cancellingOneLeavesTheOthers() throws Exception {
        ResultStream running = stream(new Counting(2));
        ResultStream impatient = stream(open(2));
        Future<Long> first = waiting(running);
        Future<Long> second = waiting(impatient);
        Future<Long> third = waiting(stream(open(2)));
        impatient.cancel();
        assertThatThrownBy(second::get).hasMessageContaining("interrupted");
        running.cancel();
        assertThatThrownBy(first::get).hasMessageContaining("interrupted");
        assertThat(third.get()).isEqualTo(2000);
    }

    @Test
    void aLargeResultPassesThroughWholeAndNobodyWaitsForItsReader() {
        try (ResultStream stalled = stream(open(200))) {
            assertThat(stalled.next()).isNotNull();
            assertThat(count(stream(open(200)))).isEqualTo(200_000);
        }
        assertThat(count(new CachedStream(new ResultCache(1 << 20), QUERY, open(200), allocator)))
                .isEqualTo(200_000);
        assertThat(cache.bytes()).isLessThan(1000);
    }

    @Test
    void theCacheStaysWithinItsBytes() {
        for (int i = 0; i < 20; i++) {
            count(new CachedStream(cache, new Fragment("SELECT " + i, List.of(), TYPES, true), open(50), allocator));
        }
        assertThat(cache.bytes()).isBetween(1L << 20, 2L << 20);
    }
}
