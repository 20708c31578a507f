package dev.varve.frontend.statement.scheduled;

import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.query.ListingHandler;
import dev.varve.frontend.statement.system.EventTables;
import dev.varve.frontend.statement.system.NamedSchedule;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code SHOW CREATE EVENT name}. */
record ShowCreateEvent(TableName event) implements ListingHandler.Listing {
    static final Syntax<ShowCreateEvent> SYNTAX = new Syntax<>(
            ShowCreateEvent.class, List.of("SHOW", "CREATE", "EVENT"), in -> new ShowCreateEvent(in.tableName()));

    @Override
    public @Nullable Query tail() {
        return null;
    }

    MemoryTable rows(Request request) {
        return new EventTables(request)
                .definition(NamedSchedule.find(event, request.view().state(), request.view())
                        .orElseThrow(() -> NamedSchedule.unknown(event)));
    }
}
