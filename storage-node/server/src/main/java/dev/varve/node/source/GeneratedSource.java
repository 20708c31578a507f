package dev.varve.node.source;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.load.ColumnQuery;
import dev.varve.api.load.LoadSpec;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.ResultStream;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.node.load.Lane;
import dev.varve.node.load.RowSource;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The rows of another source, with their generated columns computed. The marker of a delete keeps what it has. */
public final class GeneratedSource implements RowSource {
    private final RowSource rows;
    private final LoadSpec load;
    private final Function<Fragment, ResultStream> engine;
    private final BufferAllocator allocator;
    private final Lane lane;

    // Confined to the lane.
    private final List<FieldVector> made = new ArrayList<>();
    private long rowsRead;
    private boolean closed;

    public GeneratedSource(
            RowSource rows,
            LoadSpec load,
            Function<Fragment, ResultStream> engine,
            Executor threads,
            BufferAllocator allocator) {
        this.rows = rows;
        this.load = load;
        this.engine = engine;
        this.allocator = allocator;
        lane = new Lane(threads);
    }

    @Override
    public CompletableFuture<Optional<VectorSchemaRoot>> next() {
        return rows.next()
                .thenApplyAsync(
                        batch -> {
                            release();
                            return closed ? Optional.empty() : batch.map(this::filled);
                        },
                        lane);
    }

    @Override
    public CompletableFuture<Void> close() {
        return CompletableFuture.runAsync(
                        () -> {
                            closed = true;
                            release();
                        },
                        lane)
                .thenCompose(idle -> rows.close());
    }

    private VectorSchemaRoot filled(VectorSchemaRoot batch) {
        TableSchema schema = load.schema();
        List<DataType> types = schema.types();
        List<FieldVector> vectors = new ArrayList<>(batch.getFieldVectors());
        int mark = schema.columns().indexOf(TableSchema.DELETED);
        int count = batch.getRowCount();
        IntPredicate deleted = row -> mark >= 0
                && Vectors.read(vectors.get(mark), types.get(mark), row).equals(Value.of(1));
        for (ColumnQuery generated : load.generated()) {
            int position = schema.position(generated.column().id());
            Iterator<Value> values = generated
                    .values(
                            IntStream.range(0, count)
                                    .filter(deleted.negate())
                                    .mapToObj(row -> generated.inputs().stream()
                                            .map(input -> Vectors.read(vectors.get(input), types.get(input), row))
                                            .toList())
                                    .toList(),
                            rowsRead + 1,
                            this::rowsOf)
                    .iterator();
            FieldVector vector = vectors.get(position).getField().createVector(allocator);
            made.add(vector);
            vector.setInitialCapacity(count);
            vector.allocateNew();
            for (int row = 0; row < count; row++) {
                Vectors.write(
                        vector,
                        row,
                        deleted.test(row)
                                ? Vectors.read(vectors.get(position), types.get(position), row)
                                : values.next());
            }
            vector.setValueCount(count);
            vectors.set(position, vector);
        }
        rowsRead += count;
        return new VectorSchemaRoot(batch.getSchema(), vectors, count);
    }

    private List<List<Value>> rowsOf(Fragment query) {
        List<List<Value>> all = new ArrayList<>();
        try (ResultStream result = engine.apply(query)) {
            for (VectorSchemaRoot part = result.next(); part != null; part = result.next()) {
                for (int row = 0; row < part.getRowCount(); row++) {
                    all.add(Vectors.row(part, query.outputTypes(), row));
                }
            }
        }
        return all;
    }

    private void release() {
        made.forEach(FieldVector::close);
        made.clear();
    }
}
