package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.parse.Parser;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.StatementClock;
import dev.varve.optimizer.rex.Subquery;
import dev.varve.optimizer.snapshot.Constraint;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexNode;

/** Binds the condition of a CHECK, to see that one row always gives it one value. */
public final class CheckBinder {
    private CheckBinder() {}

    public static void validate(Binding binding, Constraint.Check check, TableSchema schema) {
        String subject = "An expression of a check constraint '" + check.name() + "' ";
        RexNode condition;
        try {
            condition = QueryBinder.condition(
                    binding,
                    Parser.expression(check.condition()),
                    check.name(),
                    schema.columns().stream()
                            .map(column -> ResultColumn.of(column.name(), column.type()))
                            .toList());
        } catch (VarveException failure) {
            throw failure.code() == ErrorCode.UNKNOWN_COLUMN
                    ? ErrorCode.CHECK_OF_UNKNOWN_COLUMN.error(
                            "Check constraint '" + check.name() + "' refers to a non-existing column: "
                                    + failure.getMessage(),
                            failure)
                    : failure;
        }
        if (Rex.contains(condition, part -> Rex.operator(part) instanceof Subquery)) {
            throw ErrorCode.CHECK_WITH_SUBQUERY.error(subject + "contains a subquery.");
        } else if (Rex.contains(condition, Rex::isAggregate)) {
            throw ErrorCode.MISPLACED_AGGREGATE.error("Invalid use of group function");
        } else if (!Rex.isMovable(condition)
                || Rex.contains(condition, part -> StatementClock.read(part, binding.now(), binding.zone())
                        .isPresent())) {
            throw ErrorCode.CHECK_NOT_DETERMINISTIC.error(
                    subject + "contains a disallowed function: one of the clock, or a random one.");
        } else if (binding.readSession()) {
            throw ErrorCode.CHECK_WITH_VARIABLE.error(subject + "cannot refer to a variable or to the session.");
        } else if (RelOptUtil.InputFinder.bits(condition).asList().stream()
                .anyMatch(i -> schema.columns().get(i).isAutoIncrement())) {
            throw ErrorCode.CHECK_OF_AUTO_INCREMENT.error(
                    "Check constraint '" + check.name() + "' cannot refer to an auto-increment column.");
        }
    }
}
