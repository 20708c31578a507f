package dev.varve.api.query;

import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.util.List;

/**
 * A query for one node: DuckDB SQL over named inputs. The text holds only generated names and escaped literals.
 *
 * <p>The node defines each input as a relation of that name, with the types of {@link Layout#computedSql}, and runs the
 * query. The query's columns must have the types of {@link Layout#sql} for {@code outputTypes}. It must not start with WITH.
 */
public record Fragment(String sql, List<Input> inputs, List<DataType> outputTypes) {
    public sealed interface Input {
        String name();
    }

    /**
     * The rows of a table, after any key merge. Its columns are {@code c<id>}, for each of {@code columnIds}.
     *
     * @param partitions the rowsets to read: a list for each partition, oldest first. Keys never cross partitions
     */
    public record TableScan(String name, TableSchema schema, List<Integer> columnIds, List<List<Rowset>> partitions)
            implements Input {}

    /** Rows given with the query. Its columns are c0, c1 and so on. */
    public record ConstantRows(String name, List<DataType> types, List<List<Value>> rows) implements Input {}

    /** The rows of other fragments, in no order. Each gives columns of {@code types}, which are c0, c1 and so on here. */
    public record Gather(String name, List<DataType> types, List<Share> shares) implements Input {}

    /** A fragment, and the id of the node that is to run it. */
    public record Share(int node, Fragment fragment) {}
}
