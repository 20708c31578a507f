package dev.varve.frontend.job.routine;

import static java.util.Objects.requireNonNull;

import dev.varve.api.kafka.KafkaClient.Message;
import dev.varve.api.kafka.KafkaClient.Position;
import dev.varve.frontend.catalog.userjob.RoutineLoad.Place;
import dev.varve.frontend.catalog.userjob.RoutineLoad.Progress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The messages that one round has fetched.
 *
 * @param before where the partitions stood that the round has found new
 * @param after where every partition stands behind the last message
 */
record Batch(String topicId, List<Message> messages, Map<Integer, Long> before, Map<Integer, Position> after) {
    /** The progress once the messages from one place up to another have been loaded. */
    Progress progress(Progress earlier, int from, int to) {
        SortedMap<Integer, Place> places = new TreeMap<>(earlier.partitions());
        before.forEach((partition, offset) -> places.putIfAbsent(partition, new Place(offset, offset, 0)));
        Map<Integer, Message> last = new HashMap<>();
        for (int i = to - 1; i >= from; i--) {
            // A partition's messages come in runs.
            if (i == to - 1
                    || messages.get(i).partition() != messages.get(i + 1).partition()) {
                last.putIfAbsent(messages.get(i).partition(), messages.get(i));
            }
        }
        after.forEach((partition, position) -> {
            Place old = requireNonNull(places.get(partition));
            Message loaded = last.get(partition);
            long next = to == messages.size() ? position.next() : loaded == null ? old.next() : loaded.offset() + 1;
            places.put(
                    partition,
                    new Place(
                            next,
                            position.end(),
                            loaded == null ? old.sentMillis() : Math.max(0, loaded.sentMillis())));
        });
        return earlier.at(topicId, places);
    }
}
