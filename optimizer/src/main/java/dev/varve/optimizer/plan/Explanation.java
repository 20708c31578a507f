package dev.varve.optimizer.plan;

import dev.varve.api.query.Step;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.Planned;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.prune.Selection;
import dev.varve.optimizer.rel.Coverage;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Summary;
import dev.varve.optimizer.rel.TableAccess;
import dev.varve.optimizer.rex.Subquery;
import dev.varve.optimizer.snapshot.TemporaryTables;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.split.GroupFirst;
import dev.varve.optimizer.split.Shares;
import dev.varve.optimizer.split.Splitter;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBinaryOperator;

/** A plan as text: one operator a line, with its inputs and subqueries indented below it. */
public final class Explanation {
    private final Actuals actuals;
    private final Pruner pruner;
    private final TemporaryTables temporary;
    private final List<String> lines = new ArrayList<>();

    private final IdentityHashMap<TableAccess, Portions> ways = new IdentityHashMap<>();

    private Explanation(Pruner pruner, Actuals actuals, TemporaryTables temporary) {
        this.temporary = temporary;
        this.actuals = actuals;

        this.pruner = pruner;
    }

    /** A plan that has {@code runs} is shown as one node would run it, since a step's rows are those of all shares together. */
    public static Planned<List<String>> of(
            RelNode plan, boolean stored, PlanContext context, Pruner pruner, List<Step> runs) {
        return pruner.prepare(plan).map(ready -> explain(plan, stored, context, pruner, runs).lines);
    }

    private static Explanation explain(
            RelNode plan, boolean stored, PlanContext context, Pruner pruner, List<Step> runs) {
        RelNode whole = GroupFirst.apply(plan);
        Explanation explanation = new Explanation(pruner, new Actuals(whole, pruner, runs), context.temporaryTables());
        CompiledQuery query = CompiledQuery.of(plan, pruner, stored, null);
        Fragments fragments = new Fragments(context, pruner, context.cachesResults());
        query.pays(fragments)
                .forEach(gathered -> explanation.ways.put(gathered.read().access(), fragments.portions(gathered)));
        RelNode shown = runs.isEmpty() && query.isSpread(context, pruner, fragments)
                ? new Splitter(pruner, access -> Shares.pay(access, pruner))
                        .split(plan, stored)
                        .map(GroupFirst::apply)
                        .orElse(whole)
                : whole;
        explanation.add(shown, "");
        return explanation;
    }

    static String firstLine(RelNode rel, Pruner pruner) {
        Explanation explanation = new Explanation(pruner, new Actuals(rel, pruner, List.of()), TemporaryTables.NONE);
        explanation.add(rel, "");
        return explanation.lines.get(0);
    }

    private void add(RelNode rel, String indent) {
        if (rel instanceof Project project && project.getProjects().stream().allMatch(RexInputRef.class::isInstance)) {
            add(project.getInput(), indent);
            return;
        }
        List<RexCall> subqueries = new ArrayList<>();
        List<String> names = (rel instanceof Scan ? Stream.of(rel) : rel.getInputs().stream())
                .flatMap(input -> input.getRowType().getFieldNames().stream())
                .toList();
        String step = describe(rel, names, node -> text(node, names, subqueries));
        lines.add(indent + step + "  (rows=" + Math.round(rows(rel)) + actuals.describe(rel) + ")");
        rel.getInputs().forEach(input -> add(input, indent + "  "));
        for (RexCall call : subqueries) {
            lines.add(indent + "  Subquery");
            add(((Subquery) call.getOperator()).query(), indent + "    ");
        }
    }

    private static double rows(RelNode rel) {
        return rel.getCluster().getMetadataQuery().getRowCount(rel);
    }

