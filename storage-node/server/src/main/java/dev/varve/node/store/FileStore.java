package dev.varve.node.store;

import dev.varve.api.ErrorCode;
import dev.varve.api.StorageNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The folder of rowset files. A file is {@code t<table id>/<writer id>-<token>.parquet}. The token is random, so no
 * replayed message and no other node can name, and so overwrite, a file that exists.
 */
public final class FileStore {
    private static final Pattern PATH = Pattern.compile("t-?\\d+/([^/\\\\]+)-[0-9a-f]{16}\\.parquet");

    private final Path root;
    private final SecureRandom tokens = new SecureRandom();
    private final Set<Long> durableFolders = ConcurrentHashMap.newKeySet();

    public FileStore(Path root) {
        this.root = Disk.folder(root);
        Disk.sync(this.root.resolve(".."));
    }

    public Path root() {
        return root;
    }

    /** Where a file of the store is. Any other path is refused. */
    public Path resolve(String path) {
        if (!PATH.matcher(path).matches()) {
            throw ErrorCode.INVALID.error("'" + path + "' is not the path of a rowset file");
        }
        return root.resolve(path);
    }

    /** A path that no file has, in a folder that exists durably. */
    public String newPath(long tableId, String writerId) {
        if (!durableFolders.contains(tableId)) {
            Disk.folder(root.resolve(folder(tableId)));
            Disk.sync(root);
            durableFolders.add(tableId);
        }
        return folder(tableId) + "/" + newName(writerId) + ".parquet";
    }

    /** A name for a rowset, unique for the life of the store. */
    public String newName(String writerId) {
        return writerId + "-" + HexFormat.of().toHexDigits(tokens.nextLong());
    }

    /** Makes a file's bytes durable, and returns their number. */
    public long syncFile(String path) {
        return Disk.sync(resolve(path));
    }

    /** Makes the names of a table's files durable. */
    public void syncFolder(long tableId) {
        Disk.sync(root.resolve(folder(tableId)));
    }

    /** Reads names only, so a file that is deleted meanwhile cannot fail the listing. */
    public List<StorageNode.StoredFile> list() {
        List<StorageNode.StoredFile> files = new ArrayList<>();
        for (Path folder : entries(root)) {
            for (Path file : Files.isDirectory(folder) ? entries(folder) : List.<Path>of()) {
                Matcher path = PATH.matcher(folder.getFileName() + "/" + file.getFileName());
                if (path.matches()) {
                    files.add(new StorageNode.StoredFile(path.group(), path.group(1)));
                }
            }
        }
        return files;
    }

    public void delete(List<String> paths) {
        paths.stream().map(this::resolve).toList().forEach(Disk::delete);
    }

    private static List<Path> entries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException cause) {
            throw Disk.failure("list", folder, cause);
        }
    }

    private static String folder(long tableId) {
        return "t" + tableId;
    }
}
