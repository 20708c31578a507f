package dev.varve.frontend.catalog.userjob;

import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition.Property;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/**
 * The task of loading a Kafka topic into a table. Its definition is kept as it was written.
 *
 * @param table the name that the table had when it was last written
 * @param properties those after PROPERTIES, with their names in lower case
 * @param source those after FROM KAFKA, likewise. They may hold secrets
 */
public record RoutineLoad(
        long tableId,
        String table,
        Map<Clause, String> clauses,
        List<Property> properties,
        List<Property> source,
        String comment,
        Progress progress)
        implements UserJob.Task {
    /** What a definition says before its properties, in the order in which it is printed. The catalog stores these names. */
    public enum Clause {
        MERGE_TYPE,
        COLUMN_SEPARATOR,
        ROW_SEPARATOR,
        COLUMNS,
        PRECEDING_FILTER,
        WHERE,
        PARTITIONS,
        TEMPORARY_PARTITIONS,
        DELETE_ON,
        SEQUENCE
    }

    /**
     * How far it has come.
     *
     * @param topicId tells the topic from a later one of its name; empty if the broker gives none
     * @param window what has been read since the count of bad messages last began
     */
    public record Progress(String topicId, SortedMap<Integer, Place> partitions, Counts total, Counts window) {
        public static final Progress NONE = new Progress("", Collections.emptySortedMap(), Counts.NONE, Counts.NONE);

        /** The offsets that were still to be read at the last look. */
        public long lag() {
            return partitions.values().stream().mapToLong(Place::lag).sum();
        }

        /** How long ago the last loaded message was sent, in the partition that is furthest behind. */
        public Duration lagAt(Instant now) {
            return Duration.ofMillis(partitions.values().stream()
                    .filter(place -> place.lag() > 0 && place.sentMillis() > 0)
                    .mapToLong(place -> now.toEpochMilli() - place.sentMillis())
                    .reduce(0, Math::max));
        }

        public Progress at(String topic, SortedMap<Integer, Place> places) {
            return new Progress(topic, places, total, window);
        }

        public Progress withNewWindow() {
            return new Progress(topicId, partitions, total, Counts.NONE);
        }

        public Progress plus(Counts more) {
            return new Progress(topicId, partitions, total.plus(more), window.plus(more));
        }
    }

    /**
     * Where the job stands in one of the topic's partitions.
     *
     * @param next the offset to read next
     * @param end the offset after the last committed message
     * @param sentMillis the time of the last loaded message, or 0
     */
    public record Place(long next, long end, long sentMillis) {
        public long lag() {
            return Math.max(0, end - next);
        }
    }

    public record Counts(
            long commits, long messages, long bytes, long loadedRows, long unselectedRows, long badMessages) {
        public static final Counts NONE = new Counts(0, 0, 0, 0, 0, 0);

        Counts plus(Counts more) {
            return new Counts(
                    commits + more.commits,
                    messages + more.messages,
                    bytes + more.bytes,
                    loadedRows + more.loadedRows,
                    unselectedRows + more.unselectedRows,
                    badMessages + more.badMessages);
        }
    }

    /** Its table, through renames and rewrites. */
    public Optional<Table> target(CatalogSnapshot snapshot, String database) {
        return snapshot.heirOf(tableId, database, table);
    }

    public RoutineLoad with(Table target, Progress next) {
        return new RoutineLoad(target.id(), target.name(), clauses, properties, source, comment, next);
    }

    @Override
    public String toString() {
        return "a routine load into " + table;
    }
}
