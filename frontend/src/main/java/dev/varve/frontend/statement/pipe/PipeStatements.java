package dev.varve.frontend.statement.pipe;

import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.external.ExternalFiles;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.query.ListingHandler;
import dev.varve.frontend.statement.query.Results;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.statement.FileStatement;

/** The statements of pipes. */
public final class PipeStatements {
    private PipeStatements() {}

    public static void addTo(
            Handlers.Builder handlers, Catalog catalog, ExternalFiles files, Planner planner, Results results) {
        handlers.add(FileStatement.CreatePipe.class, new CreatePipeHandler(catalog, files));
        handlers.add(AlterPipe.SYNTAX, AlterPipe.handler(catalog));
        handlers.add(ShowPipes.SYNTAX, new ListingHandler<>(planner, results, ShowPipes::rows));
    }
}
