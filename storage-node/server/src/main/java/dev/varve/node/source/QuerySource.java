package dev.varve.node.source;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.query.ResultStream;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Layout;
import dev.varve.api.type.Value;
import dev.varve.node.batch.Batches;
import dev.varve.node.load.Lane;
import dev.varve.node.load.RowSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The rows of a query, converted to a table's columns. Reading blocks, so it happens on a lane of its own. */
public final class QuerySource implements RowSource {
    private final SinkPlan.Query query;
    private final TableSchema schema;
    private final ResultStream stream;
    private final Lane lane;
    private final BufferAllocator allocator;

    // Confined to the lane.
    private final List<FieldVector> made = new ArrayList<>();
    private long rowsRead;

    public QuerySource(
            SinkPlan.Query query,
            TableSchema schema,
            ResultStream stream,
            Executor threads,
            BufferAllocator allocator) {
        this.query = query;
        this.schema = schema;
        this.stream = stream;
        this.allocator = allocator;
        lane = new Lane(threads);
    }

    @Override
    public CompletableFuture<Optional<VectorSchemaRoot>> next() {
        return CompletableFuture.supplyAsync(
                () -> {
                    release();
                    return Optional.ofNullable(stream.next()).map(this::convert);
                },
                lane);
    }

    @Override
    public CompletableFuture<Void> close() {
        stream.cancel();
        return CompletableFuture.runAsync(
                () -> {
                    release();
                    stream.close();
                },
                lane);
    }

    private VectorSchemaRoot convert(VectorSchemaRoot batch) {
        int rows = batch.getRowCount();
        long firstRow = rowsRead + 1;
        List<FieldVector> vectors = new ArrayList<>();
        for (int position = 0; position < schema.columns().size(); position++) {
            Column column = schema.columns().get(position);
            SinkPlan.Feed feed = query.feeds().get(position);
            if (feed instanceof SinkPlan.Output output) {
                FieldVector given = batch.getVector(output.position());
                DataType type = query.fragment().outputTypes().get(output.position());
                Assignment assignment = column.assignment(query.zone());
                if (!Unchanged.byAssignment(assignment, given, type, rows)) {
                    vectors.add(make(
                            column,
                            rows,
                            row -> assignment.convert(Vectors.read(given, type, row), type, firstRow + row)));
                } else if (Layout.of(type).equals(Layout.of(column.type()))) {
                    vectors.add(given);
                } else {
                    vectors.add(make(column, rows, row -> Vectors.read(given, type, row)));
                }
            } else if (feed instanceof SinkPlan.AsItIs own) {
                vectors.add(batch.getVector(own.position()));
            } else {
                Value constant = ((SinkPlan.Constant) feed).value();
                vectors.add(make(column, rows, row -> constant));
            }
        }
        rowsRead += rows;
        return new VectorSchemaRoot(Batches.storedSchema(schema), vectors, rows);
    }

    private FieldVector make(Column column, int rows, IntFunction<Value> values) {
        FieldVector vector = Batches.field(Batches.name(column), column.type()).createVector(allocator);
        made.add(vector);
        vector.setInitialCapacity(rows);
        vector.allocateNew();
        for (int row = 0; row < rows; row++) {
            Vectors.write(vector, row, values.apply(row));
        }
        vector.setValueCount(rows);
        return vector;
    }

    private void release() {
        made.forEach(FieldVector::close);
        made.clear();
    }
}
