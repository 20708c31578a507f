package dev.varve.node.store;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Rowset;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/**
 * Where an installation's files are. A store has a <em>mark</em> that says which catalog it belongs to: a catalog deletes every
 * file of its store that it does not hold, so giving it the wrong store would destroy that store's data.
 */
public sealed interface Store extends AutoCloseable permits FolderStore, S3Store {
    String MARK = "store-id";

    Optional<String> mark();

    /** Marks a store that has no mark. */
    void mark(String id);

    boolean holdsFiles();

    /** For a node. If the files are not local, it keeps up to {@code cacheBytes} of them in the folder {@code cache}, where they outlast it. */
    FileStore files(Path cache, long cacheBytes);

    /** For a restore, which may put a file in {@code scratch} on its way. */
    FileTarget target(Path scratch);

    /** For a check: gives {@code reading} a folder that has this file if the store does. That may be a copy in {@code scratch}. */
    <T> T inspect(Rowset.Parquet file, Path scratch, Function<OfflineStore, T> reading);

    /** What other programs put before a file's path to read it. */
    String prefix();

    @Override
    void close();

    /** Checks that this is the catalog's store. A catalog that holds no file yet may claim one that has none. */
    default void claim(String id, boolean catalogHoldsFiles) {
        if (mark().isEmpty() && !catalogHoldsFiles && !holdsFiles()) {
            mark(id);
        }
        checkNotForeign(id);
        if (mark().isEmpty()) {
            throw foreign();
        }
    }

    /** Fails if it has another catalog's mark. */
    default void checkNotForeign(String id) {
        if (mark().filter(found -> !found.equals(id)).isPresent()) {
            throw foreign();
        }
    }

    private VarveException foreign() {
        return ErrorCode.INVALID.error("The store " + this
                + " does not belong to this catalog; check --data, --catalog and --store, or restore what is missing");
    }
}
