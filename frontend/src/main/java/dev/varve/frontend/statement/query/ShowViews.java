package dev.varve.frontend.statement.query;

import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.system.ViewListing;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SHOW MATERIALIZED VIEWS}. */
public record ShowViews(
        @Nullable String database,
        @Nullable String like,
        @Nullable Query tail) implements ListingHandler.Listing {
    /** {@code SHOW CREATE MATERIALIZED VIEW}. */
    private record Definition(TableName view, @Nullable Query tail) implements ListingHandler.Listing {
        static Definition read(Words in) {
            TableName view = in.tableName();
            return new Definition(in.accept("ON") ? new TableName(in.tableName().database(), view.name()) : view, null);
        }
    }

    public static void addTo(Handlers.Builder handlers, Planner planner, Results results) {
        handlers.add(
                new Syntax<>(
                        ShowViews.class,
                        List.of("SHOW", "MATERIALIZED", "VIEWS"),
                        in -> new ShowViews(
                                in.accept("FROM") || in.accept("IN") ? in.name() : null,
                                in.accept("LIKE") ? in.string() : null,
                                in.showTail())),
                new ListingHandler<>(planner, results, (show, request) -> new ViewListing(planner, request)
                        .shown(show.database, show.like)));
        handlers.add(
                new Syntax<>(Definition.class, List.of("SHOW", "CREATE", "MATERIALIZED", "VIEW"), Definition::read),
                new ListingHandler<>(planner, results, (show, request) -> new ViewListing(planner, request)
                        .definition(show.view())));
    }
}
