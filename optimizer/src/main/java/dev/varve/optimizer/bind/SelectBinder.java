package dev.varve.optimizer.bind;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Value;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.bind.Scope.Names;
import dev.varve.optimizer.function.GroupFunctions;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.parse.SyntaxNode;
import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.Choice;
import dev.varve.optimizer.rex.Claim;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Fields;
import dev.varve.optimizer.rex.Notation;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Steps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.jspecify.annotations.Nullable;

/**
 * Binds one SELECT. Every clause is first bound over the rows of FROM, with aggregate functions as ordinary calls, so an
 * alias simply stands for its expression. {@link Grouping} then moves the clauses above the aggregation.
 */
final class SelectBinder {
    private static final int MAX_COLUMNS = 4096;

    private record Item(RexNode value, ResultColumn column, Syntax written) {}

    private final Surroundings surroundings;
    private final @Nullable SqlSelect select;
    private final List<SqlWindow> windows;
    private final List<Item> items = new ArrayList<>();
    private Relation from;

    SelectBinder(Surroundings surroundings, SqlSelect select) {
        this(surroundings, select, new FromBinder(surroundings).bind(select.getFrom()));
    }

    private SelectBinder(Surroundings surroundings, @Nullable SqlSelect select, Relation from) {
        this.surroundings = surroundings;
        this.select = select;
        this.from = from;
        windows = select == null
                ? List.of()
                : select.getWindowList().stream().map(SqlWindow.class::cast).toList();
    }

    /** Sorts and limits rows that have only their labels to be named by, as those of a UNION do. */
    static BoundQuery sorted(Surroundings surroundings, BoundQuery rows, Ordering ordering) {
        SelectBinder binder = new SelectBinder(
                surroundings,
                null,
                Relation.of(rows, null, "", surroundings.binding().zone()));
        binder.add(new Syntax.Star(List.of()));
        Scope scope = new Scope(surroundings, "order clause", binder.aliases("order clause"), null, null);
        return binder.output(
                rows.rel(), Rex.and(List.of()), binder.values(), binder.sortKeys(ordering, scope), ordering);
    }

    BoundQuery bind(Ordering asked) {
        SqlSelect query = requireNonNull(select);
        query.getSelectList().forEach(item -> add(SyntaxNode.unwrap(item)));
        if (query.getWhere() != null) {
            from = from.where(
                    new ExpressionBinder(Scope.ofRows(surroundings, "where clause", from)).condition(query.getWhere()));
        }
        List<SqlNode> written = query.getGroup() == null ? List.of() : query.getGroup();
        Syntax.GroupingSets sets =
                written.size() == 1 && SyntaxNode.unwrap(written.get(0)) instanceof Syntax.GroupingSets several
                        ? several
                        : null;
        boolean byAll = written.size() == 1 && SyntaxNode.unwrap(written.get(0)) instanceof Syntax.AllItems;
        List<RexNode> keys = (byAll
                        ? values().stream()
                                .filter(value -> !Rex.isFixed(value)
                                        && !Rex.contains(value, part -> Rex.operator(part) instanceof Aggregator))
                        : (sets != null
                                        ? sets.keys().stream()
                                        : written.stream().map(SyntaxNode::unwrap))
                                .map(this::groupKey))
                .map(Fields::behind)
                .toList();
        RexNode having = query.getHaving() == null
                ? Rex.and(List.of())
                : new ExpressionBinder(havingScope(keys)).condition(query.getHaving());
        if (RexOver.containsOver(having)) {
            throw ErrorCode.MISPLACED_WINDOW.error("You cannot use the alias of a window function in HAVING.");
        }
        Names sortNames = Names.of(from, "order clause").orElse(aliases("order clause"));
        boolean subtotals =
                sets != null && sets.sets().size() > 1 && asked.keys().isEmpty() && !query.isDistinct();
        List<RexNode> sortKeys = subtotals
                ? subtotalsLast(keys)
                : sortKeys(asked, new Scope(surroundings, "order clause", sortNames, sortNames, windows));
        Ordering ordering = subtotals ? asked.ascending(sortKeys.size()) : asked;
        List<RexNode> values = values();
        Names qualifying = Names.of(from, "qualify clause").orElse(aliases("qualify clause"));
        RexNode qualify = query.getQualify() == null
                ? Rex.and(List.of())
                : new ExpressionBinder(new Scope(surroundings, "qualify clause", qualifying, qualifying, windows))
                        .condition(query.getQualify());
        if ((written.isEmpty() || (byAll && keys.isEmpty()))
                && Stream.of(values, sortKeys, List.of(having, qualify))
                        .flatMap(List::stream)
                        .noneMatch(value -> Rex.contains(value, Rex::isAggregate))) {
            if (!RexUtil.isDeterministic(having)) {
                throw VarveException.notSupported("a random value in HAVING, without GROUP BY");
            }
            return output(BoundQuery.filter(from.rel(), having), qualify, values, sortKeys, ordering);
        }
        Grouping grouping = new Grouping(
                surroundings.binding(),
                from,
                keys,
                sets == null ? List.of(IntStream.range(0, keys.size()).boxed().toList()) : sets.sets());
        List<RexNode> groupedValues = grouping.lift(values, "SELECT list");
        RexNode groupedHaving = grouping.lift(List.of(having), "HAVING clause").get(0);
        // Without GROUP BY there is one row, and MySQL does not look at what it is sorted by.
        List<RexNode> groupedKeys = grouping.lift(
                keys.isEmpty()
                        ? sortKeys.stream()
                                .map(key -> Rex.contains(key, Rex::isAggregate) ? key : Rex.NULL)
                                .toList()
                        : sortKeys,
                "ORDER BY clause");
        if (sets != null) {
            items.replaceAll(item -> new Item(
                    item.value(),
                    ResultColumn.of(item.column().label(), item.column().type()),
                    item.written()));
        }
        RexNode groupedQualify =
                grouping.lift(List.of(qualify), "QUALIFY clause").get(0);
        return output(
                BoundQuery.filter(grouping.build(), groupedHaving),
                groupedQualify,
                groupedValues,
                groupedKeys,
                ordering);
    }

