package dev.varve.optimizer.plan;

import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rex.Rex;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;

/** Gives a scan the filter above it, which is what pruning reads. */
final class FilterIntoScan implements BiFunction<Filter, RelNode, Optional<RelNode>> {
    @Override
    public Optional<RelNode> apply(Filter filter, RelNode input) {
        return input instanceof Scan scan && Rex.isMovable(filter.getCondition())
                ? Optional.of(scan.where(filter.getCondition()))
                : Optional.empty();
    }
}
