package dev.varve.optimizer.function;

import dev.varve.api.type.DataType;
import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.Rex;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** How a call gathers its rows: over a group, or over a window when {@code over} is not null. */
public record Aggregation(
        boolean distinct, List<SortKey> order, @Nullable Over over) {
    static final Aggregation PLAIN = new Aggregation(false, List.of(), null);

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d+)");

    /** {@code direction} is SQL, such as {@code " DESC NULLS LAST"}. */
    public record SortKey(RexNode value, String direction) {}

    /** The inside of an OVER clause, as a template. */
    public record Over(String template, List<RexNode> operands) {}

    /** A call of one of the engine's aggregate or window functions. */
    public RexNode call(String name, DataType type, String function, RexNode... operands) {
        String list =
                operands.length == 0 && function.equals("count") ? "*" : Rex.placeholders(0, operands.length, ", ");
        return template(
                distinct ? name + "_DISTINCT" : name,
                type,
                function + (distinct ? "(DISTINCT " : "(") + list + ")",
                List.of(operands));
    }

    RexNode template(String name, DataType type, String template, List<RexNode> operands) {
        if (over == null) {
            return Rex.apply(new Aggregator(name, type, template), type, operands);
        }
        String window = PLACEHOLDER
                .matcher(over.template())
                .replaceAll(match -> "\\$" + (operands.size() + Integer.parseInt(match.group(1))));
        List<RexNode> all =
                Stream.concat(operands.stream(), over.operands().stream()).toList();
        return Rex.over(new Aggregator(name + "_OVER", type, template + " OVER (" + window + ")"), type, all);
    }
}
