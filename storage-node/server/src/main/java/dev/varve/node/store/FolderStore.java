package dev.varve.node.store;

import dev.varve.api.table.Rowset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** A store in a folder. */
public record FolderStore(Path root) implements Store {
    @Override
    public Optional<String> mark() {
        Path mark = root.resolve(MARK);
        try {
            return Files.exists(mark)
                    ? Optional.of(Files.readString(mark).strip()).filter(id -> !id.isEmpty())
                    : Optional.empty();
        } catch (IOException cause) {
            throw Disk.failure("read", mark, cause);
        }
    }

    @Override
    public void mark(String id) {
        try {
            Disk.force(Files.writeString(Disk.folder(root).resolve(MARK), id + "\n"));
            Disk.force(root);
        } catch (IOException cause) {
            throw Disk.failure("mark", root, cause);
        }
    }

    @Override
    public boolean holdsFiles() {
        return !new FolderFiles(root).list().isEmpty();
    }

    @Override
    public FileStore files(Path cache, long cacheBytes) {
        return new FolderFiles(root);
    }

    @Override
    public FileTarget target(Path scratch) {
        Disk.privateFolder(root);
        return new OfflineStore(root);
    }

    @Override
    public String prefix() {
        return "file:" + root + "/";
    }

    @Override
    public void close() {}

    @Override
    public String toString() {
        return root.toString();
    }

    @Override
    public <T> T inspect(Rowset.Parquet file, Path scratch, Function<OfflineStore, T> reading) {
        return reading.apply(new OfflineStore(root));
    }
}
