package dev.varve.optimizer.rel;

import static java.util.Objects.requireNonNull;

import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * How the pieces of one store come from the tables of a snapshot. It holds no operator, so a cached plan can keep it.
 *
 * @param signature a hash of the part's query, as it is bound for this reader
 * @param source the table whose units have a piece each; null if the part is stored whole, as one piece
 * @param others every other table that the part reads, and the source if it is read again
 * @param pins expressions of the source's partition column by which the part groups. Rows with equal values must be in one unit
 */
public record Derivation(
        TableName view,
        String store,
        long signature,
        @Nullable TableName source,
        List<TableName> others,
        List<RexNode> pins) {
    public Optional<Table> store(CatalogSnapshot snapshot) {
        return snapshot.findWithStores(requireNonNull(view.database()), store);
    }

    /** The {@link Piece#context} of the pieces that are right for a snapshot. Compaction does not change it. */
    public long context(CatalogSnapshot snapshot) {
        return Piece.hash(Stream.concat(
                Stream.of("" + signature),
                others.stream()
                        .flatMap(name -> snapshot.findWithStores(requireNonNull(name.database()), name.name()).stream())
                        .flatMap(table -> Stream.concat(
                                Stream.of("table " + table.id()),
                                table.partitions().all().stream()
                                        .filter(partition ->
                                                !partition.rowsets().isEmpty())
                                        .map(partition -> partition.id() + " " + partition.version())))));
    }
}
