package dev.varve.node.store;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.node.StorageNode;
import dev.varve.api.table.FileNames;
import dev.varve.api.table.Rowset;
import dev.varve.api.type.ByteString;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.LoggerFactory;

/** Files in S3, which the engine reads and writes through a {@link DiskCache}. A file is in S3 before it is sealed. */
final class S3Files implements FileStore {
    private final Bucket bucket;
    private final FolderFiles local;
    private final DiskCache cache;

    S3Files(Bucket bucket, String storeId, Path folder, long cacheBytes) {
        this.bucket = bucket;
        // No copy is synced, since each is verified before its first use in a run.
        local = new FolderFiles(folder, unsynced -> {});
        cache = new DiskCache(cacheBytes, this::download, path -> Disk.delete(local.resolve(path)));
        List<CacheFolder.Kept> kept = CacheFolder.open(folder, storeId);
        kept.forEach(copy -> cache.offer(copy.path(), copy.bytes()));
        if (!kept.isEmpty()) {
            Thread sweep = new Thread(() -> forgetDeleted(kept), "varve-cache-sweep");
            sweep.setDaemon(true);
            sweep.start();
        }
    }

    /** Files were deleted while the node was away, and their rows must not stay behind here. */
    private void forgetDeleted(List<CacheFolder.Kept> kept) {
        try {
            Set<String> stored = bucket.sizes().keySet();
            kept.stream()
                    .map(CacheFolder.Kept::path)
                    .filter(path -> !stored.contains(path))
                    .forEach(cache::forget);
        } catch (VarveException failure) {
            LoggerFactory.getLogger(S3Files.class)
                    .warn("Cannot tell which copies in the cache are of deleted files: {}", failure.getMessage());
        }
    }

    @Override
    public Path root() {
        return local.root();
    }

    @Override
    public String newPath(long tableId, String writerId) {
        return local.newPath(tableId, writerId);
    }

    @Override
    public Path resolve(String path) {
        return local.resolve(path);
    }

    @Override
    public Sealed seal(String path) {
        Sealed sealed = local.seal(path);
        bucket.put(path, resolve(path));
        cache.offer(path, sealed.bytes());
        return sealed;
    }

    @Override
    public void syncFolder(long tableId) {}

    @Override
    public void write(String path, ByteString bytes) {
        bucket.putIfAbsent(FileNames.checked(path), bytes.toArray());
    }

    @Override
    public Optional<List<Path>> verified(List<Rowset> files, Reader reader) {
        Map<String, Long> sizes = new LinkedHashMap<>();
        files.forEach(file -> sizes.put(path(file), file.bytes()));
        return cache.hold(sizes, reader)
                ? Optional.of(files.stream().map(file -> held(file, reader)).toList())
                : Optional.empty();
    }

    @Override
    public Path verifiedAnyway(Rowset file, Reader reader) {
        cache.holdAnyway(path(file), file.bytes(), reader);
        return held(file, reader);
    }

    @Override
    public boolean fetchAhead(Rowset file, long ahead, Reader reader) {
        return cache.holdAhead(path(file), file.bytes(), ahead, reader);
    }

    private static String path(Rowset file) {
        return FileNames.checked(((Rowset.Parquet) file.data()).path());
    }

    private Path held(Rowset file, Reader reader) {
        reader.checkNotCancelled();
        try {
            return local.verified((Rowset.Parquet) file.data());
        } catch (VarveException onlyTheCopy) {
            cache.fetchAgain(path(file), reader);
        }
        try {
            return local.verified((Rowset.Parquet) file.data());
        } catch (VarveException damaged) {
            cache.forget(path(file));
            throw damaged;
        }
    }

    /** A copy has its name only once it is whole. */
    private void download(String path) {
        local.makeFolderFor(path);
        Path partial = Path.of(resolve(path) + Disk.PARTIAL);
        try {
            if (!bucket.get(path, partial)) {
                throw missing(path);
            }
            Files.move(partial, resolve(path), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException cause) {
            throw Disk.failure("write", resolve(path), cause);
        } finally {
            Disk.delete(partial);
        }
    }

    @Override
    public ByteString read(String path, long offset, int length) {
        return ByteString.wrap(
                bucket.read(FileNames.checked(path), offset, length).orElseThrow(() -> missing(path)));
    }

    private static VarveException missing(String path) {
        return ErrorCode.DAMAGED_FILE.error("The file '" + path + "' is missing from the store");
    }

    @Override
    public List<StorageNode.StoredFile> list() {
        return list(bucket);
    }

    static List<StorageNode.StoredFile> list(Bucket bucket) {
        return bucket.sizes().keySet().stream()
                .flatMap(path -> StorageNode.StoredFile.parse(path).stream())
                .toList();
    }

    @Override
    public void delete(List<String> paths) {
        paths.stream().map(FileNames::checked).toList().forEach(cache::forget);
        // The cache does not know a file that was never sealed.
        local.delete(paths);
        bucket.delete(paths);
    }

    @Override
    public void writePart(String path, long offset, ByteString bytes) {
        local.writePart(path, offset, bytes);
    }
}
