package dev.varve.optimizer;

import dev.varve.api.VarveException;
import dev.varve.optimizer.parse.Parser;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Query;
import dev.varve.optimizer.statement.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;

/** The planner. */
public final class CalcitePlanner implements Planner {
    @Override
    public Iterator<Statement> parse(String sql, boolean allowMany) {
        return new Parser(sql, allowMany);
    }

    @Override
    public QueryPlan plan(Query query, PlanContext context, OptionalLong defaultLimit) {
        throw VarveException.notSupported("SELECT");
    }

    @Override
    public List<String> explain(Query query, PlanContext context) {
        throw VarveException.notSupported("EXPLAIN");
    }

    @Override
    public QueryPlan planRow(List<Expression> expressions, PlanContext context) {
        throw VarveException.notSupported("expressions");
    }

    @Override
    public QueryPlan planOver(MemoryTable rows, Query tail, PlanContext context) {
        throw VarveException.notSupported("SHOW ... WHERE");
    }

    @Override
    public List<Partition> partitionsFailing(String condition, Table table, PlanContext context) {
        throw VarveException.notSupported("partition_retention_condition");
    }
}
