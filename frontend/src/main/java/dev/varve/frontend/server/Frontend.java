package dev.varve.frontend.server;

import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.base.history.AuditLog;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Journal;
import dev.varve.frontend.catalog.access.Passwords;
import dev.varve.frontend.catalog.userjob.Pipe;
import dev.varve.frontend.catalog.userjob.RoutineLoad;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.job.Heartbeat;
import dev.varve.frontend.job.Job;
import dev.varve.frontend.job.Jobs;
import dev.varve.frontend.job.iceberg.PortableCopies;
import dev.varve.frontend.job.iceberg.PublicationExpiry;
import dev.varve.frontend.job.iceberg.Publisher;
import dev.varve.frontend.job.pipe.Pipes;
import dev.varve.frontend.job.retention.Retention;
import dev.varve.frontend.job.retention.RowExpiry;
import dev.varve.frontend.job.routine.RoutineLoads;
import dev.varve.frontend.job.scheduled.ScheduledWorker;
import dev.varve.frontend.job.storage.FileCollector;
import dev.varve.frontend.job.storage.KeyMigration;
import dev.varve.frontend.job.storage.VersionExpiry;
import dev.varve.frontend.job.user.UserJobRunner;
import dev.varve.frontend.job.view.Refresher;
import dev.varve.frontend.job.view.TimedRefresh;
import dev.varve.frontend.job.view.Upkeep;
import dev.varve.frontend.read.Engines;
import dev.varve.frontend.session.Executions;
import dev.varve.frontend.session.JobConnector;
import dev.varve.frontend.session.Sessions;
import dev.varve.frontend.statement.Connections;
import dev.varve.frontend.statement.Forecasts;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.Requests;
import dev.varve.frontend.statement.StatementParser;
import dev.varve.frontend.statement.Transactions;
import dev.varve.frontend.statement.peer.Adjustments;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.frontend.statement.query.Results;
import dev.varve.frontend.statement.query.StalledResults;
import dev.varve.frontend.statement.routine.RoutineStatements;
import dev.varve.frontend.statement.scheduled.ScheduledStatements;
import dev.varve.frontend.statement.state.Globals;
import dev.varve.frontend.statement.system.SystemSchema;
import dev.varve.frontend.wire.console.Recall;
import dev.varve.frontend.wire.console.ResultMemory;
import dev.varve.frontend.wire.console.Runs;
import dev.varve.frontend.wire.console.SignIns;
import dev.varve.frontend.wire.console.Uploads;
import dev.varve.frontend.wire.http.ConsoleRoutes;
import dev.varve.frontend.wire.http.Health;
import dev.varve.frontend.wire.http.IcebergRoutes;
import dev.varve.frontend.wire.http.LoadApi;
import dev.varve.frontend.wire.http.Routes;
import dev.varve.frontend.wire.http.SchemaApi;
import dev.varve.frontend.wire.metrics.Metrics;
import dev.varve.frontend.write.Loads;
import dev.varve.optimizer.Planner;
import java.time.Clock;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.apache.arrow.memory.BufferAllocator;

/** Wires a frontend's parts together. It opens no port and starts no thread until asked, so tests can drive it step by step. */
public final class Frontend implements AutoCloseable {
    final Storage storage;
    final Passwords passwords;
    final Connections connections;
    final Requests requests;
    private final Jobs jobs;
    private final Adjustments adjustments;
    private final RoutineLoads routineLoads;
    private final VersionExpiry versions;
    private final StatementParser parser;
    private final Sessions sessions;
    private final PortableCopies copies;

