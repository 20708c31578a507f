package dev.varve.frontend.statement.control;

import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.peer.Adjustments;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.SessionStatement;

/** ADMIN SET FRONTEND CONFIG. */
public record SetConfigHandler(Frontends frontends) implements ControlHandler<SessionStatement.SetConfig> {
    @Override
    public void apply(SessionStatement.SetConfig statement, Scope scope) {
        Request request = scope.committed();
        request.view().access().require(Privilege.SUPER);
        frontends.adjust(
                statement.settings().stream().map(Adjustments::ofSetting).toList(), request);
    }
}