    /** With no ORDER BY, MySQL gives a ROLLUP's groups in order, each subtotal after its rows. */
    private List<RexNode> subtotalsLast(List<RexNode> keys) {

        return keys.stream()
                .flatMap(key -> Stream.of(GroupFunctions.isLeftOut(key), Comparisons.sortKey(key)))
                .toList();
    }

    private void add(Syntax written) {
        if (written instanceof Syntax.Star star) {
            List<Relation.Field> fields = new ArrayList<>(from.star(star.qualifier()));
            for (String name : star.except()) {
                if (!fields.removeIf(field -> field.column().label().equalsIgnoreCase(name))) {
                    throw ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in 'field list'");
                } else if (fields.isEmpty()) {
                    throw ErrorCode.INVALID.error("EXCEPT leaves no column");
                }
            }
            fields.forEach(Relation.Field::checkReadByStar);
            fields.forEach(field -> items.add(new Item(field.value(), field.column(), star)));
        } else {
            Syntax.SelectItem item = (Syntax.SelectItem) written;
            Names columns = Names.of(from, "field list");
            RexNode value = new ExpressionBinder(new Scope(
                            surroundings,
                            "field list",
                            columns.orElseInSubqueries(this::earlierItem),
                            columns,
                            windows))
                    .value(item.expression());
            Optional<Relation.Field> field = item.expression() instanceof Syntax.Name name
                            && name.parts().size() <= 3
                    ? from.find(name, "field list")
                    : Optional.empty();
            items.add(new Item(
                    value,
                    field.map(found -> relabel(found, item)).orElse(ResultColumn.of(item.label(), Rex.type(value))),
                    item.expression()));
        }
        if (items.size() > MAX_COLUMNS) {
            throw ErrorCode.TOO_MANY_COLUMNS.error("Too many columns: the limit is " + MAX_COLUMNS);
        }
    }

    /** A subquery in the select list sees the aliases to its left, unless they are of aggregates or windows. */
    private Optional<RexNode> earlierItem(Syntax.Name name) {
        return aliases("field list")
                .find(name)
                .filter(value -> !RexOver.containsOver(value) && !Rex.contains(value, Rex::isAggregate));
    }

    /** A column of information_schema keeps its own spelling, however the query spells it. */
    private static ResultColumn relabel(Relation.Field field, Syntax.SelectItem item) {
        return FromBinder.isSystem(field.database()) && !item.aliased()
                ? field.column()
                : BoundQuery.labelled(field.column(), item.label());
    }

    private List<RexNode> values() {
        return items.stream().map(Item::value).toList();
    }

    private Names aliases(String clause) {
        return name -> {
            List<RexNode> found = items.stream()
                    .filter(item ->
                            name.qualifier().isEmpty() && item.column().label().equalsIgnoreCase(name.column()))
                    .map(Item::value)
                    .distinct()
                    .toList();
            if (found.size() > 1) {
                throw ErrorCode.AMBIGUOUS_COLUMN.error("Column '" + name + "' in " + clause + " is ambiguous");
            }
            return found.stream().findFirst().map(Choice::converted);
        };
    }

