package dev.varve.optimizer.render;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.rel.AsofJoin;
import dev.varve.optimizer.rel.Counter;
import dev.varve.optimizer.rel.Gather;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rel.LateralJoin;
import dev.varve.optimizer.rel.Once;
import dev.varve.optimizer.rel.Outline;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Summary;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rel.Unnest;
import dev.varve.optimizer.rel.WorkTable;
import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.OuterValue;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.SqlText;
import dev.varve.optimizer.rex.Subquery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Prints one plan. Each operator is asked only for the fields that those above it use, so a scan names only the columns
 * that the query needs. Field n of any SELECT is called {@code f<n>}, and every relation has an alias of its own.
 */
public final class QueryRenderer {

    private static final int LONGEST_SQL = 16 << 20;

    private record CommonTable(String name, String select) {}

    private final List<Source> sources = new ArrayList<>();
    private final Deque<List<String>> outerValues = new ArrayDeque<>();
    private final Deque<String> workTables = new ArrayDeque<>();
    /** By the keys of {@link Once}, each after those that it reads. */
    private final Map<Integer, CommonTable> commonTables = new LinkedHashMap<>();

    private final @Nullable Slots slots;
    private final boolean byPiece;
    private final Dialect dialect;
    private final @Nullable Offload offload;
    private final TextFields textFields = new TextFields();

    /** How many operators that hide the order of their input enclose what is being printed. */
    private int unordered;

    private int aliases;
    private boolean random;

    private QueryRenderer(@Nullable Slots slots, boolean byPiece) {
        this(slots, byPiece, EngineDialect.PART, null);
    }

    private QueryRenderer(@Nullable Slots slots, boolean byPiece, Dialect dialect, @Nullable Offload offload) {
        this.dialect = dialect;
        this.offload = offload;
        this.slots = slots;
        this.byPiece = byPiece;
    }

    public static RenderedQuery render(RelNode plan) {
        return render(plan, null);
    }

    /** With slots, the SQL holds marks in place of constants, and must be {@link RenderedQuery#filled filled}. */
    public static RenderedQuery render(RelNode plan, @Nullable Slots slots) {
        return new QueryRenderer(slots, false, EngineDialect.WHOLE, null).query(plan, all(plan));
    }

    /** What is left for a node once Spark has computed the parts that it takes, which are among the sources. */
    public static RenderedQuery renderAround(RelNode plan, Offload offload) {
        return new QueryRenderer(null, false, EngineDialect.WHOLE, offload).query(plan, all(plan));
    }

    static RenderedQuery render(RelNode plan, ImmutableBitSet needed, Dialect dialect) {
        return new QueryRenderer(null, false, dialect, null).query(plan, needed);
    }

    /** Conjuncts over a table's columns, as a node applies them to a scan. */
    public static String filter(List<RexNode> conjuncts, TableSchema schema) {
        QueryRenderer queries = new QueryRenderer(null, false);
        schema.columns().forEach(column -> queries.textFields.add("c" + column.id(), "", "", column));
        ExpressionRenderer expressions = new ExpressionRenderer(
                queries, i -> "c" + schema.columns().get(i).id());
        return limited(Junctions.join(
                "AND", conjuncts.stream().map(expressions::render).toList()));
    }

    public static boolean readsOuterValue(RexNode node) {
        return Rex.contains(node, part -> Rex.operator(part) instanceof OuterValue);
    }

    private RenderedQuery query(RelNode plan, ImmutableBitSet needed) {
        List<DataType> types = types(plan);
        Block block = block(plan, needed);
        String sql = block.select(
                Block.list(needed, i -> dialect.output(block.fields().apply(i), types.get(i))));
        String with = commonTables.values().stream()
                .map(table -> table.name() + " AS MATERIALIZED (" + table.select() + ")")
                .collect(Collectors.joining(", "));
        return new RenderedQuery(
                with.isEmpty() ? sql : "SELECT * FROM (WITH " + with + " " + sql + ")",
                List.copyOf(sources),
                needed.asList().stream().map(types::get).toList(),
                random,
                needed.equals(all(plan)) ? Copies.of(plan) : null);
    }

    /** A constant's value, with no type. */
    String literal(RexNode constant) {
        return slots != null ? slots.mark(constant) : SqlText.untyped(requireNonNull(Rex.valueOf(constant)));
    }

