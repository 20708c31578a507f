package dev.varve.frontend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.ErrorCode;
import dev.varve.api.kafka.KafkaClient;
import dev.varve.api.kafka.KafkaSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Message;
import org.jspecify.annotations.Nullable;

/** One topic in memory, which can be out of reach, lose its first messages, or be made again. */
public final class FakeKafka implements KafkaClient {
    private final List<List<byte @Nullable []>> partitions = new ArrayList<>();
    private int generation;
    private long firstKept;
    private boolean down;

    public FakeKafka(int count) {
        IntStream.range(0, count).forEach(i -> addPartition());
    }

    public synchronized void addPartition() {
        partitions.add(new ArrayList<>());
    }

    /** They all arrive at once. */
    public synchronized void send(int partition, @Nullable String... messages) {
        Stream.of(messages)
                .forEach(message -> partitions.get(partition).add(message == null ? null : message.getBytes(UTF_8)));
    }

    public synchronized void send(int partition, byte[] message) {
        partitions.get(partition).add(message);
    }

    public synchronized void setDown(boolean isDown) {
        down = isDown;
    }

    public synchronized void loseBefore(long offset) {
        firstKept = offset;
    }

    public synchronized void makeAgain() {
        generation++;
        partitions.forEach(List::clear);
    }

    @Override
    public Topic open(KafkaSource source) {
        return new Reader();
    }

    private final class Reader implements Topic {
        private final Map<Integer, Long> next = new TreeMap<>();

        @Override
        public Description describe() {
            synchronized (FakeKafka.this) {
                if (down) {
                    throw ErrorCode.SOURCE_UNREACHABLE.error("No broker answers");
                }
                return new Description("topic" + generation, partitions.size());
            }
        }

        @Override
        public Map<Integer, Long> offsets(Map<Integer, Start> starts) {
            synchronized (FakeKafka.this) {
                return starts.entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                each -> each.getValue() instanceof Start.Offset exact
                                        ? exact.offset()
                                        : each.getValue() instanceof Start.Beginning
                                                ? firstKept
                                                : partitions.get(each.getKey()).size()));
            }
        }

        @Override
        public void follow(Map<Integer, Long> offsets) {
            next.putAll(offsets);
        }

        @Override
        public List<Message> poll(Duration wait) {
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
            if (Thread.currentThread().isInterrupted()) {
                throw ErrorCode.INTERRUPTED.error("interrupted");
            }
            List<Message> messages = new ArrayList<>();
            synchronized (FakeKafka.this) {
                next.replaceAll((partition, from) -> {
                    if (from < firstKept) {
                        throw ErrorCode.SOURCE_REFUSED.error("Offset out of range");
                    }
                    List<byte @Nullable []> all = partitions.get(partition);
                    LongStream.range(from, all.size())
                            .forEach(offset -> messages.add(new Message(partition, offset, 1, all.get((int) offset))));
                    return Math.max(from, all.size());
                });
            }
            return messages;
        }

        @Override
        public Map<Integer, Position> positions() {
            return next.entrySet().stream()
                    .collect(Collectors.toMap(
                            Map.Entry::getKey, each -> new Position(each.getValue(), each.getValue())));
        }

        @Override
        public void report(Map<Integer, Long> offsets) {}

        @Override
        public void close() {}
    }
}
