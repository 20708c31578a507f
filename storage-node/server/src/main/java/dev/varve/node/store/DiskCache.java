package dev.varve.node.store;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Decides which files have a local copy.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The entries' bytes never exceed the limit. A copy exists only for an entry, or while the engine is writing it.
 *   <li>An entry that has users stays. A reader is one until it closes, and so is the download that fills the entry.
 *   <li>A reader gets room for all the files that it asks for, or for none. The entries used longest ago make way.
 * </ul>
 */
final class DiskCache {
    private static final int DOWNLOADS = 8;
    private static final long POLL_MILLIS = 50;

    /** Readers that each hold some files and want more would otherwise wait for one another for ever. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final class Entry {
        final String path;
        final long bytes;
        final CompletableFuture<Void> ready = new CompletableFuture<>();
        int users;
        boolean unwanted;

        Entry(String path, long bytes) {
            this.path = path;
            this.bytes = bytes;
        }
    }

    private final long limit;
    private final Consumer<String> download;
    private final Consumer<String> delete;
    private final ThreadPoolExecutor downloads =
            new ThreadPoolExecutor(DOWNLOADS, DOWNLOADS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> {
                Thread thread = new Thread(task, "varve-download");
                thread.setDaemon(true);
                return thread;
            });

    // Guarded by this.
    private final Map<String, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long used;

    DiskCache(long limit, Consumer<String> download, Consumer<String> delete) {
        this.limit = limit;
        this.download = download;
        this.delete = delete;
        downloads.allowCoreThreadTimeOut(true);
    }

    /** Returns once these files, given with their sizes, have copies. They stay until the reader closes. */
    void hold(Map<String, Long> files, FileStore.Reader reader) {
        try {
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            long bytes = files.values().stream().mapToLong(size -> size).sum();
            Optional<List<Entry>> taken = take(files);
            for (; taken.isEmpty(); taken = take(files)) {
                if (bytes > limit || System.nanoTime() - deadline > 0) {
                    throw ErrorCode.OUT_OF_RESOURCES.error(
                            "This statement needs " + bytes + " bytes of files on one node, "
                                    + (bytes > limit ? "more than" : "and others in use leave no room in")
                                    + " its --cache-size of " + limit + "; raise that, or add nodes");
                }
                reader.checkNotCancelled();
                Thread.sleep(POLL_MILLIS);
            }
            List<Entry> held = taken.get();
            reader.afterClose(() -> held.forEach(this::release));
            for (Entry entry : held) {
                while (!isReady(entry)) {
                    reader.checkNotCancelled();
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw ErrorCode.INTERRUPTED.error("Query execution was interrupted", stopped);
        }
    }

    private static boolean isReady(Entry entry) throws InterruptedException {
        try {
            entry.ready.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException notYet) {
            return false;
        } catch (ExecutionException failure) {
            throw VarveException.from(requireNonNull(failure.getCause()));
        }
    }

    private synchronized Optional<List<Entry>> take(Map<String, Long> files) {
        long lacking = files.entrySet().stream()
                .filter(file -> !entries.containsKey(file.getKey()))
                .mapToLong(Map.Entry::getValue)
                .sum();
        if (!makeRoom(lacking, files.keySet())) {
            return Optional.empty();
        }
        List<Entry> held = new ArrayList<>();
        files.forEach((path, bytes) -> {
            Entry known = entries.get(path);
            Entry entry = known != null ? known : add(path, bytes);
            entry.users += known != null ? 1 : 2;
            held.add(entry);
            if (known == null) {
                downloads.execute(() -> fill(entry));
            }
        });
        return Optional.of(held);
    }

    private void fill(Entry entry) {
        try {
            if (!dropIfAlone(entry)) {
                download.accept(entry.path);
                release(entry);
                entry.ready.complete(null);
            }
        } catch (RuntimeException | Error failure) {
            // Its users get only the failure, so the next reader may try again at once.
            try {
                remove(entry);
            } finally {
                entry.ready.completeExceptionally(failure);
            }
        }
    }

    /** Whoever wanted the file has been cancelled. */
    private synchronized boolean dropIfAlone(Entry entry) {
        if (entry.users == 1) {
            remove(entry);
        }
        return entry.users == 1;
    }

    private boolean makeRoom(long bytes, Set<String> kept) {
        List<Entry> victims = new ArrayList<>();
        long over = used + bytes - limit;
        for (Iterator<Entry> oldest = entries.values().iterator(); over > 0 && oldest.hasNext(); ) {
            Entry entry = oldest.next();
            if (entry.users == 0 && !kept.contains(entry.path)) {
                victims.add(entry);
                over -= entry.bytes;
            }
        }
        if (over <= 0) {
            victims.forEach(this::remove);
        }
        return over <= 0;
    }

    /** Takes in a copy that has just been written, or deletes it if there is no room. */
    synchronized void offer(String path, long bytes) {
        if (makeRoom(bytes, Set.of())) {
            add(path, bytes).ready.complete(null);
        } else {
            delete.accept(path);
        }
    }

    /** Deletes a copy, once nobody uses it. */
    synchronized void forget(String path) {
        Entry entry = entries.get(path);
        if (entry == null) {
            delete.accept(path);
        } else if (entry.users == 0) {
            remove(entry);
        } else {
            entry.unwanted = true;
        }
    }

    private synchronized void release(Entry entry) {
        if (--entry.users == 0 && entry.unwanted) {
            remove(entry);
        }
    }

    private Entry add(String path, long bytes) {
        Entry entry = new Entry(path, bytes);
        entries.put(path, entry);
        used += bytes;
        return entry;
    }

    private synchronized void remove(Entry entry) {
        if (entries.remove(entry.path, entry)) {
            used -= entry.bytes;
            delete.accept(entry.path);
        }
    }
}
