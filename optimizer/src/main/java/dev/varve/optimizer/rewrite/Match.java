package dev.varve.optimizer.rewrite;

import static java.util.Objects.requireNonNull;

import dev.varve.api.table.KeyModel;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Value;
import dev.varve.optimizer.derive.Part;
import dev.varve.optimizer.prune.Covering;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.prune.Selection;
import dev.varve.optimizer.rel.Coverage;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.Aggregator;
import dev.varve.optimizer.rex.Comparisons;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/**
 * Tries to get the rows of one relation of a query from one part of a materialized view.
 *
 * <p>The result is the store's pieces, filtered, joined with the tables that the view lacks and projected, together with the relation itself
 * over the units that have no piece. Where the relation is an aggregation's first step, a row of the store is a partial result for some of
 * a group's rows, and the second step merges those as it would any others.
 */
final class Match {
    sealed interface Outcome {}

    /** @param saving the rows that it spares reading, which may be none or fewer */
    record Found(RelNode rel, double saving) implements Outcome {}

    record Refused(String reason) implements Outcome {}

    private final RelNode wanted;
    private final FlatQuery query;
    private final Part part;
    private final Scan unrestricted;
    private final Table store;
    private final Restating restating = new Restating();
    /** From each of the view's columns to the query's. Those of tables that the query lacks come after all of the query's. */
    private final Map<Integer, Integer> places = new HashMap<>();

    Match(RelNode wanted, FlatQuery query, Part part, Table store) {
        this.wanted = wanted;
        this.query = query;
        this.part = part;
        this.store = store;
        this.unrestricted = part.scanOf(store, null);
    }

    static Optional<FlatQuery> flat(RelNode rel) {
        return FlatQuery.of(rel instanceof Aggregate partial ? partial.getInput() : rel);
    }

    Outcome run(Pruner pruner) {
        FlatQuery view = flat(part.rel()).orElse(null);
        if (view == null || part.scan() == null || !part.derivation().pins().isEmpty()) {
            return new Refused("it is more than filters, joins and one aggregation");
        } else if (part.rel() instanceof Aggregate && !(wanted instanceof Aggregate)) {
            return new Refused("it has groups, and the query needs rows");
        }
        FlatQuery.Member source = query.member(requireNonNull(part.derivation().source()))
                .filter(member -> member.on() == null)
                .orElse(null);
        Optional<String> mismatch =
                source == null ? Optional.of("the query does not read all rows of its table") : matchTables(view);
        if (source == null || mismatch.isPresent()) {
            return new Refused(mismatch.orElseThrow());
        }
        List<RexNode> applied = view.conjuncts().stream().map(this::translated).toList();
        if (!applied.stream()
                .allMatch(conjunct -> query.conjuncts().stream().anyMatch(own -> implies(own, conjunct)))) {
            return new Refused("it leaves out rows that the query needs");
        }
        List<RexNode> columns = offer(view);
        List<FlatQuery.Member> extra = query.members().stream()
                .filter(member -> view.member(member.name()).isEmpty())
                .sorted(Comparator.comparing(member -> member.on() != null))
                .toList();
        int width = unrestricted.getRowType().getFieldCount();
        for (FlatQuery.Member member : extra) {
            for (RelDataTypeField field : member.scan().getRowType().getFieldList()) {
                restating.add(
                        new RexInputRef(member.offset() + field.getIndex(), field.getType()),
                        new RexInputRef(width++, field.getType()));
            }
        }
        List<RexNode> filters = new ArrayList<>();
        List<RexNode> gates = new ArrayList<>();
        for (RexNode conjunct :
                query.conjuncts().stream().filter(own -> !applied.contains(own)).toList()) {
            Optional<RexNode> restated = restating.of(conjunct);
            if (restated.isEmpty() && !readsOnly(conjunct, source)) {
                return new Refused("it lacks a column that the query filters or joins by");
            }
            restated.ifPresentOrElse(filters::add, () -> gates.add(RexUtil.shift(conjunct, -source.offset())));
        }
        Coverage coverage = new Coverage(Coverage.Side.STORED, part.derivation(), Rex.and(gates));
        RelNode stored = part.scanOf(store, coverage);
        for (FlatQuery.Member member : extra) {
            Optional<List<RexNode>> on = restating.all(Objects.requireNonNullElse(member.on(), List.of()));
            if (on.isEmpty()) {
                return new Refused("it lacks a column that the query joins by");
            }
            stored = LogicalJoin.create(
                    stored,
                    new Scan(stored.getCluster(), member.scan().access()),
                    List.of(),
                    Rex.and(on.get()),
                    Set.of(),
                    member.on() == null ? JoinRelType.INNER : JoinRelType.LEFT);
        }
        stored = filters.isEmpty()
                ? stored
                : LogicalFilter.create(stored, RexUtil.flatten(Rex.BUILDER, Rex.and(filters)));
        Optional<RelNode> rows = project(stored, view, columns);
        if (rows.isEmpty()) {
            return new Refused("it lacks a column or an aggregate that the query needs");
        }
        return new Found(
                Part.together(rows.get(), Part.restricted(wanted, source.scan(), coverage.on(Coverage.Side.REST))),
                saving(pruner, source, coverage, query.members().size() - extra.size()));
    }