    private String describe(RelNode rel, List<String> names, Function<RexNode, String> text) {
        if (rel instanceof Scan scan) {
            Selection selection = pruner.select(scan.access());
            RexNode condition = scan.access().condition();
            return (scan.isDivided() ? "Scan a share of " : "Scan ") + table(scan.access()) + " rowsets="
                    + selection.rowsets().stream().mapToInt(List::size).sum()
                    + (condition.isAlwaysTrue() ? "" : " where " + text.apply(condition))
                    + Optional.ofNullable(ways.get(scan.access()))
                            .map(Portions::describe)
                            .filter(way -> !way.isEmpty())
                            .map(way -> " [" + way + "]")
                            .orElse("");
        } else if (rel instanceof Summary summary) {
            return "Totals " + table(summary.access());
        } else if (rel instanceof Filter filter) {
            return "Filter " + text.apply(filter.getCondition());
        } else if (rel instanceof Project project) {
            return "Project " + join(project.getProjects(), text);
        } else if (rel instanceof Join join) {
            return "Join " + join.getJoinType().lowerName + " on " + text.apply(join.getCondition());
        } else if (rel instanceof Aggregate aggregate) {
            String calls = join(
                    aggregate.getAggCallList(),
                    call -> call.getAggregation().getName() + "(" + join(call.getArgList(), names::get) + ")");
            return ("Aggregate " + calls).strip()
                    + (aggregate.getGroupCount() == 0
                            ? ""
                            : " by " + join(aggregate.getGroupSet().asList(), names::get));
        } else if (rel instanceof Sort sort) {
            String keys = join(
                    sort.getCollation().getFieldCollations(),
                    key -> names.get(key.getFieldIndex()) + (key.getDirection().isDescending() ? " desc" : ""));
            return (keys.isEmpty() ? "Limit" : "Sort " + keys)
                    + (sort.fetch instanceof RexLiteral limit ? " first " + limit.getValueAs(Long.class) : "");
        }
        return rel.getRelTypeName().replace("Logical", "")
                + (rel instanceof SetOp operation && operation.all ? " all" : "");
    }

    private String table(TableAccess access) {
        Selection selection = pruner.select(access);
        Coverage coverage = access.coverage();
        if (TemporaryTables.writerOf(pruner.table(access)).isPresent()) {
            return "temporary table " + access.database() + "." + temporary.nameOf(access.name());
        } else if (pruner.table(access).isStore()) {
            View view = pruner.snapshot().materializedViews().stream()
                    .filter(each -> each.database().equals(access.database())
                            && pruner.snapshot().database(access.database()).storesOf(each.materialized()).stream()
                                    .anyMatch(store -> store.name().equals(access.name())))
                    .findFirst()
                    .orElseThrow();
            return "materialized view " + view.database() + "." + view.name()
                    + (coverage == null ? " as of " + view.materialized().refreshed() : "");
        } else if (coverage != null) {
            return access.database() + "." + access.name() + " beyond "
                    + coverage.derivation().view().name() + " partitions="
                    + selection.partitions().size() + "/" + selection.allPartitions();
        }
        return (access.database().isEmpty() ? "" : access.database() + ".") + access.name() + " partitions="
                + selection.partitions().size() + "/" + selection.allPartitions();
    }

    private static String text(RexNode node, List<String> names, List<RexCall> subqueries) {
        if (!(node instanceof RexCall call)) {
            return node instanceof RexInputRef field ? names.get(field.getIndex()) : node.toString();
        } else if (call.getOperator() instanceof Subquery) {
            subqueries.add(call);
        }
        List<String> operands = call.getOperands().stream()
                .map(operand -> text(operand, names, subqueries))
                .toList();
        String name = call.getOperator().getName();
        if (name.equals("CAST")) {
            return operands.get(0);
        } else if (operands.size() > 1 && (call.getOperator() instanceof SqlBinaryOperator || name.length() == 1)) {
            return "(" + String.join(" " + name + " ", operands) + ")";
        }
        return operands.isEmpty() ? name : name + "(" + String.join(", ", operands) + ")";
    }

    private static <T> String join(List<T> items, Function<T, String> text) {
        return items.stream().map(text).collect(Collectors.joining(", "));
    }
}
