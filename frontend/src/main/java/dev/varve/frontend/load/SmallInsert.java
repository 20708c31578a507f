package dev.varve.frontend.load;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.type.Value;
import dev.varve.frontend.catalog.Label;
import dev.varve.optimizer.snapshot.Table;
import java.util.List;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A plain INSERT of a few rows, which already have the table's types. */
public record SmallInsert(Table table, @Nullable Label label, Set<Integer> weakColumns, List<List<Value>> rows) {
    static final int MOST_ROWS = 64;

    public LoadRequest request(BufferAllocator allocator) {
        try (VectorSchemaRoot batch = Vectors.batch(table.schema().types(), rows, allocator)) {
            return new LoadRequest(
                    table,
                    null,
                    LoadRequest.Replaces.NOTHING,
                    label,
                    weakColumns,
                    List.of(new SinkPlan.Batches(List.of(Vectors.serialize(batch)))),
                    false);
        }
    }

    /** Roughly. */
    long bytes() {
        return rows.stream().mapToLong(SmallInsert::bytes).sum();
    }

    static long bytes(List<Value> row) {
        long bytes = 0;
        for (Value value : row) {
            bytes += value instanceof Value.Text text
                    ? text.value().length()
                    : value instanceof Value.Bytes binary ? binary.value().size() : Long.BYTES;
        }
        return bytes;
    }
}
