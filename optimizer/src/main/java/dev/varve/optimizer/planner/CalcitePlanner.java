package dev.varve.optimizer.planner;

import static dev.varve.optimizer.planner.Bindings.binding;
import static dev.varve.optimizer.planner.Bindings.describing;

import dev.varve.api.load.ColumnQuery;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.Step;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.ChangePlan;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.Planned;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.SparkPlan;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.UpdatePlan;
import dev.varve.optimizer.bind.Binding;
import dev.varve.optimizer.bind.BoundQuery;
import dev.varve.optimizer.bind.ChangeBinder;
import dev.varve.optimizer.bind.CheckBinder;
import dev.varve.optimizer.bind.DefinitionContext;
import dev.varve.optimizer.bind.FormulaBinder;
import dev.varve.optimizer.bind.KeyLookup;
import dev.varve.optimizer.bind.MappingBinder;
import dev.varve.optimizer.bind.PartitionBinder;
import dev.varve.optimizer.bind.QueryBinder;
import dev.varve.optimizer.bind.Use;
import dev.varve.optimizer.bind.ViewBinder;
import dev.varve.optimizer.parse.FileParser;
import dev.varve.optimizer.parse.LoadParser;
import dev.varve.optimizer.parse.ParsedChange;
import dev.varve.optimizer.parse.ParsedExpression;
import dev.varve.optimizer.parse.ParsedQuery;
import dev.varve.optimizer.parse.Parser;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.plan.CachedPlan;
import dev.varve.optimizer.plan.ChangePlans;
import dev.varve.optimizer.plan.CompiledQuery;
import dev.varve.optimizer.plan.Explanation;
import dev.varve.optimizer.plan.PlanCache;
import dev.varve.optimizer.plan.PreparedPlan;
import dev.varve.optimizer.plan.Rewriter;
import dev.varve.optimizer.plan.ShapeCache;
import dev.varve.optimizer.plan.SparkPlans;
import dev.varve.optimizer.plan.UpdatePlans;
import dev.varve.optimizer.prune.KeyConditions;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.prune.RetentionCheck;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rewrite.ViewRewrite;
import dev.varve.optimizer.rex.Notation;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.StrictConversions;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.Constraint;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableDefinition;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.split.Splitter;
import dev.varve.optimizer.statement.Change;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Mapping;
import dev.varve.optimizer.statement.Query;
import dev.varve.optimizer.statement.Script;
import dev.varve.optimizer.statement.Secrets;
import dev.varve.optimizer.statement.Statement;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * Plans a query in four steps: bind it to Calcite's operators, rewrite those by rule and cost, render them as SQL, and
 * choose the rowsets to read. A statement seen before skips the first three, and one of a known {@link ShapeCache shape} skips two; the last is done on
 * each execution's own snapshot. A query is also rendered in a form that is {@link Splitter split} into partial results, for nodes
 * to share or to cache.
 */
public final class CalcitePlanner implements Planner {
    private final PlanCache cache = new PlanCache();

    private final ShapeCache shapes = new ShapeCache();

    /** How many queries have been served the plan of one with other constants. */
    public long shapeHits() {
        return shapes.hits();
    }

    /** How many queries have been served a cached plan. */
    public long cacheHits() {
        return cache.hits();
    }

    @Override
    public Script parse(String sql, boolean allowMany, List<Command.Syntax<?>> commands) {
        return new Parser(sql, allowMany, commands);
    }

    @Override
    public int countParameters(String sql) {
        return Parser.countParameters(sql);
    }

    @Override
    public Statement parse(String sql, List<Value> parameters, List<Command.Syntax<?>> commands) {
        return Parser.bound(sql, parameters, commands);
    }

