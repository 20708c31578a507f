package dev.varve.kafka;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.kafka.KafkaClient;
import dev.varve.api.kafka.KafkaClient.Description;
import dev.varve.api.kafka.KafkaClient.Message;
import dev.varve.api.kafka.KafkaClient.Position;
import dev.varve.api.kafka.KafkaClient.Start;
import dev.varve.api.kafka.KafkaSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;

/** A topic, with a consumer that is assigned its partitions and joins no group. */
final class OpenTopic implements KafkaClient.Topic {
    private final KafkaSource source;
    private final Admin admin;
    private final Map<Integer, Position> positions = new HashMap<>();
    private @Nullable Consumer<byte[], byte[]> consumer;

    OpenTopic(KafkaSource source) {
        this.source = source;
        admin = call(() -> Admin.create(ClientSettings.ofAdmin(source)));
    }

    @Override
    public Description describe() {
        TopicDescription topic = call(() -> admin.describeTopics(List.of(source.topic()))
                .allTopicNames()
                .get()
                .get(source.topic()));
        return new Description(
                topic.topicId() == null || topic.topicId().equals(Uuid.ZERO_UUID)
                        ? ""
                        : topic.topicId().toString(),
                topic.partitions().size());
    }

    @Override
    public Map<Integer, Long> offsets(Map<Integer, Start> starts) {
        Map<Integer, Long> found = new HashMap<>();
        Map<TopicPartition, OffsetSpec> asked = new HashMap<>();
        starts.forEach((partition, start) -> {
            if (start instanceof Start.Offset exact) {
                found.put(partition, exact.offset());
            } else {
                asked.put(
                        partition(partition),
                        start instanceof Start.Time time
                                ? OffsetSpec.forTimestamp(time.at().toEpochMilli())
                                : start instanceof Start.End ? OffsetSpec.latest() : OffsetSpec.earliest());
            }
        });
        // The ends are taken first, so that no message falls between them and a search by time that finds none.
        Map<TopicPartition, ListOffsetsResultInfo> ends =
                list(asked.keySet().stream().collect(Collectors.toMap(each -> each, each -> OffsetSpec.latest())));
        list(asked)
                .forEach((partition, answer) -> found.put(
                        partition.partition(),
                        (answer.offset() >= 0 ? answer : requireNonNull(ends.get(partition))).offset()));
        return found;
    }

    private Map<TopicPartition, ListOffsetsResultInfo> list(Map<TopicPartition, OffsetSpec> asked) {
        return call(() -> admin.listOffsets(asked, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                .all()
                .get());
    }

    @Override
    public void follow(Map<Integer, Long> offsets) {
        offsets.forEach((partition, offset) -> positions.put(partition, new Position(offset, offset)));
        call(() -> {
            consumer().assign(positions.keySet().stream().map(this::partition).toList());
            offsets.forEach((partition, offset) -> consumer().seek(partition(partition), offset));
            return true;
        });
    }

    @Override
    public List<Message> poll(Duration wait) {
        ConsumerRecords<byte[], byte[]> records = call(() -> consumer().poll(wait));
        List<Message> messages = new ArrayList<>(records.count());
        for (ConsumerRecord<byte[], byte[]> record : records) {
            messages.add(new Message(record.partition(), record.offset(), record.timestamp(), record.value()));
        }
        return messages;
    }

    /** The consumer's own position also passes the markers of transactions, and aborted messages. */
    @Override
    public Map<Integer, Position> positions() {
        return call(() -> {
            positions.replaceAll((partition, before) -> {
                long next = consumer().position(partition(partition));
                return new Position(
                        next,
                        Math.max(
                                next
                                        + consumer()
                                                .currentLag(partition(partition))
                                                .orElse(0),
                                before.end()));
            });
            return Map.copyOf(positions);
        });
    }

    @Override
    public void report(Map<Integer, Long> offsets) {
        if (source.group() != null) {
            call(() -> {
                consumer()
                        .commitAsync(
                                offsets.entrySet().stream()
                                        .collect(Collectors.toMap(
                                                each -> partition(each.getKey()),
                                                each -> new OffsetAndMetadata(each.getValue()))),
                                (reported, failure) -> {});
                return true;
            });
        }
    }

    private Consumer<byte[], byte[]> consumer() {
        if (consumer == null) {
            consumer = new KafkaConsumer<>(
                    ClientSettings.ofConsumer(source), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }
        return consumer;
    }

    private TopicPartition partition(int number) {
        return new TopicPartition(source.topic(), number);
    }

    /** Kafka and JAAS find their own classes through the thread's class loader. */
    private <T> T call(Callable<T> call) {
        Thread thread = Thread.currentThread();
        ClassLoader outer = thread.getContextClassLoader();
        thread.setContextClassLoader(OpenTopic.class.getClassLoader());
        try {
            return call.call();
        } catch (InterruptedException | InterruptException stopped) {
            thread.interrupt();
            throw ErrorCode.INTERRUPTED.error("Query execution was interrupted", stopped);
        } catch (Exception failure) {
            throw translated(
                    failure instanceof ExecutionException && failure.getCause() != null ? failure.getCause() : failure);
        } finally {
            thread.setContextClassLoader(outer);
        }
    }

    private VarveException translated(Throwable failure) {
        String subject = "topic '" + source.topic() + "' at " + source.brokers();
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        if (failure instanceof OffsetOutOfRangeException lost) {
            return ErrorCode.SOURCE_REFUSED.error(
                    "Offset out of range: " + subject + " no longer has "
                            + lost.offsetOutOfRangePartitions().entrySet().stream()
                                    .map(each -> "offset " + each.getValue() + " of partition "
                                            + each.getKey().partition())
                                    .sorted()
                                    .collect(Collectors.joining(", "))
                            + ". Say where to go on with ALTER ROUTINE LOAD, kafka_partitions and kafka_offsets",
                    failure);
        } else if (failure instanceof UnknownTopicOrPartitionException) {
            return ErrorCode.SOURCE_UNREACHABLE.error("There is no " + subject, failure);
        } else if (failure instanceof RetriableException) {
            return ErrorCode.SOURCE_UNREACHABLE.error(
                    "No broker answers for " + subject + "; check the address and property.security.protocol", failure);
        }
        // A broker's name may be unknown for a while, as when its container starts again.
        boolean unresolved = String.valueOf(root.getMessage()).startsWith("No resolvable bootstrap");
        return (unresolved ? ErrorCode.SOURCE_UNREACHABLE : ErrorCode.SOURCE_REFUSED)
                .error(
                        "Cannot read " + subject + ": " + failure.getMessage()
                                + (root.equals(failure) ? "" : ": " + root.getMessage()),
                        failure);
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            admin.close(Duration.ZERO);
            if (consumer != null) {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
