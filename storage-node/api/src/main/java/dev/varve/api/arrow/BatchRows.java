package dev.varve.api.arrow;

import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import java.util.AbstractList;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The rows that a batch holds now. They are not copied, so they are valid only until it is loaded again or closed. */
public final class BatchRows {
    private final List<FieldVector> vectors;
    private final List<DataType> types;
    private final int count;

    public BatchRows(VectorSchemaRoot batch, List<DataType> types) {
        this.vectors = batch.getFieldVectors();
        this.types = types;
        this.count = batch.getRowCount();
    }

    public int count() {
        return count;
    }

    public FieldVector vector(int column) {
        return vectors.get(column);
    }

    public Row row(int position) {
        return new Row(position);
    }

    /** A value is made when it is asked for. */
    public final class Row extends AbstractList<Value> {
        private final int position;

        private Row(int position) {
            this.position = position;
        }

        public BatchRows batch() {
            return BatchRows.this;
        }

        public int position() {
            return position;
        }

        @Override
        public Value get(int column) {
            return Vectors.read(vectors.get(column), types.get(column), position);
        }

        @Override
        public int size() {
            return types.size();
        }
    }
}
