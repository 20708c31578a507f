package dev.varve.node.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.table.ColumnStats;
import dev.varve.api.table.DistinctSketch;
import dev.varve.api.table.KeyModel;
import dev.varve.api.table.KeyOverlap;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.node.Tables;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class KeyOverlapTest {
    private static final TableSchema SCHEMA = new TableSchema(
            1,
            Tables.columns(DataType.INT, DataType.INT),
            KeyModel.UNIQUE,
            List.of(1, 2),
            null,
            List.of(),
            List.of(),
            List.of(),
            TableSchema.Compression.LZ4);

    /** The first key column is the same in all rowsets. */
    private static Rowset rowset(long min, long max, long nulls) {
        Map<Integer, ColumnStats> stats = Map.of(
                1,
                ColumnStats.constant(Value.of(0), 9),
                2,
                new ColumnStats(Value.of(min), Value.of(max), nulls, DistinctSketch.EMPTY));
        return new Rowset(min + "-" + max, new Rowset.Parquet("", 0), 1, 9, 9, stats, Set.of());
    }

    @Test
    void groupsChainsOfOverlapsInCommitOrder() {
        List<Rowset> rowsets = List.of(rowset(8, 9, 0), rowset(10, 12, 0), rowset(1, 8, 0), rowset(2, 3, 0));
        assertThat(KeyOverlap.groups(SCHEMA, rowsets))
                .containsExactly(List.of(rowsets.get(0), rowsets.get(2), rowsets.get(3)), List.of(rowsets.get(1)));
    }

    @Test
    void nullKeysOverlap() {
        assertThat(KeyOverlap.groups(SCHEMA, List.of(rowset(1, 2, 1), rowset(5, 6, 1))))
                .hasSize(1);
    }
}
