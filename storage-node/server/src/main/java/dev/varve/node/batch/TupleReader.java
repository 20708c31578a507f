package dev.varve.node.batch;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Reads some of a table's columns from batches that hold all of them, in order. */
public final class TupleReader {
    private final int[] positions;
    private final List<DataType> types;

    public TupleReader(TableSchema schema, List<Integer> columnIds) {
        positions = columnIds.stream().mapToInt(schema::position).toArray();
        types = schema.columns(columnIds).stream().map(Column::type).toList();
    }

    public Tuple read(VectorSchemaRoot batch, int row) {
        Value[] values = new Value[positions.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = Vectors.read(batch.getVector(positions[i]), types.get(i), row);
        }
        return Tuple.of(values);
    }
}
