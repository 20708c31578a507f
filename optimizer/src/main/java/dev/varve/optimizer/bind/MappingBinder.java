package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.bind.Relation.Field;
import dev.varve.optimizer.parse.ParsedExpression;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rex.Moments;
import dev.varve.optimizer.rex.Numbers;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Mapping;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Binds the expressions of a bulk load over a batch of its rows. */
public final class MappingBinder {
    /** Each nests the query once more. */
    private static final int MOST_DERIVED = 256;

    private MappingBinder() {}

    public static BoundQuery bind(Binding binding, MemoryTable rows, Mapping mapping) {
        if (mapping.derived().size() > MOST_DERIVED) {
            throw ErrorCode.TOO_DEEP.error("Too many computed columns in a load: the limit is " + MOST_DERIVED);
        }
        Surroundings surroundings = Surroundings.none(binding);
        Relation from = Relation.of(new GivenRows(binding.cluster(), rows), null, "", rows.columns());
        List<RexNode> outputs = new ArrayList<>(List.of(from.fields().get(0).value()));
        for (Mapping.Derived derived : mapping.derived()) {
            List<RexNode> all =
                    new ArrayList<>(Rex.BUILDER.identityProjects(from.rel().getRowType()));
            all.add(Moments.local(value(derived.value(), Scope.ofRows(surroundings, "field list", from), rows)));
            RelNode wider = BoundQuery.project(from.rel(), all, null);
            RexNode value = RexInputRef.of(all.size() - 1, wider.getRowType());
            outputs.add(value);
            from = new Relation(
                    wider,
                    Stream.concat(
                                    from.fields().stream()
                                            .filter(field ->
                                                    !field.column().label().equalsIgnoreCase(derived.name())),
                                    Stream.of(new Field(
                                            null,
                                            "",
                                            ResultColumn.of(derived.name(), Rex.type(value)),
                                            value,
                                            Relation.Reach.ANY_NAME)))
                            .toList(),
                    List.of());
        }
        Expression where = mapping.where();
        outputs.add(
                where == null
                        ? Rex.of(1)
                        : Rex.value(Numbers.condition(
                                value(where, Scope.ofRows(surroundings, "where clause", from), rows))));
        return new BoundQuery(
                BoundQuery.project(from.rel(), outputs, null),
                outputs.stream()
                        .map(value -> ResultColumn.of("value", Rex.type(value)))
                        .toList());
    }

    private static RexNode value(Expression expression, Scope scope, MemoryTable rows) {
        ExpressionBinder binder = new ExpressionBinder(scope);
        return binder.value(
                expression instanceof Mapping.Exact exact
                        ? new ExactText(binder, rows).rewrite(ParsedExpression.syntaxOf(exact.value()))
                        : ParsedExpression.syntaxOf(expression));
    }
}
