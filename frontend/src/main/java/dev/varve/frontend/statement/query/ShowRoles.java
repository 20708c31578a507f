package dev.varve.frontend.statement.query;

import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.system.PrivilegeTables;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.statement.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SHOW ROLES}, as Doris and StarRocks have it. */
public record ShowRoles(@Nullable Query tail) implements ListingHandler.Listing {
    public static void addTo(Handlers.Builder handlers, Planner planner, Results results) {
        handlers.add(
                new Syntax<>(ShowRoles.class, List.of("SHOW", "ROLES"), in -> new ShowRoles(in.showTail())),
                new ListingHandler<>(planner, results, (show, request) -> new PrivilegeTables(
                                request.view().access())
                        .roles()));
    }
}
