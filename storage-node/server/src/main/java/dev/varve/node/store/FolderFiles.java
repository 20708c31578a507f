package dev.varve.node.store;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.node.StorageNode;
import dev.varve.api.table.FileNames;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import java.io.IOException;
import java.io.Reader;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Files in a folder, which nodes may share. */
public final class FolderFiles implements FileStore {
    private final Path root;

    private final Set<Path> durableFolders = ConcurrentHashMap.newKeySet();

    private final Sync sync;
    private final Checksums checksums = new Checksums();

    /** Makes a file's bytes, or a folder's entries, durable. */
    public interface Sync {
        void force(Path path) throws IOException;
    }

    public FolderFiles(Path root) {
        this(root, Disk::force);
    }

    public FolderFiles(Path root, Sync sync) {
        this.root = Disk.folder(root);
        this.sync = sync;
        sync(this.root.resolve(".."));
    }

    @Override
    public Path root() {
        return root;
    }

    @Override
    public Path resolve(String path) {
        return root.resolve(FileNames.checked(path));
    }

    @Override
    public String newPath(long tableId, String writerId) {
        String path = FileNames.newPath(tableId, writerId, "parquet");
        makeFolderFor(path);
        return path;
    }

    void makeFolderFor(String path) {
        Path folder = requireNonNull(resolve(path).getParent());
        if (!durableFolders.contains(folder)) {
            Disk.folder(folder);
            sync(root);
            durableFolders.add(folder);
        }
    }

    @Override
    public void write(String path, ByteString bytes) {
        makeFolderFor(path);
        Path file = resolve(path);
        try {
            Files.write(file, bytes.toArray(), StandardOpenOption.CREATE_NEW);
        } catch (IOException cause) {
            throw Disk.failure("write", file, cause);
        }
        sync(file);
        sync(requireNonNull(file.getParent()));
    }

    @Override
    public Sealed seal(String path) {
        Path file = resolve(path);
        sync(file);
        try {
            return new Sealed(new Rowset.Parquet(path, checksums.of(file)), Files.size(file));
        } catch (IOException cause) {
            throw Disk.failure("read", file, cause);
        }
    }

    @Override
    public Optional<List<Path>> verified(List<Rowset> files, Reader reader) {
        return Optional.of(
                files.stream().map(file -> verifiedAnyway(file, reader)).toList());
    }

    @Override
    public Path verifiedAnyway(Rowset file, Reader reader) {
        return verified((Rowset.Parquet) file.data());
    }

    @Override
    public boolean fetchAhead(Rowset file, long ahead, Reader reader) {
        return true;
    }

    Path verified(Rowset.Parquet stored) {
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

    @Override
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

    @Override
    public void syncFolder(long tableId) {
        sync(root.resolve(FileNames.folder(tableId)));
    }

    /** Reads names only, so a file that is deleted meanwhile cannot fail the listing. */
    @Override
    public List<StorageNode.StoredFile> list() {
        List<StorageNode.StoredFile> files = new ArrayList<>();
        for (Path folder : Disk.entries(root)) {
            for (Path file : Files.isDirectory(folder) ? Disk.entries(folder) : List.<Path>of()) {
                StorageNode.StoredFile.parse(folder.getFileName() + "/" + file.getFileName())
                        .ifPresent(files::add);
            }
        }
        return files;
    }

    @Override
    public void delete(List<String> paths) {
        paths.stream().map(this::resolve).toList().forEach(Disk::delete);
    }

    @Override
    public void writePart(String path, long offset, ByteString bytes) {
        makeFolderFor(path);
        try (FileChannel file = offset == 0
                ? FileChannel.open(resolve(path), StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW)
                : FileChannel.open(resolve(path), StandardOpenOption.WRITE)) {
            Channels.newOutputStream(file.position(offset)).write(bytes.toArray());
        } catch (IOException cause) {
            throw Disk.failure("write", resolve(path), cause);
        }
    }
}
