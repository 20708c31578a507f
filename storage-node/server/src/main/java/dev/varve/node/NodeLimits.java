package dev.varve.node;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * The sizes that bound a node's work, in bytes.
 *
 * @param engineMemory what DuckDB may hold before it spills
 * @param loadBuffer the received rows that one load keeps in memory before it spills
 * @param fileTarget the uncompressed size past which a partition's rows go on in another file
 */
public record NodeLimits(long engineMemory, long loadBuffer, long fileTarget) {
    /** Gives the engine half of the machine's memory, or of the container's. */
    public static NodeLimits standard() {
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        return new NodeLimits(memory / 2, 8L << 20, 512L << 20);
    }
}
