package dev.varve.optimizer.plan;

import dev.varve.api.table.Column;
import dev.varve.api.table.DistinctSketch;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rel.Summary;
import dev.varve.optimizer.snapshot.Partition;
import java.util.List;
import java.util.OptionalDouble;

/** What the statistics say of a column. {@code min} and {@code max} are NULL when they say nothing. */
record ColumnFacts(double distinct, double nullFraction, Value min, Value max) {
    static ColumnFacts unknown(double rows) {
        return new ColumnFacts(Math.max(1, rows), 0.1, Value.NULL, Value.NULL);
    }

    static ColumnFacts of(List<Partition> partitions, Column column) {
        DistinctSketch.Builder distinct = new DistinctSketch.Builder();
        partitions.stream()
                .flatMap(partition -> Summary.statistics(partition, column))
                .forEach(stats -> distinct.add(stats.distinct()));
        double rows = partitions.stream()
                .mapToLong(partition -> partition.totals().rows())
                .sum();
        double values = new Summary.Measure(Summary.Statistic.COUNT, column)
                .over(partitions)
                .asDecimal()
                .doubleValue();
        return new ColumnFacts(
                Math.max(1, distinct.build().estimate()),
                rows == 0 ? 0 : 1 - values / rows,
                new Summary.Measure(Summary.Statistic.MIN, column).over(partitions),
                new Summary.Measure(Summary.Statistic.MAX, column).over(partitions));
    }

    ColumnFacts atMost(double rows) {
        return distinct <= rows ? this : new ColumnFacts(Math.max(1, rows), nullFraction, min, max);
    }

    /** The share of the values that lie below one, were they spread evenly. Empty if they have no scale to measure on. */
    OptionalDouble shareBelow(Value value) {
        double share = (position(value) - position(min)) / (position(max) - position(min));
        return Double.isNaN(share) ? OptionalDouble.empty() : OptionalDouble.of(Math.max(0, Math.min(share, 1)));
    }

    private static double position(Value value) {
        if (value instanceof Value.Date || value instanceof Value.DateTime) {
            return (double) value.asDateTime().micros();
        }
        return value instanceof Value.Int || value instanceof Value.Decimal || value instanceof Value.Real
                ? value.asDecimal().doubleValue()
                : Double.NaN;
    }
}
