package dev.varve.optimizer.derive;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.optimizer.prune.Covering;
import dev.varve.optimizer.rel.Coverage;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.View;
import java.math.BigDecimal;
import java.time.ZoneId;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalSort;

/** The relation that a query reads when it names a materialized view. */
public final class ViewReading {
    private ViewReading() {}

    /** What the plan of such a query depends on. */
    public interface Dependencies {
        void store(Table store);

        /** It holds for this snapshot alone. */
        void snapshot();
    }

    public static RelNode of(View view, RelNode query, CatalogSnapshot snapshot, ZoneId zone, Dependencies plan) {
        Materialization how = view.materialized();
        if (how.lags() && how.refreshed() == null) {
            return LogicalSort.create(query, RelCollations.EMPTY, null, Rex.BUILDER.makeExactLiteral(BigDecimal.ZERO));
        }
        return new Decomposition(view, query, snapshot, zone).readingBy(part -> {
            Table store = part.store(snapshot).orElse(null);
            if (store == null && (how.lags() || (how.keepsExpired() && holdsKept(view, snapshot)))) {
                throw ErrorCode.VIEW_INVALID.error("Materialized view '" + view.name()
                        + "' holds rows of other types than its query now gives" + (how.lags() ? "; refresh it" : ""));
            } else if (store == null) {
                plan.snapshot();
                return part.rel();
            }
            plan.store(store);
            return how.lags() ? part.rowsOf(store, null) : current(view, part, store, snapshot, zone, plan);
        });
    }

    private static RelNode current(
            View view, Part part, Table store, CatalogSnapshot snapshot, ZoneId zone, Dependencies plan) {
        Coverage stored = new Coverage(
                view.materialized().keepsExpired() ? Coverage.Side.STORED_AND_KEPT : Coverage.Side.STORED,
                part.derivation());
        if (part.scan() == null) {
            plan.snapshot();
            return new Covering(part.derivation(), stored.gate(), snapshot)
                            .missing()
                            .isEmpty()
                    ? part.rowsOf(store, stored)
                    : part.rel();
        } else if (view.materialized().keepsExpired()
                && !zone.normalized()
                        .equals(ZoneId.of(view.materialized().timeZone()).normalized())
                && !store.definition().comment().equals("" + part.derivation().signature())) {
            throw VarveException.notSupported(
                    "reading the expired figures of '" + view.name() + "' in another time zone than its own, "
                            + view.materialized().timeZone());
        }
        return Part.together(part.rowsOf(store, stored), part.rest());
    }

    private static boolean holdsKept(View view, CatalogSnapshot snapshot) {
        return snapshot.database(view.database()).storesOf(view.materialized()).stream()
                .flatMap(store -> store.partitions().unordered().stream())
                .flatMap(bundle -> Piece.of(bundle).stream())
                .anyMatch(piece -> piece.kept() != null);
    }
}
