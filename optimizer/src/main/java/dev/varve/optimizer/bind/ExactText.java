package dev.varve.optimizer.bind;

import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.rex.Rex;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rewrites an expression of a load so that text which it uses as a number is cast to a decimal. MySQL reads such text as a
 * double, which has too few digits for a large id. The decimal has as many places as the rows at hand need.
 */
record ExactText(ExpressionBinder binder, MemoryTable rows) {
    private static final Set<String> ARITHMETIC = Set.of(
            "+", "-", "*", "/", "%", "MOD", "DIV", "UNARY -", "ABS", "FLOOR", "CEIL", "CEILING", "ROUND", "TRUNCATE");
    private static final Set<String> COMPARISONS = Set.of("=", "<=>", "<>", "<", "<=", ">", ">=", "BETWEEN");
    private static final Pattern FRACTION = Pattern.compile("(?:[.,](\\d++)|\\d(?=[eE]-))(?:[eE]-(\\d{1,4}))?");
    private static final int MOST_PLACES = 18;

    /** A quotient has only four places more than its dividend. */
    private static final int DIVIDEND_PLACES = 9;

    Syntax rewrite(Syntax expression) {
        return rewrite(expression, 0);
    }

    private Syntax rewrite(Syntax expression, int leastPlaces) {
        if (expression instanceof Syntax.Cast cast) {
            return new Syntax.Cast(rewrite(cast.operand(), leastPlaces), cast.type());
        } else if (expression instanceof Syntax.InList list) {
            Syntax operand = rewrite(list.operand(), leastPlaces);
            return new Syntax.InList(
                    list.items().stream().allMatch(this::isNumber) ? exact(operand, leastPlaces) : operand,
                    list.items());
        }
        if (!(expression instanceof Syntax.Call call)) {
            return expression;
        }
        List<Syntax> given = call.arguments();
        boolean numeric = ARITHMETIC.contains(call.name())
                || (COMPARISONS.contains(call.name()) && given.stream().anyMatch(this::isNumber));
        List<Syntax> arguments = IntStream.range(0, given.size())
                .mapToObj(i -> {
                    int places = i == 0 && call.name().equals("/") ? DIVIDEND_PLACES : leastPlaces;
                    Syntax argument = rewrite(given.get(i), places);
                    return numeric ? exact(argument, places) : argument;
                })
                .toList();
        return new Syntax.Call(call.name(), arguments, call.distinct(), call.orderBy(), call.window());
    }

    private Syntax exact(Syntax operand, int leastPlaces) {
        if (!kind(operand).isText()) {
            return operand;
        }
        int places = values(operand).mapToInt(ExactText::places).max().orElse(0);
        return new Syntax.Cast(
                operand,
                DataType.decimal(DataType.MAX_PRECISION, Math.min(MOST_PLACES, Math.max(leastPlaces, places))));
    }

    /** Where the digits of an operand can come from. */
    private Stream<Value> values(Syntax operand) {
        if (operand instanceof Syntax.Literal literal) {
            return Stream.of(literal.value().value());
        }
        IntPredicate named = i -> operand instanceof Syntax.Name name
                && rows.columns().get(i).label().equalsIgnoreCase(name.column());
        int width = rows.columns().size();
        int[] columns = IntStream.range(0, width)
                .filter(IntStream.range(0, width).anyMatch(named) ? named : any -> true)
                .toArray();
        return rows.rows().stream().flatMap(row -> IntStream.of(columns).mapToObj(row::get));
    }

    private static int places(Value value) {
        int most = 0;
        for (Matcher found = FRACTION.matcher(value instanceof Value.Text text ? text.value() : ""); found.find(); ) {
            int written = found.group(1) == null ? 0 : found.group(1).length();
            most = Math.max(most, written + (found.group(2) == null ? 0 : Integer.parseInt(found.group(2))));
        }
        return most;
    }

    private boolean isNumber(Syntax operand) {
        return kind(operand).isNumeric();
    }

    private TypeKind kind(Syntax operand) {
        return operand instanceof Syntax.Interval || operand instanceof Syntax.Row
                ? TypeKind.NULL
                : Rex.kind(binder.value(operand));
    }
}
