package dev.varve.optimizer.prune;

import dev.varve.api.table.Bounds;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Finds the partitions in which a condition is false for every value. Here an overstated outcome keeps a partition. */
public final class RetentionCheck {
    private RetentionCheck() {}

    /** The condition reads the table's partition columns, in their order. */
    public static List<Partition> failing(RexNode condition, Table table, PlanContext context) {
        Evaluator evaluator = new Evaluator(context);
        return table.definition().partitioning().isRange()
                ? ranges(Condition.of(evaluator.fold(condition)), table)
                : lists(condition, table, evaluator);
    }

    /** NULL counts as the oldest value, so it goes when the values just above it do. */
    private static List<Partition> ranges(Condition condition, Table table) {
        return table.partitions().all().stream()
                .filter(partition -> {
                    Outcomes outcomes = condition.over(key -> {
                        Domain domain = Domain.within((Bounds.Range) partition.bounds(), key);
                        return new Domain(
                                domain.mayBeNull() && !domain.mayBeValue(),
                                domain.mayBeValue(),
                                domain.low(),
                                domain.high());
                    });
                    return !outcomes.mayBeTrue() && !outcomes.mayBeUnknown();
                })
                .toList();
    }

    /** A list has few enough values to try each, whatever the condition. */
    private static List<Partition> lists(RexNode condition, Table table, Evaluator evaluator) {
        List<ResultColumn> columns = new ArrayList<>();
        table.schema()
                .columns(table.schema().partitionColumns())
                .forEach(column -> columns.add(ResultColumn.of(column.name(), column.type())));
        RexNode id = new RexInputRef(columns.size(), Rex.relType(DataType.BIGINT));
        columns.add(ResultColumn.of("partition", DataType.BIGINT));
        List<Partition> partitions = table.partitions().all();
        List<List<Value>> rows = new ArrayList<>();
        for (Partition partition : partitions) {
            if (!(partition.bounds() instanceof Bounds.Listed listed)) {
                return List.of();
            }
            listed.tuples()
                    .forEach(tuple ->
                            rows.add(Stream.concat(tuple.values().stream(), Stream.of(Value.of(partition.id())))
                                    .toList()));
        }
        Set<Value> kept = evaluator.evaluate(List.of(id, Rex.value(condition)), new MemoryTable(columns, rows)).stream()
                .filter(row -> !row.get(1).equals(Value.of(0)))
                .map(row -> row.get(0))
                .collect(Collectors.toSet());
        return partitions.stream()
                .filter(partition -> !kept.contains(Value.of(partition.id())))
                .toList();
    }
}
