package dev.varve.node.store;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.stream.Stream;

/** File operations whose failures carry a code. */
public final class Disk {
    private Disk() {}

    public static VarveException failure(String action, Path path, IOException cause) {
        return ErrorCode.STORAGE_FAILURE.error("Cannot " + action + " '" + path + "': " + cause, cause);
    }

    /** Creates a folder if need be, and returns its real path. */
    public static Path folder(Path path) {
        try {
            return Files.createDirectories(path).toRealPath();
        } catch (IOException cause) {
            throw failure("create the folder", path, cause);
        }
    }

    /** As {@link #folder}, and deletes all that is inside. */
    public static Path emptyFolder(Path path) {
        Path folder = folder(path);
        try (Stream<Path> inside = Files.walk(folder)) {
            inside.skip(1).sorted(Comparator.reverseOrder()).forEach(Disk::delete);
        } catch (IOException cause) {
            throw failure("empty the folder", folder, cause);
        }
        return folder;
    }

    public static void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException cause) {
            throw failure("delete", path, cause);
        }
    }

    static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }
}
