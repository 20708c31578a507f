package dev.varve.optimizer.function;

import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.jspecify.annotations.Nullable;

/** The inside of an OVER clause, built clause by clause in the order in which they are written. */
public final class Window {
    /** One end of a frame. {@code offset} is null for the current row, and for an end of the partition. */
    public record Bound(Side side, @Nullable RexNode offset, String unit) {
        public static Bound at(Side side) {
            return new Bound(side, null, "");
        }

        public static Bound at(Side side, RexNode offset) {
            return new Bound(side, offset, "");
        }

        public static Bound at(Side side, Intervals.Span span) {
            return new Bound(side, span.count(), span.function());
        }
    }

    public enum Side {
        PRECEDING,
        CURRENT,
        FOLLOWING
    }

    private final StringBuilder sql = new StringBuilder();
    private final List<RexNode> operands = new ArrayList<>();

    public Window(List<RexNode> partition, List<Aggregation.SortKey> order) {
        keys("PARTITION BY ", partition.stream().map(this::operand).toList());
        keys(
                " ORDER BY ",
                order.stream()
                        .map(key -> operand(key.value()) + key.direction())
                        .toList());
    }

    public void frame(boolean rows, Bound lower, Bound upper) {
        sql.append(rows ? " ROWS" : " RANGE")
                .append(" BETWEEN ")
                .append(bound(lower))
                .append(" AND ")
                .append(bound(upper));
    }

    /** What a call over a window partitions by. */
    public static List<RexNode> partitionOf(RexOver call) {
        Matcher keys = Pattern.compile(" OVER \\(PARTITION BY ([$\\d, ]+)")
                .matcher(((Aggregator) call.getOperator()).template().engine());
        return !keys.find()
                ? List.of()
                : Pattern.compile("\\d+")
                        .matcher(keys.group(1))
                        .results()
                        .map(place -> call.getOperands().get(Integer.parseInt(place.group())))
                        .toList();
    }

    public boolean nestsAnother() {
        return RexOver.containsOver(operands, null);
    }

    RexNode call(Aggregator function, List<RexNode> arguments) {
        String template =
                function.template().engine() + " OVER (" + Template.shifted(sql.toString(), arguments.size()) + ")";
        return Rex.over(
                new Aggregator(function.getName() + "_OVER", function.type(), Template.of(template)),
                function.type(),
                Stream.concat(arguments.stream(), operands.stream()).toList());
    }

    private String bound(Bound bound) {
        if (bound.offset() == null) {
            return bound.side() == Side.CURRENT ? "CURRENT ROW" : "UNBOUNDED " + bound.side();
        }
        String offset = operand(bound.offset());
        return (bound.unit().isEmpty() ? offset : "(" + bound.unit() + "(" + offset + "))") + " " + bound.side();
    }

    private String operand(RexNode value) {
        operands.add(value);
        return "$" + (operands.size() - 1);
    }

    private void keys(String clause, List<String> keys) {
        sql.append(keys.isEmpty() ? "" : clause + String.join(", ", keys));
    }
}
