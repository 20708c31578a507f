package dev.varve.optimizer.snapshot;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.TableSchema;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table as of one commit. Its id is never reused; an unpartitioned table has one partition, named like the table. */
public record Table(
        long id, String database, String name, Instant created, TableDefinition definition, Partitions partitions) {
    public TableSchema schema() {
        return definition.schema();
    }

    /** Whether it holds results of a materialized view, or is {@link TemporaryTables temporary}. No statement can name such a table, and it has no history. */
    public boolean isStore() {
        return name.endsWith(" ");
    }

    public boolean isPartitioned() {
        return !(definition.partitioning() instanceof Partitioning.None);
    }

    public Table named(String otherDatabase, String otherName) {
        return new Table(id, otherDatabase, otherName, created, definition, partitions);
    }

    public Table with(Partitions next) {
        return new Table(id, database, name, created, definition, next);
    }

    public Table with(TableDefinition next) {
        return new Table(id, database, name, created, next, partitions);
    }

    /** The partitions of a {@code PARTITION (p, ...)} clause, each once. */
    public List<Partition> named(List<String> names) {
        return named(new PartitionNames(names, false));
    }

    public List<Partition> named(PartitionNames clause) {
        if (!isPartitioned() && !isStore()) {
            throw ErrorCode.PARTITION_CLAUSE_ON_UNPARTITIONED.error(
                    "PARTITION () clause on non partitioned table '" + name + "'");
        }
        Map<Long, Partition> found = new LinkedHashMap<>();
        for (String wanted : clause.names()) {
            Partition partition = partitions
                    .ofKind(clause.temporary())
                    .named(wanted)
                    .orElseThrow(() ->
                            ErrorCode.UNKNOWN_PARTITION.error("Unknown " + (clause.temporary() ? "temporary " : "")
                                    + "partition '" + wanted + "' in table '" + name + "'"));
            found.put(partition.id(), partition);
        }
        return List.copyOf(found.values());
    }
}
