package dev.varve.optimizer.rewrite;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.TableUse;
import dev.varve.optimizer.bind.Binding;
import dev.varve.optimizer.bind.ViewBinder;
import dev.varve.optimizer.derive.Decomposition;
import dev.varve.optimizer.derive.Part;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.rel.LateralJoin;
import dev.varve.optimizer.rel.Once;
import dev.varve.optimizer.rel.Outline;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.rel.Subqueries;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Exactness;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.split.SplitAggregate;
import dev.varve.optimizer.statement.Privilege;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RepeatUnion;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Answers what it can of a bound query from materialized views. It needs no privilege of the reader's, since the answer is the query's own.
 * Calcite's rules for this know neither Varve's aggregates nor its pieces, so {@link Match} does the matching.
 */
public final class ViewRewrite {
    private record Candidate(View view, Part part, Table store) {}

    private final PlanContext context;
    private final Pruner pruner;
    private final List<Candidate> candidates = new ArrayList<>();
    private final Set<Table> tables = Collections.newSetFromMap(new IdentityHashMap<>());
    /** For each view that reads one of the query's tables, why it is not used. It is empty for one that is. */
    private final Map<View, String> verdicts = new LinkedHashMap<>();

    private boolean passedOver;

    /** {@code read} are the query's tables, and {@code bindings} makes a binding for one view. */
    public ViewRewrite(List<Table> read, PlanContext context, Pruner pruner, Supplier<Binding> bindings) {
        this.context = context;
        this.pruner = pruner;
        CatalogSnapshot snapshot = context.snapshot();
        Set<TableName> names = read.stream()
                .map(table -> new TableName(table.database(), table.name()))
                .collect(Collectors.toSet());
        for (View view :
                context.viewUse() == PlanContext.ViewUse.NEVER ? List.<View>of() : snapshot.materializedViews()) {
            if (!names.isEmpty()
                    && view.sources().keySet().stream()
                            .anyMatch(source -> names.contains(source)
                                    || snapshot.findView(requireNonNull(source.database()), source.name())
                                            .isPresent())) {
                consider(view, bindings.get());
            }
        }
    }

    private void consider(View view, Binding binding) {
        boolean offered = view.materialized().active()
                && view.materialized()
                        .property("enable_query_rewrite")
                        .filter(property -> property.value().strip().matches("(?i)false|disable"))
                        .isEmpty();
        verdicts.put(
                view,
                offered
                        ? "the query has no aggregation or join of its tables that it could serve"
                        : "it is inactive, or its enable_query_rewrite is false");
        try {
            for (Part part : offered
                    ? new Decomposition(view, ViewBinder.bind(binding, view).rel(), context.snapshot(), context.zone())
                            .parts()
                    : List.<Part>of()) {
                part.store(context.snapshot()).ifPresent(store -> candidates.add(new Candidate(view, part, store)));
            }
            tables.addAll(binding.tables());
        } catch (VarveException invalid) {
            verdicts.put(view, "its own query no longer works");
        }
    }

    /** The pruner must have been prepared for the query's estimates. */
    public RelNode attempt(RelNode query) {
        return candidates.isEmpty() ? query : within(query);
    }

    /** As {@link #attempt}, but fails if the connection insists on a view and gets none. */
    public RelNode apply(RelNode query) {
        RelNode rewritten = attempt(query);
        if (context.viewUse() == PlanContext.ViewUse.OR_FAIL
                && !isUsed()
                && Subqueries.below(query).stream().anyMatch(Scan.class::isInstance)) {
            throw ErrorCode.INVALID.error(
                    "No materialized view serves this query, which materialized_view_rewrite_mode asks for; see TRACE REASON MV");
        }
        return rewritten;
    }

    private RelNode within(RelNode rel) {
        if (rel instanceof Aggregate aggregate && SplitAggregate.applies(aggregate) && !isTotal(aggregate)) {
            AtomicBoolean found = new AtomicBoolean();
            RelNode merged = SplitAggregate.merging(aggregate, partial -> {
                Optional<RelNode> states = best(partial);
                found.set(states.isPresent());
                return states.orElse(partial);
            });
            if (found.get()) {
                return merged;
            }
        } else if (rel instanceof RepeatUnion || rel instanceof LateralJoin || rel instanceof Once) {
            return rel;
        }
        Optional<RelNode> rows = rel instanceof Project ? best(rel) : Optional.empty();
        return rows.orElseGet(() -> {
            List<RelNode> inputs = rel.getInputs().stream().map(this::within).toList();
            return Subqueries.map(
                    inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs),
                    Subqueries::runsOnce,
                    this::within);
        });
    }

    /** Running totals answer it without reading anything. */
    private boolean isTotal(Aggregate aggregate) {
        return aggregate.getGroupCount() == 0
                && Outline.of(aggregate, ImmutableBitSet.of()) instanceof Outline.Groups groups
                && groups.measures() != null
                && Exactness.of(pruner.table(requireNonNull(Outline.scanBelow(aggregate.getInput()))
                                .access()))
                        == Exactness.ALL;
    }

    private Optional<RelNode> best(RelNode wanted) {
        FlatQuery query = Match.flat(wanted).orElse(null);
        Map<Candidate, Match.Found> found = new LinkedHashMap<>();
        for (Candidate candidate : query == null ? List.<Candidate>of() : candidates) {
            if (wanted instanceof Aggregate || !(candidate.part().rel() instanceof Aggregate)) {
                Match.Outcome outcome =
                        new Match(wanted, requireNonNull(query), candidate.part(), candidate.store()).run(pruner);
                if (outcome instanceof Match.Found match
                        && (match.saving() > 0 || context.viewUse() != PlanContext.ViewUse.BY_COST)) {
                    found.put(candidate, match);
                }
                passedOver |= outcome instanceof Match.Found && !found.containsKey(candidate);
                verdicts.compute(
                        candidate.view(),
                        (view, earlier) -> "".equals(earlier)
                                ? earlier
                                : outcome instanceof Match.Refused refused
                                        ? refused.reason()
                                        : found.containsKey(candidate)
                                                ? "another view reads fewer rows"
                                                : "what it has stored for these rows so far is no cheaper to read");
            }
        }
        return found.entrySet().stream()
                .max(Comparator.comparingDouble(each -> each.getValue().saving()))
                .map(chosen -> {
                    verdicts.put(chosen.getKey().view(), "");
                    tables.add(chosen.getKey().store());
                    return chosen.getValue().rel();
                });
    }

    public boolean isUsed() {
        return verdicts.containsValue("");
    }

    /** Whether a later execution would come to the same choice. A view that does not pay now may do so once it has caught up. */
    public boolean isSettled() {
        return isUsed() || !passedOver;
    }

    /** Those that the rewritten query depends on, besides its own. */
    public List<Table> tables() {
        return isUsed() ? List.copyOf(tables) : List.of();
    }

    /** A line for each view that the reader may read. */
    public List<String> verdicts() {
        List<String> lines = verdicts.entrySet().stream()
                .filter(each -> context.allows(new TableUse(
                        Privilege.SELECT,
                        each.getKey().database(),
                        each.getKey().name(),
                        null)))
                .map(each -> each.getKey().database() + "." + each.getKey().name()
                        + (each.getValue().isEmpty() ? " is used" : " is not used: " + each.getValue()))
                .toList();
        return !lines.isEmpty()
                ? lines
                : List.of(
                        context.viewUse() == PlanContext.ViewUse.NEVER
                                ? "Rewriting is switched off for this connection"
                                : "No materialized view stores results of the query's tables");
    }
}
