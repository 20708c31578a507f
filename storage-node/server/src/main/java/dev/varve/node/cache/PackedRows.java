package dev.varve.node.cache;

import dev.varve.api.arrow.Vectors;
import dev.varve.api.type.DataType;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVectorHelper;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Immutable rows on the heap, column by column in Arrow's layout. Unlike a vector they need no closing, so a cache can drop
 * them while a query reads them; unlike IPC bytes, many small ones join into a batch by plain copies.
 */
public final class PackedRows {
    private static final int OVERHEAD_PER_COLUMN = 112;

    /** {@code ends} has, for strings, where each value's bytes end. It is empty for a type of fixed width. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never handed out.
    private record Packed(byte[] data, int[] ends, BitSet nulls) {}

    private final int rows;
    private final List<Packed> columns;

    private PackedRows(int rows, List<Packed> columns) {
        this.rows = rows;
        this.columns = columns;
    }

    public static PackedRows of(VectorSchemaRoot batch) {
        return of(
                batch.getFieldVectors(), IntStream.range(0, batch.getRowCount()).toArray());
    }

    /** The rows at some positions. */
    public static PackedRows of(List<FieldVector> vectors, int[] positions) {
        return new PackedRows(
                positions.length,
                vectors.stream().map(vector -> pack(vector, positions)).toList());
    }

    private static Packed pack(FieldVector vector, int[] positions) {
        BitSet nulls = new BitSet(0);
        for (int i = 0; i < positions.length; i++) {
            if (vector.isNull(positions[i])) {
                nulls.set(i);
            }
        }
        if (vector instanceof BaseFixedWidthVector fixed) {
            int width = fixed.getTypeWidth();
            byte[] data = new byte[width * positions.length];
            for (int i = 0; i < positions.length; i++) {
                fixed.getDataBuffer().getBytes((long) positions[i] * width, data, i * width, width);
            }
            return new Packed(data, new int[0], nulls);
        }
        BaseVariableWidthVector strings = (BaseVariableWidthVector) vector;
        int[] ends = new int[positions.length];
        int length = 0;
        for (int i = 0; i < positions.length; i++) {
            length += strings.getValueLength(positions[i]);
            ends[i] = length;
        }
        byte[] data = new byte[length];
        for (int i = 0, start = 0; i < positions.length; start = ends[i++]) {
            strings.getDataBuffer().getBytes(strings.getStartOffset(positions[i]), data, start, ends[i] - start);
        }
        return new Packed(data, ends, nulls);
    }

    public int rows() {
        return rows;
    }

    /** The heap that they take. */
    public long bytes() {
        return columns.stream()
                .mapToLong(column -> OVERHEAD_PER_COLUMN
                        + column.data().length
                        + 4L * column.ends().length
                        + column.nulls().size() / 8)
                .sum();
    }

    /** A new batch, which the caller closes, of all the rows of some parts. */
    public static VectorSchemaRoot join(List<PackedRows> parts, List<DataType> types, BufferAllocator allocator) {
        int total = parts.stream().mapToInt(PackedRows::rows).sum();
        VectorSchemaRoot batch = VectorSchemaRoot.create(Vectors.schema(types), allocator);
        for (int column = 0; column < types.size(); column++) {
            fill(batch.getVector(column), parts, column, total);
        }
        batch.setRowCount(total);
        return batch;
    }

    private static void fill(FieldVector vector, List<PackedRows> parts, int column, int total) {
        if (vector instanceof BaseVariableWidthVector strings) {
            long length = parts.stream()
                    .mapToLong(part -> part.columns.get(column).data().length)
                    .sum();
            strings.allocateNew(Math.max(1, length), Math.max(1, total));
            strings.setLastSet(total - 1);
        } else {
            ((BaseFixedWidthVector) vector).allocateNew(total);
        }
        ArrowBuf validity = vector.getValidityBuffer();
        validity.setOne(0L, (total + 7L) / 8);
        int row = 0;
        int written = 0;
        for (PackedRows part : parts) {
            Packed packed = part.columns.get(column);
            vector.getDataBuffer().setBytes(written, packed.data());
            for (int i = 0; i < packed.ends().length; i++) {
                vector.getOffsetBuffer().setInt(4L * (row + i + 1), written + packed.ends()[i]);
            }
            for (int i = packed.nulls().nextSetBit(0);
                    i >= 0;
                    i = packed.nulls().nextSetBit(i + 1)) {
                BitVectorHelper.unsetBit(validity, row + i);
            }
            row += part.rows;
            written += packed.data().length;
        }
    }
}
