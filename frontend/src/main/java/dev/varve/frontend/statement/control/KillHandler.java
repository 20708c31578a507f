package dev.varve.frontend.statement.control;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.optimizer.statement.SessionStatement;

/** KILL of a connection, of its running statement, or of a query by its id, on whichever frontend it is. */
public record KillHandler(Frontends frontends) implements ControlHandler<SessionStatement.Kill> {
    private static final int LONGEST_ID = 64;

    @Override
    public void apply(SessionStatement.Kill statement, Scope scope) {
        String id = scope.withoutBeginning().queries().textOf(statement.connectionId());
        Request request = scope.committed();
        boolean isQuery = statement.queryOnly() && !id.matches("\\d{1,18}");
        Frontends.Killed killed = Frontends.Killed.UNKNOWN;
        if (id.matches("\\d{1,18}")) {
            killed = frontends.killConnection(Long.parseLong(id), statement.queryOnly(), request);
        } else if (isQuery && id.length() <= LONGEST_ID) {
            killed = frontends.killOperation(id, request);
        }
        String kind = isQuery ? "query" : "thread";
        if (killed == Frontends.Killed.UNKNOWN) {
            throw ErrorCode.UNKNOWN_THREAD.error("Unknown " + kind + " id: " + id);
        } else if (killed == Frontends.Killed.NOT_OWNER) {
            throw ErrorCode.NOT_OWNER.error("You are not owner of " + kind + " " + id);
        }
        request.cancellation().check();
    }
}
