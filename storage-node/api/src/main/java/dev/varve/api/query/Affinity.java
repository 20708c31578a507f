package dev.varve.api.query;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.varve.api.table.Rowset;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives each rowset a node, by rendezvous hashing: when a node comes or goes, only the rowsets that it gets or had change theirs. */
public final class Affinity {
    private Affinity() {}

    public static int nodeFor(Rowset rowset, List<Integer> nodes) {
        return Collections.max(nodes, Comparator.comparingLong(node -> Hashing.komihash5_0()
                .hashLongLongToLong(rowset.id().hashCode(), node)));
    }

    /** The node of the largest file that a fragment reads itself, if it reads any. */
    public static Optional<Integer> nodeFor(Fragment fragment, List<Integer> nodes) {
        return rowsets(fragment)
                .filter(rowset -> rowset.data() instanceof Rowset.Parquet)
                .max(Comparator.comparingLong(Rowset::bytes))
                .map(largest -> nodeFor(largest, nodes));
    }

    private static Stream<Rowset> rowsets(Fragment fragment) {
        return fragment.inputs().stream()
                .flatMap(input -> input instanceof Fragment.TableScan scan
                        ? scan.slices().stream().flatMap(Fragment.Slice::rowsets)
                        : input instanceof Fragment.Pieces pieces ? rowsets(pieces.part()) : Stream.empty());
    }
}
