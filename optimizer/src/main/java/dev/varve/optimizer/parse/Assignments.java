package dev.varve.optimizer.parse;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.function.Functions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;

/**
 * Rewrites the {@code @v := ...} of one statement's select list as plain expressions. The list is followed in the order
 * in which MySQL computes it, and a later {@code @v} becomes the expression that was assigned. That is exact only while
 * no value passes from one row to the next, so anything else is refused.
 */
final class Assignments {
    private static final Set<String> SHORT_CIRCUITS = Keywords.words("AND OR COALESCE IFNULL ELT");
    private static final Set<String> RANDOM = Keywords.words("RAND UUID");
    private static final int MAX_DEPTH = 250;

    private final Set<String> assigned = new LinkedHashSet<>();

    /** The reads that the rewriting has not met. */
    private final List<String> reads = new ArrayList<>();

    /** What each variable holds at this point of a row, where every way to this point has assigned it. */
    private Map<String, Syntax> held = new HashMap<>();

    private boolean oneRow;
    private int depth;

    Syntax read(String name) {
        reads.add(key(name));
        return new Syntax.UserVariable(name);
    }

    Syntax written(String name, Syntax value) {
        assigned.add(key(name));
        return new Syntax.Assignment(key(name), value);
    }

    /** Adds an item for each variable to the query's select list, and returns their names. */
    List<String> rewrite(SqlNode query) {
        if (assigned.isEmpty()) {
            return List.of();
        } else if (query instanceof SqlOrderBy ordered) {
            return rewrite(ordered.query);
        } else if (query instanceof SqlWith with) {
            return rewrite(with.body);
        }
        if (!(query instanceof SqlSelect select) || select.isDistinct()) {
            throw refused("with DISTINCT or a set operation");
        }
        oneRow = select.getFrom() == null;
        SqlNodeList items = select.getSelectList();
        for (int i = 0; i < items.size(); i++) {
            if (SyntaxNode.unwrap(items.get(i)) instanceof Syntax.SelectItem item) {
                items.set(
                        i,
                        new SyntaxNode(new Syntax.SelectItem(follow(item.expression()), item.label(), item.aliased())));
            }
        }
        if (!held.keySet().equals(assigned) || reads.stream().anyMatch(assigned::contains)) {
            throw refused("whose value passes between rows or clauses");
        }
        assigned.forEach(name -> items.add(
                new SyntaxNode(new Syntax.SelectItem(requireNonNull(held.get(name)), "@" + name + " :=", true))));
        return List.copyOf(assigned);
    }

    private Syntax follow(Syntax expression) {
        if (++depth > MAX_DEPTH) {
            throw ErrorCode.TOO_DEEP.error("Too high level of nesting: the limit is " + MAX_DEPTH + " operators");
        }
        Syntax result = expression;
        if (expression instanceof Syntax.Assignment assignment) {
            result = follow(assignment.value());
            held.put(assignment.name(), result);
        } else if (expression instanceof Syntax.UserVariable variable
                && (oneRow || held.containsKey(key(variable.name())))) {
            reads.remove(key(variable.name()));
            result = new Syntax.Held(held.getOrDefault(key(variable.name()), variable));
        } else if (expression instanceof Syntax.Cast cast) {
            result = new Syntax.Cast(follow(cast.operand()), cast.type());
        } else if (expression instanceof Syntax.Interval interval) {
            result = new Syntax.Interval(follow(interval.amount()), interval.unit());
        } else if (expression instanceof Syntax.InList in) {
            result = new Syntax.InList(
                    follow(in.operand()),
                    in.items().stream().map(this::followMaybe).toList());
        } else if (expression instanceof Syntax.Call call) {
            result = call(call);
        }
        depth--;
        return result;
    }

    private Syntax call(Syntax.Call call) {
        if (RANDOM.contains(call.name())) {
            throw refused("in a select list with " + call.name() + "()");
        } else if (call.window() != null || Functions.isAggregate(call.name())) {
            return call;
        } else if (call.name().equals("IF") || call.name().startsWith("CASE")) {
            return choice(call);
        }
        List<Syntax> arguments = new ArrayList<>();
        for (Syntax argument : call.arguments()) {
            arguments.add(
                    SHORT_CIRCUITS.contains(call.name()) && !arguments.isEmpty()
                            ? followMaybe(argument)
                            : follow(argument));
        }
        return new Syntax.Call(call.name(), arguments, call.distinct(), call.orderBy(), null);
    }

    /** An expression that some rows skip. */
    private Syntax followMaybe(Syntax expression) {
        Map<String, Syntax> before = Map.copyOf(held);
        Syntax result = follow(expression);
        if (!before.equals(held)) {
            throw refused("in an operand that may be skipped");
        }
        return result;
    }

    /** After a choice, a variable holds the same choice among what each branch left in it. */
    private Syntax choice(Syntax.Call call) {
        int firstTest = call.name().equals("CASE OF") ? 1 : 0;
        List<Syntax> arms = new ArrayList<>();
        Map<Integer, Map<String, Syntax>> branches = new TreeMap<>();
        for (Syntax arm : call.arguments()) {
            int place = arms.size();
            if (place <= firstTest) {
                arms.add(follow(arm));
            } else if ((place - firstTest) % 2 == 0 && place < call.arguments().size() - 1) {
                arms.add(followMaybe(arm));
            } else {
                Map<String, Syntax> before = held;
                held = new HashMap<>(before);
                arms.add(follow(arm));
                branches.put(place, held);
                held = before;
            }
        }
        for (String name : assigned) {
            if (branches.values().stream().anyMatch(branch -> !Objects.equals(branch.get(name), held.get(name)))) {
                List<Syntax> values = new ArrayList<>(arms);
                branches.forEach((place, branch) ->
                        values.set(place, branch.containsKey(name) ? branch.get(name) : unassigned(name)));
                held.put(name, Syntax.Call.of(call.name(), values));
            }
        }
        return Syntax.Call.of(call.name(), arms);
    }

    private Syntax unassigned(String name) {
        if (!oneRow) {
            throw refused("in only some branches of a choice");
        }
        return new Syntax.UserVariable(name);
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static VarveException refused(String where) {
        return VarveException.notSupported("@variable := " + where);
    }
}
