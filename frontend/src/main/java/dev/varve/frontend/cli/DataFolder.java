package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A data folder, locked for one process. The operating system releases the lock when the process ends, however it ends. */
final class DataFolder implements AutoCloseable {
    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static DataFolder lock(Path path) {
        Path root = path.toAbsolutePath().normalize();
        try {
            Files.createDirectories(root);
            FileChannel lock =
                    FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw ErrorCode.INVALID.error("The data folder " + root
                        + " is in use by another Varve process; stop it, or choose another with --data");
            }
            return new DataFolder(root, lock);
        } catch (IOException failure) {
            throw ErrorCode.STORAGE_FAILURE.error("Cannot use " + root + " as the data folder: " + failure, failure);
        }
    }

    Path root() {
        return root;
    }

    Path catalog() {
        return root.resolve("catalog.db");
    }

    Path store() {
        return root.resolve("store");
    }

    Path tls() {
        return root.resolve("tls");
    }

    Path scratch() {
        return root.resolve("scratch");
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
