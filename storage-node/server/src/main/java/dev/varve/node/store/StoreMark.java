package dev.varve.node.store;

import dev.varve.api.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The file that says which catalog a store belongs to. A catalog deletes every file of its store that it does not hold, so
 * giving it the wrong store would destroy that store's data.
 */
public final class StoreMark {
    private static final String NAME = "store-id";

    private StoreMark() {}

    public static Optional<String> read(Path store) {
        Path mark = store.resolve(NAME);
        try {
            return Files.exists(mark)
                    ? Optional.of(Files.readString(mark).strip()).filter(id -> !id.isEmpty())
                    : Optional.empty();
        } catch (IOException cause) {
            throw Disk.failure("read", mark, cause);
        }
    }

    /** Checks that a store is this catalog's. A catalog that holds no file yet may claim one that has none. */
    public static void claim(Path store, String id, boolean catalogHoldsFiles) {
        Optional<String> found = read(store);
        if (found.equals(Optional.of(id))) {
            return;
        }
        if (found.isPresent()
                || catalogHoldsFiles
                || !new FileStore(store).list().isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "The store " + store
                            + " does not belong to this data folder's catalog; check --data and --store, or restore what is missing");
        }
        try {
            Disk.force(Files.writeString(store.resolve(NAME), id + "\n"));
            Disk.force(store);
        } catch (IOException cause) {
            throw Disk.failure("mark", store, cause);
        }
    }
}
