package dev.varve.optimizer.rel;

import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnStats;
import dev.varve.api.type.Value;
import dev.varve.optimizer.snapshot.Partition;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** One row of aggregates over whole partitions, which their running totals answer without a scan. */
public final class Summary extends Leaf {
    public enum Statistic {
        COUNT,
        MIN,
        MAX
    }

    /** A null column is the star of COUNT(*). */
    public record Measure(Statistic statistic, @Nullable Column column) {
        public Value over(List<Partition> partitions) {
            long rows = partitions.stream()
                    .mapToLong(partition -> partition.totals().rows())
                    .sum();
            if (column == null) {
                return Value.of(rows);
            }
            Stream<ColumnStats> stats = partitions.stream().flatMap(partition -> statistics(partition, column));
            return switch (statistic) {
                case COUNT ->
                    Value.of(rows - stats.mapToLong(ColumnStats::nullCount).sum());
                case MIN ->
                    stats.map(ColumnStats::min)
                            .filter(value -> !value.isNull())
                            .min(Value::compareTo)
                            .orElse(Value.NULL);
                case MAX -> stats.map(ColumnStats::max).max(Value::compareTo).orElse(Value.NULL);
            };
        }
    }

    private final TableAccess access;
    private final List<Measure> measures;

    public Summary(RelOptCluster cluster, RelDataType type, TableAccess access, List<Measure> measures) {
        super(cluster, type);
        this.access = access;
        this.measures = measures;
    }

    /** Statistics that together cover a column of a partition: its totals, or each rowset's if some predate the column. */
    public static Stream<ColumnStats> statistics(Partition partition, Column column) {
        ColumnStats totals = partition.totals().columns().get(column.id());
        return totals != null ? Stream.of(totals) : partition.rowsets().stream().map(rowset -> rowset.stats(column));
    }

    public TableAccess access() {
        return access;
    }

    public List<Measure> measures() {
        return measures;
    }
}
