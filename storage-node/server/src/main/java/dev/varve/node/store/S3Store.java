package dev.varve.node.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.table.Rowset;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** A store under a prefix of an S3 bucket. */
public final class S3Store implements Store {
    private final Bucket bucket;

    public S3Store(S3Address address) {
        bucket = new Bucket(address);
    }

    @Override
    public Optional<String> mark() {
        return bucket.read(MARK, 0, 1024).map(bytes -> new String(bytes, UTF_8).strip());
    }

    @Override
    public void mark(String id) {
        bucket.putIfAbsent(MARK, (id + "\n").getBytes(UTF_8));
    }

    @Override
    public boolean holdsFiles() {
        return !S3Files.list(bucket).isEmpty();
    }

    @Override
    public FileStore files(Path cache, long cacheBytes) {
        return new S3Files(
                bucket,
                mark().orElseThrow(() -> ErrorCode.INVALID.error(bucket + " is not a Varve store")),
                cache,
                cacheBytes);
    }

    @Override
    public FileTarget target(Path scratch) {
        return new S3Target(bucket, scratch);
    }

    @Override
    public String prefix() {
        return bucket + "/";
    }

    @Override
    public void close() {
        bucket.close();
    }

    @Override
    public String toString() {
        return bucket.toString();
    }

    @Override
    public <T> T inspect(Rowset.Parquet file, Path scratch, Function<OfflineStore, T> reading) {
        OfflineStore copies = new OfflineStore(scratch);
        Path copy = copies.resolve(file);
        Disk.folder(requireNonNull(copy.getParent()));
        try {
            if (!bucket.get(file.path(), copy)) {
                Disk.delete(copy);
            }
            return reading.apply(copies);
        } finally {
            Disk.delete(copy);
        }
    }
}