    TextFields textFields() {
        return textFields;
    }

    void noteRandom() {
        random = true;
    }

    /** How many subqueries enclose what is being printed. */
    int depth() {
        return outerValues.size();
    }

    String outerValue(int index) {
        return outerValues.element().get(index);
    }

    String subquery(Subquery subquery, List<String> operands) {
        outerValues.push(operands);
        ImmutableBitSet needed = subquery.form() == Subquery.Form.EXISTS ? ImmutableBitSet.of() : all(subquery.query());
        String sql = decoded(subquery.query(), needed);
        outerValues.pop();
        return sql;
    }

    /** A query whose rows will meet those of another. */
    private String decoded(RelNode rel, ImmutableBitSet needed) {
        Block block = block(rel, needed);
        List<DataType> types = types(rel);
        return block.select(
                Block.list(needed, i -> dialect.decoded(block.fields().apply(i), types.get(i))));
    }

    private Block inAnyOrder(boolean hidesOrder, Supplier<Block> input) {
        unordered += hidesOrder ? 1 : 0;
        Block block = input.get();
        unordered -= hidesOrder ? 1 : 0;
        return block;
    }

    private Block block(RelNode rel, ImmutableBitSet needed) {
        return onSpark(needed, (spark, fields) -> spark.whole(rel, fields)).orElseGet(() -> here(rel, needed));
    }

    private Optional<Block> onSpark(
            ImmutableBitSet wanted, BiFunction<Offload, ImmutableBitSet, Optional<RenderedQuery>> part) {
        ImmutableBitSet needed = sendable(wanted);
        return offload == null
                ? Optional.empty()
                : part.apply(offload, needed).map(query -> {
                    String name = "t" + sources.size();
                    sources.add(new Source.OnSpark(name, query));
                    return named(name, i -> "c" + needed.indexOf(i));
                });
    }

    /** Rows with no columns cannot be sent or kept. */
    private static ImmutableBitSet sendable(ImmutableBitSet wanted) {
        return wanted.isEmpty() ? ImmutableBitSet.of(0) : wanted;
    }

    private Block here(RelNode rel, ImmutableBitSet needed) {
        dialect.admit(rel, needed);
        if (rel instanceof Scan scan) {
            return scan(scan, needed);
        } else if (rel instanceof Gather gather) {
            return gather(gather, needed);
        } else if (rel instanceof Filter filter) {
            return where(open(filter.getInput(), needed.union(uses(filter.getCondition()))), filter.getCondition());
        } else if (rel instanceof Project project) {
            return project(project, needed);
        } else if (rel instanceof Join join) {
            return inAnyOrder(true, () -> join(join, needed));
        } else if (rel instanceof LateralJoin join) {
            return lateral(join);
        } else if (rel instanceof Unnest unnest) {
            return unnest(unnest, needed);
        } else if (rel instanceof AsofJoin join) {
            return asof(join, needed);
        } else if (rel instanceof Counter counter) {
            return named("range(" + counter.count() + ")", i -> "range");
        } else if (rel instanceof Aggregate aggregate) {
            return inAnyOrder(!Aggregator.keepsRows(aggregate), () -> aggregate(aggregate, needed));
        } else if (rel instanceof Sort sort) {
            return inAnyOrder(!sort.getSortExps().isEmpty(), () -> sort(sort, needed));
        } else if (rel instanceof SetOp operation) {
            ImmutableBitSet kept = operation.all && operation.kind == SqlKind.UNION ? needed : all(rel);
            return nested(operation.getInputs().stream()
                    .map(input -> "(" + decoded(input, kept) + ")")
                    .collect(Collectors.joining(" " + operation.kind + (operation.all ? " ALL " : " "))));
        } else if (rel instanceof RepeatUnion recursion) {
            return recursion(recursion);
        } else if (rel instanceof Once once) {
            return once(once);
        } else if (rel instanceof WorkTable) {
            return named(workTables.element(), i -> "f" + i);
        } else if (all(rel).isEmpty()) {
            return nested("SELECT 1");
        }
        String name = "t" + sources.size();
        sources.add(
                rel instanceof Summary summary
                        ? new Source.FromTotals(name, summary.access(), summary.measures(), types(rel))
                        : new Source.Given(new Fragment.ConstantRows(
                                name, types(rel), ((GivenRows) rel).table().rows())));
        return named(name, i -> "c" + i);
    }