    /** Takes over the journal. A root password that is not empty takes the place of the stored one. */
    public Frontend(Journal journal, Planner planner, Clock clock, String rootPassword) {
        storage = new Storage(journal, planner, clock);
        Catalog catalog = storage.catalog;
        Settings settings = storage.settings;
        passwords = new Passwords(catalog, rootPassword);
        connections = new Connections(settings, clock);
        jobs = new Jobs(catalog.peers(), storage.cluster, settings, clock);

        Globals globals = new Globals(catalog, settings);
        adjustments = new Adjustments(catalog.peers(), settings, globals, jobs);
        Frontends frontends = new Frontends(catalog, connections, storage.history, adjustments);
        Forecasts forecasts = new Forecasts(settings, planner, jobs);
        SystemSchema system =
                new SystemSchema(planner, settings, catalog, connections, frontends, storage.history, jobs, forecasts);
        requests = new Requests(catalog, planner, storage.cluster, storage.engines, globals, system, clock);
        StalledResults stalled = new StalledResults(settings);
        Results results = new Results(storage.engines, stalled);
        routineLoads = new RoutineLoads(catalog, planner, storage.loads, storage.files);
        Refresher refresher = new Refresher(catalog, planner, storage.loads, requests::writingAs);
        Handlers handlers = new Statements(storage)
                .queries(stalled, connections, frontends, forecasts)
                .writes()
                .definitions(forecasts, refresher)
                .accounts(passwords)
                .controls(frontends, globals, jobs)
                .and(more -> RoutineStatements.addTo(more, catalog, routineLoads, planner, results))
                .and(more -> ScheduledStatements.addTo(more, catalog, planner, results))
                .build();
        Executions executions = new Executions(catalog, storage.history, storage.queue, stalled, requests, handlers);
        parser = handlers.parser(planner);
        sessions = new Sessions(
                parser,
                clock,
                passwords,
                connections,
                globals,
                executions,
                () -> new Transactions(catalog, storage.loads, storage.commits));

        FileCollector collector = new FileCollector(catalog, storage.cluster);
        jobs.add(new Retention(
                catalog,
                settings,
                planner,
                storage.commits,
                new RowExpiry(catalog, planner, storage.writers, storage.commits, requests::backgroundWriting),
                refresher,
                requests::background));
        versions = new VersionExpiry(catalog, settings, clock);
        jobs.add(versions.byAge());
        jobs.add(versions.forRoom());
        jobs.add(storage.compactor);
        jobs.add(new Upkeep(catalog, refresher, clock));
        jobs.add(new TimedRefresh(catalog, refresher, clock));
        jobs.add(new KeyMigration(catalog, storage.commits));
        jobs.add(collector.collection());
        jobs.add(collector.sweep());
        jobs.add(collector.temporaryTables());
        copies = new PortableCopies(catalog, storage.cluster, settings, clock);
        jobs.add(new PublicationExpiry(catalog, settings, copies));
        UserJobRunner userJobs = new UserJobRunner(catalog, storage.commits, settings, clock, requests::writingAs);
        userJobs.add(RoutineLoad.class, routineLoads::worker);
        userJobs.add(Pipe.class, new Pipes(catalog, planner, storage.writers, storage.external)::worker);
        JobConnector connector = new JobConnector(sessions);
        userJobs.add(ScheduledSql.class, shift -> new ScheduledWorker(shift, catalog, clock, connector));
        jobs.add(userJobs);
        jobs.add(connections.idleExpiry());
        jobs.add(Job.of(Job.Schedule.every(Duration.ofSeconds(10), "audit_log"), storage.history.audit()::tidy));
        jobs.add(Job.of(Job.Schedule.every(Duration.ofSeconds(1), "load_timeouts"), storage.namedLoads::expire));
        if (catalog.peers().arePossible()) {
            jobs.add(new Heartbeat(catalog.peers(), adjustments::follow, jobs::wakeAll));
            jobs.add(frontends.answering());
        }
    }

    /** Makes the changes that other frontends have made to the running server. Call it once this one's own settings are in place. */
    public void adjust() {
        adjustments.follow();
    }

    public AuditLog audit() {
        return storage.history.audit();
    }

    /** While a shortage lasts, the oldest versions of tables are given up. */
    public void watchDisk(BooleanSupplier shortage) {
        versions.watch(shortage);
    }

    /** Begins to measure. The caller closes the result. */
    public Metrics newMetrics() {
        return new Metrics(
                storage.catalog,
                storage.cluster,
                storage.history,
                storage.queue,
                connections,
                jobs,
                storage.allocator,
                storage.clock);
    }

    /** What the HTTP port serves. */
    public Routes newRoutes(Metrics metrics) {
        Catalog catalog = storage.catalog;
        Runs runs = new Runs(sessions, parser);
        ResultMemory memory = new ResultMemory(Runtime.getRuntime().maxMemory());
        return new Routes(
                sessions,
                storage.settings,
                new Health(catalog, storage.cluster),
                metrics,
                new ConsoleRoutes(
                        new SignIns(passwords, catalog, audit(), storage.clock),
                        runs,
                        memory,
                        new Recall(storage.clock),
                        new Uploads(storage.external, catalog, runs, storage.clock)),
                new LoadApi(catalog, storage.planner, storage.clock, storage.loads, storage.files, storage.namedLoads),
                new SchemaApi(runs, memory),
                () -> new IcebergRoutes(
                        catalog,
                        storage.history,
                        storage.queue,
                        new Publisher(catalog, storage.cluster, storage.settings, storage.clock, copies)));
    }

    /** What the MySQL port serves. */
    public Sessions sessions() {
        return sessions;
    }

    /** They are stopped before the nodes that they use are closed. */
    public Jobs jobs() {
        return jobs;
    }

    public RoutineLoads routineLoads() {
        return routineLoads;
    }

    public Catalog catalog() {
        return storage.catalog;
    }

    public Cluster cluster() {
        return storage.cluster;
    }

    public Settings settings() {
        return storage.settings;
    }

    public Clock clock() {
        return storage.clock;
    }

    public Engines engines() {
        return storage.engines;
    }

    public BufferAllocator allocator() {
        return storage.allocator;
    }

    public Loads loads() {
        return storage.loads;
    }

    @Override
    public void close() {
        jobs.stop();
        audit().closeWindow();
        storage.catalog.close();
        storage.allocator.close();
    }
}
