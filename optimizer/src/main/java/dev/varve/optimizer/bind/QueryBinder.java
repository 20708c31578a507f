package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.parse.ParsedQuery;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rel.WorkTable;
import dev.varve.optimizer.rex.Fields;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Types;
import dev.varve.optimizer.rex.WideDecimals;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalRepeatUnion;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** Binds whole queries: WITH, set operations, and the ORDER BY and LIMIT around them. */
public final class QueryBinder {
    /** A nested query takes about as much stack, here and in the engine, as this many nested operators. */
    private static final int LEVELS_OF_A_QUERY = 4;

    private final Surroundings surroundings;

    QueryBinder(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    /** The query of a statement, whose rows go to a client or into a table. */
    public static BoundQuery query(Binding binding, SqlNode query, OptionalLong defaultLimit) {
        BoundQuery rows = inner(binding, query, defaultLimit);
        return binding.isStored() ? rows : rows.toBeShown(binding);
    }

    /** As {@link #query}, with the values converted as the dialect does for the columns that they go into. */
    public static BoundQuery query(Binding binding, ParsedQuery query, OptionalLong defaultLimit) {
        BoundQuery rows = query(binding, query.tree(), defaultLimit);
        return query.columns().isEmpty() ? rows : rows.toBeStored(query.columns(), binding);
    }

    /** A query that sees nothing around it, and whose rows another query reads. */
    static BoundQuery inner(Binding binding, SqlNode query, OptionalLong defaultLimit) {
        QueryBinder binder = new QueryBinder(Surroundings.none(binding));
        return query instanceof SqlOrderBy ordered
                ? binder.bind(ordered.query, Ordering.of(ordered).withDefaultLimit(defaultLimit))
                : binder.bind(query, Ordering.NONE.withDefaultLimit(defaultLimit));
    }

    /** One row, with the number of a query's rows. */
    public static BoundQuery count(Binding binding, SqlNode query) {
        BoundQuery rows = inner(binding, query, OptionalLong.empty());
        BoundQuery numbered = rows.relabelled(IntStream.range(0, rows.columns().size())
                .mapToObj(place -> "c" + place)
                .toList());
        return new QueryBinder(Surroundings.none(binding).with("counted", use -> numbered))
                .bind(ViewBinder.parse("SELECT COUNT(*) FROM counted"));
    }

    /** One row, with a column for each expression. */
    public static BoundQuery row(Binding binding, List<Syntax> expressions) {
        Surroundings surroundings = Surroundings.none(binding);
        Relation nothing = new FromBinder(surroundings).bind(null);
        List<RexNode> values =
                new ExpressionBinder(Scope.ofRows(surroundings, "field list", nothing)).values(expressions);
        return new BoundQuery(
                BoundQuery.project(
                        nothing.rel(),
                        values.stream()
                                .map(value -> binding.isStored()
                                        ? Fields.holding(value, binding.zone())
                                        : WideDecimals.behind(value))
                                .toList(),
                        null),
                values.stream()
                        .map(value -> ResultColumn.of("value", Rex.type(value)))
                        .toList());
    }

    /** A predicate over one row of some columns. */
    public static RexNode condition(Binding binding, Syntax condition, String clause, List<ResultColumn> columns) {
        Relation row =
                Relation.of(new GivenRows(binding.cluster(), new MemoryTable(columns, List.of())), null, "", columns);
        return Numbers.condition(
                new ExpressionBinder(Scope.ofRows(Surroundings.none(binding), clause, row)).value(condition));
    }

    BoundQuery bind(SqlNode query) {
        return query instanceof SqlOrderBy ordered
                ? bind(ordered.query, Ordering.of(ordered))
                : bind(query, Ordering.NONE);
    }

    private BoundQuery bind(SqlNode query, Ordering ordering) {
        return surroundings.binding().deeper(LEVELS_OF_A_QUERY, () -> {
            if (query instanceof SqlSelect select) {
                return new SelectBinder(surroundings, select).bind(ordering);
            } else if (query instanceof SqlWith with) {
                return new QueryBinder(define(with.withList)).bind(with.body, ordering);
            }
            BoundQuery rows = query instanceof SqlOrderBy ? bind(query) : setOperation((SqlCall) query);
            return SelectBinder.sorted(surroundings, rows, ordering);
        });
    }

    /** The operands of a run of one operator, gathered without recursion: a run may be thousands long. */
    private static List<SqlNode> operands(SqlCall operation) {
        List<SqlNode> operands = new ArrayList<>();
        SqlNode rest = operation;
        while (rest instanceof SqlCall call && call.getOperator().equals(operation.getOperator())) {
            operands.add(call.operand(1));
            rest = call.operand(0);
        }
        operands.add(rest);
        Collections.reverse(operands);
        return operands;
    }

    private BoundQuery setOperation(SqlCall operation) {
        return combine(
                (SqlSetOperator) operation.getOperator(),
                operands(operation).stream().map(this::bind).toList());
    }

    private BoundQuery combine(SqlSetOperator operator, List<BoundQuery> parts) {
        int width = parts.get(0).columns().size();
        parts.forEach(part -> checkWidth(part, width));
        List<List<RexNode>> fields = parts.stream()
                .map(part -> part.values(surroundings.binding().zone()))
                .toList();
        List<DataType> types = IntStream.range(0, width)
                .mapToObj(
                        i -> Types.united(fields.stream().map(row -> row.get(i)).toList()))
                .toList();
        BitSet wide = new BitSet();
        fields.forEach(row -> IntStream.range(0, width)
                .filter(i -> WideDecimals.isWide(row.get(i)))
                .forEach(wide::set));
        List<BoundQuery> converted = parts.stream()
                .map(part -> part.convertedTo(
                        types, wide::get, surroundings.binding().zone()))
                .toList();
        List<RelNode> inputs = converted.stream().map(BoundQuery::rel).toList();
        boolean collated = comparesByIdentity(operator, types);

        RelNode rel = inputs.size() == 1
                ? inputs.get(0)
                : collated
                        ? operator.getKind() == SqlKind.UNION
                                ? Grouping.distinct(LogicalUnion.create(inputs, true))
                                : CollatedSets.combine(operator, inputs)
                        : RelFactories.DEFAULT_SET_OP_FACTORY.createSetOp(operator.getKind(), inputs, operator.isAll());
        return new BoundQuery(rel, converted.get(0).columns());
    }

    private static boolean comparesByIdentity(SqlSetOperator operator, List<DataType> types) {
        return !(operator.getKind() == SqlKind.UNION && operator.isAll())
                && types.stream()
                        .anyMatch(type -> !type.collation().isBytes()
                                || type.involves(kind -> kind == TypeKind.MAP || kind.isSketch())
                                || type.kind() == TypeKind.JSON);
    }

    private static void checkWidth(BoundQuery part, int width) {
        if (part.columns().size() != width) {
            throw ErrorCode.UNION_WIDTH_MISMATCH.error("The used SELECT statements have a different number of columns");
        }
    }

    Surroundings define(SqlNodeList items) {
        Surroundings defined = surroundings;
        Set<String> names = new HashSet<>();
        for (SqlNode node : items) {
            SqlWithItem item = (SqlWithItem) node;
            if (!names.add(item.name.getSimple())) {
                throw ErrorCode.ALIAS_REPEATED.error("Not unique table/alias: '" + item.name.getSimple() + "'");
            }
            Surroundings earlier = defined;
            RandomRows random = new RandomRows();
            defined = defined.with(item.name.getSimple(), use -> {
                Correlation place = use.outer();
                return random.use(new QueryBinder(earlier.inside(place == null ? null : place.seeing(earlier.outer())))
                        .commonTable(item));
            });
        }
        return defined;
    }

    private BoundQuery commonTable(SqlWithItem item) {
        List<String> labels = item.columnList == null ? List.of() : SqlIdentifier.simpleNames(item.columnList);
        if (!item.recursive.booleanValue() || item.query.getKind() != SqlKind.UNION) {
            Surroundings inner = !item.recursive.booleanValue()
                    ? surroundings
                    : surroundings.with(item.name.getSimple(), use -> {
                        throw VarveException.notSupported("recursion other than a UNION with no ORDER BY or LIMIT");
                    });
            return new QueryBinder(inner).bind(item.query).relabelled(labels);
        }
        SqlCall union = (SqlCall) item.query;
        SqlSetOperator operator = (SqlSetOperator) union.getOperator();
        List<BoundQuery> seeds = new ArrayList<>();
        List<RelNode> steps = new ArrayList<>();
        Supplier<BoundQuery> seed = () -> combine(operator, seeds).relabelled(labels);
        for (SqlNode operand : operands(union)) {
            List<WorkTable> uses = new ArrayList<>();
            BoundQuery part = new QueryBinder(surroundings.with(item.name.getSimple(), use -> {
                        if (seeds.isEmpty()
                                || !uses.isEmpty()
                                || !Correlation.areSame(use.outer(), surroundings.outer())) {
                            throw VarveException.notSupported(
                                    "recursion that has no first rows, or reads itself twice or in a subquery");
                        }
                        uses.add(new WorkTable(
                                surroundings.binding().cluster(),
                                seed.get().rel().getRowType()));
                        return new BoundQuery(uses.get(0), seed.get().columns());
                    }))
                    .bind(operand);
            if (uses.isEmpty() && !steps.isEmpty()) {
                throw VarveException.notSupported("first rows of a recursion after its recursive part");
            } else if (uses.isEmpty()) {
                seeds.add(part);
            } else {
                checkWidth(part, seeds.get(0).columns().size());
                ZoneId zone = surroundings.binding().zone();
                List<RexNode> model = seed.get().values(zone);
                steps.add(part.convertedTo(
                                model.stream().map(Rex::type).toList(), i -> WideDecimals.isWide(model.get(i)), zone)
                        .rel());
            }
        }
        BoundQuery first = seed.get();
        if (steps.isEmpty()) {
            return first;
        }
        RelNode rows = LogicalRepeatUnion.create(
                first.rel(),
                steps.size() == 1 ? steps.get(0) : LogicalUnion.create(steps, true),
                operator.isAll(),
                (int) Math.min(
                        Integer.MAX_VALUE, surroundings.binding().session().recursionLimit()),
                null);
        // The engine's recursion ends when no new spelling comes. Other spellings of a row lead only to other spellings
        // of its followers.
        boolean collated = comparesByIdentity(
                operator, first.columns().stream().map(ResultColumn::type).toList());
        return new BoundQuery(collated ? Grouping.distinct(rows) : rows, first.columns());
    }
}
