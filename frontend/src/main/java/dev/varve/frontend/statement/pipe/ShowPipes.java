package dev.varve.frontend.statement.pipe;

import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.query.ListingHandler;
import dev.varve.frontend.statement.system.PipeTables;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.statement.Query;
import dev.varve.sql.LikePattern;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SHOW PIPES [FROM database]}. */
record ShowPipes(
        @Nullable String database,
        @Nullable String like,
        @Nullable Query tail) implements ListingHandler.Listing {
    static final Syntax<ShowPipes> SYNTAX = new Syntax<>(
            ShowPipes.class,
            List.of("SHOW", "PIPES"),
            in -> new ShowPipes(
                    in.accept("FROM") ? in.name() : null, in.accept("LIKE") ? in.string() : null, in.showTail()));

    MemoryTable rows(Request request) {
        String in = request.view().databaseOr(database);
        request.view().access().requireSight(in);
        request.view().snapshot().database(in);
        return new PipeTables(request)
                .shown(each -> each.database().equals(in)
                        && (like == null
                                || new LikePattern(like, true)
                                        .matches(each.job().name())));
    }
}
