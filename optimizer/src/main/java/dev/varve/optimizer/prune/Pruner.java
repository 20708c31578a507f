package dev.varve.optimizer.prune;

import dev.varve.api.query.Fragment;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.Column;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.Planned;
import dev.varve.optimizer.rel.Coverage;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Subqueries;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Partitions;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;

/**
 * Prunes scans on one snapshot: partitions by their bounds, then rowsets by their least and greatest values, and
 * then by the keys of the tables that they are {@link JoinPruning joined} with.
 *
 * <p>Where a reader must merge keys, only key columns prune. A rowset whose other columns fail the condition may still hold the
 * newest version of a key, and skipping it would bring an older one back. So may one with another spelling of a collated key.
 *
 * <p>A selection is right whatever the pruner has been told. The engine's answers, which {@link #prepare} asks for, only make it smaller.
 */
public final class Pruner {
    private static final int FEW_PARTITIONS = 64;

    private final PlanContext context;
    private final Map<TableAccess, Selection> selections = new HashMap<>();
    private final Map<TableAccess, JoinPruning.Outcome> joined = new HashMap<>();
    /** By the coverage of the rest. The two sides of one must get the same answer. */
    private final Map<Coverage, Covering> coverings = new HashMap<>();

    private final Evaluator evaluator;
    private final JoinPruning joins;

    public Pruner(PlanContext context) {
        this.context = context;
        evaluator = new Evaluator(context);
        joins = new JoinPruning(evaluator, this::byCondition, this::table);
    }

    /** Asks for the constants in the conditions of a bound query, by which its scans will be estimated. */
    public Planned<Pruner> prepareEstimates(RelNode query) {
        List<RelNode> operators = Subqueries.below(query);
        return operators.stream().noneMatch(Scan.class::isInstance)
                ? Planned.ready(this)
                : learn(operators.stream()
                        .filter(rel -> !(rel instanceof Project))
                        .flatMap(rel -> Subqueries.expressions(rel).stream())
                        .toList());
    }

    /** As {@link #prepare(List)}, for all the scans of a plan. */
    public Planned<Pruner> prepare(RelNode plan) {
        return prepare(Subqueries.below(plan).stream()
                .flatMap(rel -> rel instanceof Scan scan ? Stream.of(scan.access()) : Stream.empty())
                .toList());
    }

    /** Asks for all that prunes some scans: the constants of their conditions, and then the join keys that are worth a trip. */
    public Planned<Pruner> prepare(List<TableAccess> accesses) {
        List<RexNode> conditions = accesses.stream()
                .flatMap(access ->
                        Stream.concat(Stream.of(access), access.links().stream().map(TableAccess.Link::other)))
                .map(TableAccess::condition)
                .toList();
        return learn(conditions)
                .then(ready -> learn(accesses.stream()
                        .filter(access -> !access.partitionKey().isEmpty())
                        .map(access -> new KeyConditions(access.schema(), access.partitionKey())
                                .implied(evaluator.fold(access.condition())))
                        .toList()))
                .then(ready -> Planned.afterEach(accesses.iterator(), this::learnKeys, this));
    }

    public Selection select(TableAccess access) {
        return access.links().isEmpty()
                ? byCondition(access)
                : joined.computeIfAbsent(access, joins::select).selection();
    }

    private Planned<Pruner> learn(List<RexNode> conditions) {
        return evaluator.learn(conditions).map(more -> {
            if (more) {
                selections.clear();
                coverings.clear();
                joined.clear();
            }
            return this;
        });
    }

    private Planned<Pruner> learnKeys(TableAccess access) {
        TableAccess.Link wanted = access.links().isEmpty()
                ? null
                : joined.computeIfAbsent(access, joins::select).wanted();
        return wanted == null
                ? Planned.ready(this)
                : joins.learn(wanted).then(known -> {
                    joined.values().removeIf(outcome -> known.equals(outcome.wanted()));
                    return learnKeys(access);
                });
    }

    public Covering covering(Coverage coverage) {
        return coverings.computeIfAbsent(
                coverage.on(Coverage.Side.REST),
                rest -> new Covering(rest.derivation(), evaluator.fold(rest.gate()), context.snapshot()));
    }

    public CatalogSnapshot snapshot() {
        return context.snapshot();
    }

    public Table table(TableAccess access) {
        return access.table(context.snapshot());
    }

    private Selection byCondition(TableAccess access) {
        return selections.computeIfAbsent(access, wanted -> {
            RexNode folded = evaluator.fold(wanted.condition());
            Selection selection = prune(wanted, wanted.table(context.snapshot()), folded, ofBounds(wanted, folded));
            Coverage coverage = wanted.coverage();
            return coverage == null
                    ? selection
                    : covering(coverage).narrow(selection, coverage.side(), wanted.schema());
        });
    }

