package dev.varve.frontend.catalog;

import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.pcollections.PSortedMap;

/** Adds to the partition history within one commit. */
final class EventEditor {
    private final Instant now;
    private final List<Edit> edits;
    private PSortedMap<Long, PartitionEvent> events;
    private PartitionEvent.Cause cause = new PartitionEvent.Cause("");

    EventEditor(PSortedMap<Long, PartitionEvent> events, Instant now, List<Edit> edits) {
        this.events = events;
        this.now = now;
        this.edits = edits;
    }

    PSortedMap<Long, PartitionEvent> current() {
        return events;
    }

    void because(PartitionEvent.Cause next) {
        cause = next;
    }

    /** The history of a temporary partition begins when it becomes an ordinary one. */
    void add(PartitionEvent.Action action, Table table, Partition partition) {
        add(action, table, partition, partition.totals().rows());
    }

    /** For some of its rows. */
    void add(PartitionEvent.Action action, Table table, Partition partition, long rows) {
        if (partition.temporary() || table.isStore()) {
            return;
        }
        add(
                action,
                table,
                table.isPartitioned() ? partition.name() : null,
                BoundsText.describe(partition.bounds(), table.schema()),
                rows,
                rows == partition.totals().rows()
                        ? partition.totals().bytes()
                        : (long) ((double) partition.totals().bytes()
                                * rows
                                / partition.totals().rows()));
    }

    void add(PartitionEvent.Action action, Table table) {
        add(
                action,
                table,
                null,
                "",
                table.partitions().rows(),
                table.partitions().bytes());
    }

    private void add(
            PartitionEvent.Action action,
            Table table,
            @Nullable String partition,
            String bounds,
            long rows,
            long bytes) {
        if (table.isStore()) {
            return;
        }
        PartitionEvent event = new PartitionEvent(
                events.isEmpty() ? 1 : events.lastKey() + 1,
                now,
                new PartitionEvent.Subject(table.id(), table.database(), table.name()),
                partition,
                bounds,
                action,
                cause,
                rows,
                bytes);
        events = events.plus(event.number(), event);
        edits.add(new Edit.PutEvent(event));
        if (events.size() > PartitionEvent.MOST_KEPT) {
            edits.add(new Edit.DeleteEvent(events.firstKey()));
            events = events.minusFirstEntry();
        }
    }
}
