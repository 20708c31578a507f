package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.function.FunctionContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.TableName;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;

/** What binding one statement has seen, and so whether its plan could serve another. */
public final class Binding implements FunctionContext {
    private static final int MAX_RELATIONS = 2000;
    private static final int MAX_DEPTH = 250;

    private final PlanContext context;
    private final RelOptCluster cluster;
    private final UnaryOperator<RelNode> rewriter;
    private final Use use;
    private final Map<Long, Table> tables = new LinkedHashMap<>();
    private boolean readSession;
    private int relations;
    private int depth;

    /** {@code rewriter} is applied to each subquery. */
    public Binding(PlanContext context, RelOptCluster cluster, UnaryOperator<RelNode> rewriter, Use use) {
        this.context = context;
        this.cluster = cluster;
        this.rewriter = rewriter;
        this.use = use;
    }

    public List<Table> tables() {
        return List.copyOf(tables.values());
    }

    /** Whether the plan holds something of this session or moment, such as a variable. */
    public boolean readSession() {
        return readSession;
    }

    @Override
    public PlanContext session() {
        readSession = true;
        return context;
    }

    @Override
    public ZoneId zone() {
        return context.zone();
    }

    @Override
    public boolean isStored() {
        return use instanceof Use.Stored;
    }

    RelOptCluster cluster() {
        return cluster;
    }

    RelNode rewrite(RelNode subquery) {
        return rewriter.apply(subquery);
    }

    MemoryTable shownRows() {
        return ((Use.OverRows) use).rows();
    }

    String database(TableName name) {
        String database = name.database() != null ? name.database() : context.database();
        if (database == null) {
            throw ErrorCode.NO_DATABASE_SELECTED.error("No database selected");
        }
        return database;
    }

    Table table(String database, String name) {
        context.snapshot().database(database);
        Table table = context.snapshot().table(database, name);
        tables.put(table.id(), table);
        return table;
    }

    /** A common table expression counts at each use, since each is planned on its own. */
    void countRelation() {
        if (++relations > MAX_RELATIONS) {
            throw ErrorCode.TOO_MANY_TABLES.error("Too many tables in one statement: the limit is " + MAX_RELATIONS);
        }
    }

    /** Runs a step that is {@code levels} deeper in the statement's tree. */
    <T> T deeper(int levels, Supplier<T> step) {
        depth += levels;
        if (depth > MAX_DEPTH) {
            throw ErrorCode.TOO_DEEP.error("Too high level of nesting: the limit is " + MAX_DEPTH + " operators");
        }
        T result = step.get();
        depth -= levels;
        return result;
    }
}
