package dev.varve.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A partition of a table. Its values are in the order of the partition columns, and are {@code Long}, {@code BigInteger} (for
 * BIGINT UNSIGNED and LARGEINT), {@code Boolean}, {@code String}, {@code LocalDate} or {@code LocalDateTime}.
 *
 * @param rows on a table that merges keys, includes replaced rows until compaction
 * @param bytes as stored
 */
public record VarvePartition(String name, Bounds bounds, long rows, long bytes) {
    /** Which rows belong to a partition. */
    public sealed interface Bounds {}

    /**
     * From {@code lower} up to, but not including, {@code upper}. A null value is MINVALUE.
     *
     * @param upper empty for MAXVALUE
     */
    public record Range(List<@Nullable Object> lower, List<@Nullable Object> upper) implements Bounds {}

    /** The listed tuples. A null value is NULL. */
    public record In(List<List<@Nullable Object>> tuples) implements Bounds {}
}
