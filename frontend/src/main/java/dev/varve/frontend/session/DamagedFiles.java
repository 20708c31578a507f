package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Rowset;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import java.util.function.Predicate;

/** A node knows a damaged file only by its path. This adds whose it is. */
final class DamagedFiles {
    private DamagedFiles() {}

    static VarveException explain(VarveException error, CatalogSnapshot snapshot) {
        if (error.code() != ErrorCode.DAMAGED_FILE) {
            return error;
        }
        Predicate<Rowset> named = rowset -> rowset.data() instanceof Rowset.Parquet file
                && error.getMessage().contains(file.path());
        return snapshot.tables()
                .flatMap(table -> table.partitions().all().stream()
                        .filter(partition -> partition.rowsets().stream().anyMatch(named))
                        .map(partition -> "Cannot read partition '" + partition.name() + "' of table '"
                                + table.database() + "." + table.name() + "'. "))
                .findFirst()
                .map(owner -> error.code().error(owner + error.getMessage(), error))
                .orElse(error);
    }
}
