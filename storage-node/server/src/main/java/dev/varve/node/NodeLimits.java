package dev.varve.node;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * The sizes that bound a node's work, in bytes.
 *
 * @param engineMemory what DuckDB may hold before it spills. A quarter of it may be decoded files
 * @param loadBuffer the received rows that one load keeps in memory before it spills
 * @param fileTarget the uncompressed size past which a partition's rows go on in another file
 * @param resultCache the heap that cached results may take
 */
public record NodeLimits(long engineMemory, long loadBuffer, long fileTarget, long resultCache) {
    /** Gives the engine half of the machine's memory, or of the container's, and the cache an eighth of the heap, up to 256 MiB. */
    public static NodeLimits standard() {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new NodeLimits(
                memory / 2,
                8L << 20,
                512L << 20,
                Math.min(256L << 20, Runtime.getRuntime().maxMemory() / 8));
    }
}
