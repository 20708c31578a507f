package dev.varve.optimizer.plan;

import dev.varve.optimizer.rel.EquiKey;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rex.Rex;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** Estimates about one join. The values of a key on the side with fewer of them are taken to be among the other's. */
final class JoinEstimates {
    private final SnapshotMetadata metadata;
    private final Join join;
    private final int width;
    private final List<EquiKey> keys = new ArrayList<>();
    private final List<RexNode> others = new ArrayList<>();

    JoinEstimates(SnapshotMetadata metadata, Join join) {
        this.metadata = metadata;
        this.join = join;
        width = join.getLeft().getRowType().getFieldCount();
        RelOptUtil.conjunctions(join.getCondition())
                .forEach(conjunct -> EquiKey.of(join, conjunct).ifPresentOrElse(keys::add, () -> others.add(conjunct)));
    }

    double rows() {
        double left = metadata.getRowCount(join.getLeft());
        double right = metadata.getRowCount(join.getRight());
        Map<List<Scan>, List<EquiKey>> byTables = new LinkedHashMap<>();
        for (EquiKey key : keys) {
            List<Scan> tables = origin(join.getLeft(), key.left())
                    .flatMap(first -> origin(join.getRight(), key.right()).map(second -> List.of(first, second)))
                    .orElse(List.of());
            byTables.computeIfAbsent(tables, first -> new ArrayList<>()).add(key);
        }
        double matches = left * right * new Selectivity(this::inputColumn).of(Rex.and(others));
        for (Map.Entry<List<Scan>, List<EquiKey>> composite : byTables.entrySet()) {
            matches *= chanceOfMatch(composite.getValue(), composite.getKey());
        }
        JoinRelType type = join.getJoinType();
        return Math.max(
                matches, Math.max(type.generatesNullsOnRight() ? left : 0, type.generatesNullsOnLeft() ? right : 0));
    }

    /** Columns that join two tables together are taken to identify a row of the smaller, so they are not independent. */
    private double chanceOfMatch(List<EquiKey> composite, List<Scan> tables) {
        double present = 1;
        double product = 1;
        double most = 1;
        for (EquiKey key : composite) {
            ColumnFacts left = facts(join.getLeft(), key.left());
            ColumnFacts right = facts(join.getRight(), key.right());
            double values = Math.max(left.distinct(), right.distinct());
            present *= (1 - left.nullFraction()) * (1 - right.nullFraction());
            product *= values;
            most = Math.max(most, values);
        }
        double smaller = tables.stream()
                .mapToDouble(table -> metadata.estimates(table).stored())
                .min()
                .orElseGet(() -> Math.min(metadata.getRowCount(join.getLeft()), metadata.getRowCount(join.getRight())));
        return present / Math.max(most, Math.min(product, smaller));
    }

    private ColumnFacts facts(RelNode input, RexNode value) {
        return new ExpressionFacts(field -> metadata.column(input, field)).of(value);
    }

    /** The scan that a column comes from, unchanged. */
    private static Optional<Scan> origin(RelNode node, RexNode value) {
        RelNode rel = node.stripped();
        if (!(value instanceof RexInputRef field)) {
            return Optional.empty();
        } else if (rel instanceof Project project) {
            return origin(project.getInput(), project.getProjects().get(field.getIndex()));
        } else if (rel instanceof Filter filter) {
            return origin(filter.getInput(), field);
        } else if (rel instanceof Join inner) {
            int right = field.getIndex() - inner.getLeft().getRowType().getFieldCount();
            return right < 0
                    ? origin(inner.getLeft(), field)
                    : origin(inner.getRight(), new RexInputRef(right, field.getType()));
        }
        return rel instanceof Scan scan ? Optional.of(scan) : Optional.empty();
    }

    ColumnFacts column(int field) {
        ColumnFacts facts = inputColumn(field);
        boolean padded = field < width
                ? join.getJoinType().generatesNullsOnLeft()
                : join.getJoinType().generatesNullsOnRight();
        if (padded) {
            double nulls = Math.max(facts.nullFraction(), ColumnFacts.USUAL_NULLS);
            return new ColumnFacts(facts.distinct(), nulls, facts.min(), facts.max());
        }
        return partner(field)
                .map(other -> facts.atMost(inputColumn(other).distinct()))
                .orElse(facts);
    }

    /** The combinations of some fields: at most those of the one side times those of the other. */
    double groups(ImmutableBitSet fields) {
        ImmutableBitSet left = fields.intersect(ImmutableBitSet.range(width));
        double groups = sideGroups(join.getLeft(), left)
                * sideGroups(join.getRight(), fields.except(left).shift(-width));
        double byField = 1;
        for (int field : fields) {
            double own = fieldGroups(field);
            byField *= partner(field)
                    .map(other -> Math.min(own, fieldGroups(other)))
                    .orElse(own);
        }
        return Math.min(groups, byField);
    }

    private double fieldGroups(int field) {
        return field < width
                ? metadata.getDistinctRowCount(join.getLeft(), ImmutableBitSet.of(field), null)
                : metadata.getDistinctRowCount(join.getRight(), ImmutableBitSet.of(field - width), null);
    }

    private double sideGroups(RelNode input, ImmutableBitSet fields) {
        return Estimates.thinned(
                metadata.getDistinctRowCount(input, fields, null),
                metadata.getRowCount(input),
                metadata.getRowCount(join));
    }

    /** A field of the other side that equals this one in every row of the join. */
    private Optional<Integer> partner(int field) {
        for (EquiKey key : join.getJoinType() == JoinRelType.INNER ? keys : List.<EquiKey>of()) {
            if (key.left() instanceof RexInputRef left && key.right() instanceof RexInputRef right) {
                if (left.getIndex() == field || right.getIndex() + width == field) {
                    return Optional.of(field < width ? right.getIndex() + width : left.getIndex());
                }
            }
        }
        return Optional.empty();
    }

    private ColumnFacts inputColumn(int field) {
        return field < width ? metadata.column(join.getLeft(), field) : metadata.column(join.getRight(), field - width);
    }
}
