package dev.varve.frontend.session;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.cluster.Cluster;
import dev.varve.frontend.config.Settings;
import dev.varve.frontend.history.History;
import dev.varve.frontend.load.Loads;
import dev.varve.optimizer.Planner;
import java.time.Clock;
import org.apache.arrow.memory.BufferAllocator;

/** The parts of a frontend that statements use. */
public record Services(
        Catalog catalog,
        Cluster cluster,
        Settings settings,
        Planner planner,
        Loads loads,
        History history,
        QueryQueue queue,
        Clock clock,
        BufferAllocator allocator) {}