    /** A block that more clauses can be added to. */
    private Block open(RelNode rel, ImmutableBitSet needed) {
        Block block = block(rel, needed);
        return block.tail().isEmpty() ? block : nested(block.select(needed), block);
    }

    static String limited(String sql) {
        if (sql.length() > LONGEST_SQL) {
            throw ErrorCode.TOO_DEEP.error(
                    "The query is too large: the limit is " + LONGEST_SQL + " characters of engine SQL");
        }
        return sql;
    }

    private Block nested(String select) {
        return named("(" + limited(select) + ")", i -> "f" + i);
    }

    /** {@code select} is one that {@code source} gave. */
    private Block nested(String select, Block source) {
        return named("(" + limited(select) + ")", i -> "f" + i, source.piece().isEmpty() ? "" : "piece");
    }

    private Block named(String relation, IntFunction<String> columns) {
        return named(relation, columns, "");
    }

    private Block named(String relation, IntFunction<String> columns, String piece) {
        String alias = "r" + aliases++;
        return new Block(
                relation + " AS " + alias,
                i -> alias + "." + columns.apply(i),
                List.of(),
                "",
                piece.isEmpty() ? "" : alias + "." + piece);
    }

    private Block once(Once once) {
        CommonTable table = commonTables.get(once.key());
        if (table == null) {
            String select = block(once.getInput(), all(once)).select(all(once));
            table = new CommonTable("w" + aliases++, select);
            commonTables.put(once.key(), table);
        }
        return named(table.name(), i -> "f" + i);
    }

    private Block gather(Gather gather, ImmutableBitSet wanted) {
        ImmutableBitSet needed = sendable(wanted);
        RelNode part = gather.getInput();
        String name = "t" + sources.size();
        sources.add(new Source.Gathered(
                name,
                new QueryRenderer(slots, false).query(part, needed),
                new QueryRenderer(slots, true).query(part, needed).sql(),
                part instanceof Aggregate aggregate
                                && needed.equals(all(part))
                                && gather.combinations().size()
                                        == aggregate.getAggCallList().size()
                                && Combination.suits(aggregate)
                        ? Combination.of(aggregate, gather.combinations())
                        : null,
                Outline.of(part, needed)));
        return named(name, i -> "c" + needed.indexOf(i));
    }

    private Block scan(Scan scan, ImmutableBitSet needed) {
        TableAccess access = scan.access();
        List<Column> columns = access.schema().columns();
        RexNode condition = dialect.unfiltered(scan);
        ImmutableBitSet read = needed.union(uses(condition));
        String name = "t" + sources.size();
        sources.add(new Source.TableRead(
                name,
                access,
                read.asList().stream().map(i -> columns.get(i).id()).toList(),
                scan.isDivided(),
                unordered > 0));
        Block rows = named(
                name, i -> "c" + columns.get(i).id(), byPiece && scan.isDivided() ? "c" + TableSchema.PIECE.id() : "");
        read.forEach(i -> textFields.add(rows.fields().apply(i), name, "r" + (aliases - 1), columns.get(i)));
        return where(rows, condition);
    }

    private Block where(Block block, RexNode condition) {
        List<String> where = new ArrayList<>(block.where());
        RelOptUtil.conjunctions(condition)
                .forEach(conjunct -> where.add(expressions(block).conjunct(conjunct)));
        return new Block(block.from(), block.fields(), where, "", block.piece());
    }

    private Block project(Project project, ImmutableBitSet needed) {
        List<RexNode> all = project.getProjects();
        List<RexNode> used = needed.asList().stream().map(all::get).toList();
        ImmutableBitSet uses = RelOptUtil.InputFinder.bits(used, null);
        if (used.stream().allMatch(RexInputRef.class::isInstance)) {
            Block input = block(project.getInput(), uses);
            return new Block(
                    input.from(),
                    i -> expressions(input).render(all.get(i)),
                    input.where(),
                    input.tail(),
                    input.piece());
        }
        Block input = open(project.getInput(), uses);
        return nested(input.select(Block.list(needed, i -> expressions(input).render(all.get(i)))), input);
    }

