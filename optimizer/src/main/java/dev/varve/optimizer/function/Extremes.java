package dev.varve.optimizer.function;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.Aggregator.Statistic;
import dev.varve.optimizer.rex.Aggregator.Trait;
import dev.varve.optimizer.rex.Collations;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Nested;
import dev.varve.optimizer.rex.Partial;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Template;
import dev.varve.optimizer.rex.WideDecimals;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** MIN and MAX, and the value in the row that has one of those. */
public final class Extremes {
    private Extremes() {}

    static void declare(Functions all) {
        all.aggregate("MIN, MAX", "value", Extremes::extreme);
        all.aggregate(
                        "MIN_BY, MAX_BY",
                        "value, key",
                        (call, rows) -> by(
                                call.name(),
                                call.name().equals("MIN_BY") ? Statistic.MIN : Statistic.MAX,
                                call.type(0),
                                call.get(0),
                                Comparisons.sortKey(call.get(1)),
                                rows))
                .fromDoris("the value in the row with the least or greatest key.");
    }

    /** The least or the greatest value, in the engine's order. */
    public static Aggregator of(Statistic end, DataType type) {
        return new Aggregator(
                        end.name(),
                        type,
                        Template.same(end + "($0)"),
                        Trait.PICKS,
                        Trait.IGNORES_REPEATS,
                        Trait.REPEATABLE,
                        Trait.GOES_BELOW_JOINS)
                .answeredBy(end)
                .splitBy(Partial::again);
    }

    /** The first operand, even if it is NULL, of the row whose second is at one end. Its state is that row. */
    public static Aggregator by(String name, Statistic end, DataType type, DataType key) {
        String sql = "arg_" + end + "_null($0, $1)";
        return new Aggregator(name, type, Template.of(sql))
                .splitBy(self -> Partial.of(
                        self, new Partial.State(self, List.of(0, 1), sql), Partial.State.again(of(end, key), 1, 1)));
    }

    private static RexNode by(String name, Statistic end, DataType type, RexNode value, RexNode key, Aggregation rows) {
        return rows.apply(by(name, end, type, Rex.type(key)), List.of(value, key));
    }

    /** An ENUM is compared by its text here, although it sorts by its place, as does the result for a group. */
    private static RexNode extreme(Arguments call, Aggregation rows) {
        Statistic end = Statistic.valueOf(call.name());
        RexNode value = call.get(0);
        if (WideDecimals.isWide(value)) {
            return WideDecimals.of(
                    by("ARG_" + end, end, DataType.TEXT, WideDecimals.digits(value), WideDecimals.key(value), rows),
                    call.type(0).scale());
        }
        DataType type = (call.type(0).kind().isText() && rows.over() != null)
                        || call.type(0).flavor() instanceof Flavor.ZeroFilled
                ? call.type(0).plain()
                : call.type(0);
        RexNode key = type.kind().isComposite()
                ? Nested.ordered(value)
                : Collations.keys(List.of(value)).get(0);
        return key.equals(value)
                ? rows.apply(of(end, type), List.of(value))
                : by("ARG_" + end, end, type, value, key, rows);
    }
}
