package dev.varve.frontend.external;

import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.read.Engines;
import dev.varve.frontend.read.Queries;
import dev.varve.optimizer.FileTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.statement.FileCall;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.apache.arrow.memory.BufferAllocator;

/** Reads and writes files outside the store, on behalf of statements. The callers check the privilege. */
public final class ExternalFiles implements Engines.Outside {
    final Planner planner;
    final Settings settings;
    final Cluster cluster;
    final Pins pins;
    final BufferAllocator allocator;
    final Semaphore turns = new Semaphore(
            Math.max(2, Math.min(Runtime.getRuntime().availableProcessors(), (int)
                    (Runtime.getRuntime().maxMemory() >> 29))),
            true);

    private final Map<Cancellation, FileWork> running = new ConcurrentHashMap<>();
    /** The rows of the uploads that are being loaded, by their tokens. */
    final Map<String, FileRows> offered = new ConcurrentHashMap<>();

    public ExternalFiles(Planner planner, Settings settings, Cluster cluster, Pins pins, BufferAllocator allocator) {
        this.planner = planner;
        this.settings = settings;
        this.cluster = cluster;
        this.pins = pins;
        this.allocator = allocator;
    }

    /** The work of the statement that a cancellation stops. It lasts until that has {@link Cancellation#end ended}. */
    public FileWork of(Cancellation statement) {
        return running.computeIfAbsent(statement, first -> {
            FileWork work = new FileWork(this, statement);
            statement.atEnd(() -> {
                running.remove(statement);
                work.end();
            });
            return work;
        });
    }

    @Override
    public FileTable table(FileCall call, boolean withRows, Queries asker) {
        return of(asker.cancellation())
                .table(call, withRows, asker.planning().zone(), asker.planning().now());
    }
}
