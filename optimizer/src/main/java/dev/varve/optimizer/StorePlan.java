package dev.varve.optimizer;

import dev.varve.api.query.Fragment;
import dev.varve.api.type.DataType;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Piece;
import dev.varve.optimizer.snapshot.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one store of a materialized view should hold on a snapshot.
 *
 * @param types of its columns, of which the last holds the keys of pieces
 * @param source the table that is divided into units, if there is one
 * @param others the other tables that it depends on
 * @param current a piece for each unit
 * @param rows gives a fragment for the rows of some of the missing pieces
 * @param copy gives a fragment for those rows of some of the store's partitions that are still wanted
 */
public record StorePlan(
        String name,
        List<DataType> types,
        long signature,
        Method method,
        @Nullable TableName source,
        List<TableName> others,
        Set<Piece> current,
        List<Missing> missing,
        Function<List<Piece>, Fragment> rows,
        Function<List<Partition>, Fragment> copy) {
    public enum Method {
        BY_ROWSET,
        BY_PARTITION,
        WHOLE
    }

    /** A piece that is not stored. Its unit has {@code rows}, and was last changed at {@code updated}. */
    public record Missing(Piece piece, long rows, Instant updated) {}
}
