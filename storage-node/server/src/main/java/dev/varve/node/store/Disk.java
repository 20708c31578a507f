package dev.varve.node.store;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** File operations whose failures carry a code. */
public final class Disk {
    /** Ends the name of a file that {@link #replace} has not finished. */
    public static final String PARTIAL = ".partial";

    /** What goes into a file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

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

    /** Creates a missing folder, durably, for its owner alone. Folders made above it are ordinary ones. */
    public static void privateFolder(Path path) {
        Path folder = path.toAbsolutePath();
        Path existing = folder;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        try {
            if (!folder.equals(existing)) {
                Files.createDirectories(requireNonNull(folder.getParent()));
                Files.createDirectory(
                        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            }
            for (Path made = folder; !made.equals(existing); made = requireNonNull(made.getParent())) {
                force(requireNonNull(made.getParent()));
            }
        } catch (IOException cause) {
            throw failure("create the folder", path, cause);
        }
    }

    /** Writes a file that only its owner can read. It appears whole and synced, or the earlier one stays. */
    public static void replace(Path file, Content content) {
        Path partial = file.resolveSibling(file.getFileName() + PARTIAL);
        delete(partial);
        try (FileChannel channel = FileChannel.open(
                partial,
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
            content.writeTo(Channels.newOutputStream(channel));
            channel.force(true);
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException cause) {
            throw failure("write", file, cause);
        } finally {
            delete(partial);
        }
        sync(requireNonNull(file.toAbsolutePath().getParent()));
    }

    /** Makes a file's bytes, or a folder's entries, durable. */
    public static void sync(Path path) {
        try {
            force(path);
        } catch (IOException cause) {
            throw failure("sync", path, cause);
        }
    }

    /** What a folder holds, by name. */
    public static List<Path> entries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException cause) {
            throw failure("list", folder, cause);
        }
    }

    static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }
}
