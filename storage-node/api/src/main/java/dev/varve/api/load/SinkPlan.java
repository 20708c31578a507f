package dev.varve.api.load;

import dev.varve.api.query.Fragment;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Value;
import java.time.ZoneId;
import java.util.List;

/**
 * The work of one sink instance.
 *
 * @param instance from 0 to N - 1. Rows order by (instance, position in the source)
 * @param initialRoutes the same for every instance, and never empty; their owners are the anchors
 */
public record SinkPlan(LoadSpec load, int instance, List<Route> initialRoutes, Source source) {
    public sealed interface Source {}

    /** Checked rows, as in {@link Batches}, which the instance takes from {@link PartitionService#nextBatch} as they arrive. */
    public record Streamed() implements Source {}

    /** Checked rows: Arrow IPC streams that hold every column of the table, in order. */
    public record Batches(List<ByteString> batches) implements Source {}

    /**
     * The rows of a query, which the sink converts with {@link Assignment}.
     *
     * @param feeds one for each column of the table, in order
     */
    public record Query(Fragment fragment, List<Feed> feeds, ZoneId zone) implements Source {}

    public sealed interface Feed {}

    /** The query's column at this position. */
    public record Output(int position) implements Feed {}

    /** The query's column at this position, which has the type of the table's and is stored unchecked. */
    public record AsItIs(int position) implements Feed {}

    /** The same stored value for every row. */
    public record Constant(Value value) implements Feed {}
}