    @Override
    public Planned<QueryPlan> plan(Query query, PlanContext context, OptionalLong defaultLimit) {
        ParsedQuery parsed = (ParsedQuery) query;
        PlanCache.Key key = new PlanCache.Key(
                parsed.text(),
                parsed.stored(),
                context.database(),
                context.zone(),
                context.collation(),
                context.dialect(),
                context.divisionDigits(),
                defaultLimit,
                context.nodes().size() > 1,
                context.viewUse());
        return (context.temporaryTables().hiddenNames().isEmpty()
                        ? cache.find(key, context)
                        : Optional.<CachedPlan>empty())
                .map(plan -> plan.on(context, new Pruner(context), caches(key, context)))
                .orElseGet(() -> plan(
                        context,
                        Use.of(parsed.stored()),
                        binding -> QueryBinder.query(binding, parsed, defaultLimit),
                        key));
    }

    @Override
    public Planned<Optional<SparkPlan>> planForSpark(
            Query query, PlanContext context, OptionalLong defaultLimit, SparkPlan.Policy policy) {
        ParsedQuery parsed = (ParsedQuery) query;
        Pruner pruner = new Pruner(context);
        Binding binding = binding(context, pruner, Use.of(parsed.stored()));
        BoundQuery bound = QueryBinder.query(binding, parsed, defaultLimit);
        if (binding.readsStores() || !SparkPlans.mayNeedSpark(List.copyOf(binding.tables()), policy)) {
            return Planned.ready(Optional.empty());
        }
        RelNode checked = checked(bound.rel(), Use.of(parsed.stored()));
        return pruner.prepareEstimates(checked).then(ready -> {
            ViewRewrite views = ViewPlanning.rewriting(
                    parsed.stored() ? List.of() : binding.tables(), context, pruner, bound.rel());
            views.attempt(checked);
            return views.isUsed()
                    ? Planned.ready(Optional.empty())
                    : SparkPlans.of(Rewriter.rewriteForSpark(checked), bound.columns(), policy, context, pruner)
                            .map(Optional::of);
        });
    }

    @Override
    public Query into(Query query, List<DataType> columns) {
        ParsedQuery parsed = (ParsedQuery) query;
        return new ParsedQuery(parsed.tree(), parsed.text() + "\0" + columns, true, columns);
    }

    @Override
    public Expression into(Expression value, DataType column) {
        return new ParsedExpression(
                new Syntax.Call(
                        "STORED AS",
                        List.of(
                                ParsedExpression.syntaxOf(value),
                                new Syntax.Literal(new TypedValue(Value.NULL, column), Notation.PLAIN)),
                        false,
                        List.of(),
                        null),
                true);
    }

    @Override
    public Table target(Change change, PlanContext context) {
        return ChangeBinder.target(
                binding(context, new Pruner(context), new Use.Stored()).withoutRows(), (ParsedChange) change);
    }

    @Override
    public Planned<ChangePlan> plan(Change change, PlanContext context) {
        Pruner pruner = new Pruner(context);
        ChangeBinder.Bound bound = ChangeBinder.bind(binding(context, pruner, new Use.Stored()), (ParsedChange) change);
        return optimized(checked(bound.rows(), new Use.Stored()), pruner)
                .then(plan -> ChangePlans.of(bound.table(), plan, bound.assigned(), context, pruner));
    }

    @Override
    public Planned<ChangePlan> planLookup(
            Table table, Map<TableDefinition.UniqueKey, List<List<Value>>> sought, PlanContext context) {
        Pruner pruner = new Pruner(context);
        RelNode query = new KeyLookup(binding(context, pruner, new Use.Shown()), table, sought).bind();
        return optimized(query, pruner).then(plan -> ChangePlans.of(table, plan, List.of(), context, pruner));
    }

    @Override
    public List<Table> tablesOf(Query query, PlanContext context) {
        Binding binding = describing(context);
        QueryBinder.query(binding, ((ParsedQuery) query).tree(), OptionalLong.empty());
        return binding.tables();
    }

    @Override
    public void checkCondition(Constraint.Check check, TableSchema schema, PlanContext context) {
        CheckBinder.validate(describing(context), check, schema);
    }

