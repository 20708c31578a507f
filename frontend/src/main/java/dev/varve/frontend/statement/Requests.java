package dev.varve.frontend.statement;

import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.client.Warning;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.read.Engines;
import dev.varve.frontend.statement.state.Globals;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.Planner;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** Makes the {@link Request} of each statement. */
public final class Requests {
    final Catalog catalog;
    final Planner planner;
    final Cluster cluster;
    final Engines engines;
    final Globals globals;
    final SystemTables systemTables;
    private final Clock clock;

    public Requests(
            Catalog catalog,
            Planner planner,
            Cluster cluster,
            Engines engines,
            Globals globals,
            SystemTables systemTables,
            Clock clock) {
        this.catalog = catalog;
        this.planner = planner;
        this.cluster = cluster;
        this.engines = engines;
        this.globals = globals;
        this.systemTables = systemTables;
        this.clock = clock;
    }

    /** {@code seen} is asked once, when the statement first looks at the catalog. */
    public Request of(
            Supplier<CatalogState> seen, SessionState session, Cancellation cancellation, List<Warning> warnings) {
        return new Request(
                this,
                view(seen, session),
                session,
                clock.instant(),
                cancellation,
                new Warnings(warnings, session.variables().isOn("sql_notes")));
    }

    /** The account's privileges are those of the newest commit, whatever state it sees. */
    public CatalogView view(Supplier<CatalogState> seen, SessionState session) {
        return new CatalogView(
                seen,
                session.database(),
                new Access(
                        catalog.current().accounts(),
                        session.account(),
                        session.user() + "@" + session.host(),
                        session.roles()),
                session.temporaryTables());
    }

    /** For work that no connection asked for, in the server's time zone. */
    public Planning background(CatalogState state) {
        return asServer(() -> state, clock.instant(), new Cancellation());
    }

    /** The same, for work that changes rows. */
    public WriteContext backgroundWriting(CatalogState state) {
        return ofServer(() -> state, clock.instant(), new Cancellation()).writing();
    }

    /** For a job, which has the privileges that its owner has now. */
    public WriteContext writingAs(UserJob.Owner owner, String database, CatalogState state, Cancellation cancellation) {
        SessionState session = globals.stateOf(owner).withDatabase(database);
        return new Request(this, view(() -> state, session), session, clock.instant(), cancellation, Warnings.unread())
                .writing();
    }

    Planning asServer(Supplier<CatalogState> seen, Instant now, Cancellation cancellation) {
        return ofServer(seen, now, cancellation).planning();
    }

    private Request ofServer(Supplier<CatalogState> seen, Instant now, Cancellation cancellation) {
        SessionState server = globals.internalState();
        return new Request(this, view(seen, server), server, now, cancellation, Warnings.unread());
    }
}
