package dev.varve.optimizer.derive;

import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.function.Window;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Subqueries;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Scalar;
import dev.varve.optimizer.split.Division;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/**
 * The way down from a relation to a scan by whose units it can be computed apart: its rows are those that it gives for each unit, together.
 * Beyond what a {@link Division} allows, the way may pass an aggregation or a window that keeps the scan's partitions apart.
 *
 * @param pins as in {@link Derivation}
 * @param fields those of the relation that are expressions of the scan's partition column, as those expressions
 */
record Spine(Scan scan, List<RexNode> pins, Map<Integer, RexNode> fields) {
    /** From left to right. */
    static List<Spine> below(RelNode rel) {
        if (rel instanceof Scan scan) {
            TableSchema schema = scan.access().schema();
            Optional<Column> column = Optional.of(schema.partitionColumns())
                    .filter(ids ->
                            ids.size() == 1 && schema.partitionExpressions().isEmpty())
                    .map(ids -> schema.column(ids.get(0)))
                    .filter(only -> !only.isCollated());
            return List.of(new Spine(
                    scan,
                    List.of(),
                    column.map(only -> schema.position(only.id()))
                            .map(place -> Map.<Integer, RexNode>of(place, RexInputRef.of(place, scan.getRowType())))
                            .orElse(Map.of())));
        }
        List<Spine> found = new ArrayList<>();
        for (int side = 0; side < rel.getInputs().size(); side++) {
            int offset = side == 0 ? 0 : rel.getInput(0).getRowType().getFieldCount();
            if (Division.distributes(rel, side)
                    || (rel instanceof Aggregate aggregate && Aggregate.isSimple(aggregate))) {
                below(rel.getInput(side))
                        .forEach(spine -> spine.through(rel, offset).ifPresent(found::add));
            }
        }
        return found;
    }

    private Optional<Spine> through(RelNode rel, int offset) {
        List<RexNode> pinned = new ArrayList<>(pins);
        Map<Integer, RexNode> next = new HashMap<>();
        if (rel instanceof Aggregate aggregate) {
            List<Integer> keys = aggregate.getGroupSet().asList();
            keys.stream().filter(fields::containsKey).forEach(key -> next.put(keys.indexOf(key), fields.get(key)));
            if (next.isEmpty()) {
                return Optional.empty();
            }
            pinned.add(
                    Collections.min(next.entrySet(), Map.Entry.comparingByKey()).getValue());
        } else if (rel instanceof Project project) {
            for (int place = 0; place < project.getProjects().size(); place++) {
                int field = place;
                ofColumn(project.getProjects().get(place)).ifPresent(value -> next.put(field, value));
            }
        } else {
            fields.forEach((field, value) -> next.put(field + offset, value));
        }
        List<RexOver> windows = new ArrayList<>();
        Subqueries.expressions(rel)
                .forEach(expression ->
                        Rex.contains(expression, part -> part instanceof RexOver window && !windows.add(window)));
        for (RexOver window : windows) {
            Optional<RexNode> pin = Window.partitionOf(window).stream()
                    .flatMap(key -> ofColumn(key).stream())
                    .findFirst();
            if (pin.isEmpty()) {
                return Optional.empty();
            }
            pinned.add(pin.get());
        }
        return Optional.of(new Spine(scan, pinned, next));
    }

    /** An expression over the fields, if it never falls as the partition column rises. */
    private Optional<RexNode> ofColumn(RexNode value) {
        if (value instanceof RexInputRef field) {
            return Optional.ofNullable(fields.get(field.getIndex()));
        }
        return Rex.operator(value) instanceof Scalar scalar && scalar.rising() != null
                ? ofColumn(Rex.operand(value, 0)).map(operand -> Rex.withOperands((RexCall) value, old -> operand))
                : Optional.empty();
    }
}
