package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Rowset;
import dev.varve.frontend.catalog.Stores;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import java.util.function.Predicate;

/** A node knows a damaged file only by its path. This adds whose it is. */
final class DamagedFiles {
    private DamagedFiles() {}

    /** {@code lapsed} says that the statement's pin ran out, so that a file which has left the catalog may well be gone. */
    static VarveException explain(VarveException error, CatalogSnapshot snapshot, boolean lapsed) {
        if (error.code() != ErrorCode.DAMAGED_FILE) {
            return error;
        }
        Predicate<Rowset> named = rowset -> rowset.data() instanceof Rowset.Parquet file
                && error.getMessage().contains(file.path());
        return snapshot.tables()
                .flatMap(table -> table.partitions().stored().stream()
                        .filter(partition -> partition.rowsets().stream().anyMatch(named))
                        .map(partition -> "Cannot read partition '" + partition.name() + "' of table '"
                                + table.database() + "." + table.name() + "'. "))
                .findFirst()
                .or(() -> snapshot.materializedViews().stream()
                        .filter(view -> Stores.of(view, snapshot).stream()
                                .flatMap(store -> store.partitions().unordered().stream())
                                .flatMap(bundle -> bundle.rowsets().stream())
                                .anyMatch(named))
                        .map(view -> "Cannot read materialized view '" + view.database() + "." + view.name() + "'. ")
                        .findFirst())
                .map(owner -> error.code().error(owner + error.getMessage(), error))
                .orElse(
                        lapsed
                                ? ErrorCode.CONFLICT.error(
                                        "This frontend was out of touch for so long that the others gave up its snapshot; try restarting transaction",
                                        error)
                                : error);
    }
}
