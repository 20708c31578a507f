package dev.varve.optimizer.statement;

import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.CalendarUnit;
import dev.varve.optimizer.snapshot.Partitioning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Partitions as declared. Values are literals, not yet converted; MINVALUE is NULL, and a null bound is MAXVALUE. */
public sealed interface PartitionSpec {
    record LessThan(
            String name, boolean ifNotExists, @Nullable List<Value> upper) implements PartitionSpec {}

    record Between(
            String name,
            boolean ifNotExists,
            List<Value> lower,
            @Nullable List<Value> upper) implements PartitionSpec {}

    record In(String name, boolean ifNotExists, List<List<Value>> tuples) implements PartitionSpec {}

    /** FROM ... TO ... INTERVAL (Doris) or START ... END ... EVERY (StarRocks). Integers have no unit. */
    record Batch(
            Partitioning.Spelling spelling,
            Value from,
            Value to,
            long step,
            @Nullable CalendarUnit unit) implements PartitionSpec {}
}
