package dev.varve.optimizer.prune;

import dev.varve.api.type.Value;
import dev.varve.optimizer.rex.Rex;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * LIKE, judged by the characters before its pattern's first wildcard. The texts that start with them are one range.
 *
 * @param suffices whether every text that starts so matches
 */
record PrefixMatch(RexNode text, String prefix, boolean suffices) implements Condition {
    /** The operands are the text, the pattern and, if the pattern may hold it, the escape character. */
    static Condition of(List<RexNode> operands) {
        Value escape = operands.size() > 2 ? Rex.valueOf(operands.get(2)) : Value.of("");
        if (!(Rex.valueOf(operands.get(1)) instanceof Value.Text pattern && escape instanceof Value.Text special)) {
            return columns -> Outcomes.ANY;
        }
        String written = pattern.value();
        String stops = "%_" + special.value();
        int end = 0;
        while (end < written.length() && stops.indexOf(written.charAt(end)) < 0) {
            end++;
        }
        return new PrefixMatch(
                operands.get(0),
                written.substring(0, end),
                special.value().isEmpty() && written.substring(end).equals("%"));
    }

    @Override
    public Outcomes over(IntFunction<Domain> columns) {
        Domain domain = Condition.domain(text, columns);
        Domain start = Domain.of(Value.of(prefix));
        boolean reaches = starts(domain.low()) || domain.mayEqual(start);
        boolean inside = suffices && starts(domain.low()) && starts(domain.high());
        return new Outcomes(reaches, domain.mayBeValue() && !inside, domain.mayBeNull());
    }

    private boolean starts(@Nullable Value bound) {
        return bound instanceof Value.Text known && known.value().startsWith(prefix);
    }
}
