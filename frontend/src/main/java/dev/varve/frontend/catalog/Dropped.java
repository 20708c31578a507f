package dev.varve.frontend.catalog;

import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** An entry of the recycle bin. */
public sealed interface Dropped {
    long order();

    Instant at();

    List<Partition> partitions();

    default Collection<Table> tables() {
        return this instanceof OfTable one
                ? List.of(one.table())
                : this instanceof OfDatabase all ? all.database().tables().values() : List.of();
    }

    record OfTable(long order, Instant at, long databaseId, Table table) implements Dropped {
        @Override
        public List<Partition> partitions() {
            return table.partitions().stored();
        }
    }

    record OfDatabase(long order, Instant at, Database database) implements Dropped {
        @Override
        public List<Partition> partitions() {
            return database.withStores().stream()
                    .flatMap(table -> table.partitions().stored().stream())
                    .toList();
        }
    }

    record OfPartition(long order, Instant at, long tableId, Partition partition) implements Dropped {
        @Override
        public List<Partition> partitions() {
            return List.of(partition);
        }
    }
}
