package dev.varve.node.load;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers something about the latest loads, within a fixed weight, and forgets the oldest first. Not thread-safe. */
final class RecentLoads<T> {
    /** Reports hold the rows of small loads, which would otherwise stay in the heap long after compaction. */
    private static final long MOST_BYTES =
            Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 64);

    private static final long BYTES_OF_ANY_ENTRY = 4096;

    private record Entry<T>(T value, long bytes) {}

    private final Map<String, Entry<T>> entries = new LinkedHashMap<>();
    private long bytes;

    @Nullable
    T get(String loadId) {
        Entry<T> entry = entries.get(loadId);
        return entry == null ? null : entry.value();
    }

    /** The newest entry stays, whatever it weighs. */
    void put(String loadId, T value, long extraBytes) {
        Entry<T> replaced = entries.remove(loadId);
        Entry<T> entry = new Entry<>(value, BYTES_OF_ANY_ENTRY + extraBytes);
        bytes += entry.bytes() - (replaced == null ? 0 : replaced.bytes());
        for (Iterator<Entry<T>> oldest = entries.values().iterator(); bytes > MOST_BYTES && oldest.hasNext(); ) {
            bytes -= oldest.next().bytes();
            oldest.remove();
        }
        entries.put(loadId, entry);
    }
}
