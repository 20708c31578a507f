package dev.varve.optimizer.bind;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Flavor;
import dev.varve.api.type.Value;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.bind.Relation.Field;
import dev.varve.optimizer.bind.Relation.Reach;
import dev.varve.optimizer.parse.ParsedChange;
import dev.varve.optimizer.parse.Parser;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.parse.SyntaxNode;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Conversions;
import dev.varve.optimizer.rex.Flavors;
import dev.varve.optimizer.rex.Moments;
import dev.varve.optimizer.rex.Notation;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.Steps;
import dev.varve.optimizer.rex.WideDecimals;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Privilege;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;

/**
 * Binds an UPDATE or DELETE as the query that {@link dev.varve.optimizer.ChangePlan} describes.
 *
 * <p>Operators are only ever added on top of the FROM clause's, and each keeps the fields below it in their places. So a
 * value that was bound earlier stays valid.
 */
public final class ChangeBinder {
    /** Each assignment that reads an earlier one nests the query once more. */
    private static final int MOST_STEPS = 100;

    public record Bound(Table table, RelNode rows, List<Integer> assigned) {}

    private final Surroundings surroundings;
    private final ParsedChange change;
    private final Table table;

    /** The field of the table's first column. Its other columns follow, and then its address. */
    private final int first;

    private final Map<Integer, RexNode> assigned = new LinkedHashMap<>();

    /** The fields of columns that were assigned since the last step, and so still read as their old values. */
    private final Set<Integer> stale = new HashSet<>();

    private final Relation original;
    private Relation from;
    private int steps;

    private ChangeBinder(Binding binding, ParsedChange change) {
        this.surroundings = new QueryBinder(Surroundings.none(binding)).define(change.commonTables());
        this.change = change;
        Privilege privilege = change.deleted() != null ? Privilege.DELETE : Privilege.UPDATE;
        // A statement that learns nothing of the rows needs no privilege to read them.
        boolean blind = !(change.tables() instanceof SqlJoin)
                && (change.where() == null || readsNoRow(SyntaxNode.unwrap(change.where())))
                && (change.ordering() == null || change.ordering().orderList.isEmpty())
                && change.assignments().stream().allMatch(item -> item.value() == null || readsNoRow(item.value()));
        original = new FromBinder(surroundings, blind ? privilege : Privilege.SELECT, true).bind(change.tables());
        from = original;
        Field address = change.deleted() != null ? deleted(change.deleted()) : updated();
        ResultColumn.Origin origin = requireNonNull(address.column().origin());
        ColumnGuard guard = binding.requireForColumns(privilege, origin.database(), origin.table());
        change.assignments().forEach(item -> guard.check(item.column().column()));
        table = binding.table(origin.database(), origin.table());
        first = ((RexInputRef) address.value()).getIndex()
                - table.schema().columns().size();
    }

    public static Bound bind(Binding binding, ParsedChange change) {
        return new ChangeBinder(binding, change).bind();
    }

    /** Reads only the statement's tables, and checks the privilege to change the one that it gives. */
    public static Table target(Binding binding, ParsedChange change) {
        return new ChangeBinder(binding, change).table;
    }

    private static boolean readsNoRow(Syntax expression) {
        Deque<Syntax> parts = new ArrayDeque<>(List.of(expression));
        while (!parts.isEmpty()) {
            Syntax part = parts.pop();
            if (part instanceof Syntax.Call call && call.orderBy().isEmpty() && call.window() == null) {
                parts.addAll(call.arguments());
            } else if (part instanceof Syntax.Cast cast) {
                parts.add(cast.operand());
            } else if (part instanceof Syntax.Interval interval) {
                parts.add(interval.amount());
            } else if (part instanceof Syntax.InList list) {
                parts.add(list.operand());
                parts.addAll(list.items());
            } else if (!(part instanceof Syntax.Literal
                    || part instanceof Syntax.UserVariable
                    || part instanceof Syntax.SystemVariable)) {
                return false;
            }
        }
        return true;
    }

