package dev.varve.frontend.statement;

import dev.varve.api.type.Collation;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.catalog.Past;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.read.Queries;
import dev.varve.frontend.read.ScanLimit;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.statement.state.Variables;
import dev.varve.frontend.write.rows.WriteContext;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.VersionClause;
import java.time.Instant;

/**
 * What one statement was asked under: a view of the catalog, a moment and its connection's state, none of which change while it
 * runs. A handler takes from it the parts that its helpers need. It gives no way to change anything.
 */
public final class Request {
    private final Requests server;
    private final CatalogView view;
    private final SessionState session;
    private final Cancellation cancellation;
    private final Warnings warnings;
    private final SessionPlanning planning;

    Request(
            Requests server,
            CatalogView view,
            SessionState session,
            Instant now,
            Cancellation cancellation,
            Warnings warnings) {
        this.server = server;
        this.view = view;
        this.session = session;
        this.cancellation = cancellation;
        this.warnings = warnings;
        this.planning = new SessionPlanning(server, this, session, now);
    }

    public CatalogView view() {
        return view;
    }

    public Variables variables() {
        return session.variables();
    }

    public Cancellation cancellation() {
        return cancellation;
    }

    public Warnings warnings() {
        return warnings;
    }

    /** Also the statement's moment and time zone. */
    public Planning planning() {
        return planning;
    }

    /** For a job that this statement defines. */
    public UserJob.Owner asOwner() {
        return new UserJob.Owner(
                session.account(),
                variables().text(SystemVariable.TIME_ZONE),
                variables().dialect());
    }

    public Past.Found past(Table table, VersionClause version) {
        return planning.find(table, version);
    }

    public Queries queries() {
        return new Queries(
                server.engines,
                planning,
                variables().engine(),
                new ScanLimit(view.access().allowance()),
                cancellation,
                warnings);
    }

    public WriteContext writing() {
        return new WriteContext(view, queries(), variables().writeOptions(), other -> with(other)
                .queries());
    }

    /** The same statement, on another view. */
    public Request with(CatalogView other) {
        return new Request(server, other, session, planning.now(), cancellation, warnings);
    }

    /** The same statement, on a connection whose literals have another collation. */
    public Request with(Collation literals) {
        return new Request(server, view, session.withCollation(literals), planning.now(), cancellation, warnings);
    }

    /** The same state, as the server's own work would plan on it at some time. */
    Planning asServerAt(Instant time) {
        cancellation.check();
        return server.asServer(view::state, time, cancellation);
    }

    /** The same statement, on a connection in another time zone. */
    public Request inZone(String timeZone) {
        return new Request(
                server,
                view,
                session.with(
                        session.variables()
                                .with(
                                        SystemVariable.TIME_ZONE,
                                        SystemVariable.named(SystemVariable.TIME_ZONE)
                                                .accept(Value.of(timeZone), warning -> {})),
                        session.userVariables()),
                planning.now(),
                cancellation,
                warnings);
    }
}
