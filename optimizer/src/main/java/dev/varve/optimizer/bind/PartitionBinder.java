package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.PartitionExpressions;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.TypeKind;
import dev.varve.api.type.Value;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.parse.Parser;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.prune.Evaluator;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rex.Moments;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.StatementClock;
import dev.varve.optimizer.rex.Subquery;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Binds expressions about a table's partitions, over some of its columns as they are stored. */
public final class PartitionBinder {
    private static final String CLAUSE = "partition function";

    private final List<Column> columns;
    private final Binding binding;
    private final Relation row;

    public PartitionBinder(List<Column> columns, DefinitionContext context) {
        this.columns = columns;
        binding = new Binding(context, Evaluator.cluster(), new Use.Shown(), Collation.BYTES);
        Relation given = Relation.of(
                new GivenRows(binding.cluster(), new MemoryTable(labels(columns), List.of())),
                null,
                "",
                labels(columns));
        row = new Relation(
                given.rel(),
                given.fields().stream()
                        .map(field -> field.with(Moments.shown(field.value(), context.zone()), field.reach(), false))
                        .toList(),
                List.of());
    }

    private static List<ResultColumn> labels(List<Column> columns) {
        return columns.stream()
                .map(column -> ResultColumn.of(column.name(), column.type()))
                .toList();
    }

    /** A table's partition key over all its columns. */
    public static List<RexNode> keyOf(TableSchema schema, DefinitionContext context) {
        PartitionBinder binder = new PartitionBinder(schema.columns(), context);
        return schema.partitionExpressions().isEmpty()
                ? schema.partitionColumns().stream()
                        .map(id -> binder.row.fields().get(schema.position(id)).value())
                        .toList()
                : schema.partitionExpressions().parts().stream()
                        .map(part -> binder.part(part.sql()))
                        .toList();
    }

    /** The query that gives the partition key of each of some rows, and then its number. A row is the partition columns and that number. */
    public static Fragment keyQuery(TableSchema schema) {
        DefinitionContext context = DefinitionContext.of(schema);
        List<Column> sources = schema.columns(schema.partitionColumns());
        PartitionBinder binder = new PartitionBinder(sources, context);
        List<ResultColumn> given = Stream.concat(
                        labels(sources).stream(), Stream.of(ResultColumn.of("", DataType.BIGINT)))
                .toList();
        return new Evaluator(context)
                .fragment(
                        Stream.concat(
                                        schema.partitionExpressions().parts().stream()
                                                .map(part -> binder.part(part.sql())),
                                        Stream.of(new RexInputRef(sources.size(), Rex.relType(DataType.BIGINT))))
                                .toList(),
                        new MemoryTable(given, List.of(Collections.nCopies(given.size(), Value.NULL))));
    }

    /** Checks some expressions, and gives the schema that they partition. */
    public static TableSchema define(TableSchema schema, List<String> expressions, ZoneId zone) {
        PartitionBinder binder = new PartitionBinder(schema.columns(), new DefinitionContext(Instant.EPOCH, zone));
        List<RexNode> values = expressions.stream().map(binder::checked).toList();
        List<Integer> sources = RelOptUtil.InputFinder.bits(values, null).asList().stream()
                .map(position -> schema.columns().get(position).id())
                .toList();
        List<PartitionExpressions.Part> parts = IntStream.range(0, values.size())
                .mapToObj(i -> new PartitionExpressions.Part(
                        expressions.get(i),
                        Rex.type(values.get(i)),
                        PartitionClocks.of(Parser.expression(expressions.get(i)), Rex.type(values.get(i)), schema)))
                .toList();
        Function<ZoneId, String> sql =
                in -> keyQuery(schema.partitionedBy(sources, new PartitionExpressions(parts, in.getId())))
                        .sql();
        boolean zoned = !sql.apply(ZoneOffset.UTC).equals(sql.apply(ZoneOffset.ofHours(1)))
                || expressions.stream()
                        .anyMatch(text -> Parser.expression(text) instanceof Syntax.Call call
                                && call.name().equals("UNIX_TIMESTAMP"));
        return schema.partitionedBy(sources, new PartitionExpressions(parts, zoned ? zone.getId() : null));
    }

    /** It may read the clock. */
    public RexNode condition(String text, String clause) {
        RexNode condition = Numbers.condition(value(text, clause));
        if (binding.readSession()
                || !Rex.isMovable(condition)
                || Rex.contains(condition, part -> Rex.operator(part) instanceof Subquery || Rex.isAggregate(part))) {
            throw ErrorCode.INVALID.error(clause + " may use only partition columns, constants and clock functions");
        }
        return condition;
    }

    Binding binding() {
        return binding;
    }

    RexNode value(String text, String clause) {
        return new ExpressionBinder(Scope.ofRows(Surroundings.none(binding), clause, row))
                .value(Parser.expression(text));
    }

    private RexNode part(String sql) {
        RexNode given = Moments.local(value(sql, CLAUSE));
        // Of a time with a fraction, it has one too.
        RexNode value = Parser.expression(sql) instanceof Syntax.Call call
                        && call.name().equals("UNIX_TIMESTAMP")
                        && Rex.type(given).scale() > 0
                ? binding.call("FLOOR", given)
                : given;
        return Rex.kind(value) == TypeKind.DECIMAL && Rex.type(value).scale() == 0 ? Numbers.integer(value) : value;
    }

    private RexNode checked(String sql) {
        RexNode value = part(sql);
        List<Integer> read = RelOptUtil.InputFinder.bits(value).asList();
        if (read.isEmpty()
                || binding.readSession()
                || !Rex.isMovable(value)
                || Rex.contains(
                        value,
                        part -> Rex.operator(part) instanceof Subquery
                                || Rex.isAggregate(part)
                                || StatementClock.read(part, binding.now(), binding.zone())
                                        .isPresent())) {
            throw ErrorCode.PARTITION_FUNCTION_NOT_DETERMINISTIC.error(
                    "Constant, random or clock-dependent expressions are not permitted in a partition function: "
                            + sql);
        }
        read.stream()
                .map(columns::get)
                .filter(column -> column.type().kind().isSketch())
                .findFirst()
                .ifPresent(column -> {
                    throw ErrorCode.PARTITION_COLUMN_TYPE.error(
                            "Field '" + column.name() + "' is of a not allowed type for partitioning: "
                                    + column.type().sql());
                });
        return value;
    }
}
