package dev.varve.optimizer.render;

import static java.util.Objects.requireNonNull;

import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.Constant;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.SqlText;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;

/**
 * Numbers the constants of a query, so that its SQL can hold a mark for each, and one plan can serve other values.
 *
 * <p>The binder has by then made every choice that depends on a value, and those choices show in the SQL. Rules look at values only
 * to estimate, but may take equal expressions for one. So equal constants share a slot, and two queries have the same SQL only if
 * their constants are equal in the same places.
 */
public final class Slots {
    /** A mark starts with NUL, which {@link SqlText} never prints. */
    private static final Pattern MARK = Pattern.compile("\0\\?(\\d+);");

    private final Map<RexNode, Integer> numbers = new LinkedHashMap<>();

    /** A constant's mark. It stands for the value as {@link SqlText#untyped} prints it. */
    String mark(RexNode constant) {
        return "\0?" + numbers.computeIfAbsent(constant, first -> numbers.size()) + ";";
    }

    public List<RexNode> constants() {
        return List.copyOf(numbers.keySet());
    }

    /** Gives the slots of one plan the constants of one statement. */
    public static final class Filling extends RexShuttle {
        private final List<RexNode> constants;
        private final Map<RexNode, RexNode> replacements = new HashMap<>();
        private final IdentityHashMap<TableAccess, TableAccess> accesses = new IdentityHashMap<>();

        public Filling(List<RexNode> planned, List<RexNode> constants) {
            this.constants = constants;
            for (int slot = 0; slot < planned.size(); slot++) {
                replacements.put(planned.get(slot), constants.get(slot));
            }
        }

        @Override
        public RexNode visitCall(RexCall call) {
            return call.getOperator() instanceof Constant
                    ? replacements.getOrDefault(call, call)
                    : super.visitCall(call);
        }

        /** One access gives one result, so that it is pruned once however many forms of the plan read it. */
        public TableAccess in(TableAccess access) {
            return accesses.computeIfAbsent(access, planned -> planned.map(this));
        }

        String in(String sql) {
            return QueryRenderer.limited(MARK.matcher(sql)
                    .replaceAll(mark -> Matcher.quoteReplacement(SqlText.untyped(
                            requireNonNull(Rex.valueOf(constants.get(Integer.parseInt(mark.group(1)))))))));
        }
    }
}
