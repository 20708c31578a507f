package dev.varve.frontend.metrics;

import dev.varve.frontend.Frontend;
import dev.varve.frontend.session.Services;
import dev.varve.optimizer.snapshot.Table;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;

/** A server's metrics for Prometheus. Anyone may read them, so none holds a name, an address or SQL. */
public final class Metrics implements AutoCloseable {
    public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final JvmGcMetrics collections = new JvmGcMetrics();
    private final Services services;

    public Metrics(Frontend frontend) {
        services = frontend.services();
        services.history().listen(new WorkMeters(registry));
        collections.bindTo(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        ProcessMetrics.builder().register(registry.getPrometheusRegistry());

        gauge("varve.connections", "Open SQL sessions", () -> frontend.sessions()
                .activities()
                .size());
        gauge("varve.queries.running", "Queries that hold a turn", services.queue()::running);
        gauge("varve.queries.queued", "Queries that wait for a turn", services.queue()::queued);
        gauge("varve.nodes", "Live storage nodes", () -> services.cluster()
                .members()
                .size());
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
                () -> services.history().lastPass().getEpochSecond());
        batchMemory("frontend", services.allocator()::getAllocatedMemory, services.allocator()::getLimit);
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

    private long total(ToLongFunction<Table> part) {
        return services.catalog().current().snapshot().tables().mapToLong(part).sum();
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
