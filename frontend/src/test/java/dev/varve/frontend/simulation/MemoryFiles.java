package dev.varve.frontend.simulation;

import dev.varve.api.load.LoadSpec;
import dev.varve.api.load.ReceiverReport;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import dev.varve.node.batch.Batches;
import dev.varve.node.load.RowsetWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** The shared store, for a table of (value BIGINT, id BIGINT): each file is a list of rows. */
final class MemoryFiles {
    record Row(long value, long id) {}

    record File(String loadId, int node, List<Row> rows) {}

    final Map<String, File> files = new TreeMap<>();
    private final BufferAllocator allocator;

    MemoryFiles(BufferAllocator allocator) {
        this.allocator = allocator;
    }

    RowsetWriter writer(int node, LoadSpec load) {
        return new RowsetWriter() {
            private final SortedMap<Long, List<Row>> byRoute = new TreeMap<>();

            @Override
            public void append(ByteString bytes) {
                try (VectorSchemaRoot batch = Batches.decode(bytes, allocator)) {
                    for (int row = 0; row < batch.getRowCount(); row++) {
                        byRoute.computeIfAbsent(cell(batch, 2, row), route -> new ArrayList<>())
                                .add(new Row(cell(batch, 0, row), cell(batch, 1, row)));
                    }
                }
            }

            @Override
            public Result finish() {
                List<ReceiverReport.Written> written = new ArrayList<>();
                byRoute.forEach((route, rows) -> {
                    String path = load.id() + "-" + node + "-" + route;
                    files.put(path, new File(load.id(), node, List.copyOf(rows)));
                    written.add(new ReceiverReport.Written(
                            route,
                            new Rowset(path, new Rowset.Parquet(path, 0), 1, rows.size(), 1, Map.of(), Set.of())));
                });
                return new Result(
                        byRoute.values().stream().mapToLong(List::size).sum(), written);
            }

            @Override
            public void interrupt() {}

            @Override
            public void discard() {
                files.values()
                        .removeIf(file -> file.node() == node && file.loadId().equals(load.id()));
            }
        };
    }

    private static long cell(VectorSchemaRoot batch, int column, int row) {
        return ((BigIntVector) batch.getVector(column)).get(row);
    }
}
