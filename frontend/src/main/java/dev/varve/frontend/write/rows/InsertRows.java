package dev.varve.frontend.write.rows;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that an INSERT gives, with the table's columns and types. One that asks for the next AUTO_INCREMENT value does not have it yet. */
final class InsertRows {
    /** Expression cells are planned this many at a time. */
    private static final int CELLS_PER_PLAN = 200;

    private final WriteContext context;
    private final Planner planner;
    private final Table table;
    private final List<Column> columns;
    private final List<Assignment> targets;
    /** For each column of the table, its position among the given values, or -1. */
    private final int[] givenAt;

    private final int givenCount;
    private final PartialInsert partial;
    private final Map<Integer, Value> defaults = new HashMap<>();
    private final ComputedDefaults computedDefaults;

    InsertRows(Insert insert, Table table, WriteContext context, Planner planner) {
        this.planner = planner;
        this.context = context;
        this.table = table;
        this.columns = table.schema().columns();
        this.targets = columns.stream()
                .map(column -> column.insertion(context.planning().zone()))
                .toList();
        List<String> names = insert.columns();
        boolean allDefaults = insert.source() instanceof Insert.Rows values
                && values.rows().get(0).isEmpty()
                && (names == null || names.isEmpty());
        computedDefaults = new ComputedDefaults(table.schema(), context.queries());
        // MySQL wants a DEFAULT in the place of a generated column, and Doris and StarRocks nothing.
        boolean listsGenerated = insert.source() instanceof Insert.Rows listed
                && listed.rows().get(0).size()
                        == table.schema().visibleColumns().size();
        this.givenAt = new int[columns.size()];
        boolean inOrder = (names == null || names.isEmpty()) && !allDefaults;
        for (int i = 0, next = 0; i < givenAt.length; i++) {
            givenAt[i] = inOrder
                            && !table.schema().hides(columns.get(i))
                            && (listsGenerated || !columns.get(i).isGenerated())
                    ? next++
                    : -1;
        }
        for (int i = 0; names != null && i < names.size(); i++) {
            int position =
                    table.schema().position(column(names.get(i), "field list").id());
            if (givenAt[position] >= 0) {
                throw ErrorCode.COLUMN_NAMED_TWICE.error("Column '" + names.get(i) + "' specified twice");
            }
            givenAt[position] = i;
        }
        this.givenCount = (int) Arrays.stream(givenAt).filter(at -> at >= 0).count();
        this.partial = PartialInsert.of(
                insert,
                table.schema(),
                IntStream.range(0, columns.size())
                        .filter(i -> givenAt[i] < 0)
                        .mapToObj(columns::get)
                        .toList(),
                context.options());
    }

    PartialInsert partial() {
        return partial;
    }

    /** The columns that get values, in the statement's order. */
    List<Column> given() {
        return IntStream.range(0, columns.size())
                .filter(i -> givenAt[i] >= 0)
                .boxed()
                .sorted(Comparator.comparing(i -> givenAt[i]))
                .map(columns::get)
                .toList();
    }

    /** Converts row by row, so that the first error is the one that MySQL reports. */
    void forEach(Insert.Rows values, Consumer<List<Value>> action) {
        Cells cells = cells(
                hasOwnConversions()
                        ? values.rows().stream().map(inDialect(given())).toList()
                        : values.rows());
        DefaultedRows rows = new DefaultedRows(table.schema(), computedDefaults);
        for (int row = 0; row < values.rows().size(); row++) {
            rows.add(converted(row, cells), action);
        }
        rows.flush();
    }

    /** {@code action} also gets the query's last {@code borrowed} values, which go to no column. */
    void forEach(QueryPlan plan, int borrowed, BiConsumer<List<Value>, List<Value>> action) {
        checkCount(plan.columns().size() - borrowed, 1);
        List<DataType> types = plan.columns().stream().map(ResultColumn::type).toList();
        AtomicLong count = new AtomicLong();
        DefaultedRows rows = new DefaultedRows(table.schema(), computedDefaults);
        Consumer<List<Value>> convert = values -> rows.add(
                converted(
                        count.getAndIncrement(),
                        (row, at, target) -> target.convert(values.get(at), types.get(at), row + 1)),
                row -> action.accept(row, values.subList(givenCount, values.size())));
        if (plan instanceof QueryPlan.Constant constant) {
            constant.result().rows().forEach(convert);
        } else {
            fragments(plan).forEach(fragment -> context.queries().forEachRow(fragment, convert));
        }
        rows.flush();
    }

    private boolean hasOwnConversions() {
        return context.planning().dialect() != SqlDialect.MYSQL;
    }

    /** The statement's query, with the conversions that the dialect has. */
    Query inDialect(Query query) {
        return hasOwnConversions()
                ? planner.into(query, given().stream().map(Column::type).toList())
                : query;
    }

    private UnaryOperator<List<Expression>> inDialect(List<Column> given) {
        return row -> row.size() != given.size()
                ? row
                : IntStream.range(0, row.size())
                        .mapToObj(i -> isAlikeInAllDialects(row.get(i), given.get(i))
                                ? row.get(i)
                                : planner.into(row.get(i), given.get(i).type()))
                        .toList();
    }

