package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.load.ColumnQuery;
import dev.varve.api.table.Column;
import dev.varve.api.table.ColumnFormula;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.prune.Evaluator;
import dev.varve.optimizer.rex.Moments;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.StatementClock;
import dev.varve.optimizer.rex.Subquery;
import dev.varve.optimizer.rex.WideDecimals;
import dev.varve.optimizer.snapshot.SqlDialect;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;

/** Binds the expression of a generated column or of a default. */
public final class FormulaBinder {
    private FormulaBinder() {}

    /** A default is computed at a statement's time, and in its zone. */
    public static ColumnQuery query(TableSchema schema, Column column, Instant now, ZoneId zone) {
        ColumnFormula formula = column.defaultValue() instanceof Column.Default.Generated generated
                ? generated.formula()
                : ((Column.Default.Computed) column.defaultValue()).formula();
        DefinitionContext context = new DefinitionContext(
                now, column.isGenerated() ? ZoneId.of(formula.zoneId()) : zone, SqlDialect.valueOf(formula.dialect()));
        List<Column> named = schema.columns().stream()
                .filter(other -> formula.names(other.name()))
                .toList();
        PartitionBinder binder = new PartitionBinder(named, context);
        RexNode value;
        try {
            value = Moments.stored(
                    binder.binding()
                            .storedAs(
                                    binder.value(
                                            formula.sql(),
                                            column.isGenerated()
                                                    ? "generated column function"
                                                    : "default value expression"),
                                    column.type()),
                    context.zone());
        } catch (VarveException failure) {
            throw failure.code() == ErrorCode.PARTITION_FUNCTION_NOT_DETERMINISTIC ? disallowed(column) : failure;
        }
        if (column.isGenerated() && Rex.contains(value, part -> Rex.operator(part) instanceof Subquery)) {
            throw ErrorCode.GENERATED_OF_OTHER_ROWS.error("Expression of generated column '" + column.name()
                    + "' contains a disallowed function: a subquery.");
        } else if (binder.binding().readSession()
                || Rex.contains(
                        value,
                        part -> Rex.operator(part) instanceof Subquery
                                || Rex.isAggregate(part)
                                || part instanceof RexOver)) {
            throw disallowed(column);
        }
        List<Column> read = RelOptUtil.InputFinder.bits(value).asList().stream()
                .map(named::get)
                .toList();
        if (column.isGenerated()) {
            checkGenerated(schema, column, value, read, context);
        } else {
            checkDefault(schema, column, read);
        }
        List<Column> inputs = read.isEmpty() ? List.of() : named;
        List<ResultColumn> given = Stream.concat(
                        inputs.stream().map(each -> ResultColumn.of(each.name(), each.type())),
                        Stream.of(ResultColumn.of("", DataType.BIGINT)))
                .toList();
        return new ColumnQuery(
                column,
                inputs.stream().map(each -> schema.position(each.id())).toList(),
                new Evaluator(context)
                        .fragment(
                                List.of(
                                        WideDecimals.behind(value),
                                        new RexInputRef(inputs.size(), Rex.relType(DataType.BIGINT))),
                                new MemoryTable(given, List.of(Collections.nCopies(given.size(), Value.NULL)))),
                context.zone(),
                !Rex.isMovable(value));
    }

    private static void checkDefault(TableSchema schema, Column column, List<Column> read) {
        if (read.stream()
                .anyMatch(other -> (other.isGenerated() || other.defaultValue() instanceof Column.Default.Computed)
                        && schema.position(other.id()) >= schema.position(column.id()))) {
            throw ErrorCode.DEFAULT_OF_LATER.error(
                    "Default value expression of column '" + column.name()
                            + "' cannot refer to a column defined after it if that column is a generated column or has an expression as default value.");
        } else if (read.stream().anyMatch(Column::isAutoIncrement)) {
            throw ErrorCode.DEFAULT_OF_AUTO_INCREMENT.error("Default value expression of column '" + column.name()
                    + "' cannot refer to an auto-increment column.");
        } else if (read.stream().anyMatch(Column::isGenerated)) {
            throw VarveException.notSupported("the DEFAULT of '" + column.name() + "', which reads a generated column");
        }
    }

    private static void checkGenerated(
            TableSchema schema, Column column, RexNode value, List<Column> read, DefinitionContext context) {
        if (!Rex.isMovable(value)
                || Rex.contains(value, part -> StatementClock.read(part, context.now(), context.zone())
                        .isPresent())) {
            throw disallowed(column);
        } else if (read.stream()
                .anyMatch(
                        other -> other.isGenerated() && schema.position(other.id()) >= schema.position(column.id()))) {
            throw ErrorCode.GENERATED_OF_LATER.error(
                    "Generated column can refer only to generated columns defined prior to it.");
        } else if (read.stream().anyMatch(Column::isAutoIncrement)) {
            throw ErrorCode.GENERATED_OF_AUTO_INCREMENT.error(
                    "Generated column '" + column.name() + "' cannot refer to auto-increment column.");
        } else if (schema.keyModel() == KeyModel.AGGREGATE
                && Stream.concat(read.stream(), Stream.of(column)).anyMatch(other -> other.merge() != null)) {
            throw VarveException.notSupported("the generated column '" + column.name()
                    + "' in an AGGREGATE KEY table, unless it and all that it reads are in the key");
        }
    }

    private static VarveException disallowed(Column column) {
        return column.isGenerated()
                ? ErrorCode.GENERATED_NOT_DETERMINISTIC.error(
                        "Expression of generated column '" + column.name()
                                + "' contains a disallowed function: one of the clock, of chance, of the session or of other rows.")
                : ErrorCode.DEFAULT_NOT_ALLOWED.error("Default value expression of column '" + column.name()
                        + "' contains a disallowed function: one of the session or of other rows.");
    }
}
