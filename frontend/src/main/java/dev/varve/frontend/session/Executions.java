package dev.varve.frontend.session;

import dev.varve.frontend.base.client.Warning;
import dev.varve.frontend.base.history.AuditLog;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.base.history.StatementText;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.read.QueryQueue;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.Requests;
import dev.varve.frontend.statement.query.StalledResults;
import java.util.List;

/** What every statement passes through, whatever its kind. */
public final class Executions {
    final Catalog catalog;
    final History history;
    final AuditLog audit;
    final QueryQueue queue;
    final StalledResults stalled;
    final Requests requests;
    final Handlers handlers;

    public Executions(
            Catalog catalog,
            History history,
            QueryQueue queue,
            StalledResults stalled,
            Requests requests,
            Handlers handlers) {
        this.catalog = catalog;
        this.history = history;
        this.audit = history.audit();
        this.queue = queue;
        this.stalled = stalled;
        this.requests = requests;
        this.handlers = handlers;
    }

    /** Pins the newest commit and lists the statement as running, until {@link Execution#end}. */
    Execution begin(Session session, StatementText text, List<Warning> warnings) {
        return new Execution(this, session, text, warnings);
    }
}
