package dev.varve.api.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bridge to Kafka's client, which is on a class loader of its own. A call fails with {@link ErrorCode#SOURCE_UNREACHABLE} if it may succeed
 * later, and with {@link ErrorCode#SOURCE_REFUSED} if someone must act first.
 */
public interface KafkaClient {
    Topic open(KafkaSource source);

    /** A topic.
     *
     * @param id tells the topic from a later one of its name; empty if the broker gives none */
    record Description(String id, int partitions) {}

    /** A place in a partition, as a user names it. */
    sealed interface Start {
        record Beginning() implements Start {}

        record End() implements Start {}

        /** The first message from then on, or else the end. */
        record Time(Instant at) implements Start {}

        record Offset(long offset) implements Start {}
    }

    /** A message.
     *
     * @param value null for a tombstone */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Message(int partition, long offset, long sentMillis, byte @Nullable [] value) {}

    /** The offset that will be read next, and the one after the last committed message. */
    record Position(long next, long end) {}

    /** One thread at a time uses it. Interrupting that thread ends a call. */
    interface Topic extends AutoCloseable {
        Description describe();

        /** By partition. */
        Map<Integer, Long> offsets(Map<Integer, Start> starts);

        /** Reads these partitions too, from some offsets. */
        void follow(Map<Integer, Long> offsets);

        /** Committed messages, in the order of each partition. Fails if the broker no longer has the next one. */
        List<Message> poll(Duration wait);

        /** Of the partitions that it follows. */
        Map<Integer, Position> positions();

        /** Tells the consumer group of the offsets to read next, without waiting. Nothing depends on it. */
        void report(Map<Integer, Long> offsets);

        @Override
        void close();
    }
}
