package dev.varve.frontend.wire.metrics;

import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.Jobs;
import dev.varve.frontend.job.retention.Retention;
import dev.varve.frontend.read.QueryQueue;
import dev.varve.frontend.statement.Connections;
import dev.varve.optimizer.snapshot.Table;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;

/** A server's metrics for Prometheus. Anyone may read them, so none holds a name, an address or SQL. */
public final class Metrics implements AutoCloseable {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final Catalog catalog;

    public Metrics(
            Catalog catalog,
            Cluster cluster,
            History history,
            QueryQueue queue,
            Connections connections,
            Jobs jobs,
            BufferAllocator allocator,
            Clock clock) {
        this.catalog = catalog;
        Instant started = clock.instant();
        WorkMeters work = new WorkMeters(registry);
        history.listen(work);
        catalog.onEvent(work::committed);
        collections.bindTo(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        ProcessMetrics.builder().register(registry.getPrometheusRegistry());

        gauge("varve.connections", "Open SQL sessions", connections::count);
        gauge("varve.queries.running", "Queries that hold a turn", queue::running);
        gauge("varve.queries.queued", "Queries that wait for a turn", queue::queued);
        gauge("varve.nodes", "Live storage nodes", () -> cluster.members().size());
        gauge("varve.tables", "Tables", () -> total(table -> 1));
        gauge(
                "varve.partitions",
                "Partitions",
                () -> total(table -> table.partitions().size()));
        gauge(
                "varve.stored.bytes",
                "The size of tables' files",
                () -> total(table -> table.partitions().bytes()));
        gauge(
                "varve.retention.last.pass.timestamp.seconds",
                "When the last retention pass ended, or else when the server started",
                () -> Objects.requireNonNullElse(jobs.status(Retention.NAME).lastSuccess(), started)
                        .getEpochSecond());
        for (UserJob.State state : List.of(UserJob.State.RUNNING, UserJob.State.PAUSED)) {
            gauge(
                    "varve.routine.loads",
                    "Routine loads",
                    () -> routineLoads().filter(job -> job.state() == state).count(),
                    "state",
                    state.name().toLowerCase(Locale.ROOT));
        }
        gauge("varve.routine.loads.failing", "Running routine loads whose last attempt failed", () -> routineLoads()
                .filter(job -> job.state() == UserJob.State.RUNNING
                        && !job.status().reason().isEmpty())
                .count());
        gauge(
                "varve.routine.load.lag.messages",
                "What routine loads had still to read at their last look",
                () -> progress().mapToLong(RoutineLoad.Progress::lag).sum());
        gauge("varve.routine.load.lag.seconds", "How far the slowest routine load is behind", () -> progress()
                .mapToLong(each -> each.lagAt(clock.instant()).toSeconds())
                .max()
                .orElse(0));
        gauge("varve.routine.load.bad.messages", "The messages that routine loads have found bad", () -> progress()
                .mapToLong(each -> each.total().badMessages())
                .sum());
        batchMemory("frontend", allocator::getAllocatedMemory, allocator::getLimit);
    }

    /** Adds the memory of the storage node in this process. */
    public void watchNode(LongSupplier batchBytes, long batchLimit, long engineLimit) {
        batchMemory("node", batchBytes, () -> batchLimit);
        gauge("varve.engine.memory.limit.bytes", "What the engine may hold before it spills", () -> engineLimit);
    }

    public String scrape() {
        return registry.scrape(CONTENT_TYPE);
    }

    private void batchMemory(String part, LongSupplier used, LongSupplier limit) {
        gauge("varve.batch.memory.used.bytes", "What Arrow batches hold", used, "part", part);
        gauge("varve.batch.memory.limit.bytes", "What Arrow batches may hold", limit, "part", part);
    }

    private Stream<UserJob> routineLoads() {
        return catalog.current().jobs().ofKind(RoutineLoad.class).filter(job -> job.state() != UserJob.State.STOPPED);
    }

    private Stream<RoutineLoad.Progress> progress() {
        return routineLoads().map(job -> ((RoutineLoad) job.task()).progress());
    }

    private long total(ToLongFunction<Table> part) {
        return catalog.current().snapshot().tables().mapToLong(part).sum();
    }

    private void gauge(String name, String description, LongSupplier value, String... tags) {
        Gauge.builder(name, value::getAsLong)
                .description(description)
                .tags(tags)
                .register(registry);
    }

    @Override
    public void close() {
        collections.close();
        registry.close();
    }
}