    @Override
    public UpdatePlan planUpdate(Insert insert, Table table, List<Column> given, PlanContext context) {
        return UpdatePlans.of(insert, table, given, context);
    }

    @Override
    public View defineView(Ddl.CreateView statement, String database, AccountName definer, PlanContext context) {
        return ViewBinder.define(describing(context), statement, database, definer);
    }

    @Override
    public String queryOf(View view, PlanContext context) {
        return Secrets.hiddenInFileCalls(ViewBinder.queryOf(describing(context), view));
    }

    @Override
    public List<ResultColumn> columnsOf(View view, PlanContext context) {
        return ViewBinder.bind(describing(context), view).columns();
    }

    @Override
    public Planned<List<String>> explain(Query query, PlanContext context, List<Step> runs) {
        Pruner pruner = new Pruner(context);
        Binding binding = binding(context, pruner, new Use.Explained());
        RelNode bound = QueryBinder.query(binding, ((ParsedQuery) query).tree(), OptionalLong.empty())
                .rel();
        return pruner.prepareEstimates(bound)
                .map(ready -> Rewriter.rewrite(ViewPlanning.rewriting(binding.tables(), context, pruner, bound)
                        .apply(bound)))
                .then(plan -> Explanation.of(plan, ((ParsedQuery) query).stored(), context, pruner, runs));
    }

    @Override
    public Planned<QueryPlan> planRow(List<Expression> expressions, PlanContext context) {
        boolean stored =
                expressions.stream().anyMatch(cell -> cell instanceof ParsedExpression parsed && parsed.stored());
        return plan(
                context,
                Use.of(stored),
                binding -> QueryBinder.row(
                        binding,
                        expressions.stream().map(ParsedExpression::syntaxOf).toList()),
                null);
    }

    @Override
    public List<ResultColumn> parseColumns(String text) {
        return FileParser.columns(text);
    }

    @Override
    public Mapping parseMapping(String columns, String where) {
        return LoadParser.mapping(columns, where);
    }

    @Override
    public Planned<Fragment> planMapping(MemoryTable rows, Mapping mapping, PlanContext context) {
        return plan(
                        context,
                        new Use.Stored(),
                        binding -> MappingBinder.bind(binding.withoutFiles(), rows, mapping),
                        null)
                .map(plan -> ((QueryPlan.OnNode) plan).fragment());
    }

    @Override
    public Planned<QueryPlan> planOver(MemoryTable rows, Query tail, PlanContext context) {
        return plan(
                context,
                new Use.OverRows(rows),
                binding -> QueryBinder.query(binding, ((ParsedQuery) tail).tree(), OptionalLong.empty()),
                null);
    }

    @Override
    public Planned<List<Partition>> partitionsFailing(
            String condition, String clause, Table table, List<Partition> among, PlanContext context) {
        TableSchema schema = table.schema();
        DefinitionContext own = new DefinitionContext(
                context.now(),
                Objects.requireNonNullElse(schema.partitionExpressions().zone(), context.zone()));
        RexNode bound = new PartitionBinder(schema.columns(), own).condition(condition, clause);
        return RetentionCheck.failing(
                new KeyConditions(schema, PartitionBinder.keyOf(schema, own)).restated(bound), table, among, own);
    }

    @Override
    public TableSchema partitionedBy(TableSchema schema, List<String> expressions, ZoneId zone) {
        return PartitionBinder.define(schema, expressions, zone);
    }

    @Override
    public Fragment partitionKeyQuery(TableSchema schema) {
        return PartitionBinder.keyQuery(schema);
    }

