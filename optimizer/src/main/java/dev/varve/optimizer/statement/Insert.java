package dev.varve.optimizer.statement;

import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.PartitionNames;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** INSERT INTO and INSERT OVERWRITE. {@code columns} is null when there is no column list. */
public record Insert(
        TableName table,
        boolean overwrite,
        Target target,
        @Nullable String label,
        @Nullable List<String> columns,
        Source source)
        implements Write {
    /** The PARTITION clause. */
    public sealed interface Target {}

    public record WholeTable() implements Target {}

    /** {@code [TEMPORARY] PARTITION (p, ...)}. */
    public record Named(PartitionNames partitions) implements Target {}

    /** {@code PARTITION (*)}. */
    public record Touched() implements Target {}

    /** {@code PARTITION (col = v, ...)}. */
    public record Holding(List<String> columns, List<Value> values) implements Target {}

    public sealed interface Source {}

    /** VALUES, or SET as a single row. */
    public record Rows(List<List<Expression>> rows) implements Source {}

    public record FromQuery(Query query) implements Source {}
}
