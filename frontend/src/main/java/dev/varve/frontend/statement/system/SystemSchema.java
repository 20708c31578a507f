package dev.varve.frontend.statement.system;

import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.job.Jobs;
import dev.varve.frontend.statement.Connections;
import dev.varve.frontend.statement.Forecasts;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.SystemTables;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.Planner;
import java.util.Optional;

/** Finds a table of information_schema among those about the catalog, the server, its past work and its jobs. */
public record SystemSchema(
        Planner planner,
        Settings settings,
        Catalog catalog,
        Connections connections,
        Frontends frontends,
        History history,
        Jobs jobs,
        Forecasts forecasts)
        implements SystemTables {
    @Override
    public Optional<MemoryTable> table(String name, Request request) {
        Access access = request.view().access();
        if (name.equalsIgnoreCase(JobTable.NAME)) {
            return Optional.of(JobTable.of(jobs, access, request.planning().zone()));
        }
        return new InformationSchema(request, new Views(planner, request))
                .table(name)
                .or(() -> new ServerTables(connections, frontends, request).table(name))
                .or(() -> new HistoryTables(
                                request,
                                catalog,
                                history,
                                frontends,
                                new RetentionListings(request, settings, forecasts))
                        .table(name));
    }
}
