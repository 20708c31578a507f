package dev.varve.frontend.catalog;

import dev.varve.api.table.Rowset;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/**
 * The one registry of what keeps a file from deletion, beyond the newest catalog state and its recycle bin.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>A reader pins a commit number, and so every file that a later commit retires. It registers first and reads the
 *       state afterwards, so a collector that missed it has seen nothing newer than what it reads.
 *   <li>A writer pins the files named with its id, from before the first is made until its commit has returned.
 * </ul>
 *
 * <p>Nothing here locks. The price is that one old reader also holds back files that it never saw.
 */
public final class Pins {
    /** Files that left the catalog at a commit. */
    public record Retired(long commit, List<String> paths) {}

    private final Set<Reader> readers = ConcurrentHashMap.newKeySet();
    private final Set<String> writers = ConcurrentHashMap.newKeySet();
    private final Queue<Retired> retired = new ConcurrentLinkedQueue<>();

    /** A catalog state whose files are safe to read. */
    public final class Reader implements AutoCloseable {
        private final long commit;
        private CatalogState state;

        private Reader(CatalogState state) {
            this.commit = state.commit();
            this.state = state;
        }

        public CatalogState state() {
            return state;
        }

        /** Another pin, on an older state that the caller keeps pinned for the length of this call. */
        public Reader on(CatalogState older) {
            Reader reader = new Reader(older);
            readers.add(reader);
            return reader;
        }

        @Override
        public void close() {
            readers.remove(this);
        }
    }

    /** The right to make files that no catalog state holds yet. */
    public final class Writer implements AutoCloseable {
        private final String id = UUID.randomUUID().toString().replace("-", "");

        private Writer() {}

        public String id() {
            return id;
        }

        @Override
        public void close() {
            writers.remove(id);
        }
    }

    Reader reader(Supplier<CatalogState> newest) {
        Reader reader = new Reader(newest.get());
        readers.add(reader);
        reader.state = newest.get();
        return reader;
    }

    public Writer writer() {
        Writer writer = new Writer();
        writers.add(writer.id);
        return writer;
    }

    public Set<String> writerIds() {
        return Set.copyOf(writers);
    }

    void retire(long commit, List<String> paths) {
        if (!paths.isEmpty()) {
            retired.add(new Retired(commit, List.copyOf(paths)));
        }
    }

    /** Every retired file that is not yet deleted, oldest first. */
    public List<Retired> retired() {
        return List.copyOf(retired);
    }

    /** The retired files that no reader can reach. {@code publishedCommit} must have been read before this call. */
    public List<Retired> unreachable(long publishedCommit) {
        long oldest = readers.stream().mapToLong(reader -> reader.commit).reduce(publishedCommit, Math::min);
        return retired.stream().takeWhile(files -> files.commit() <= oldest).toList();
    }

    public void deleted(Retired files) {
        retired.remove(files);
    }

    /** The paths of the files that a state holds. */
    public static Set<String> filesOf(CatalogState state) {
        Set<String> paths = new HashSet<>();
        state.partitions().flatMap(partition -> partition.rowsets().stream()).forEach(rowset -> {
            if (rowset.data() instanceof Rowset.Parquet file) {
                paths.add(file.path());
            }
        });
        return paths;
    }
}
