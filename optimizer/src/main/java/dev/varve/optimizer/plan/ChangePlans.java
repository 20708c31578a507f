package dev.varve.optimizer.plan;

import dev.varve.api.query.Fragment;
import dev.varve.api.type.Value;
import dev.varve.optimizer.ChangePlan;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.Planned;
import dev.varve.optimizer.prune.Evaluator;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.prune.Selection;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.render.QueryRenderer;
import dev.varve.optimizer.render.RenderedQuery;
import dev.varve.optimizer.render.Source;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Gives the query of an UPDATE or DELETE its rowsets, and a way to tell whether a later commit would give it others. */
public final class ChangePlans {
    private static final int FEW_KEYS = 16;

    private ChangePlans() {}

    public static Planned<ChangePlan> of(
            Table target, RelNode plan, List<Integer> assigned, PlanContext context, Pruner pruner) {
        RenderedQuery query = QueryRenderer.render(plan);
        return pruner.prepare(query.accesses())
                .then(ready -> query.copy() == null
                        ? byFormulas(plan, context, pruner)
                        : Planned.ready(Optional.<List<List<Value>>>empty()))
                .map(known -> pruned(target, query, assigned, context, pruner, known.orElse(null)));
    }

    /** An UPDATE of a few keys only fetches their rows, which needs no engine, if formulas give the new values. */
    private static Planned<Optional<List<List<Value>>>> byFormulas(RelNode plan, PlanContext context, Pruner pruner) {
        if (!(plan instanceof Project project && project.getInput() instanceof Scan scan)) {
            return Planned.ready(Optional.empty());
        }
        Fragment.Keys keys = pruner.select(scan.access()).keys();
        List<RexNode> values =
                project.getProjects().stream().map(new Evaluator(context)::fold).toList();
        if (keys == null
                || !keys.exact()
                || keys.values().size() > FEW_KEYS
                || !values.stream().allMatch(Evaluator::hasFormulas)) {
            return Planned.ready(Optional.empty());
        }
        return Planned.rowsOf(new Fragments(context, pruner, false).whole(QueryRenderer.render(scan), List.of()))
                .map(stored -> {
                    List<List<Value>> rows = stored.stream()
                            .map(row -> values.stream()
                                    .flatMap(value -> Evaluator.byFormulas(value, row).stream())
                                    .toList())
                            .toList();
                    return rows.stream().allMatch(row -> row.size() == values.size())
                            ? Optional.of(rows)
                            : Optional.empty();
                });
    }

    private static ChangePlan pruned(
            Table target,
            RenderedQuery query,
            List<Integer> assigned,
            PlanContext context,
            Pruner pruner,
            @Nullable List<List<Value>> known) {
        List<Function<Table, Selection>> reads = query.sources().stream()
                .flatMap(source -> source instanceof Source.TableRead read
                        ? Stream.of(read.access())
                        : source instanceof Source.FromTotals totals ? Stream.of(totals.access()) : Stream.empty())
                .filter(access -> access.past() == null
                        && access.table(context.snapshot()).id() == target.id())
                .map(pruner::inOtherVersions)
                .toList();
        // A statement that reads its table once depends only on the rows that it marks, and its commit checks those.
        return new ChangePlan(
                target,
                new Fragments(context, pruner, false).whole(query, List.of()),
                assigned,
                version -> reads.stream()
                        .flatMap(read -> read.apply(version).rowsets().stream())
                        .flatMap(List::stream)
                        .map(rowset -> reads.size() == 1 ? rowset.id() : rowset.version())
                        .collect(Collectors.toSet()),
                scanned(target, reads, context),
                known);
    }

    private static Collection<Partition> scanned(
            Table target, List<Function<Table, Selection>> reads, PlanContext context) {
        Map<Long, Partition> byId = new LinkedHashMap<>();
        Table table = context.snapshot()
                .findWithStores(target.database(), target.name())
                .orElseThrow();
        reads.forEach(read -> read.apply(table).partitions().forEach(partition -> byId.put(partition.id(), partition)));
        return byId.values();
    }
}
