package dev.varve.frontend.catalog;

import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.time.Instant;
import java.util.List;

/** An entry of the recycle bin. */
public sealed interface Dropped {
    long order();

    Instant at();

    List<Partition> partitions();

    record OfTable(long order, Instant at, long databaseId, Table table) implements Dropped {
        @Override
        public List<Partition> partitions() {
            return table.partitions().stored();
        }
    }

    record OfPartition(long order, Instant at, long tableId, Partition partition) implements Dropped {
        @Override
        public List<Partition> partitions() {
            return List.of(partition);
        }
    }
}
