package dev.varve.frontend.read;

import dev.varve.api.query.Fragment;
import dev.varve.api.type.Value;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.catalog.Planning;
import dev.varve.optimizer.FileTable;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Plans and runs the queries of one statement, until that is cancelled. */
public record Queries(
        Engines engines,
        Planning planning,
        Engines.Choice engine,
        ScanLimit limit,
        Cancellation cancellation,
        Warnings warnings) {
    /** A plan for the nodes. If Spark has a part in it, that has been run. {@code defaultLimit} caps a query that has no LIMIT. */
    public QueryPlan plan(Query query, OptionalLong defaultLimit) {
        return limit.checked(engines.plan(query, defaultLimit, this), planning.nodes());
    }

    /** The first lines of EXPLAIN, which say where a query runs; none on a server that has no Spark. */
    public List<String> explainEngine(Query query) {
        return engines.explain(query, this);
    }

    public void forEachRow(Fragment fragment, Consumer<List<Value>> action) {
        engines.forEachRow(fragment, cancellation, action);
    }

    /** Also answers what the planner asks, such as the value of a subquery, so the limit holds here too. */
    public List<List<Value>> evaluate(Fragment fragment) {
        limit.check(fragment);
        List<List<Value>> rows = new ArrayList<>();
        forEachRow(fragment, rows::add);
        return rows;
    }

    /** Computes scalar expressions, which may hold subqueries. */
    public List<TypedValue> valuesOf(List<Expression> expressions) {
        QueryPlan plan = limit.checked(engines.planRow(expressions, planning), planning.nodes());
        List<Value> row = (plan instanceof QueryPlan.OnNode onNode
                        ? evaluate(onNode.fragment())
                        : ((QueryPlan.Constant) plan).result().rows())
                .get(0);
        return IntStream.range(0, row.size())
                .mapToObj(i -> new TypedValue(row.get(i), plan.columns().get(i).type()))
                .toList();
    }

    public String textOf(Expression expression) {
        return ValueText.of(
                expression instanceof Expression.Literal literal
                        ? literal.value()
                        : valuesOf(List.of(expression)).get(0).value());
    }

    /** Without {@code rows}, only the columns are needed. The caller checks the privilege. */
    public FileTable files(FileCall call, boolean rows) {
        return engines.outside.table(call, rows, this);
    }

    /** An INSERT ... BY NAME, with the labels of its query as its columns. Any other stays as it is. */
    public Insert withColumnsByName(Insert insert) {
        return insert.source() instanceof Insert.FromQuery from && from.byName()
                ? insert.withColumns(plan(from.query(), OptionalLong.empty()).columns().stream()
                        .map(ResultColumn::label)
                        .toList())
                : insert;
    }
}