    /** Returns why the view's tables do not fit the query's, if they do not. */
    private Optional<String> matchTables(FlatQuery view) {
        for (FlatQuery.Member member : view.members()) {
            int offset =
                    query.member(member.name()).map(FlatQuery.Member::offset).orElse(query.end() + member.offset());
            member.fields().forEach(field -> places.put(field, offset + field - member.offset()));
        }
        for (FlatQuery.Member member : view.members()) {
            Optional<FlatQuery.Member> own = query.member(member.name());
            List<RexNode> on = member.on();
            boolean fits = own.isEmpty()
                    ? changesNoRow(member)
                    : on == null
                            ? own.get().on() == null
                            : own.get().on() != null
                                    && Set.copyOf(own.get().on())
                                            .equals(on.stream()
                                                    .map(this::translated)
                                                    .collect(Collectors.toSet()));
            if (!fits) {
                return Optional.of(
                        own.isEmpty()
                                ? "its join with " + member.name().name() + " may drop or repeat rows"
                                : "it joins " + member.name().name() + " in another way");
            }
        }
        return Optional.empty();
    }

    /** Whether it is a left join on a whole key, which gives each row once. */
    private static boolean changesNoRow(FlatQuery.Member member) {
        TableSchema schema = member.scan().access().schema();
        List<RexNode> on = member.on();
        return on != null
                && schema.keyModel() != KeyModel.DUPLICATE
                && schema.keyColumns().stream().allMatch(id -> {
                    RexNode key = Comparisons.identity(new RexInputRef(
                            member.offset() + schema.position(id),
                            Rex.relType(schema.column(id).type())));
                    return on.stream()
                            .filter(conjunct -> conjunct.isA(SqlKind.EQUALS))
                            .anyMatch(equal -> IntStream.of(0, 1)
                                    .anyMatch(side -> Rex.operand(equal, side).equals(key)
                                            && !RelOptUtil.InputFinder.bits(Rex.operand(equal, 1 - side))
                                                    .intersects(member.fields())));
                });
    }

    private RexNode translated(RexNode ofView) {
        return FlatQuery.withFields(
                ofView, field -> new RexInputRef(requireNonNull(places.get(field.getIndex())), field.getType()));
    }

    private static boolean readsOnly(RexNode value, FlatQuery.Member member) {
        return member.fields().contains(RelOptUtil.InputFinder.bits(value));
    }

    /** It knows equal conditions, and limits of one expression of which the first is the narrower. */
    private static boolean implies(RexNode first, RexNode second) {
        if (first.equals(second)
                || !SqlKind.ORDER_COMPARISON.contains(second.getKind())
                || !(SqlKind.ORDER_COMPARISON.contains(first.getKind()) || first.isA(SqlKind.EQUALS))) {
            return first.equals(second);
        }
        Value own = Rex.folded(Rex.operand(first, 1));
        Value limit = Rex.folded(Rex.operand(second, 1));
        if (!Rex.operand(first, 0).equals(Rex.operand(second, 0))
                || own == null
                || limit == null
                || own.getClass() != limit.getClass()
                || own.isNull()
                || own instanceof Value.Text
                || own instanceof Value.Bytes) {
            return false;
        }
        int inward = direction(second) * own.compareTo(limit);
        return direction(first) != -direction(second)
                && (inward > 0
                        || (inward == 0
                                && second.isA(EnumSet.of(SqlKind.GREATER_THAN_OR_EQUAL, SqlKind.LESS_THAN_OR_EQUAL))));
    }

