package dev.varve.optimizer.render;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.rex.Rex;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the parts of a plan that Spark computes: the largest ones that it can, among those that are wanted. Their rows come back in no
 * order, so a sort whose order may show stays on the node.
 */
public final class Offload {
    private final Predicate<RelNode> wanted;
    private final SparkDialect dialect;
    private final List<RelNode> taken = new ArrayList<>();
    private final Set<String> refusals = new LinkedHashSet<>();

    public Offload(Predicate<RelNode> wanted, UnaryOperator<RexNode> folding) {
        this.wanted = wanted;
        this.dialect = new SparkDialect(folding);
    }

    public List<RelNode> taken() {
        return List.copyOf(taken);
    }

    /** The messages of the errors that kept wanted parts on the node. */
    public List<String> refusals() {
        return List.copyOf(refusals);
    }

    Optional<RenderedQuery> whole(RelNode rel, ImmutableBitSet needed) {
        return isOrdered(rel) ? Optional.empty() : attempt(rel, needed);
    }

    /** The rows that a sort skips or takes. */
    Optional<RenderedQuery> firstRows(Sort sort, ImmutableBitSet needed) {
        if (sort.fetch == null || isOrdered(sort.getInput())) {
            return Optional.empty();
        }
        long rows = (long) (count(sort.fetch) + count(sort.offset));
        return rows > Integer.MAX_VALUE
                ? Optional.empty()
                : attempt(
                        sort.copy(
                                sort.getTraitSet(),
                                sort.getInput(),
                                sort.getCollation(),
                                null,
                                Rex.BUILDER.makeExactLiteral(BigDecimal.valueOf(rows))),
                        needed);
    }

    private Optional<RenderedQuery> attempt(RelNode rel, ImmutableBitSet needed) {
        if (rel.getRowType().getFieldCount() == 0 || !wanted.test(rel)) {
            return Optional.empty();
        }
        try {
            RenderedQuery query = QueryRenderer.render(rel, needed, dialect);
            taken.add(rel);
            return Optional.of(query);
        } catch (VarveException refusal) {
            if (refusal.code() != ErrorCode.NOT_SUPPORTED) {
                throw refusal;
            }
            refusals.add(refusal.getMessage());
            return Optional.empty();
        }
    }

    private static boolean isOrdered(RelNode rel) {
        return rel instanceof Sort || ((rel instanceof Project || rel instanceof Filter) && isOrdered(rel.getInput(0)));
    }

    static double count(@Nullable RexNode count) {
        return count == null ? 0 : requireNonNull(((RexLiteral) count).getValueAs(Double.class));
    }
}
