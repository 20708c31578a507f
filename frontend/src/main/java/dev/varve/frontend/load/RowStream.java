package dev.varve.frontend.load;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.frontend.session.Services;
import dev.varve.frontend.session.StatementContext;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Loads rows that the frontend holds as values, a batch at a time. Closing it before {@link #finish} takes them back. */
public final class RowStream implements AutoCloseable {
    private static final int BATCH_ROWS = 4096;
    private static final int BATCH_BYTES = 4 << 20;

    private final Services services;
    private final List<DataType> types;
    private final StreamedLoad load;
    private final List<List<Value>> rows = new ArrayList<>();
    private long bytes;

    /** {@code request} has no sources. */
    public RowStream(Services services, LoadRequest request, StatementContext context) {
        this.services = services;
        types = request.table().schema().types();
        load = services.loads().stream(request, context.cancellation().signal());
    }

    /** The row already has the table's types. */
    public void add(List<Value> row) {
        rows.add(row);
        bytes += SmallInsert.bytes(row);
        if (rows.size() == BATCH_ROWS || bytes >= BATCH_BYTES) {
            flush();
        }
    }

    public List<WrittenLoad> finish() {
        flush();
        return load.finish();
    }

    private void flush() {
        if (!rows.isEmpty()) {
            try (VectorSchemaRoot batch = Vectors.batch(types, rows, services.allocator())) {
                load.add(Vectors.serialize(batch), rows.size());
            }
            rows.clear();
            bytes = 0;
        }
    }

    @Override
    public void close() {
        load.close();
    }
}