    private Planned<QueryPlan> plan(
            PlanContext context, Use use, Function<Binding, BoundQuery> binder, PlanCache.@Nullable Key key) {
        Pruner pruner = new Pruner(context);
        Binding binding = binding(context, pruner, use);
        BoundQuery bound = binder.apply(binding);
        List<List<Value>> known = constantRows(bound.rel());
        if (known != null) {
            QueryPlan.Constant answer = new QueryPlan.Constant(new MemoryTable(bound.columns(), known));
            if (key != null && !binding.readSession() && binding.uses().isEmpty()) {
                cache.put(key, new CachedPlan.Answer(answer));
            }
            return Planned.ready(answer);
        }

        RelNode checked = context.dialect().insertsStrictly() ? checked(bound.rel(), use) : bound.rel();
        return pruner.prepareEstimates(checked).then(ready -> {
            boolean mayRewrite = key != null && !key.stored();
            ViewRewrite views =
                    ViewPlanning.rewriting(mayRewrite ? binding.tables() : List.of(), context, pruner, checked);
            RelNode chosen = mayRewrite ? views.apply(checked) : checked;
            List<PreparedPlan.TableVersion> tables = Stream.of(binding.tables(), binding.stores(), views.tables())
                    .flatMap(List::stream)
                    .map(PreparedPlan.TableVersion::of)
                    .toList();
            CompiledQuery query;
            if (key == null || binding.readsPast() || (key.stored() && !key.severalNodes())) {
                query = CompiledQuery.plain(Rewriter.rewrite(chosen));
            } else if (key.stored() || views.isUsed() || binding.readsStores()) {
                // What a view can serve depends on the values of constants, so such a plan serves no others.
                query = CompiledQuery.of(Rewriter.rewrite(chosen), pruner, key.stored(), null);
            } else {
                query = shapes.compile(checked, tables, context, pruner);
            }
            PreparedPlan plan = new PreparedPlan(
                    bound.columns(),
                    query,
                    tables,
                    binding.views(),
                    binding.uses(),
                    context.snapshot().materializedViews());
            if (key != null && !binding.readSession() && views.isSettled()) {
                cache.put(key, plan);
            }
            return plan.on(context, pruner, key != null && caches(key, context));
        });
    }

    private static boolean caches(PlanCache.Key key, PlanContext context) {
        return !key.stored() && context.cachesResults();
    }

    @Override
    public Planned<List<StorePlan>> planStores(View view, PlanContext context) {
        return ViewPlanning.stores(view, context);
    }

    @Override
    public Map<TableName, Set<String>> columnsReadBy(View view, PlanContext context) {
        return ViewPlanning.columnsReadBy(view, context);
    }

    @Override
    public Planned<List<String>> explainViews(Query query, PlanContext context) {
        return ViewPlanning.verdicts(query, context);
    }

    private static RelNode checked(RelNode query, Use use) {
        return use instanceof Use.Stored ? StrictConversions.in(query) : query;
    }

    private static Planned<RelNode> optimized(RelNode query, Pruner pruner) {
        return pruner.prepareEstimates(query).map(ready -> Rewriter.rewrite(query));
    }

    /** The answer of a query that selects only constants and has no FROM; null for any other. */
    private static @Nullable List<List<Value>> constantRows(RelNode query) {
        RelNode selected = query instanceof Sort sort ? sort.getInput() : query;
        if (!(selected instanceof Project project
                && project.getInput() instanceof GivenRows given
                && given.table().equals(GivenRows.ONE_EMPTY_ROW))) {
            return null;
        }
        List<Value> row = project.getProjects().stream()
                .map(Rex::valueOf)
                .filter(Objects::nonNull)
                .toList();
        boolean cut = query instanceof Sort sort
                && (sort.offset != null
                        || (sort.fetch instanceof RexLiteral limit
                                && Objects.equals(limit.getValueAs(Long.class), 0L)));
        return row.size() < project.getProjects().size() ? null : cut ? List.of() : List.of(row);
    }

    @Override
    public ColumnQuery columnQuery(TableSchema schema, Column column, Instant now, ZoneId zone) {
        return FormulaBinder.query(schema, column, now, zone);
    }

    @Override
    public Planned<QueryPlan> planCount(Query query, PlanContext context) {
        return plan(
                context, new Use.Shown(), binding -> QueryBinder.count(binding, ((ParsedQuery) query).tree()), null);
    }
}
