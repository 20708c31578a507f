package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.parse.ParsedQuery;
import dev.varve.optimizer.parse.ParsedUpdate;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.parse.SyntaxNode;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rex.Fields;
import dev.varve.optimizer.rex.Moments;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Binds the assignments of ON DUPLICATE KEY UPDATE, over the rows that {@link dev.varve.optimizer.UpdatePlan} describes. */
public final class UpdateBinder {
    private final Table table;
    private final ParsedUpdate update;
    /** The columns that the statement gives values for. */
    private final List<Column> given;
    /** The names that only the tables of the statement's query can have. */
    private final List<Syntax.Name> borrowed = new ArrayList<>();

    private final @Nullable ParsedQuery source;

    /** Checks every name and privilege. */
    public UpdateBinder(Binding binding, Insert insert, Table table, List<Column> given) {
        this.table = table;
        this.given = given;
        update = (ParsedUpdate) insert.onRepeat();
        source = insert.source() instanceof Insert.FromQuery from ? (ParsedQuery) from.query() : null;
        if (table.name().equals(update.alias())) {
            throw ErrorCode.ALIAS_REPEATED.error("Not unique table/alias: '" + table.name() + "'");
        } else if (!update.columnAliases().isEmpty() && update.columnAliases().size() != given.size()) {
            throw ErrorCode.COLUMN_LIST_MISMATCH.error(
                    "The inserted row and its list of column names have different column counts");
        }
        ColumnGuard guard = binding.requireForColumns(Privilege.UPDATE, table.database(), table.name());
        for (int step = 0; step < size(); step++) {
            guard.check(table.schema().columns().get(position(step)).name());
            bind(binding, step, List.of(), List.of());
        }
    }

    public int size() {
        return update.assignments().size();
    }

    public int borrowedCount() {
        return borrowed.size();
    }

    public int position(int step) {
        Syntax.Name name = update.assignments().get(step).column();
        List<String> qualifier = name.qualifier();
        boolean ours = qualifier.isEmpty()
                || qualifier.equals(List.of(table.name()))
                || qualifier.equals(List.of(table.database(), table.name()));
        return table.schema()
                .find(name.column())
                .filter(column -> ours)
                .map(column -> table.schema().position(column.id()))
                .orElseThrow(() -> unknown(name));
    }

    /** Whether the value is written as {@code LAST_INSERT_ID(value)}. */
    public boolean isReported(int step) {
        return update.assignments().get(step).value() instanceof Syntax.Call call
                && call.name().equals("LAST_INSERT_ID")
                && call.arguments().size() == 1;
    }

    /** For each of some rows, its place among them and one assignment's value. */
    public BoundQuery bind(Binding binding, int step, List<DataType> borrowedTypes, List<List<Value>> rows) {
        List<Column> columns = table.schema().columns();
        List<DataType> types = Stream.of(
                        table.schema().types(), table.schema().types(), borrowedTypes, List.of(DataType.BIGINT))
                .flatMap(List::stream)
                .toList();
        RelNode input = new GivenRows(
                binding.cluster(),
                new MemoryTable(
                        types.stream()
                                .map(type -> ResultColumn.of("value", type))
                                .toList(),
                        IntStream.range(0, rows.size())
                                .mapToObj(i -> Stream.concat(rows.get(i).stream(), Stream.of(Value.of(i)))
                                        .toList())
                                .toList()));
        Relation from = new Relation(input, fields(input, binding), List.of());
        Scope.Names names = name -> from.find(name, "field list")
                .map(field -> {
                    if (field.database() != null) {
                        binding.requireForColumns(Privilege.SELECT, table.database(), table.name())
                                .check(field.column().label());
                    }
                    return field.value();
                })
                .or(() -> borrow(name)
                        .map(place -> place < borrowedTypes.size()
                                ? Moments.shown(
                                        RexInputRef.of(2 * columns.size() + place, input.getRowType()), binding.zone())
                                : Rex.NULL));
        Column column = columns.get(position(step));
        if (column.isGenerated() && update.assignments().get(step).value() != null) {
            throw column.valueNotAllowed(table.name());
        }
        Syntax written = column.isGenerated()
                ? update.assignments().get(step).column()
                : update.assignments().get(step).value();
        RexNode value = written == null
                ? ChangeBinder.defaultOf(
                        column, binding, name -> names.find(new Syntax.Name(List.of(table.name(), name.column()))))
                : new ExpressionBinder(new Scope(Surroundings.none(binding), "field list", names, null, null))
                        .value(
                                isReported(step)
                                        ? ((Syntax.Call) written).arguments().get(0)
                                        : written);
        return new BoundQuery(
                BoundQuery.project(
                        input,
                        List.of(
                                RexInputRef.of(types.size() - 1, input.getRowType()),
                                Fields.holding(value, binding.zone())),
                        null),
                List.of(ResultColumn.of("place", DataType.BIGINT), ResultColumn.of("value", Rex.type(value))));
    }

