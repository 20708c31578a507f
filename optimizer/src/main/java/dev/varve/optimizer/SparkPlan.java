package dev.varve.optimizer;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.render.SparkText;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A query of which Spark computes some parts, and a node the rest. With no parts, it is to be planned as usual.
 *
 * @param rest given an input for each part, under its name
 * @param explanation lines for EXPLAIN
 */
public record SparkPlan(
        List<ResultColumn> columns,
        List<Part> parts,
        Function<List<Fragment.Input>, Fragment> rest,
        List<String> explanation) {
    /**
     * When to use Spark.
     *
     * @param forced wherever it can be used, and an error if that is nowhere
     * @param nodeBytes otherwise, for a join or aggregation that must hold more than this
     */
    public record Policy(boolean forced, long nodeBytes) {}

    /** Spark's SQL over some views. It gives each type as {@link SparkText#type} has it, but a date as its number of days. */
    public record Part(String name, String sql, List<Read> reads, List<DataType> types) {}

    /** A view of some rowsets' rows, after any key merge, with a column {@code c<id>} for each of {@code columnIds}. */
    public record Read(
            String name, long tableId, TableSchema schema, List<Integer> columnIds, List<List<Rowset>> partitions) {
        /** In Spark's words. A file may lack a column, or hold it in a narrower type. */
        public String columns() {
            return columnIds.isEmpty()
                    ? "absent INT"
                    : schema.columns(columnIds).stream()
                            .map(column -> "c" + column.id() + " " + SparkText.type(column.type()))
                            .collect(Collectors.joining(", "));
        }
    }
}
