package dev.varve.frontend.wire.mysql;

import dev.varve.api.VarveException;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.session.ClientSession;
import dev.varve.frontend.session.SessionFactory;
import dev.varve.sql.LikePattern;
import java.util.Iterator;
import java.util.function.BooleanSupplier;

/** Runs the commands of a client that has logged in. */
final class Commands {
    private final SessionFactory sessions;
    private final ClientSession session;
    private final Replies replies;
    private final BooleanSupplier connected;
    private final StatementCommands statements;
    private boolean allowMany;

    Commands(
            SessionFactory sessions,
            ClientSession session,
            Capabilities capabilities,
            PacketWriter out,
            BooleanSupplier connected) {
        this.sessions = sessions;
        this.session = session;
        this.connected = connected;
        replies = new Replies(out, capabilities);
        statements = new StatementCommands(session, replies, capabilities);
        allowMany = capabilities.has(Capabilities.MULTI_STATEMENTS);
    }

    void run(Request request) {
        if (request instanceof Request.Query query) {
            session.identifyNext(query.id());
            query(query.sql());
        } else if (request instanceof Request.OfStatement command) {
            statements.run(command);
        } else if (request instanceof Request.UseDatabase use) {
            useDatabase(session, use.name());
            replies.ok(session.status());
        } else if (request instanceof Request.ListFields list) {
            replies.fields(
                    session.fields(list.table()).stream()
                            .filter(column -> list.pattern().isEmpty()
                                    || new LikePattern(list.pattern(), true).matches(column.label()))
                            .toList(),
                    session.status());
        } else if (request instanceof Request.AllowManyStatements option) {
            allowMany = option.allowed();
            replies.end(session.status(), false);
        } else if (request == Request.Plain.PING) {
            replies.ok(session.status());
        } else if (request == Request.Plain.STATISTICS) {
            replies.text(sessions.statistics());
        } else if (request == Request.Plain.RESET) {
            statements.closeAll();
            session.reset();
            replies.ok(session.status());
        } else if (request != Request.Plain.UNANSWERED) {
            throw new IllegalArgumentException(request + " is not a command");
        }
    }

    /** Closes the cursors and prepared statements, but not the session. */
    void close() {
        statements.closeAll();
    }

    /** An error ends the chain of results, as does the client's leaving. */
    private void query(String sql) {
        Iterator<Result> results = session.execute(sql, allowMany);
        if (!results.hasNext()) {
            replies.ok(session.status());
        }
        while (results.hasNext() && connected.getAsBoolean()) {
            Result result = results.next();
            if (result instanceof Result.Done done) {
                replies.done(done, session.status(), results.hasNext());
            } else {
                stream((Result.Rows) result);
                replies.end(session.status(), results.hasNext());
            }
        }
    }

    private void stream(Result.Rows rows) {
        try (Cursor cursor = new Cursor(rows)) {
            replies.columns(cursor.columns(), session.status());
            cursor.send(Long.MAX_VALUE, replies.textRows());
        }
    }

    /** Clients of Doris and StarRocks may put the name of the catalog before that of the database. */
    static void useDatabase(ClientSession session, String name) {
        try {
            session.useDatabase(name);
        } catch (VarveException unknown) {
            String bare = name.replaceFirst("(?i)^(?:internal|default_catalog)\\.", "");
            if (bare.equals(name)) {
                throw unknown;
            }
            session.useDatabase(bare);
        }
    }
}
