package dev.varve.frontend.job.routine;

import dev.varve.api.ErrorCode;
import dev.varve.api.kafka.KafkaClient;
import dev.varve.api.kafka.KafkaClient.Message;
import dev.varve.api.kafka.KafkaClient.Start;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.Futures;
import dev.varve.frontend.catalog.userjob.RoutineLoad.Progress;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers a topic's next batch while the one before it is loaded. Only its own thread touches the topic.
 *
 * <p>A batch ends when it is full, or when it is wanted and its first message has waited for a moment, so that a trickle does not make a commit
 * for each message. The topic is looked at after each batch, so no message passes for one of an earlier topic with the same name.
 */
final class Fetcher implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);
    private static final long LINGER_NANOS = Duration.ofMillis(500).toNanos();
    private static final long IDLE_NANOS = Duration.ofSeconds(1).toNanos();
    /** What a message takes of the heap, beyond its bytes. */
    private static final int BYTES_PER_MESSAGE = 64;

    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("varve-kafka", true));
    private final KafkaClient.Topic topic;
    private final boolean takesNewPartitions;
    private final int mostMessages;
    private final LongSupplier mostBytes;
    private final Set<Integer> followed;
    private String topicId;
    private CompletableFuture<Batch> next;
    private volatile boolean wanted;
    private volatile @Nullable Map<Integer, Long> committed;

    /** Takes over the topic. */
    Fetcher(
            KafkaClient.Topic topic,
            Progress progress,
            boolean takesNewPartitions,
            int mostMessages,
            LongSupplier mostBytes) {
        this.topic = topic;
        this.takesNewPartitions = takesNewPartitions;
        this.mostMessages = mostMessages;
        this.mostBytes = mostBytes;
        topicId = progress.topicId();
        followed = new HashSet<>(progress.partitions().keySet());
        next = CompletableFuture.supplyAsync(
                () -> {
                    identified(topic.describe());
                    topic.follow(offsets(progress));
                    return gather();
                },
                thread);
    }

    Batch take(Cancellation cancellation) {
        wanted = true;
        Futures.get(CompletableFuture.anyOf(next, cancellation.signal().toCompletableFuture()));
        Batch batch = next.join();
        wanted = false;
        next = CompletableFuture.supplyAsync(this::gather, thread);
        return batch;
    }

    /** Has the consumer group told of stored progress. */
    void report(Progress progress) {
        committed = offsets(progress);
    }

    private static Map<Integer, Long> offsets(Progress progress) {
        return progress.partitions().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, each -> each.getValue().next()));
    }

    private Batch gather() {
        Optional.ofNullable(committed).ifPresent(topic::report);
        committed = null;
        List<Message> messages = new ArrayList<>();
        long bytes = 0;
        long deadline = System.nanoTime() + IDLE_NANOS;
        while (messages.size() < mostMessages
                && bytes < mostBytes.getAsLong()
                && !(wanted && System.nanoTime() - deadline >= 0)) {
            List<Message> more = topic.poll(POLL);
            deadline = messages.isEmpty() && !more.isEmpty() ? System.nanoTime() + LINGER_NANOS : deadline;
            for (Message message : more) {
                byte[] value = message.value();
                bytes += BYTES_PER_MESSAGE + (value == null ? 0 : value.length);
            }
            messages.addAll(more);
        }
        Map<Integer, Long> found = followNew(identified(topic.describe()));
        return new Batch(topicId, messages, found, topic.positions());
    }

    private KafkaClient.Description identified(KafkaClient.Description now) {
        if (!topicId.isEmpty() && !now.id().isEmpty() && !topicId.equals(now.id())) {
            throw ErrorCode.SOURCE_REFUSED.error(
                    "The topic was deleted and made again, or is on another cluster, so the job's offsets mean nothing. Say where to go on with ALTER ROUTINE LOAD and "
                            + KafkaOptions.DEFAULT_OFFSETS);
        }
        topicId = now.id().isEmpty() ? topicId : now.id();
        return now;
    }

    /** A partition that was added since the job began is read from its beginning. */
    private Map<Integer, Long> followNew(KafkaClient.Description now) {
        Map<Integer, Start> added = IntStream.range(0, takesNewPartitions ? now.partitions() : 0)
                .filter(partition -> !followed.contains(partition))
                .boxed()
                .collect(Collectors.toMap(partition -> partition, partition -> new Start.Beginning()));
        if (added.isEmpty()) {
            return Map.of();
        }
        Map<Integer, Long> offsets = topic.offsets(added);
        topic.follow(offsets);
        followed.addAll(offsets.keySet());
        return offsets;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            if (!thread.awaitTermination(1, TimeUnit.MINUTES)) {
                throw ErrorCode.INTERNAL.error("Kafka's client does not stop");
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        } finally {
            topic.close();
        }
    }
}