    private static int direction(RexNode comparison) {
        return comparison.isA(SqlKind.EQUALS)
                ? 0
                : comparison.isA(EnumSet.of(SqlKind.GREATER_THAN, SqlKind.GREATER_THAN_OR_EQUAL)) ? 1 : -1;
    }

    /** Tells the restating what the store's keys or columns hold. Returns all the store's columns. */
    private List<RexNode> offer(FlatQuery view) {
        List<RexNode> columns = List.copyOf(Rex.BUILDER.identityProjects(unrestricted.getRowType()));
        List<RexNode> held =
                part.rel() instanceof Aggregate groups ? at(groups.getGroupSet().asList(), view) : view.outputs();
        IntStream.range(0, held.size())
                .forEach(place -> restating.add(translated(held.get(place)), columns.get(place)));
        return columns;
    }

    private static List<RexNode> at(List<Integer> fields, FlatQuery flat) {
        return fields.stream().map(flat.outputs()::get).toList();
    }

    private Optional<RelNode> project(RelNode stored, FlatQuery view, List<RexNode> columns) {
        if (wanted instanceof Aggregate partial && part.rel() instanceof Aggregate groups) {
            List<RexNode> states = partial.getAggCallList().stream()
                    .flatMap(call -> state(call, groups, view, columns).stream())
                    .toList();
            return restating
                    .all(at(partial.getGroupSet().asList(), query))
                    .filter(keys -> states.size() == partial.getAggCallList().size())
                    .map(keys -> LogicalProject.create(
                            stored,
                            List.of(),
                            Stream.concat(keys.stream(), states.stream()).toList(),
                            wanted.getRowType(),
                            Set.of()));
        } else if (wanted instanceof Aggregate partial) {
            Set<Integer> used = RelOptUtil.getAllFields(partial);
            return restating
                    .all(IntStream.range(0, query.outputs().size())
                            .mapToObj(field -> used.contains(field)
                                    ? query.outputs().get(field)
                                    : Rex.constant(
                                            Value.NULL, Rex.type(query.outputs().get(field))))
                            .toList())
                    .map(inputs -> partial.copy(
                            partial.getTraitSet(),
                            List.of(LogicalProject.create(
                                    stored,
                                    List.of(),
                                    inputs,
                                    partial.getInput().getRowType(),
                                    Set.of()))));
        }
        return restating
                .all(query.outputs())
                .map(outputs -> LogicalProject.create(stored, List.of(), outputs, wanted.getRowType(), Set.of()));
    }

    /** The view's own state of a call, or a key of the view, if the call picks one of its values. */
    private Optional<RexNode> state(AggregateCall call, Aggregate groups, FlatQuery view, List<RexNode> columns) {
        List<RexNode> operands = at(call.getArgList(), query);
        for (int place = 0; place < groups.getAggCallList().size(); place++) {
            AggregateCall held = groups.getAggCallList().get(place);
            if (held.getAggregation().equals(call.getAggregation())
                    && held.getType().equals(call.getType())
                    && at(held.getArgList(), view).stream()
                            .map(this::translated)
                            .toList()
                            .equals(operands)) {
                return Optional.of(columns.get(groups.getGroupCount() + place));
            }
        }
        return Aggregator.of(call).is(Aggregator.Trait.PICKS)
                ? restating.of(operands.get(0)).filter(key -> key.getType().equals(call.getType()))
                : Optional.empty();
    }

    /** Each join that the view has done counts as one more pass over the rows. A lookup by key is quicker than any view. */
    private double saving(Pruner pruner, FlatQuery.Member source, Coverage coverage, int tables) {
        TableAccess access = source.scan()
                .access()
                .withCondition(RexUtil.shift(
                        Rex.and(query.conjuncts().stream()
                                .filter(conjunct -> readsOnly(conjunct, source))
                                .toList()),
                        -source.offset()));
        Selection all = pruner.select(access);
        double spared = (double) (all.rows()
                - pruner.select(access.within(coverage.on(Coverage.Side.REST))).rows());
        Covering covering = pruner.covering(coverage);
        double held = (double) (covering.units().stream()
                        .mapToLong(Covering.Unit::rows)
                        .sum()
                - covering.missing().stream().mapToLong(Covering.Unit::rows).sum());
        long stored = pruner.select(part.scanOf(store, new Coverage(Coverage.Side.STORED, part.derivation()))
                        .access())
                .rows();
        return all.keys() != null || spared == 0 ? 0 : spared * (tables - (double) stored / held);
    }
}
