package dev.varve.optimizer.derive;

import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.rel.Derivation;
import dev.varve.optimizer.rel.GivenRows;
import dev.varve.optimizer.rel.LateralJoin;
import dev.varve.optimizer.rel.Once;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Subqueries;
import dev.varve.optimizer.render.QueryRenderer;
import dev.varve.optimizer.render.RenderedQuery;
import dev.varve.optimizer.render.Source;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.rex.StatementClock;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.split.SplitAggregate;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexOver;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of a materialized view's query that are stored. It takes the first of these that fits:
 *
 * <ol>
 *   <li>the partial results of each aggregation whose input divides by the rowsets of one table, with a part for each arm of a UNION ALL;
 *   <li>the rows of each arm of the query, if they divide by one table's rowsets or partitions;
 *   <li>the rows of the whole query.
 * </ol>
 *
 * <p>Invariants: a part's rows depend on nothing but its derivation, unless the view lags. All that a lagging view reads is inside its parts. A part that also depends on the clock, on chance or on files gets a new signature each time, so every refresh computes it.
 */
public final class Decomposition {
    private final View view;
    private final RelNode query;
    private final CatalogSnapshot snapshot;
    private final ZoneId zone;
    private final List<Part> parts = new ArrayList<>();
    private Function<Part, RelNode> reader = Part::rel;

    /** {@code query} is the view's own, as it is bound. */
    public Decomposition(View view, RelNode query, CatalogSnapshot snapshot, ZoneId zone) {
        this.view = view;
        this.query = query;
        this.snapshot = snapshot;
        this.zone = zone;
    }

    /** There are none for a view that does not lag, if each would depend on the clock or on chance. */
    public List<Part> parts() {
        readingBy(Part::rel);
        return List.copyOf(parts);
    }

    /** The query, with what a function gives in place of each part. */
    RelNode readingBy(Function<Part, RelNode> function) {
        boolean lags = view.materialized().lags();
        reader = part -> new GivenRows(
                query.getCluster(),
                new MemoryTable(
                        part.rel().getRowType().getFieldList().stream()
                                .map(field -> ResultColumn.of(field.getName(), Rex.type(field.getType())))
                                .toList(),
                        List.of()));
        parts.clear();
        RelNode above = byAggregates(query);
        boolean byAggregates = !parts.isEmpty()
                && (!lags
                        || (isSteady(query) && Subqueries.below(above).stream().noneMatch(Scan.class::isInstance)));
        reader = function;
        parts.clear();
        if (byAggregates) {
            return byAggregates(query);
        }
        RelNode sorted =
                query instanceof Sort sort && sort.fetch == null && sort.offset == null ? sort.getInput() : query;
        List<RelNode> arms = arms(sorted);
        if (arms.stream().allMatch(arm -> spine(arm, true).isPresent())) {
            RelNode rows = union(arms.stream()
                    .map(arm -> read(arm, spine(arm, true).orElseThrow()))
                    .toList());
            return sorted.equals(query) ? rows : query.copy(query.getTraitSet(), List.of(rows));
        }
        return lags || isSteady(query) ? read(query, null) : query;
    }

    private RelNode byAggregates(RelNode rel) {
        if (rel instanceof Aggregate aggregate
                && SplitAggregate.applies(aggregate)
                && arms(aggregate.getInput()).stream()
                        .anyMatch(arm -> spine(arm, false).isPresent())) {
            return SplitAggregate.merging(
                    aggregate,
                    partial -> union(arms(partial.getInput()).stream()
                            .map(arm -> {
                                RelNode states = partial.copy(partial.getTraitSet(), List.of(arm));
                                return spine(arm, false)
                                        .map(spine -> read(states, spine))
                                        .orElse(states);
                            })
                            .toList()));
        } else if (rel instanceof RepeatUnion || rel instanceof LateralJoin || rel instanceof Once) {
            return rel;
        }
        List<RelNode> inputs = rel.getInputs().stream().map(this::byAggregates).toList();
        return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
    }

    /** Relations whose rows together are those of one. */
    private static List<RelNode> arms(RelNode rel) {
        if (rel instanceof Union union && union.all) {
            return union.getInputs().stream()
                    .flatMap(input -> arms(input).stream())
                    .toList();
        }
        boolean rowByRow = (rel instanceof Filter || rel instanceof Project)
                && !RexOver.containsOver(Subqueries.expressions(rel), null);
        List<RelNode> below = rowByRow ? arms(rel.getInput(0)) : List.of();
        return below.size() < 2
                ? List.of(rel)
                : below.stream()
                        .map(arm -> rel.copy(rel.getTraitSet(), List.of(arm)))
                        .toList();
    }

    static RelNode union(List<RelNode> arms) {
        return arms.size() == 1 ? arms.get(0) : LogicalUnion.create(arms, true);
    }

    /** A partitioned table is the one that grows. Among those it is the largest, unless the choice must last, because expired pieces are kept. */
    private Optional<Spine> spine(RelNode rel, boolean mayPin) {
        Function<Spine, Table> table = spine -> spine.scan().access().table(snapshot);
        boolean lasting = view.materialized().keepsExpired();
        return !isSteady(rel)
                ? Optional.empty()
                : Spine.below(rel).stream()
                        .filter(spine -> mayPin || spine.pins().isEmpty())
                        .min(Comparator.<Spine, Boolean>comparing(
                                        spine -> !table.apply(spine).isPartitioned())
                                .thenComparingLong(spine -> lasting
                                        ? 0
                                        : -table.apply(spine).partitions().rows()));
    }

    /** Whether the tables of a snapshot decide its rows. */
    private static boolean isSteady(RelNode rel) {
        RenderedQuery sql = QueryRenderer.render(rel);
        return sql.isRepeatable()
                && sql.sources().stream()
                        .allMatch(source -> source instanceof Source.TableRead read
                                && read.access().past() == null
                                && read.access().coverage() == null
                                && read.access().partitions().isEmpty());
    }

    private RelNode read(RelNode rel, @Nullable Spine spine) {
        Scan divided = spine == null ? null : spine.scan();
        List<TableName> others = Subqueries.below(rel).stream()
                .flatMap(each ->
                        each instanceof Scan scan && !scan.equals(divided) ? Stream.of(nameOf(scan)) : Stream.empty())
                .distinct()
                .toList();
        Part part = new Part(
                rel,
                divided,
                new Derivation(
                        new TableName(view.database(), view.name()),
                        view.materialized().storeName(parts.size()),
                        isSteady(rel)
                                ? signature(rel)
                                : ThreadLocalRandom.current().nextLong(),
                        divided == null ? null : nameOf(divided),
                        others,
                        spine == null ? List.of() : spine.pins()));
        parts.add(part);
        return reader.apply(part);
    }

    private static TableName nameOf(Scan scan) {
        return new TableName(scan.access().database(), scan.access().name());
    }

    /** The SQL shows every choice that the reader's settings, or this release, have made in binding it. */
    private long signature(RelNode rel) {
        RenderedQuery sql = QueryRenderer.render(rel);
        return Piece.hash(Stream.concat(
                Stream.of(StatementClock.fill(sql.sql(), Instant.EPOCH, zone)),
                sql.reads()
                        .flatMap(read -> read.access().schema().columns(read.columnIds()).stream())
                        .map(column -> column.id() + " " + column.type().sql() + " "
                                + column.type().collation().name())));
    }
}