    /** True for nearly every literal, so that a large INSERT needs no planning. */
    private boolean isAlikeInAllDialects(Expression cell, Column column) {
        if (!(cell instanceof Expression.Literal literal)) {
            return cell instanceof Expression.Default;
        }
        Value value = literal.value();
        TypeKind kind = column.type().kind();
        if (value.isNull() || kind.isText()) {
            return true;
        }
        try {
            Value stored = column.insertion(context.planning().zone()).convert(value, 1);
            return kind == TypeKind.BOOLEAN
                    ? value.equals(Value.of(0)) || value.equals(Value.of(1))
                    : !kind.isInteger() || ValueText.of(stored).equals(ValueText.of(value));
        } catch (VarveException unfit) {
            return false;
        }
    }

    /** Whether a column that is left out gets another value in each row. */
    boolean drawsDefaults() {
        return IntStream.range(0, columns.size())
                .anyMatch(i -> givenAt[i] < 0 && computedDefaults.varies(columns.get(i)));
    }

    /** One source for each sink instance, which converts the rows itself. */
    List<SinkPlan.Source> onNodes(QueryPlan plan) {
        checkCount(plan.columns().size(), 1);
        given().stream().filter(Column::isGenerated).findFirst().ifPresent(column -> {
            throw column.valueNotAllowed(table.name());
        });
        List<SinkPlan.Feed> feeds = IntStream.range(0, columns.size())
                .<SinkPlan.Feed>mapToObj(i -> givenAt[i] >= 0
                        ? new SinkPlan.Output(givenAt[i])
                        : new SinkPlan.Constant(defaultOf(columns.get(i))))
                .toList();
        return fragments(plan).stream()
                .<SinkPlan.Source>map(fragment ->
                        new SinkPlan.Query(fragment, feeds, context.planning().zone()))
                .toList();
    }

    private List<Fragment> fragments(QueryPlan plan) {
        if (plan instanceof QueryPlan.Divided divided) {
            return divided.shares().apply(context.planning().nodes().size());
        }
        return List.of(
                plan instanceof QueryPlan.Gathering gathering
                        ? gathering.fragment().apply(context.planning().nodes())
                        : ((QueryPlan.OnNode) plan).fragment());
    }

    private Cells cells(List<List<Expression>> rows) {
        List<Expression> computed = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            checkCount(rows.get(row).size(), row + 1);
            for (Expression cell : rows.get(row)) {
                // Testing for a class is several times quicker than failing a test for an interface.
                if (!(cell instanceof Expression.Literal) && cell instanceof Expression.Computed) {
                    computed.add(cell);
                }
            }
        }
        IdentityHashMap<Expression, TypedValue> results = new IdentityHashMap<>();
        for (int from = 0; from < computed.size(); from += CELLS_PER_PLAN) {
            List<Expression> cells = computed.subList(from, Math.min(computed.size(), from + CELLS_PER_PLAN));
            List<TypedValue> values = context.queries().valuesOf(cells);
            IntStream.range(0, cells.size()).forEach(i -> results.put(cells.get(i), values.get(i)));
        }
        return (row, at, target) -> {
            Expression cell = rows.get((int) row).get(at);
            if (cell instanceof Expression.Literal literal) {
                return target.convert(literal.value(), row + 1L);
            }
            TypedValue result = results.get(cell);
            return result == null ? null : target.convert(result.value(), result.type(), row + 1L);
        };
    }

    private interface Cells {
        /** The converted value at a position of a row; null for DEFAULT. */
        @Nullable
        Value get(long row, int at, Assignment target);
    }

    /** With a null for each default that reads other columns. */
    private @Nullable Value[] converted(long row, Cells cells) {
        context.cancellation().check();
        @Nullable Value[] values = new Value[columns.size()];
        for (int i = 0; i < values.length; i++) {
            Value given = givenAt[i] < 0 ? null : cells.get(row, givenAt[i], targets.get(i));
            if (given != null && columns.get(i).isGenerated()) {
                throw columns.get(i).valueNotAllowed(table.name());
            }
            values[i] = given != null || (computedDefaults.readsRow(columns.get(i)) && !partial.fills(columns.get(i)))
                    ? given
                    : !partial.fills(columns.get(i)) && computedDefaults.varies(columns.get(i))
                            ? computedDefaults.next(columns.get(i))
                            : defaults.computeIfAbsent(i, position -> defaultOf(columns.get(position)));
        }
        return values;
    }

    private Value defaultOf(Column column) {
        return partial.fills(column) ? PartialInsert.filler(column) : computedDefaults.next(column);
    }

    private void checkCount(int count, int row) {
        if (count != givenCount) {
            throw ErrorCode.VALUE_COUNT_MISMATCH.error("Column count doesn't match value count at row " + row);
        }
    }

    Column column(String name, String clause) {
        return table.schema()
                .find(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in '" + clause + "'"));
    }
}
