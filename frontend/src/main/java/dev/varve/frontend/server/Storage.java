package dev.varve.frontend.server;

import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Journal;
import dev.varve.frontend.external.ExternalFiles;
import dev.varve.frontend.job.storage.Compactor;
import dev.varve.frontend.read.Engines;
import dev.varve.frontend.read.QueryQueue;
import dev.varve.frontend.write.Carrier;
import dev.varve.frontend.write.Commits;
import dev.varve.frontend.write.Loads;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.frontend.write.WriteGroups;
import dev.varve.frontend.write.bulk.BulkLoads;
import dev.varve.frontend.write.rows.Conversions;
import dev.varve.frontend.write.rows.RowWriters;
import dev.varve.optimizer.Planner;
import java.time.Clock;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The parts below statements: the catalog, the nodes, and the ways to read and write rows. Only the wiring sees them together. */
final class Storage {
    final Planner planner;
    final Clock clock;
    final Settings settings = new Settings();
    final BufferAllocator allocator = new RootAllocator();
    final History history;
    final Catalog catalog;
    final Cluster cluster;
    final Engines engines;
    final ExternalFiles external;
    final QueryQueue queue;
    final Compactor compactor;
    final Loads loads;
    final Commits commits;
    final WriteGroups groups;
    final RowWriters writers;
    final BulkLoads files;
    final NamedLoads namedLoads;

    Storage(Journal journal, Planner planner, Clock clock) {
        this.planner = planner;
        this.clock = clock;
        history = new History(clock, settings, journal.peers().slot());
        catalog = new Catalog(journal, clock);
        queue = new QueryQueue(settings, account -> catalog.current().accounts().allowanceOf(account));
        cluster = new Cluster(clock);
        external = new ExternalFiles(planner, settings, cluster, catalog.pins(), allocator);
        engines = new Engines(planner, cluster, catalog.pins(), settings, allocator, external);
        compactor = new Compactor(catalog, cluster, clock, history);
        loads = new Loads(catalog, cluster, settings, planner, clock, allocator);
        Conversions conversions = new Conversions(catalog, loads, engines, clock);
        commits = new Commits(
                catalog, cluster, settings, clock, planner, loads, compactor, new Carrier(loads, conversions));
        groups = new WriteGroups(loads, commits, settings);
        writers = new RowWriters(catalog, cluster, planner, loads, commits, conversions, allocator);
        files = new BulkLoads(catalog, planner, loads, commits, allocator);
        namedLoads = new NamedLoads(catalog, loads, commits, history, clock);
    }
}
