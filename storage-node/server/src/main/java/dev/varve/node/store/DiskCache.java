package dev.varve.node.store;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
 *   <li>The entries' bytes never exceed the limit, but for <em>extra</em> ones. A reader that would otherwise be stuck gets one such, which goes with
 *       its last user. So nobody waits for room, and readers cannot wait for one another.
 *   <li>A copy exists only for an entry, or while the engine is writing it.
 *   <li>An entry that has users stays. A reader is one until it closes, and so is the download that fills the entry.
 *   <li>A reader gets room for all the files that it asks for, or for none.
 *   <li>Copies that a scan fetched in <em>passing</em> make way first, the latest before the others, and then those used longest ago. So a scan of more
 *       than fits leaves the others their copies, and finds its own first files again.
 * </ul>
 */
final class DiskCache {
    private static final int DOWNLOADS = 8;
    private static final long POLL_MILLIS = 50;

    /** One scan fetches ahead into no more than this part of the room. */
    private static final int PART_AHEAD = 8;

    private static final class Entry {
        final String path;
        final long bytes;
        final boolean extra;
        volatile CompletableFuture<Void> ready = CompletableFuture.completedFuture(null);
        int users;
        boolean unwanted;

        Entry(String path, long bytes, boolean extra) {
            this.path = path;
            this.bytes = bytes;
            this.extra = extra;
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
    /** The one used longest ago is first. */
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    private final Set<Entry> passing = new LinkedHashSet<>();
    private long used;

    DiskCache(long limit, Consumer<String> download, Consumer<String> delete) {
        this.limit = limit;
        this.download = download;
        this.delete = delete;
        downloads.allowCoreThreadTimeOut(true);
    }

    /** Returns once these files, given with their sizes, have copies, which stay until the reader closes. False at once if there is no room for them all. */
    boolean hold(Map<String, Long> files, FileStore.Reader reader) {
        List<Entry> held = new ArrayList<>();
        synchronized (this) {
            if (!makeRoomFor(files)) {
                return false;
            }
            files.forEach((path, bytes) -> held.add(take(path, bytes, false, reader)));
            held.forEach(passing::remove);
        }
        held.forEach(entry -> await(entry, reader));
        return true;
    }

    /** As {@link #hold}, for one file in passing, with or without room. */
    void holdAnyway(String path, long bytes, FileStore.Reader reader) {
        Entry held;
        synchronized (this) {
            held = take(path, bytes, !makeRoomFor(Map.of(path, bytes)), reader);
        }
        await(held, reader);
    }

    /** Starts to fetch a file in passing, if there is room. {@code ahead} is the bytes of the others that its scan has asked for so. */
    synchronized boolean holdAhead(String path, long bytes, long ahead, FileStore.Reader reader) {
        boolean fits = ahead + bytes <= limit / PART_AHEAD && makeRoomFor(Map.of(path, bytes));
        if (fits) {
            take(path, bytes, false, reader);
        }
        return fits;
    }

    /** Replaces a copy that the reader holds, and has found damaged. */
    void fetchAgain(String path, FileStore.Reader reader) {
        Entry entry;
        synchronized (this) {
            entry = entries.get(path);
            if (entry == null) {
                // Another reader has tried that, and failed.
                return;
            } else if (entry.ready.isDone()) {
                startDownload(entry);
            }
        }
        await(entry, reader);
    }

    private static void await(Entry entry, FileStore.Reader reader) {
        try {
            while (!isReady(entry)) {
                reader.checkNotCancelled();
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

    private Entry take(String path, long bytes, boolean extra, FileStore.Reader reader) {
        Entry known = entries.remove(path);
        Entry entry = known != null ? known : add(new Entry(path, bytes, extra));
        entries.put(path, entry);
        entry.users++;
        reader.afterClose(() -> release(entry));
        if (known == null) {
            passing.add(entry);
            startDownload(entry);
        }
        return entry;
    }

    private void startDownload(Entry entry) {
        CompletableFuture<Void> ready = new CompletableFuture<>();
        entry.ready = ready;
        entry.users++;
        downloads.execute(() -> fill(entry, ready));
    }

    private void fill(Entry entry, CompletableFuture<Void> ready) {
        try {
            if (!dropIfAlone(entry)) {
                download.accept(entry.path);
                release(entry);
                ready.complete(null);
            }
        } catch (RuntimeException | Error failure) {
            // Its users get only the failure, so the next reader may try again at once.
            try {
                remove(entry);
            } finally {
                ready.completeExceptionally(failure);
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

    private boolean makeRoomFor(Map<String, Long> files) {
        long lacking = 0;
        for (Map.Entry<String, Long> file : files.entrySet()) {
            Entry known = entries.get(file.getKey());
            if (known != null && known.bytes != file.getValue() && known.users == 0) {
                // An earlier run has left it cut short.
                remove(known);
                known = null;
            }
            if (known != null && known.extra) {
                return false;
            }
            lacking += known == null ? file.getValue() : 0;
        }
        return makeRoom(lacking, files.keySet());
    }

    /** Evicts nothing unless that helps. */
    private boolean makeRoom(long bytes, Set<String> kept) {
        long over = used + bytes - limit;
        if (over <= 0 || bytes > limit) {
            return over <= 0;
        }
        List<Entry> first = new ArrayList<>(passing);
        Collections.reverse(first);
        Set<Entry> victims = new HashSet<>();
        for (Iterable<Entry> candidates : List.of(first, entries.values())) {
            for (Iterator<Entry> each = candidates.iterator(); over > 0 && each.hasNext(); ) {
                Entry entry = each.next();
                if (entry.users == 0 && !kept.contains(entry.path) && victims.add(entry)) {
                    over -= entry.bytes;
                }
            }
        }
        if (over <= 0) {
            victims.forEach(this::remove);
        }
        return over <= 0;
    }

    /** Takes in a copy that has just been written, or that an earlier run has left, or deletes it if there is no room. */
    synchronized void offer(String path, long bytes) {
        if (makeRoom(bytes, Set.of())) {
            entries.put(path, add(new Entry(path, bytes, false)));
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
        if (--entry.users == 0 && (entry.unwanted || entry.extra)) {
            remove(entry);
        }
    }

    private Entry add(Entry entry) {
        used += entry.extra ? 0 : entry.bytes;
        return entry;
    }

    private synchronized void remove(Entry entry) {
        if (entries.remove(entry.path, entry)) {
            passing.remove(entry);
            used -= entry.extra ? 0 : entry.bytes;
            delete.accept(entry.path);
        }
    }
}
