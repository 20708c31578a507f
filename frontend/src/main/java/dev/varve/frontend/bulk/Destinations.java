package dev.varve.frontend.bulk;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.BoundsIndex;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Tuple;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.load.LoadRequest;
import dev.varve.frontend.load.LoadRoutes;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Finds the rows that no partition would take before the sink does, for which one of them ends the load. */
final class Destinations {
    private final Catalog catalog;
    private final Table table;
    private final @Nullable BoundsIndex<Bounds> named;

    Destinations(Catalog catalog, LoadRequest request) {
        this.catalog = catalog;
        table = request.table();
        List<Bounds> confinedTo = request.confinedTo();
        BoundsIndex<Bounds> index = BoundsIndex.empty();
        for (Bounds bounds : confinedTo == null ? List.<Bounds>of() : confinedTo) {
            index = index.plus(bounds, bounds);
        }
        named = confinedTo == null ? null : index;
    }

    /** Fails as the sink would. */
    void check(VectorSchemaRoot batch, int row) {
        if (named == null
                && (!table.isPartitioned() || table.definition().partitioning().isAutomatic())) {
            return;
        }
        TableSchema schema = table.schema();
        Tuple values = new Tuple(schema.partitionColumns().stream()
                .map(id -> Vectors.read(
                        batch.getVector(schema.position(id)), schema.column(id).type(), row))
                .toList());
        if (named != null) {
            if (named.find(values) == null) {
                throw LoadRoutes.outsideNamed(values, table);
            }
        } else if (catalog.current()
                .snapshot()
                .follow(table.id(), table.database(), table.name())
                .orElse(table)
                .partitions()
                .holding(values)
                .isEmpty()) {
            throw LoadRoutes.noPartition(values, table);
        }
    }
}