    private Block join(Join join, ImmutableBitSet needed) {
        int width = join.getLeft().getRowType().getFieldCount();
        ImmutableBitSet uses = needed.union(uses(join.getCondition()));
        ImmutableBitSet leftUses = uses.intersect(ImmutableBitSet.range(width));
        int firstLeft = sources.size();
        Block left = side(join.getLeft(), leftUses, join.getJoinType().generatesNullsOnLeft());
        int firstRight = sources.size();
        Block right = side(
                join.getRight(),
                uses.except(leftUses).shift(-width),
                join.getJoinType().generatesNullsOnRight());
        int end = sources.size();
        Block joined = joined(left, join.getJoinType() + " JOIN", right, join.getLeft(), join.getCondition());
        textFields.forget(IntStream.range(
                        join.getJoinType().generatesNullsOnLeft() ? firstLeft : firstRight,
                        join.getJoinType().generatesNullsOnRight() ? end : firstRight)
                .mapToObj(i -> "t" + i)
                .collect(Collectors.toSet()));
        return joined;
    }

    private Block lateral(LateralJoin join) {
        Block left = open(join.getLeft(), all(join.getLeft()));
        outerValues.push(
                join.outerValues().stream().map(expressions(left)::render).toList());
        Block right = nested(block(join.getRight(), all(join.getRight())).select(all(join.getRight())));
        outerValues.pop();
        return joined(left, join.type() + " JOIN LATERAL", right, join.getLeft(), Rex.and(List.of()));
    }

    private Block unnest(Unnest unnest, ImmutableBitSet needed) {
        int item = unnest.getRowType().getFieldCount() - 1;
        Block input = open(unnest.getInput(), needed.clear(item).set(item - 1));
        return nested(
                input.select(Block.list(
                        needed.set(item),
                        i -> i < item
                                ? input.fields().apply(i)
                                : "unnest(" + input.fields().apply(item - 1) + ")")),
                input);
    }

    private Block asof(AsofJoin join, ImmutableBitSet needed) {
        int width = join.getLeft().getRowType().getFieldCount();
        int end = join.getRowType().getFieldCount();
        ImmutableBitSet uses = needed.union(ImmutableBitSet.range(width - join.keys(), width))
                .union(ImmutableBitSet.range(end - join.keys(), end));
        ImmutableBitSet leftUses = uses.intersect(ImmutableBitSet.range(width));
        Block left = nested(decoded(join.getLeft(), leftUses));
        Block right = nested(decoded(join.getRight(), uses.except(leftUses).shift(-width)));
        IntFunction<String> fields =
                i -> i < width ? left.fields().apply(i) : right.fields().apply(i - width);
        String on = IntStream.range(-join.keys(), 0)
                .mapToObj(i -> fields.apply(width + i) + " " + (i < -1 ? "=" : join.comparison()) + " "
                        + fields.apply(end + i))
                .collect(Collectors.joining(" AND "));
        return new Block(
                "(" + left.from() + " ASOF " + join.type() + " JOIN " + right.from() + " ON " + on + ")",
                fields,
                List.of(),
                "",
                "");
    }

    private Block joined(Block left, String how, Block right, RelNode leftInput, RexNode condition) {
        int width = leftInput.getRowType().getFieldCount();
        IntFunction<String> fields =
                i -> i < width ? left.fields().apply(i) : right.fields().apply(i - width);
        String on = dialect.expressions(this, fields).render(condition);
        List<String> where =
                Stream.concat(left.where().stream(), right.where().stream()).toList();
        return new Block(
                "(" + left.from() + " " + how + " " + right.from() + " ON " + on + ")",
                fields,
                where,
                "",
                left.piece() + right.piece());
    }

    /** A filter may wait until after a join, except on a side that the join pads with NULLs. */
    private Block side(RelNode input, ImmutableBitSet needed, boolean padded) {
        Block block = open(input, needed);
        return padded && !block.where().isEmpty() ? nested(block.select(needed), block) : block;
    }

