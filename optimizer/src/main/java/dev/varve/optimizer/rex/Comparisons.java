package dev.varve.optimizer.rex;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;

/**
 * MySQL's comparisons. Where it can, this converts the constant rather than the column, so that an ordinary predicate
 * reaches pruning and the engine's scan as a bare column against a literal.
 */
public final class Comparisons {
    /** The name of the predicate whose first operand is tested against the others. */
    public static final String IN = "IN";

    /** The name of the call that marks text with a collation that ignores case and accents. Only equality takes it. */
    public static final String CASELESS = "COLLATE";

    private static final Map<String, SqlOperator> OPERATORS = Map.of(
            "=",
            SqlStdOperatorTable.EQUALS,
            "<>",
            SqlStdOperatorTable.NOT_EQUALS,
            "<",
            SqlStdOperatorTable.LESS_THAN,
            "<=",
            SqlStdOperatorTable.LESS_THAN_OR_EQUAL,
            ">",
            SqlStdOperatorTable.GREATER_THAN,
            ">=",
            SqlStdOperatorTable.GREATER_THAN_OR_EQUAL,
            "<=>",
            SqlStdOperatorTable.IS_NOT_DISTINCT_FROM);
    private static final Pattern EXACT_NUMBER = Pattern.compile("-?\\d{1,19}(?:\\.\\d{1,15})?");

    private Comparisons() {}

    public static boolean isComparison(String operator) {
        return OPERATORS.containsKey(operator);
    }

    public static RexNode compare(String operator, RexNode left, RexNode right) {
        List<RexNode> operands = List.of(left, right);
        boolean equality = operator.equals("=") || operator.equals("<>") || operator.equals("<=>");
        return Rex.predicate(
                requireNonNull(OPERATORS.get(operator)), comparable(equality ? collated(operands) : operands));
    }

    /** Compares rows of equal width: for order, by the first place where they differ. */
    public static RexNode compare(String operator, List<RexNode> left, List<RexNode> right) {
        int last = left.size() - 1;
        if (last > 0 && (operator.equals("=") || operator.equals("<=>") || operator.equals("<>"))) {
            List<RexNode> places = IntStream.rangeClosed(0, last)
                    .mapToObj(i -> compare(operator, left.get(i), right.get(i)))
                    .toList();
            return operator.equals("<>") ? Rex.or(places) : Rex.and(places);
        }
        RexNode result = compare(operator, left.get(last), right.get(last));
        for (int i = last - 1; i >= 0; i--) {
            RexNode tie = Rex.and(List.of(compare("=", left.get(i), right.get(i)), result));
            result = Rex.or(List.of(compare(operator.substring(0, 1), left.get(i), right.get(i)), tie));
        }
        return result;
    }

    public static RexNode between(RexNode value, RexNode low, RexNode high) {
        List<RexNode> all = comparable(List.of(value, low, high));
        return Rex.and(List.of(compare(">=", all.get(0), all.get(1)), compare("<=", all.get(0), all.get(2))));
    }

    /** Each item is compared by its own rule; those that need the same form of the value share a list. */
    public static RexNode in(RexNode value, List<RexNode> items) {
        Map<RexNode, List<RexNode>> lists = new LinkedHashMap<>();
        for (RexNode item : items) {
            List<RexNode> pair = comparable(collated(List.of(value, item)));
            lists.computeIfAbsent(pair.get(0), first -> new ArrayList<>(List.of(first)))
                    .add(pair.get(1));
        }
        return Rex.or(lists.values().stream()
                .map(list -> list.size() == 2
                        ? Rex.predicate(SqlStdOperatorTable.EQUALS, list)
                        : Rex.predicate(IN, "$0 IN (" + Rex.placeholders(1, list.size(), ", ") + ")", list))
                .toList());
    }

    /** If any of the values has a collation that ignores case, all of them with case and accents folded. */
    public static List<RexNode> collated(List<RexNode> values) {
        if (values.stream().noneMatch(value -> Rex.isCall(value, CASELESS))) {
            return values;
        }
        return values.stream()
                .map(value -> Rex.isCall(value, CASELESS) ? Rex.operand(value, 0) : value)
                .map(value -> Rex.kind(value).isText()
                        ? Rex.call("FOLD", DataType.TEXT, "lower(strip_accents($0))", value)
                        : value)
                .toList();
    }

    /** What to sort a value by. */
    public static RexNode sortKey(RexNode value) {
        return Rex.kind(value) == TypeKind.JSON ? JsonValues.sortKey(value) : value;
    }

    /** The values in forms that the engine, and {@link Value#compareTo}, order as MySQL orders the originals. */
    public static List<RexNode> comparable(List<RexNode> values) {
        List<DataType> types = values.stream()
                .map(Rex::type)
                .filter(type -> type.kind() != TypeKind.NULL)
                .toList();
        UnaryOperator<RexNode> form;
        if (types.stream().anyMatch(type -> type.kind() == TypeKind.JSON)) {
            form = JsonValues::sortKey;
        } else if (types.stream().anyMatch(type -> type.kind().hasDate())
                && values.stream().allMatch(Comparisons::readsAsDate)) {
            form = Comparisons::asDate;
        } else if (types.stream().anyMatch(type -> type.kind().isNumeric())) {
            return asNumbers(values);
        } else if (types.stream().anyMatch(type -> type.kind() == TypeKind.TIME)) {
            form = Temporals::time;
        } else {
            form = types.stream().anyMatch(type -> type.kind().isBinary()) ? Texts::bytes : Texts::text;
        }
        return values.stream().map(form).toList();
    }

    private static boolean readsAsDate(RexNode value) {
        return !Rex.kind(value).isNumeric()
                || (Rex.valueOf(value) != null && !Value.NULL.equals(Rex.valueOf(Temporals.temporal(value))));
    }

    private static RexNode asDate(RexNode value) {
        RexNode temporal = Temporals.temporal(value);
        if (Rex.valueOf(value) instanceof Value.Text text && Value.NULL.equals(Rex.valueOf(temporal))) {
            throw ErrorCode.WRONG_VALUE.error("Incorrect DATETIME value: '" + text.value() + "'");
        }
        return temporal;
    }

    private static List<RexNode> asNumbers(List<RexNode> values) {
        List<RexNode> numbers = values.stream().map(Comparisons::asNumber).toList();
        return numbers.stream().allMatch(number -> Types.isExact(Rex.type(number)))
                ? numbers
                : numbers.stream().map(Numbers::real).toList();
    }

    private static RexNode asNumber(RexNode value) {
        if (Rex.kind(value) == TypeKind.NULL) {
            return Rex.constant(Value.NULL, DataType.BIGINT);
        } else if (Rex.valueOf(value) instanceof Value.Text text
                && EXACT_NUMBER.matcher(text.value()).matches()) {
            BigDecimal number = new BigDecimal(text.value());
            return number.scale() == 0 && number.precision() < 19
                    ? Rex.of(number.longValue())
                    : Rex.constant(new Value.Decimal(number));
        }
        return Numbers.number(value);
    }
}
