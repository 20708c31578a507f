package dev.varve.frontend.session;

import dev.varve.api.type.Value;
import dev.varve.frontend.catalog.CatalogState;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;

/** An account that has proved itself for one request, outside any connection. */
public final class Caller {
    private final Services services;
    private final Sessions sessions;
    private final SessionState state;

    Caller(Services services, Sessions sessions, SessionState state) {
        this.services = services;
        this.sessions = sessions;
        this.state = state;
    }

    /** On the newest state, whose files are not pinned. */
    public StatementContext context() {
        return context(services.catalog().current(), null, new Cancellation());
    }

    public StatementContext context(CatalogState seen, @Nullable String zone, Cancellation cancellation) {
        Variables variables = zone == null
                ? state.variables()
                : state.variables()
                        .with(
                                SystemVariable.TIME_ZONE,
                                SystemVariable.named(SystemVariable.TIME_ZONE).accept(Value.of(zone), warning -> {}));
        return new StatementContext(
                services,
                sessions,
                () -> seen,
                state.with(variables, state.userVariables()),
                cancellation,
                new ArrayList<>());
    }
}
