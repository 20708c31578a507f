package dev.varve.optimizer.plan;

import dev.varve.optimizer.rel.Outline;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Summary;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.ImmutableBitSet;

/** Answers COUNT, MIN and MAX over whole partitions from their totals. Not for a table that merges, whose totals count replaced rows. */
final class AggregateFromTotals implements BiFunction<Aggregate, RelNode, Optional<RelNode>> {
    @Override
    public Optional<RelNode> apply(Aggregate aggregate, RelNode input) {
        Scan scan = Outline.scanBelow(input);
        if (scan == null
                || aggregate.getGroupCount() > 0
                || !scan.access().condition().isAlwaysTrue()
                || scan.access().schema().keyModel().merges()
                || !(Outline.of(aggregate, ImmutableBitSet.of()) instanceof Outline.Groups groups)) {
            return Optional.empty();
        }
        return Optional.ofNullable(groups.measures())
                .map(measures -> new Summary(aggregate.getCluster(), aggregate.getRowType(), scan.access(), measures));
    }
}