    private List<Relation.Field> fields(RelNode input, Binding binding) {
        List<Column> columns = table.schema().columns();
        List<Relation.Field> fields = new ArrayList<>();
        String alias = update.alias();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            ResultColumn named = ResultColumn.of(column.name(), column.type());
            RexNode inserted = Moments.shown(RexInputRef.of(columns.size() + i, input.getRowType()), binding.zone());
            fields.add(new Relation.Field(
                    table.database(),
                    table.name(),
                    named,
                    Moments.shown(RexInputRef.of(i, input.getRowType()), binding.zone()),
                    Relation.Reach.ANY_NAME));
            fields.add(new Relation.Field(null, ParsedUpdate.INSERTED, named, inserted, Relation.Reach.QUALIFIED_NAME));
            if (alias != null && given.contains(column)) {
                fields.add(
                        update.columnAliases().isEmpty()
                                ? new Relation.Field(null, alias, named, inserted, Relation.Reach.QUALIFIED_NAME)
                                : new Relation.Field(
                                        null,
                                        alias,
                                        BoundQuery.labelled(
                                                named, update.columnAliases().get(given.indexOf(column))),
                                        inserted,
                                        Relation.Reach.ANY_NAME));
            }
        }
        return fields;
    }

    private Optional<Integer> borrow(Syntax.Name name) {
        if (source == null || name.parts().get(0).equals(ParsedUpdate.INSERTED)) {
            return Optional.empty();
        } else if (!borrowed.contains(name)) {
            borrowed.add(name);
        }
        return Optional.of(borrowed.indexOf(name));
    }

    /** The statement's query, with the borrowed values after its own columns. */
    public @Nullable Query source() {
        return source == null || borrowed.isEmpty()
                ? source
                : new ParsedQuery(
                        widened(source.tree()),
                        source.text() + "\0"
                                + borrowed.stream().map(Syntax.Name::parts).toList(),
                        true);
    }

    private SqlNode widened(SqlNode query) {
        if (query instanceof SqlOrderBy ordered) {
            return new SqlOrderBy(
                    SqlParserPos.ZERO, widened(ordered.query), ordered.orderList, ordered.offset, ordered.fetch);
        } else if (query instanceof SqlWith with) {
            return new SqlWith(SqlParserPos.ZERO, with.withList, widened(with.body));
        }
        if (!(query instanceof SqlSelect select)) {
            throw unknown(borrowed.get(0));
        } else if (select.isDistinct()) {
            throw VarveException.notSupported("the column '" + borrowed.get(0)
                    + "' of a SELECT DISTINCT in ON DUPLICATE KEY UPDATE; use VALUES(column)");
        }
        SqlSelect wider = SqlNode.clone(select);
        SqlNodeList items = new SqlNodeList(select.getSelectList(), SqlParserPos.ZERO);
        borrowed.forEach(name -> items.add(new SyntaxNode(new Syntax.SelectItem(name, "", true))));
        wider.setSelectList(items);
        return wider;
    }

    private static VarveException unknown(Syntax.Name name) {
        return ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in 'field list'");
    }
}
