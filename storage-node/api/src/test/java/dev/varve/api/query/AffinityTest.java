package dev.varve.api.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.api.table.Rowset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class AffinityTest {
    @Test
    void onlyTheRowsetsOfANodeThatComesOrGoesMove() {
        Map<Integer, Integer> counts = new TreeMap<>();
        for (int n = 0; n < 4000; n++) {
            Rowset rowset = new Rowset("writer-" + n, new Rowset.Parquet("", 0), 0, 1, 1, Map.of(), Set.of());
            int before = Affinity.nodeFor(rowset, List.of(1, 2, 3));
            int after = Affinity.nodeFor(rowset, List.of(4, 3, 1, 2));
            assertThat(after).isIn(before, 4);
            counts.merge(after, 1, Integer::sum);
        }
        assertThat(counts.values()).hasSize(4).allMatch(count -> count > 900 && count < 1100);
    }
}