    /** The item that a bare integer in GROUP BY or ORDER BY counts to. */
    private Optional<RexNode> byPosition(Syntax key, String clause) {
        if (!(key instanceof Syntax.Literal literal
                && literal.notation() == Notation.PLAIN
                && literal.value().value() instanceof Value.Int position
                && position.value() >= 0)) {
            return Optional.empty();
        } else if (position.value() == 0 || position.value() > items.size()) {
            throw ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + position.value() + "' in '" + clause + "'");
        }
        return Optional.of(items.get((int) position.value() - 1).value());
    }

    /** A random key that is written as an item is that item, and no second draw. */
    private Optional<RexNode> sameDraw(Syntax key) {
        return items.stream()
                .filter(item ->
                        !RexUtil.isDeterministic(item.value()) && item.written().equals(key))
                .map(Item::value)
                .findFirst();
    }

    /** A column wins over an alias, unless the alias settles which of two columns is meant. */
    private RexNode groupKey(Syntax written) {
        String clause = "group statement";
        Names names =
                selectedColumns(values(), clause).orElse(Names.of(from, clause)).orElse(aliases(clause));
        RexNode key = byPosition(written, clause).or(() -> sameDraw(written)).orElseGet(() -> new ExpressionBinder(
                        new Scope(surroundings, clause, names, names, null))
                .value(written));
        if (Rex.contains(key, part -> Rex.operator(part) instanceof Aggregator)) {
            int item = values().indexOf(key);
            throw ErrorCode.CANNOT_GROUP_ON.error("Can't group on '"
                    + (item < 0 ? "an aggregate" : items.get(item).column().label()) + "'");
        }
        return key;
    }

    /** The columns of FROM that are among some values. */
    private Names selectedColumns(List<RexNode> values, String clause) {
        Set<RexNode> wanted = values.stream().map(Fields::behind).collect(Collectors.toSet());
        return Names.of(
                new Relation(
                        from.rel(),
                        from.fields().stream()
                                .filter(field -> wanted.contains(Fields.behind(field.value())))
                                .toList(),
                        List.of()),
                clause);
    }

    /** HAVING sees grouped columns first, then the select list; its aggregates see every column first. */
    private Scope havingScope(List<RexNode> keys) {
        String clause = "having clause";
        Names names = selectedColumns(keys, clause).orElse(aliases(clause)).orElse(selectedColumns(values(), clause));
        return new Scope(surroundings, clause, names, Names.of(from, clause).orElse(aliases(clause)), null);
    }

    private List<RexNode> sortKeys(Ordering ordering, Scope scope) {
        return ordering.keys().stream()
                .map(Ordering.Key::expression)
                .map(key -> byPosition(key, scope.clause())
                        .or(() -> sameDraw(key))
                        .or(() -> key instanceof Syntax.Name name
                                ? aliases(scope.clause()).find(name)
                                : Optional.empty())
                        .orElseGet(() -> new ExpressionBinder(scope).value(key)))
                .map(Comparisons::sortKey)
                .toList();
    }

    private BoundQuery output(
            RelNode input, RexNode qualify, List<RexNode> values, List<RexNode> sortKeys, Ordering ordering) {
        boolean distinct = select != null && select.isDistinct();
        List<RexNode> fields = values.stream()
                .map(value -> Fields.holding(value, surroundings.binding().zone()))
                .toList();
        List<RexNode> projected = new ArrayList<>(fields);
        List<String> names = new ArrayList<>(
                items.stream().map(item -> item.column().label()).toList());
        for (RexNode key : sortKeys) {
            if (!projected.contains(key)) {
                if (distinct && !isComputedFrom(key, values) && !isComputedFrom(key, fields)) {
                    throw ErrorCode.ORDER_NOT_IN_DISTINCT.error("Expression #" + (sortKeys.indexOf(key) + 1)
                            + " of ORDER BY clause is not in SELECT list; this is incompatible with DISTINCT");
                }
                projected.add(key);
                names.add("order");
            }
        }
        RelNode rel = qualify.isAlwaysTrue()
                ? NestedWindows.project(input, projected, names)
                : qualified(input, qualify, projected, names);
        rel = distinct ? Grouping.distinct(rel) : rel;
        rel = ordering.apply(rel, sortKeys.stream().map(projected::indexOf).toList());
        if (projected.size() > values.size()) {
            rel = BoundQuery.project(
                    rel,
                    IntStream.range(0, values.size())
                            .mapToObj(i -> Claim.field(i, fields.get(i)))
                            .toList(),
                    null);
        }
        return new BoundQuery(rel, items.stream().map(Item::column).toList());
    }

    /** The condition is computed beside the values, so that its windows see all rows, and theirs too. */
    private static RelNode qualified(RelNode input, RexNode condition, List<RexNode> values, List<String> names) {
        RelNode all = NestedWindows.project(
                input,
                Stream.concat(values.stream(), Stream.of(Rex.value(condition))).toList(),
                Stream.concat(names.stream(), Stream.of("qualify")).toList());
        return BoundQuery.project(
                BoundQuery.filter(all, Steps.isSet(RexInputRef.of(values.size(), all.getRowType()))),
                IntStream.range(0, values.size())
                        .mapToObj(i -> Claim.field(i, values.get(i)))
                        .toList(),
                names);
    }

    private static boolean isComputedFrom(RexNode key, List<RexNode> values) {
        if (key instanceof RexCall call && !call.getOperator().isDeterministic() && !values.contains(key)) {
            throw VarveException.notSupported(
                    "DISTINCT with ORDER BY " + call.getOperator().getName() + "()");
        }
        return values.contains(key)
                || (key instanceof RexCall call
                        && !(key instanceof RexOver)
                        && call.getOperands().stream().allMatch(operand -> isComputedFrom(operand, values)));
    }
}
