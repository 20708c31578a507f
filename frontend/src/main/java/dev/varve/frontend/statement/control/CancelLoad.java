package dev.varve.frontend.statement.control;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Words;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.peer.Frontends;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.statement.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code CANCEL LOAD [FROM database] WHERE LABEL = 'label'}, which stops a running load as KILL QUERY does. */
public record CancelLoad(@Nullable String database, String label) implements Command {
    public static final Syntax<CancelLoad> SYNTAX =
            new Syntax<>(CancelLoad.class, List.of("CANCEL", "LOAD"), CancelLoad::read);

    private static CancelLoad read(Words in) {
        String database = in.accept("FROM") ? in.name() : null;
        if (!in.accept("WHERE", "LABEL", "=")) {
            throw VarveException.notSupported("CANCEL LOAD other than WHERE LABEL = '...'");
        }
        return new CancelLoad(database, in.string());
    }

    public static ControlHandler<CancelLoad> handler(Frontends frontends) {
        return (statement, scope) -> {
            Request request = scope.committed();
            String database = request.view().databaseOr(statement.database);
            boolean stopped = frontends
                    .operations(Operation.Kind.LOAD, request)
                    .map(Frontends.On::item)
                    .filter(report -> report.isRunning()
                            && report.load() != null
                            && report.load().database().equals(database)
                            && statement.label.equals(report.load().label()))
                    .anyMatch(report -> frontends.killOperation(report.id(), request) == Frontends.Killed.DONE);
            if (!stopped) {
                throw ErrorCode.INVALID.error("No load of yours with the label '" + statement.label + "' is running");
            }
        };
    }
}
