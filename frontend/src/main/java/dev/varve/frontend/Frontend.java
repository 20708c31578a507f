package dev.varve.frontend;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Journal;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.cluster.Cluster;
import dev.varve.frontend.config.Setting;
import dev.varve.frontend.config.Settings;
import dev.varve.frontend.history.History;
import dev.varve.frontend.load.Loads;
import dev.varve.frontend.load.NamedLoads;
import dev.varve.frontend.maintenance.Compactor;
import dev.varve.frontend.maintenance.FileCollector;
import dev.varve.frontend.maintenance.RepeatingTask;
import dev.varve.frontend.retention.Retention;
import dev.varve.frontend.session.QueryQueue;
import dev.varve.frontend.session.Services;
import dev.varve.frontend.session.Sessions;
import dev.varve.optimizer.Planner;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** Wires a frontend's parts together. It opens no port and starts no thread until asked, so tests can drive it step by step. */
public final class Frontend implements AutoCloseable {
    private static final Duration HOUSEKEEPING_INTERVAL = Duration.ofMillis(250);
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(10);

    private final Services services;
    private final Sessions sessions;
    private final NamedLoads namedLoads;
    private final Retention retention;
    private final Compactor compactor;
    private final FileCollector collector;
    private final List<RepeatingTask> tasks = new ArrayList<>();

    /** Takes over the journal. */
    public Frontend(Journal journal, Planner planner, Clock clock, String rootPassword) {
        Settings settings = new Settings();
        History history = new History(clock, settings);
        Catalog catalog = new Catalog(journal, clock, history::committed);
        Cluster cluster = new Cluster(clock);
        compactor = new Compactor(catalog, cluster, clock, history);
        BufferAllocator allocator = new RootAllocator();
        services = new Services(
                catalog,
                cluster,
                settings,
                planner,
                new Loads(catalog, cluster, settings, clock, compactor, planner, allocator),
                history,
                new QueryQueue(settings),
                clock,
                allocator);
        sessions = new Sessions(services, rootPassword);
        namedLoads = new NamedLoads(services);
        retention = new Retention(catalog, settings, planner, services.loads(), history, sessions::backgroundContext);
        collector = new FileCollector(catalog, cluster);
    }

    public Services services() {
        return services;
    }

    public Sessions sessions() {
        return sessions;
    }

    public NamedLoads namedLoads() {
        return namedLoads;
    }

    public Retention retention() {
        return retention;
    }

    public Compactor compactor() {
        return compactor;
    }

    public FileCollector collector() {
        return collector;
    }

    /** Starts retention, compaction and file collection. */
    public void startBackgroundWork() {
        Settings settings = services.settings();
        RepeatingTask passes = new RepeatingTask(
                "retention", () -> Duration.ofSeconds(settings.get(Setting.PASS_INTERVAL_SECONDS)), retention::pass);
        Stream.of(Setting.PASS_INTERVAL_SECONDS, Setting.DYNAMIC_PARTITIONS_ENABLED, Setting.BIN_EXPIRY_SECONDS)
                .forEach(setting -> settings.onChange(setting, passes::wake));
        tasks.add(passes);
        tasks.add(
                new RepeatingTask("compaction", () -> HOUSEKEEPING_INTERVAL, whenANodeIsAlive(compactor::compactAll)));
        tasks.add(new RepeatingTask(
                "collection", () -> HOUSEKEEPING_INTERVAL, whenANodeIsAlive(collector::deleteRetired)));
        tasks.add(
                new RepeatingTask("idle-transactions", () -> Duration.ofSeconds(1), sessions::expireIdleTransactions));
        tasks.add(new RepeatingTask("load-timeouts", () -> Duration.ofSeconds(1), namedLoads::expire));
        RepeatingTask sweeps =
                new RepeatingTask("sweep", () -> SWEEP_INTERVAL, whenANodeIsAlive(collector::sweepOrphans));
        services.cluster().onChange(sweeps::wake);
        tasks.add(sweeps);
        Peers peers = services.catalog().peers();
        if (peers.arePossible()) {
            tasks.add(new RepeatingTask("heartbeat", () -> Duration.ofSeconds(1), () -> {
                boolean led = peers.leads();
                int before = peers.members().size();
                peers.heartbeat();
                if (peers.leads() && (!led || peers.members().size() < before)) {
                    passes.wake();
                    sweeps.wake();
                }
            }));
        }
    }

    /** Stops that work. Call it before closing the nodes that it uses. */
    public void stopBackgroundWork() {
        tasks.forEach(RepeatingTask::close);
        tasks.clear();
    }

    private Runnable whenANodeIsAlive(Runnable work) {
        return () -> {
            if (!services.cluster().members().isEmpty()) {
                work.run();
            }
        };
    }

    @Override
    public void close() {
        stopBackgroundWork();
        services.catalog().close();
        services.allocator().close();
    }
}
