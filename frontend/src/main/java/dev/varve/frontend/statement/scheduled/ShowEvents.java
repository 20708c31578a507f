package dev.varve.frontend.statement.scheduled;

import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.query.ListingHandler;
import dev.varve.frontend.statement.system.EventTables;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.Query;
import dev.varve.sql.LikePattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SHOW EVENTS [FROM database]}. */
record ShowEvents(
        @Nullable String database,
        @Nullable String like,
        @Nullable Query tail) implements ListingHandler.Listing {
    static final Syntax<ShowEvents> SYNTAX = new Syntax<>(
            ShowEvents.class,
            List.of("SHOW", "EVENTS"),
            in -> new ShowEvents(
                    in.accept("FROM") || in.accept("IN") ? in.name() : null,
                    in.accept("LIKE") ? in.string() : null,
                    in.showTail()));

    MemoryTable rows(Request request) {
        String in = request.view().databaseOr(database);
        if (!Names.isInformationSchema(in)) {
            request.view().access().require(Privilege.EVENT, new Level(in, null));
        }
        return new EventTables(request)
                .shown(each -> each.database().name().equals(in)
                        && (like == null
                                || new LikePattern(like, true)
                                        .matches(each.job().name())));
    }
}
