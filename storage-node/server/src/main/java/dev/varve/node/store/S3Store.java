package dev.varve.node.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.Optional;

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
        return new S3Files(bucket, Disk.emptyFolder(cache), cacheBytes);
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
}
