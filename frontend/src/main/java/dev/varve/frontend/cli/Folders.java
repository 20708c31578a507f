package dev.varve.frontend.cli;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.node.store.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What data folders and backups share. The system releases a folder's lock when its process ends, however it ends. */
final class Folders {
    private static final String LOCK = "lock";

    private Folders() {}

    /** Keeps every other process out, or fails with {@code inUse}. */
    static Closeable lock(Path folder, String inUse) throws IOException {
        return hold(
                FileChannel.open(folder.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE),
                false,
                inUse);
    }

    /** Keeps writers out, and changes nothing. No process has used a folder that has no lock file. */
    static Closeable lockToRead(Path folder, String inUse) throws IOException {
        Path lock = folder.resolve(LOCK);
        return Files.exists(lock) ? hold(FileChannel.open(lock), true, inUse) : () -> {};
    }

    private static Closeable hold(FileChannel lock, boolean shared, String inUse) throws IOException {
        if (lock.tryLock(0, Long.MAX_VALUE, shared) == null) {
            lock.close();
            throw ErrorCode.INVALID.error(inUse);
        }
        return lock;
    }

    /** Whether a folder is missing, or holds only what a new disk has, or a command that was killed before its mark. */
    static boolean isUnused(Path folder, String mark) {
        Set<String> harmless = Set.of("lost+found", LOCK, mark + Disk.PARTIAL);
        return !Files.exists(folder)
                || (Files.isDirectory(folder)
                        && Disk.entries(folder).stream()
                                .allMatch(entry -> harmless.contains(String.valueOf(entry.getFileName()))));
    }

    /** The nearest folder that matches, from a path upwards, with links followed. The path need not exist. */
    static Optional<Path> enclosing(Path path, Predicate<Path> test) throws IOException {
        Path existing = path.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        return Stream.iterate(existing.toRealPath(), Objects::nonNull, Path::getParent)
                .filter(test)
                .findFirst();
    }
}
