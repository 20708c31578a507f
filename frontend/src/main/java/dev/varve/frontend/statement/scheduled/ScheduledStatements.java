package dev.varve.frontend.statement.scheduled;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.query.ListingHandler;
import dev.varve.frontend.statement.query.Results;
import dev.varve.optimizer.Planner;

/** The statements of scheduled SQL. */
public final class ScheduledStatements {
    private ScheduledStatements() {}

    public static void addTo(Handlers.Builder handlers, Catalog catalog, Planner planner, Results results) {
        Definitions definitions = new Definitions(catalog, new Times(planner), new Bodies(handlers.parser(planner)));
        handlers.add(DefineEvent.SYNTAX, DefineEvent.handler(definitions));
        handlers.add(CreateJob.SYNTAX, CreateJob.handler(definitions));
        handlers.add(SubmitTask.SYNTAX, SubmitTask.handler(definitions, results));
        handlers.add(DropEvent.SYNTAX, DropEvent.handler(catalog));
        handlers.add(SteerJob.SYNTAX, SteerJob.handler(catalog));
        handlers.add(ShowEvents.SYNTAX, new ListingHandler<>(planner, results, ShowEvents::rows));
        handlers.add(ShowCreateEvent.SYNTAX, new ListingHandler<>(planner, results, ShowCreateEvent::rows));
    }
}
