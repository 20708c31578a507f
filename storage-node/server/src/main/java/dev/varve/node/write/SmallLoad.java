package dev.varve.node.write;

import dev.varve.api.load.LoadSpec;
import dev.varve.api.load.ReceiverReport;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Tuple;
import dev.varve.node.batch.Batches;
import dev.varve.node.batch.Longs;
import dev.varve.node.batch.TupleReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** Makes a small load's inline rowsets without the engine. That is possible when all are small and no key repeats. */
final class SmallLoad implements AutoCloseable {
    private final LoadSpec load;
    private final BufferAllocator allocator;
    private final Schema stored;
    private final SortedMap<Long, VectorSchemaRoot> partitions = new TreeMap<>();

    SmallLoad(LoadSpec load, BufferAllocator allocator) {
        this.load = load;
        this.allocator = allocator;
        stored = Batches.storedSchema(load.schema());
    }

    /** Empty if the load needs the engine after all. */
    Optional<List<ReceiverReport.Written>> write(Iterator<ByteString> batches, Output output) {
        while (batches.hasNext()) {
            if (!add(batches.next())) {
                return Optional.empty();
            }
        }
        List<ReceiverReport.Written> written = new ArrayList<>();
        for (Map.Entry<Long, VectorSchemaRoot> partition : partitions.entrySet()) {
            VectorSchemaRoot rows = partition.getValue();
            RowsetSummary summary = new RowsetSummary(load.schema());
            summary.add(rows, 0, rows.getRowCount());
            Optional<Rowset> rowset =
                    mayRepeatKey(rows) ? Optional.empty() : output.inline(rows, summary, load.weakColumns());
            if (rowset.isEmpty()) {
                return Optional.empty();
            }
            written.add(new ReceiverReport.Written(partition.getKey(), rowset.get()));
        }
        return Optional.of(written);
    }

    private boolean add(ByteString bytes) {
        try (VectorSchemaRoot batch = Batches.decode(bytes, allocator)) {
            SortedMap<Long, int[]> routes =
                    Batches.group(batch.getRowCount(), new Longs(batch.getVector(Batches.ROUTE))::get);
            if (size(batch) > (long) routes.size() * load.inlineLimit()) {
                return false;
            }
            routes.forEach((route, rows) -> Batches.append(
                    partitions.computeIfAbsent(route, first -> Batches.allocate(stored, rows.length, allocator)),
                    batch,
                    rows));
            return true;
        }
    }

    private long size(VectorSchemaRoot batch) {
        return batch.getFieldVectors().stream()
                .limit(stored.getFields().size())
                .mapToLong(FieldVector::getBufferSize)
                .sum();
    }

    /** Only the engine can tell collated keys apart, so this may be true of rows that differ in just those. */
    private boolean mayRepeatKey(VectorSchemaRoot rows) {
        if (load.schema().keyModel() == KeyModel.DUPLICATE) {
            return false;
        }
        TupleReader keys = new TupleReader(load.schema(), load.schema().exactKeyColumns());
        Set<Tuple> seen = new HashSet<>();
        return !IntStream.range(0, rows.getRowCount()).allMatch(row -> seen.add(keys.read(rows, row)));
    }

    @Override
    public void close() {
        partitions.values().forEach(VectorSchemaRoot::close);
    }
}
