package dev.varve.frontend.cli;

import dev.varve.node.store.CacheFolder;
import dev.varve.node.store.FileStore;
import dev.varve.node.store.Store;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much of a store in S3 a node keeps on its disk. */
final class CacheOption {
    @Option(
            names = "--cache-size",
            paramLabel = "SIZE",
            description =
                    "The disk space for copies of files from S3, such as 100G. By default half of what is free at the start.")
    private @Nullable String size;

    /** {@code home} is this process's own folder. */
    FileStore files(Store store, Path home) {
        Path folder = home.resolve("varve-cache");
        // What an earlier run left counts as free.
        return store.files(
                folder,
                size == null
                        ? (home.toFile().getUsableSpace() + CacheFolder.bytes(folder)) / 2
                        : MemoryBudget.bytes("--cache-size", size));
    }
}
