package dev.varve.frontend.statement.control;

import dev.varve.frontend.catalog.Adjustment;
import dev.varve.frontend.statement.Connection;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.peer.Adjustments;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.frontend.statement.state.Globals;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.optimizer.statement.SessionStatement;
import java.util.ArrayList;
import java.util.List;

/** SET, which changes all its variables or none. */
public record SetHandler(Globals globals, Frontends frontends)
        implements ControlHandler<SessionStatement.SetVariables> {
    @Override
    public void apply(SessionStatement.SetVariables statement, Scope scope) {
        Connection connection = scope.connection();
        SessionState state = connection.state();
        SetStatement changes = new SetStatement(statement, state, scope.withoutBeginning());
        SessionState next = changes.applyTo(state);
        if (next.variables().isOn(SystemVariable.AUTOCOMMIT)
                && !state.variables().isOn(SystemVariable.AUTOCOMMIT)) {
            connection.transactions().commit(scope.committed());
        }
        List<Adjustment> running = new ArrayList<>();
        changes.globalChanges().forEach((name, value) -> {
            if (Globals.isStored(name)) {
                globals.set(name, value);
            } else {
                running.add(Adjustments.ofVariable(name, value));
            }
        });
        if (!running.isEmpty()) {
            frontends.adjust(running, scope.committed());
        }
        connection.setState(next);
    }
}