    private Bound bind() {
        SqlNode where = change.where();
        if (where != null) {
            from = from.where(binder("where clause").condition(where));
        }
        SqlOrderBy clause = change.ordering();
        if (clause != null) {
            Ordering ordering = Ordering.of(clause);
            int width = width();
            append(ordering.keys().stream()
                    .map(key -> sortKey(key.expression()))
                    .toList());
            from = new Relation(
                    ordering.apply(
                            from.rel(), IntStream.range(width, width()).boxed().toList()),
                    from.fields(),
                    List.of());
        }
        change.assignments().forEach(this::assign);
        int count = table.schema().columns().size();
        List<RexNode> values = new ArrayList<>(List.of(input(first + count)));
        if (!assigned.isEmpty()
                || table.schema().sequenceColumn() != null
                || surroundings.binding().isReferenced(table)) {
            IntStream.range(0, count).forEach(position -> values.add(input(first + position)));
            assigned.values().forEach(value -> values.add(WideDecimals.behind(value)));
        }
        return new Bound(table, BoundQuery.project(from.rel(), values, null), List.copyOf(assigned.keySet()));
    }

    /** A bare integer counts along a select list, and there is none. */
    private RexNode sortKey(Syntax key) {
        if (key instanceof Syntax.Literal literal
                && literal.notation() == Notation.PLAIN
                && literal.value().value() instanceof Value.Int position
                && position.value() >= 0) {
            throw ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + position.value() + "' in 'order clause'");
        }
        return Comparisons.sortKey(binder("order clause").value(key));
    }

    private Field deleted(TableName name) {
        List<String> qualifier = name.database() == null ? List.of(name.name()) : List.of(name.database(), name.name());
        return addressOf(
                original.fields().stream()
                        .filter(field -> field.isIn(qualifier))
                        .findFirst()
                        .orElseThrow(() -> ErrorCode.UNKNOWN_DELETE_TARGET.error(
                                "Unknown table '" + name.name() + "' in MULTI DELETE")),
                "DELETE");
    }

    private Field updated() {
        List<Field> addresses = change.assignments().stream()
                .map(item -> addressOf(field(item.column()), "UPDATE"))
                .distinct()
                .toList();
        if (addresses.size() > 1) {
            throw VarveException.notSupported("updating several tables in one statement");
        }
        return addresses.get(0);
    }

    private Field field(Syntax.Name name) {
        return original.findUnread(name, "field list")
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in 'field list'"));
    }

    private Field addressOf(Field column, String verb) {
        return original.fields().stream()
                .filter(field -> field.reach() == Reach.NO_NAME
                        && field.table().equals(column.table())
                        && Objects.equals(field.database(), column.database()))
                .findFirst()
                .orElseThrow(() -> column.database() == null || FromBinder.isSystem(column.database())
                        ? ErrorCode.NOT_UPDATABLE.error(
                                "The target table " + column.table() + " of the " + verb + " is not updatable")
                        : VarveException.notSupported(verb + " through a view, or of an earlier version"));
    }

    private void assign(ParsedChange.Item item) {
        TableSchema schema = table.schema();
        Column column = schema.find(item.column().column()).orElseThrow();
        if (schema.keyModel().merges() && schema.keyColumns().contains(column.id())) {
            throw VarveException.notSupported(
                    "updating the key column '" + column.name() + "' of a " + schema.keyModel() + " KEY table");
        }
        if (column.isGenerated() && item.value() != null) {
            throw column.valueNotAllowed(table.name());
        }
        // The sink computes a generated column again.
        Syntax written = column.isGenerated() ? item.column() : item.value();
        String alias = field(item.column()).table();
        Supplier<RexNode> bound = () -> written != null
                ? binder("field list").value(written)
                : defaultOf(column, surroundings.binding(), name -> readByDefault(alias, name.column()));
        RexNode value = bound.get();
        if (RelOptUtil.InputFinder.bits(value).asList().stream().anyMatch(stale::contains)) {
            step();
            value = bound.get();
        }
        int position = schema.position(column.id());
        assigned.put(
                position,
                Moments.stored(
                        surroundings.binding().storedAs(value, column.type()),
                        surroundings.binding().zone()));
        stale.addAll(RelOptUtil.InputFinder.bits(from.findUnread(item.column(), "field list")
                        .orElseThrow()
                        .value())
                .asList());
    }

    /** The statement's text does not show that a default reads the row, so its tables may have been bound without SELECT. */
    private Optional<RexNode> readByDefault(String alias, String column) {
        ResultColumn.Origin origin = requireNonNull(updated().column().origin());
        surroundings
                .binding()
                .requireForColumns(Privilege.SELECT, origin.database(), origin.table())
                .check(column);
        return from.find(new Syntax.Name(List.of(alias, column)), "field list").map(Field::value);
    }

    /** Computes the values assigned so far, once, and lets the columns' names mean them, as they will be stored. */
    private void step() {
        if (++steps > MOST_STEPS) {
            throw ErrorCode.TOO_DEEP.error("Too many assignments read earlier ones: the limit is " + MOST_STEPS);
        }
        List<Integer> positions = List.copyOf(assigned.keySet());
        int width = width();
        append(List.copyOf(assigned.values()));
        IntStream.range(0, positions.size()).forEach(i -> assigned.put(positions.get(i), input(width + i)));
        List<Field> fields = original.fields().stream()
                .map(field -> {
                    int position = RelOptUtil.InputFinder.bits(field.value()).nth(0) - first;
                    RexNode value = assigned.get(position);
                    return value == null
                            ? field
                            : field.with(
                                    asStored(
                                            Moments.shown(
                                                    value,
                                                    surroundings.binding().zone()),
                                            table.schema()
                                                    .columns()
                                                    .get(position)
                                                    .type()),
                                    field.reach(),
                                    true);
                })
                .toList();
        from = new Relation(from.rel(), fields, List.of());
        stale.clear();
    }

    /** Storing rounds text into an integer column, where CAST would cut it. */
    private static RexNode asStored(RexNode value, DataType type) {
        if (type.flavor() instanceof Flavor.Enumerated choice) {
            return Flavors.member(value, type, choice);
        } else if (type.flavor() instanceof Flavor.Subset) {
            return Conversions.to(value, type.plain());
        } else if (type.flavor() instanceof Flavor.Year) {
            return Flavors.year(value);
        } else if (type.flavor() instanceof Flavor.Padded) {
            return Conversions.cast(value, type);
        } else if (type.flavor() instanceof Flavor.Bits
                && (Rex.kind(value).isText() || Rex.kind(value).isBinary())) {
            return Steps.bytesAsBits(value, type);
        }
        boolean rounds = type.kind().isInteger() && Rex.type(value).kind().isText();
        return Conversions.to(
                rounds ? Conversions.cast(value, DataType.decimal(DataType.MAX_PRECISION, 0)) : value, type);
    }

    /** {@code row} has the columns of the table, for a default that reads them. */
    static RexNode defaultOf(Column column, Binding binding, Scope.Names row) {
        if (column.defaultValue() instanceof Column.Default.Computed computed) {
            return new ExpressionBinder(
                            new Scope(Surroundings.none(binding), "default value expression", row, null, null))
                    .value(Parser.expression(computed.formula().sql()));
        }
        return Moments.shown(
                Rex.constant(column.defaultAt(binding.now(), binding.zone()), column.type()), binding.zone());
    }

    private void append(List<RexNode> values) {
        List<RexNode> all =
                new ArrayList<>(Rex.BUILDER.identityProjects(from.rel().getRowType()));
        all.addAll(values);
        from = new Relation(BoundQuery.project(from.rel(), all, null), from.fields(), List.of());
    }

    private ExpressionBinder binder(String clause) {
        return new ExpressionBinder(Scope.ofRows(surroundings, clause, from));
    }

    private RexNode input(int index) {
        return RexInputRef.of(index, from.rel().getRowType());
    }

    private int width() {
        return from.rel().getRowType().getFieldCount();
    }
}
