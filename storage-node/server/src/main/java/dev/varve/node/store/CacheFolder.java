package dev.varve.node.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.varve.api.table.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The folder of a node's copies, between runs. It has the mark of the store that they came from. */
public final class CacheFolder {
    /** A copy that an earlier run has left. Nothing is known of its bytes. */
    record Kept(String path, long bytes, long modified) {}

    private CacheFolder() {}

    /** The space that the folder takes. */
    public static long bytes(Path folder) {
        return Files.isDirectory(folder)
                ? files(folder).stream()
                        .mapToLong(file -> file.toFile().length())
                        .sum()
                : 0;
    }

    /** Deletes all but the copies from this store, and returns those, the oldest first. */
    static List<Kept> open(Path path, String storeId) {
        Path folder = Disk.folder(path);
        Path mark = folder.resolve(Store.MARK);
        byte[] id = (storeId + "\n").getBytes(UTF_8);
        if (!holds(mark, id)) {
            Disk.emptyFolder(folder);
            Disk.replace(mark, out -> out.write(id));
        }
        List<Kept> kept = new ArrayList<>();
        for (Path file : files(folder)) {
            String name = folder.relativize(file).toString();
            if (FileNames.writerOf(name).isPresent()) {
                kept.add(new Kept(name, file.toFile().length(), file.toFile().lastModified()));
            } else if (!file.equals(mark)) {
                Disk.delete(file);
            }
        }
        kept.sort(Comparator.comparingLong(Kept::modified));
        return kept;
    }

    private static boolean holds(Path file, byte[] bytes) {
        try {
            return Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), bytes);
        } catch (IOException cause) {
            throw Disk.failure("read", file, cause);
        }
    }

    private static List<Path> files(Path folder) {
        try (Stream<Path> all = Files.walk(folder.toRealPath())) {
            return all.filter(Files::isRegularFile).toList();
        } catch (IOException cause) {
            throw Disk.failure("list", folder, cause);
        }
    }
}
