package dev.varve.optimizer.rewrite;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Temporals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;

/** Restates a query's expressions over the columns of a store, and of the tables that are joined to it. */
final class Restating {
    /** A column that holds the start of a time's period. */
    private record Floor(RexNode time, Grain grain, RexNode column) {}

    private final Map<RexNode, RexNode> known = new HashMap<>();
    private final List<Floor> floors = new ArrayList<>();

    /** Says that a column holds an expression's value. */
    void add(RexNode value, RexNode column) {
        known.putIfAbsent(value, column);
        RexNode bare = Grain.bare(Temporals.withoutCalendarCheck(Grain.bare(value)));
        Grain.ofFloor(bare).ifPresent(grain -> floors.add(new Floor(Grain.bare(Rex.operand(bare, 0)), grain, column)));
    }

    Optional<List<RexNode>> all(List<RexNode> values) {
        List<RexNode> restated =
                values.stream().flatMap(value -> of(value).stream()).toList();
        return restated.size() == values.size() ? Optional.of(restated) : Optional.empty();
    }

    Optional<RexNode> of(RexNode value) {
        if (known.containsKey(value) || !(value instanceof RexCall call)) {
            return value instanceof RexLiteral ? Optional.of(value) : Optional.ofNullable(known.get(value));
        }
        return all(call.getOperands())
                .<RexNode>map(operands -> call.clone(call.getType(), operands))
                .or(() -> byFloor(call));
    }

    /** A call that tells no two times of a period apart gives the same for the period's start. */
    private Optional<RexNode> byFloor(RexCall call) {
        for (Floor floor : floors) {
            for (int place = 0; place < call.operandCount(); place++) {
                RexNode time = call.getOperands().get(place);
                if (Grain.bare(time).equals(floor.time())
                        && ((place == 0
                                        && Grain.of(call)
                                                .filter(grain -> grain.isMadeOf(floor.grain()))
                                                .isPresent())
                                || cutsBetweenPeriods(call, place, floor.grain()))) {
                    List<RexNode> operands = new ArrayList<>(call.getOperands());
                    operands.set(place, Temporals.startAs(floor.column(), Rex.type(time)));
                    return Optional.of(call.clone(call.getType(), operands));
                }
            }
        }
        return Optional.empty();
    }

    /** Whether it compares a time with a constant, and changes its answer only where a period begins. */
    private static boolean cutsBetweenPeriods(RexCall call, int place, Grain grain) {
        if (!SqlKind.ORDER_COMPARISON.contains(call.getKind())) {
            return false;
        }
        Value limit = Rex.folded(call.getOperands().get(1 - place));
        if (!(limit instanceof Value.Date || limit instanceof Value.DateTime)) {
            return false;
        }
        SqlKind kind = place == 0 ? call.getKind() : call.getKind().reverse();
        DataType type = Rex.type(Grain.bare(call.getOperands().get(place)));
        long step = type.kind() == TypeKind.DATE ? Value.MICROS_PER_DAY : (long) Math.pow(10, 6 - type.scale());
        return grain.beginsAt(
                kind == SqlKind.LESS_THAN || kind == SqlKind.GREATER_THAN_OR_EQUAL
                        ? limit
                        : new Value.DateTime(Math.floorDiv(limit.asDateTime().micros(), step) * step + step));
    }
}
