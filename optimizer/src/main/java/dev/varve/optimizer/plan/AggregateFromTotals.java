package dev.varve.optimizer.plan;

import dev.varve.optimizer.rel.Outline;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Summary;
import dev.varve.optimizer.snapshot.Exactness;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.ImmutableBitSet;

/** Answers COUNT, MIN and MAX over whole partitions from their totals. A plan that does so is kept only while they stay as exact. */
final class AggregateFromTotals implements BiFunction<Aggregate, RelNode, Optional<RelNode>> {
    @Override
    public Optional<RelNode> apply(Aggregate aggregate, RelNode input) {
        Scan scan = Outline.scanBelow(input);
        if (scan == null
                || scan.access().coverage() != null
                || aggregate.getGroupCount() > 0
                || !scan.access().condition().isAlwaysTrue()
                || !(Outline.of(aggregate, ImmutableBitSet.of()) instanceof Outline.Groups groups)) {
            return Optional.empty();
        }
        Exactness exact = Exactness.of(SnapshotMetadata.of(aggregate).table(scan.access()));
        return Optional.ofNullable(groups.measures())
                .filter(measures ->
                        exact == Exactness.ALL || (exact == Exactness.ROW_COUNT && Summary.onlyCountRows(measures)))
                .map(measures -> new Summary(aggregate.getCluster(), aggregate.getRowType(), scan.access(), measures));
    }
}
