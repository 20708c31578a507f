package dev.varve.optimizer.plan;

import static java.util.Objects.requireNonNull;

import dev.varve.api.query.Fragment;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.Planned;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.derive.Part;
import dev.varve.optimizer.prune.Covering;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.rel.Coverage;
import dev.varve.optimizer.rel.Derivation;
import dev.varve.optimizer.rel.Gather;
import dev.varve.optimizer.rel.Scan;
import dev.varve.optimizer.render.QueryRenderer;
import dev.varve.optimizer.render.Source;
import dev.varve.optimizer.rex.PieceKeys;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.split.GroupFirst;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/** Plans the computing of a part's pieces. Several share one statement, which keeps their rows apart just as the cache's does. */
public final class StorePlans {
    private StorePlans() {}

    public static Planned<StorePlan> of(Part part, boolean keepsExpired, PlanContext context, Pruner pruner) {
        return pruner.prepareEstimates(part.rel()).then(ready -> {
            // Its coverage marks the scan. Pieces in a store of other types do not count.
            Derivation derivation = part.derivation();
            Derivation counted = part.store(context.snapshot()).isPresent()
                    ? derivation
                    : new Derivation(
                            derivation.view(),
                            "",
                            derivation.signature(),
                            derivation.source(),
                            derivation.others(),
                            derivation.pins());
            RelNode plan = Rewriter.rewrite(new Part(part.rel(), part.scan(), counted).rest());
            return pruner.prepare(plan).map(prepared -> {
                Covering covering = pruner.covering(new Coverage(Coverage.Side.REST, counted));
                Map<Piece, Covering.Unit> units =
                        covering.units().stream().collect(Collectors.toMap(Covering.Unit::piece, unit -> unit));
                Fragments fragments = new Fragments(context, pruner, false);
                return new StorePlan(
                        derivation.store(),
                        part.types(),
                        derivation.signature(),
                        part.scan() == null
                                ? StorePlan.Method.WHOLE
                                : derivation.pins().isEmpty()
                                        ? StorePlan.Method.BY_ROWSET
                                        : StorePlan.Method.BY_PARTITION,
                        derivation.source(),
                        derivation.others(),
                        units.keySet(),
                        covering.missing().stream()
                                .map(unit -> new StorePlan.Missing(unit.piece(), unit.rows(), unit.updated()))
                                .toList(),
                        pieces -> part.scan() == null
                                ? whole(plan, pieces.get(0), part, fragments)
                                : byUnit(
                                        plan,
                                        pieces.stream()
                                                .map(piece -> requireNonNull(units.get(piece)))
                                                .toList(),
                                        part,
                                        fragments),
                        bundles -> fragments.whole(
                                QueryRenderer.render(part.wantedIn(bundles, keepsExpired, context.snapshot())),
                                List.of()));
            });
        });
    }

    private static Fragment whole(RelNode plan, Piece piece, Part part, Fragments fragments) {
        Fragment rows = fragments.whole(QueryRenderer.render(GroupFirst.apply(plan)), List.of());
        return new Fragment(PieceKeys.forAll(rows.sql(), piece.key()), rows.inputs(), part.types());
    }

    private static Fragment byUnit(RelNode plan, List<Covering.Unit> units, Part part, Fragments fragments) {
        Source.Gathered gathered = QueryRenderer.render(new Gather(divided(plan)))
                .gathered()
                .findFirst()
                .orElseThrow();
        Fragment rows = fragments.bySlice(
                gathered, units.stream().map(Covering.Unit::partitions).toList());
        return new Fragment(
                PieceKeys.bySlice(
                        rows.sql(),
                        units.stream().map(unit -> unit.piece().key()).toList()),
                rows.inputs(),
                part.types());
    }

    private static RelNode divided(RelNode rel) {
        if (rel instanceof Scan scan) {
            return scan.access().coverage() == null ? scan : scan.divided();
        }
        List<RelNode> inputs = rel.getInputs().stream().map(StorePlans::divided).toList();
        return inputs.equals(rel.getInputs()) ? rel : rel.copy(rel.getTraitSet(), inputs);
    }
}
