package dev.varve.frontend;

import dev.varve.node.store.FolderFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Stands between the nodes and the store's syncs: it can fail one, and knows what a power cut would leave. */
public final class TestDisk implements FolderFiles.Sync {
    /** The sync with this number fails, counting down to 1. */
    public final AtomicInteger failingSync = new AtomicInteger();

    private final Map<Path, Long> syncedSizes = new ConcurrentHashMap<>();
    private final Set<Path> syncedNames = ConcurrentHashMap.newKeySet();

    @Override
    public void force(Path path) throws IOException {
        if (failingSync.decrementAndGet() == 0) {
            throw new IOException("Input/output error");
        }
        if (Files.isDirectory(path)) {
            try (Stream<Path> entries = Files.list(path)) {
                entries.forEach(syncedNames::add);
            }
        } else {
            syncedSizes.put(path, Files.size(path));
        }
    }

    /** Loses every file whose bytes, name or folder's name was not synced. */
    public void cutPower(List<Path> files) {
        try {
            for (Path file : files) {
                Path real = file.toRealPath();
                if (!syncedNames.contains(real)
                        || !syncedNames.contains(real.getParent())
                        || syncedSizes.getOrDefault(real, -1L) != Files.size(real)) {
                    Files.delete(real);
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
