package dev.varve.frontend.statement.routine;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.job.routine.RoutineLoads;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.query.ListingHandler;
import dev.varve.frontend.statement.query.Results;
import dev.varve.optimizer.Planner;

/** The statements of routine loads. */
public final class RoutineStatements {

    private RoutineStatements() {}

    public static void addTo(
            Handlers.Builder handlers, Catalog catalog, RoutineLoads loads, Planner planner, Results results) {
        handlers.add(CreateRoutineLoad.SYNTAX, CreateRoutineLoad.handler(catalog, loads));
        handlers.add(AlterRoutineLoad.SYNTAX, AlterRoutineLoad.handler(catalog, loads));
        handlers.add(SteerRoutineLoad.SYNTAX, SteerRoutineLoad.handler(catalog));
        handlers.add(ShowRoutineLoad.SYNTAX, new ListingHandler<>(planner, results, ShowRoutineLoad::rows));
    }
}
