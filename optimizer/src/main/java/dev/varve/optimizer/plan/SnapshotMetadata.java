package dev.varve.optimizer.plan;

import static java.util.Objects.requireNonNull;

import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.prune.Selection;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rel.LateralJoin;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.Rex;
import java.util.HashMap;
import java.util.Map;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Intersect;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinInfo;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.ProxyingMetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's metadata, answered from one snapshot: row counts, ranges, null counts and sketches of the partitions that
 * pruning keeps. The snapshot never changes, so nothing here locks, and nothing can disappear while it is being read.
 */
public final class SnapshotMetadata extends RelMetadataQuery {
    /** Reflection rather than generated classes, which take seconds to compile on first use. */
    private static final MetadataHandlerProvider DEFAULTS =
            new ProxyingMetadataHandlerProvider(DefaultRelMetadataProvider.INSTANCE);

    private record Field(int rel, int index) {}

    private final Pruner pruner;
    private final Map<Integer, Double> rowCounts = new HashMap<>();
    private final Map<Field, ColumnFacts> storedColumns = new HashMap<>();

    public SnapshotMetadata(Pruner pruner) {
        super(DEFAULTS);
        this.pruner = pruner;
    }

    @Override
    public Double getRowCount(RelNode node) {
        RelNode rel = node.stripped();
        Double rows = rowCounts.get(rel.getId());
        if (rows == null) {
            rows = Math.max(1, rows(rel));
            rowCounts.put(rel.getId(), rows);
        }
        return rows;
    }

    @Override
    public Double getSelectivity(RelNode rel, @Nullable RexNode predicate) {
        return predicate == null ? 1 : new Selectivity(field -> column(rel, field)).of(predicate);
    }

    @Override
    public Double getDistinctRowCount(RelNode rel, ImmutableBitSet fields, @Nullable RexNode predicate) {
        double combinations = fields.asList().stream()
                .mapToDouble(field -> column(rel, field).distinct())
                .reduce(1, (a, b) -> a * b);
        return Math.max(1, Math.min(combinations, getRowCount(rel) * getSelectivity(rel, predicate)));
    }

    /** The cost of a plan is the number of rows that its operators produce. */
    @Override
    public RelOptCost getCumulativeCost(RelNode rel) {
        RelOptCost cost = new RelOptCostImpl(getRowCount(rel));
        for (RelNode input : rel.stripped().getInputs()) {
            cost = cost.plus(getCumulativeCost(input));
        }
        return cost;
    }

    private double rows(RelNode rel) {
        if (rel instanceof Scan scan) {
            Selection selection = pruner.select(scan.access());
            double stored = selection.partitions().stream()
                    .mapToLong(partition -> partition.totals().rows())
                    .sum();
            return Math.min(
                    (double) selection.rows(),
                    stored * new Selectivity(field -> stored(scan, field)).of(selection.condition()));
        } else if (rel instanceof GivenRows given) {
            return given.table().rows().size();
        } else if (rel instanceof Filter filter) {
            return getRowCount(filter.getInput()) * getSelectivity(filter.getInput(), filter.getCondition());
        } else if (rel instanceof Join join) {
            return joinRows(join);
        } else if (rel instanceof Aggregate aggregate) {
            return aggregate.getGroupSets().stream()
                    .mapToDouble(keys -> getDistinctRowCount(aggregate.getInput(), keys, null))
                    .sum();
        } else if (rel instanceof Sort sort && sort.fetch instanceof RexLiteral limit) {
            return Math.min(getRowCount(sort.getInput()), requireNonNull(limit.getValueAs(Double.class)));
        } else if (rel instanceof LateralJoin || rel instanceof Minus || rel instanceof Intersect) {
            return getRowCount(rel.getInput(0));
        }
        return rel.getInputs().stream().mapToDouble(this::getRowCount).sum();
    }

    /** Each key of the side with fewer of them is taken to occur on the other side. */
    private double joinRows(Join join) {
        double left = getRowCount(join.getLeft());
        double right = getRowCount(join.getRight());
        JoinInfo keys = join.analyzeCondition();
        double matches = left
                * right
                / Math.max(
                        getDistinctRowCount(join.getLeft(), keys.leftSet(), null),
                        getDistinctRowCount(join.getRight(), keys.rightSet(), null))
                * new Selectivity(field -> inputColumn(join, field)).of(Rex.and(keys.nonEquiConditions));
        JoinRelType type = join.getJoinType();
        return Math.max(
                matches, Math.max(type.generatesNullsOnRight() ? left : 0, type.generatesNullsOnLeft() ? right : 0));
    }

    private ColumnFacts column(RelNode node, int field) {
        RelNode rel = node.stripped();
        ColumnFacts facts = ColumnFacts.unknown(getRowCount(rel));
        if (rel instanceof Scan scan) {
            facts = stored(scan, field);
        } else if (rel instanceof Join join) {
            facts = inputColumn(join, field);
        } else if (rel instanceof Filter || rel instanceof Sort) {
            facts = column(rel.getInput(0), field);
        } else if (rel instanceof Aggregate aggregate && field < aggregate.getGroupCount()) {
            facts = column(aggregate.getInput(), aggregate.getGroupSet().nth(field));
        } else if (rel instanceof Project project) {
            RexNode value = project.getProjects().get(field);
            facts = value instanceof RexInputRef source ? column(project.getInput(), source.getIndex()) : facts;
        }
        return facts.atMost(getRowCount(rel));
    }

    private ColumnFacts inputColumn(Join join, int field) {
        int width = join.getLeft().getRowType().getFieldCount();
        return field < width ? column(join.getLeft(), field) : column(join.getRight(), field - width);
    }

    private ColumnFacts stored(Scan scan, int field) {
        TableAccess access = scan.access();
        return storedColumns.computeIfAbsent(
                new Field(scan.getId(), field),
                key -> ColumnFacts.of(
                        pruner.select(access).partitions(),
                        access.schema().columns().get(field)));
    }
}