    private Block aggregate(Aggregate aggregate, ImmutableBitSet needed) {
        List<Integer> keys = aggregate.getGroupSet().asList();
        Block input = open(aggregate.getInput(), ImmutableBitSet.of(RelOptUtil.getAllFields(aggregate)));
        Function<ImmutableBitSet, String> names =
                set -> set.asList().stream().map(input.fields()::apply).collect(Collectors.joining(", "));
        String groupBy = aggregate.getGroupType() == Aggregate.Group.SIMPLE
                ? names.apply(aggregate.getGroupSet())
                : aggregate.getGroupSets().stream()
                        .map(set -> "(" + names.apply(set) + ")")
                        .collect(Collectors.joining(", ", "GROUPING SETS (", ")"));
        String list = Block.list(needed, i -> {
            if (i < keys.size()) {
                return input.fields().apply(keys.get(i));
            }
            AggregateCall call = aggregate.getAggCallList().get(i - keys.size());
            return dialect.aggregate(
                    aggregate, call, n -> input.fields().apply(call.getArgList().get(n)));
        });
        String all = Stream.of(input.piece(), groupBy)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
        return nested(
                input.select(list.isEmpty() ? "count(*)" : list)
                        + (all.isEmpty() ? dialect.oneGroup() : " GROUP BY " + all),
                input);
    }

    private Block sort(Sort sort, ImmutableBitSet needed) {
        ImmutableBitSet read =
                needed.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
        Block input = onSpark(read, (spark, fields) -> spark.firstRows(sort, fields))
                .orElseGet(() -> open(sort.getInput(), read));
        List<DataType> types = types(sort.getInput());
        // To sort by codes, the engine would write their whole dictionary as SQL, and parse that.
        String keys = sort.getCollation().getFieldCollations().stream()
                .map(key -> dialect.decoded(input.fields().apply(key.getFieldIndex()), types.get(key.getFieldIndex()))
                        + (key.getDirection().isDescending() ? " DESC" : "") + " NULLS " + key.nullDirection)
                .collect(Collectors.joining(", "));
        String tail = input.piece().isEmpty()
                ? (keys.isEmpty() ? "" : " ORDER BY " + keys)
                        + count(" LIMIT ", sort.fetch)
                        + count(" OFFSET ", sort.offset)
                : " QUALIFY row_number() OVER (PARTITION BY " + input.piece() + " ORDER BY " + keys + ")"
                        + count(" <= ", sort.fetch);
        return new Block(input.from(), input.fields(), input.where(), tail, input.piece());
    }

    private static String count(String keyword, @Nullable RexNode count) {
        return count == null ? "" : keyword + ((RexLiteral) count).getValueAs(Long.class);
    }

    /** Each row carries the number of the round that made it, so that a recursion with no end fails as in MySQL. */
    private Block recursion(RepeatUnion recursion) {
        ImmutableBitSet all = all(recursion);
        int limit = recursion.iterationLimit;
        String name = "w" + aliases++;
        String seed = decoded(recursion.getSeedRel(), all);
        workTables.push(name);
        String step = decoded(recursion.getIterativeRel(), all);
        workTables.pop();
        String fresh = recursion.all ? step : "(" + step + ") EXCEPT SELECT * EXCLUDE (round) FROM recurring." + name;
        String tooDeep = SqlText.error(
                ErrorCode.RECURSION_LIMIT, "Recursive query aborted after " + (limit + 1L) + " iterations");
        return nested("WITH RECURSIVE " + name + " AS (SELECT " + (recursion.all ? "" : "DISTINCT ")
                + "*, 0 AS round FROM (" + seed
                + ") UNION ALL SELECT fresh.*, CASE WHEN done.round + 1 >= " + limit + " THEN " + tooDeep
                + " ELSE done.round + 1 END FROM ("
                + fresh + ") AS fresh, (SELECT max(round) AS round FROM " + name + ") AS done) SELECT * FROM " + name);
    }

    private Dialect.Expressions expressions(Block block) {
        return dialect.expressions(this, block.fields());
    }

    private static ImmutableBitSet uses(RexNode node) {
        return RelOptUtil.InputFinder.bits(node);
    }

    private static ImmutableBitSet all(RelNode rel) {
        return ImmutableBitSet.range(rel.getRowType().getFieldCount());
    }

    static List<DataType> types(RelNode rel) {
        return rel.getRowType().getFieldList().stream()
                .map(field -> Rex.type(field.getType()))
                .toList();
    }
}
