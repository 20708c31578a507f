package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.node.store.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A data folder, locked against other processes. */
final class DataFolder implements AutoCloseable {
    private static final String CATALOG = "catalog.db";
    private static final String RESTORING = "restoring";

    private final Path root;
    private final Closeable lock;

    private DataFolder(Path root, Closeable lock) {
        this.root = root;
        this.lock = lock;
    }

    /** For a server, and made if it is missing. */
    static DataFolder lock(Path path) {
        Path root = path.toAbsolutePath().normalize();
        try {
            BackupFolder.refuseInside(root);
            Files.createDirectories(root);
            return new DataFolder(root, Folders.lock(root, inUse(root, "stop it, or choose another with --data")))
                    .ifWhole();
        } catch (IOException failure) {
            throw unusable(root, failure);
        }
    }

    /** One that exists, for a command that changes nothing. */
    static DataFolder lockToRead(Path path) {
        Path root = path.toAbsolutePath().normalize();
        if (!isOne(root)) {
            throw ErrorCode.INVALID.error(root + " is not a data folder or a backup: it has no " + CATALOG);
        }
        try {
            return new DataFolder(root, Folders.lockToRead(root, inUse(root, "stop it first, or check a backup")))
                    .ifWhole();
        } catch (IOException failure) {
            throw unusable(root, failure);
        }
    }

    /** One that is new, or whose restore did not finish. */
    static DataFolder lockToRestore(Path path) {
        Path root = path.toAbsolutePath().normalize();
        try {
            BackupFolder.refuseInside(root);
            requireNoData(root);
            Disk.privateFolder(root);
            DataFolder folder = new DataFolder(root, Folders.lock(root, inUse(root, "choose another with --data")));
            // Another process may have filled it before the lock.
            return folder.closedUnless(() -> requireNoData(root));
        } catch (IOException failure) {
            throw unusable(root, failure);
        }
    }

    static boolean isOne(Path folder) {
        return Files.exists(folder.resolve(CATALOG)) || Files.exists(folder.resolve(RESTORING));
    }

    private static void requireNoData(Path root) {
        if (!Folders.isUnused(root, RESTORING) && !Files.exists(root.resolve(RESTORING))) {
            throw ErrorCode.INVALID.error(
                    root + " is not an empty folder, and a restore overwrites nothing; choose another with --data");
        }
    }

    private DataFolder ifWhole() throws IOException {
        return closedUnless(() -> {
            if (Files.exists(restoreMark())) {
                throw ErrorCode.INVALID.error("The restore into " + root + " did not finish; run varve restore again");
            }
        });
    }

    private DataFolder closedUnless(Runnable check) throws IOException {
        try {
            check.run();
            return this;
        } catch (VarveException refused) {
            close();
            throw refused;
        }
    }

    private static String inUse(Path root, String advice) {
        return "The data folder " + root + " is in use by another Varve process; " + advice;
    }

    private static VarveException unusable(Path root, IOException cause) {
        return ErrorCode.STORAGE_FAILURE.error("Cannot use " + root + " as the data folder: " + cause, cause);
    }

    Path root() {
        return root;
    }

    Path catalog() {
        return root.resolve(CATALOG);
    }

    Path store() {
        return store(root);
    }

    static Path store(Path data) {
        return data.toAbsolutePath().normalize().resolve("store");
    }

    Path tls() {
        return root.resolve("tls");
    }

    Path scratch() {
        return root.resolve("scratch");
    }

    /** Exists from the start of a restore to its end, and holds the new store's id. */
    Path restoreMark() {
        return root.resolve(RESTORING);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
