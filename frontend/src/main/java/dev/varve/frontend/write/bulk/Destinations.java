package dev.varve.frontend.write.bulk;

import dev.varve.api.table.Bounds;
import dev.varve.api.table.BoundsIndex;
import dev.varve.api.table.Column;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.write.LoadRequest;
import dev.varve.frontend.write.LoadRoutes;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the rows that no partition would take before the sink does, for which one of them ends the load. */
final class Destinations {
    private final Catalog catalog;
    private final Table table;
    private final @Nullable BoundsIndex<Bounds> named;
    private final boolean takesAll;
    private final int[] positions;

    Destinations(Catalog catalog, LoadRequest request) {
        this.catalog = catalog;
        table = request.table();
        List<Bounds> confinedTo = request.confinedTo();
        BoundsIndex<Bounds> index = BoundsIndex.empty();
        for (Bounds bounds : confinedTo == null ? List.<Bounds>of() : confinedTo) {
            index = index.plus(bounds, bounds);
        }
        named = confinedTo == null ? null : index;
        // Only the sink computes expressions.
        takesAll = !table.schema().partitionExpressions().isEmpty()
                || table.schema().columns(table.schema().partitionColumns()).stream()
                        .anyMatch(Column::isGenerated)
                || (named == null
                        && (!table.isPartitioned()
                                || table.definition().partitioning().isAutomatic()));
        positions = table.schema().partitionColumns().stream()
                .mapToInt(table.schema()::position)
                .toArray();
    }

    /** Fails as the sink would. */
    void check(ColumnWriter[] columns, int number) {
        if (takesAll) {
            return;
        }
        Value[] row = new Value[positions.length];
        for (int i = 0; i < row.length; i++) {
            row[i] = columns[positions[i]].buffer().get(number);
        }
        Tuple values = Tuple.of(row);
        if (named != null) {
            if (named.find(values) == null) {
                throw LoadRoutes.outsideNamed(values, table);
            }
        } else if (table.partitions().index().find(values) == null
                && catalog.current()
                        .snapshot()
                        .follow(table.id(), table.database(), table.name())
                        .flatMap(newest -> newest.partitions().holding(values))
                        .isEmpty()) {
            throw LoadRoutes.noPartition(values, table);
        }
    }
}
