package dev.varve.optimizer.plan;

import dev.varve.api.table.Column;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Summary;
import dev.varve.optimizer.rex.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Answers COUNT, MIN and MAX over whole partitions from their totals. Not for a table that merges, whose totals count
 * replaced rows, nor for the least and greatest strings, which statistics cut short.
 */
final class AggregateFromTotals implements BiFunction<Aggregate, RelNode, Optional<RelNode>> {
    @Override
    public Optional<RelNode> apply(Aggregate aggregate, RelNode input) {
        RelNode source = input instanceof Project project ? project.getInput().stripped() : input;
        if (aggregate.getGroupCount() > 0
                || !(source instanceof Scan scan)
                || !scan.access().condition().isAlwaysTrue()
                || scan.access().schema().keyModel().merges()) {
            return Optional.empty();
        }
        List<Summary.Measure> measures = new ArrayList<>();
        for (AggregateCall call : aggregate.getAggCallList()) {
            Summary.Measure measure = measure(call, input, scan);
            if (measure == null) {
                return Optional.empty();
            }
            measures.add(measure);
        }
        return Optional.of(new Summary(aggregate.getCluster(), aggregate.getRowType(), scan.access(), measures));
    }

    private static Summary.@Nullable Measure measure(AggregateCall call, RelNode input, Scan scan) {
        String name = call.getAggregation().getName();
        if (Arrays.stream(Summary.Statistic.values())
                .noneMatch(statistic -> statistic.name().equals(name))) {
            return null;
        }
        Summary.Statistic statistic = Summary.Statistic.valueOf(name);
        if (call.getArgList().isEmpty()) {
            return new Summary.Measure(statistic, null);
        }
        int field = call.getArgList().get(0);
        RexNode argument = input instanceof Project project
                ? project.getProjects().get(field)
                : RexInputRef.of(field, input.getRowType());
        if (!(argument instanceof RexInputRef reference)) {
            return null;
        }
        Column column = scan.access().schema().columns().get(reference.getIndex());
        boolean exact = statistic == Summary.Statistic.COUNT
                || column.type().kind().isNumeric()
                || Types.isTemporal(column.type());
        return exact ? new Summary.Measure(statistic, column) : null;
    }
}