    /**
     * What a scan could read in any version of its table. Its constants are those of this execution. Its
     * links are left out, since the other side of a join may have other keys by then.
     */
    public Function<Table, Selection> inOtherVersions(TableAccess access) {
        RexNode folded = evaluator.fold(access.condition());
        RexNode ofBounds = ofBounds(access, folded);
        return table -> prune(access, table, folded, ofBounds);
    }

    /** What {@link #domains} can judge of a condition. */
    private RexNode ofBounds(TableAccess access, RexNode folded) {
        KeyConditions key = new KeyConditions(access.schema(), access.partitionKey());
        return key.key().isEmpty()
                ? folded
                : Rex.and(List.of(key.restated(folded), evaluator.fold(key.implied(folded))));
    }

    /** One rowset that is not merged may need the rows of any other in its partition, so then none counts as merged. */
    private static Stream<Rowset> asRead(Partition partition, TableSchema schema) {
        return schema.keyModel().replaces() && partition.totals().doubts().unmerged() > 0
                ? partition.rowsets().stream().map(rowset -> rowset.marked(rowset.dead(), false))
                : partition.rowsets().stream();
    }

    private static Selection prune(TableAccess access, Table table, RexNode folded, RexNode ofBounds) {
        TableSchema schema = access.schema();
        Condition written = Condition.of(ofBounds);
        List<Partition> partitions = new ArrayList<>();
        List<List<Rowset>> rowsets = new ArrayList<>();
        Predicate<Bounds> mayMatch = bounds -> domains(bounds, schema)
                .anyMatch(columns -> written.over(columns).mayBeTrue());
        Fragment.Keys fixed =
                table.schema().version() == schema.version() ? SoughtKeys.of(table, schema, folded, Map.of()) : null;
        Fragment.Keys keys = fixed != null ? fixed : access.wanted();
        List<Partition> candidates = !access.partitions().isEmpty()
                ? table.named(access.partitions())
                : (keys != null || !access.partitionKey().isEmpty()) && needsRanges(table, schema, ofBounds)
                        ? byRanges(table.partitions(), schema, folded)
                        : table.partitions().index().candidates(mayMatch::test).stream()
                                .map(table.partitions()::get)
                                .toList();
        RexNode restated = folded.accept(new Spellings(
                schema,
                column -> Rowset.alphabet(
                        candidates.stream().flatMap(partition -> partition.rowsets().stream()), column)));
        Condition condition = restated.equals(ofBounds) ? written : Condition.of(restated);
        for (Partition partition : candidates) {
            if (mayMatch.test(partition.bounds())) {
                List<Rowset> kept = asRead(partition, schema)
                        .filter(rowset -> condition
                                .over(position -> domain(rowset, schema, position))
                                .mayBeTrue())
                        .toList();
                if (!kept.isEmpty() || partition.rowsets().isEmpty()) {
                    partitions.add(partition);
                    rowsets.add(kept);
                }
            }
        }
        return new Selection(restated, partitions, rowsets, table.partitions().size(), keys);
    }

    /** Whether bounds say nothing of a condition, and statistics say what they would of each rowset. */
    private static boolean needsRanges(Table table, TableSchema schema, RexNode condition) {
        KeyModel model = schema.keyModel();
        return table.partitions().size() > FEW_PARTITIONS
                && (!model.merges()
                        || (model.replaces() && table.partitions().doubts().unmerged() == 0))
                && RelOptUtil.InputFinder.bits(condition).asList().stream()
                        .allMatch(position -> placeInKey(schema, position) < 0);
    }

    private static List<Partition> byRanges(Partitions all, TableSchema schema, RexNode folded) {
        Condition condition = Condition.of(
                folded.accept(new Spellings(schema, column -> all.range(column).alphabet())));
        return all.within(ranges -> condition
                .over(position -> Domain.of(ranges.apply(schema.columns().get(position))))
                .mayBeTrue());
    }

    static Domain domain(Rowset rowset, TableSchema schema, int position) {
        Column column = schema.columns().get(position);
        return schema.mergesOnRead(rowset)
                        && (column.isCollated() || !schema.keyColumns().contains(column.id()))
                ? Domain.ANY
                : Domain.of(rowset.stats(column));
    }

    /** Domains of the table's columns that, between them, cover every row within some bounds. */
    static Stream<IntFunction<Domain>> domains(Bounds bounds, TableSchema schema) {
        Stream<IntFunction<Domain>> keys;
        if (bounds instanceof Bounds.Listed listed) {
            keys = listed.tuples().stream().map(tuple -> key -> Domain.of(tuple.get(key)));
        } else {
            keys = Stream.of(key -> bounds instanceof Bounds.Range range ? Domain.within(range, key) : Domain.ANY);
        }
        return keys.map(byKey -> position -> {
            int key = placeInKey(schema, position);
            return key < 0 ? Domain.ANY : byKey.apply(key);
        });
    }

    /** Negative if the position is no part of the partition key. */
    private static int placeInKey(TableSchema schema, int position) {
        return schema.partitionExpressions().isEmpty()
                ? schema.partitionColumns()
                        .indexOf(schema.columns().get(position).id())
                : position - schema.columns().size();
    }
}
