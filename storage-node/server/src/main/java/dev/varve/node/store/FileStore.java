package dev.varve.node.store;

import dev.varve.api.ErrorCode;
import dev.varve.api.StorageNode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The folder of rowset files. A file is {@code t<table id>/<writer id>-<token>.parquet}. The token is random, so no
 * replayed message and no other node can name, and so overwrite, a file that exists.
 */
public final class FileStore {
    static final Pattern PATH = Pattern.compile("t-?\\d+/([^/\\\\]+)-[0-9a-f]{16}\\.parquet");

    private final Path root;
    private final SecureRandom tokens = new SecureRandom();
    private final Set<Long> durableFolders = ConcurrentHashMap.newKeySet();

    private final Sync sync;
    private final Checksums checksums = new Checksums();

    /** Makes a file's bytes, or a folder's entries, durable. */
    public interface Sync {
        void force(Path path) throws IOException;
    }

    /** A finished file. */
    public record Sealed(Rowset.Parquet file, long bytes) {}

    public FileStore(Path root) {
        this(root, Disk::force);
    }

    public FileStore(Path root, Sync sync) {
        this.root = Disk.folder(root);
        this.sync = sync;
        sync(this.root.resolve(".."));
    }

    public Path root() {
        return root;
    }

    /** Where a file of the store is. Any other path is refused. */
    public Path resolve(String path) {
        return resolve(root, path);
    }

    static Path resolve(Path root, String path) {
        if (!PATH.matcher(path).matches()) {
            throw ErrorCode.INVALID.error("'" + path + "' is not the path of a rowset file");
        }
        return root.resolve(path);
    }

    /** A path that no file has, in a folder that exists durably. */
    public String newPath(long tableId, String writerId) {
        if (!durableFolders.contains(tableId)) {
            Disk.folder(root.resolve(folder(tableId)));
            sync(root);
            durableFolders.add(tableId);
        }
        return folder(tableId) + "/" + newName(writerId) + ".parquet";
    }

    /** A name for a rowset, unique for the life of the store. */
    public String newName(String writerId) {
        return writerId + "-" + HexFormat.of().toHexDigits(tokens.nextLong());
    }

    /** Makes a file's bytes durable, and describes them. */
    public Sealed seal(String path) {
        Path file = resolve(path);
        sync(file);
        try {
            return new Sealed(new Rowset.Parquet(path, checksums.of(file)), Files.size(file));
        } catch (IOException cause) {
            throw Disk.failure("read", file, cause);
        }
    }

    /** Where a file is, once it is known to hold the bytes that were written. Parquet's reader would trust damaged ones. */
    public Path verified(Rowset.Parquet stored) {
        Path file = resolve(stored.path());
        try {
            if (checksums.of(file) != stored.checksum()) {
                throw ErrorCode.DAMAGED_FILE.error(
                        "The file '" + stored.path() + "' is damaged: its checksum is wrong");
            }
            return file;
        } catch (IOException cause) {
            throw unreadable(stored.path(), cause);
        }
    }

    /** Some of a file's bytes, unverified; fewer than asked for at its end. */
    public ByteString read(String path, long offset, int length) {
        try (FileChannel file = FileChannel.open(resolve(path))) {
            return ByteString.wrap(
                    Channels.newInputStream(file.position(offset)).readNBytes(length));
        } catch (IOException cause) {
            throw unreadable(path, cause);
        }
    }

    private static VarveException unreadable(String path, IOException cause) {
        return ErrorCode.DAMAGED_FILE.error(
                "The file '" + path + "' "
                        + (cause instanceof NoSuchFileException
                                ? "is missing from the store"
                                : "cannot be read: " + cause),
                cause);
    }

    void sync(Path path) {
        try {
            sync.force(path);
        } catch (IOException cause) {
            throw Disk.failure("sync", path, cause);
        }
    }

    /** Makes the names of a table's files durable. */
    public void syncFolder(long tableId) {
        sync(root.resolve(folder(tableId)));
    }

    /** Reads names only, so a file that is deleted meanwhile cannot fail the listing. */
    public List<StorageNode.StoredFile> list() {
        List<StorageNode.StoredFile> files = new ArrayList<>();
        for (Path folder : Disk.entries(root)) {
            for (Path file : Files.isDirectory(folder) ? Disk.entries(folder) : List.<Path>of()) {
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

    private static String folder(long tableId) {
        return "t" + tableId;
    }
}
