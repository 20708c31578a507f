package dev.varve.frontend.statement.control;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Words;
import dev.varve.frontend.base.history.History;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.statement.Command;
import dev.varve.optimizer.statement.Privilege;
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

    public static ControlHandler<CancelLoad> handler(History history) {
        return (statement, scope) -> {
            CatalogView view = scope.committed().view();
            String database = view.databaseOr(statement.database);
            history.loads()
                    .filter(report -> report.load() != null
                            && report.load().database().equals(database)
                            && statement.label.equals(report.load().label()))
                    .filter(report ->
                            report.origin().account().equals(view.access().name())
                                    || view.access().has(Privilege.SUPER))
                    .flatMap(report -> history.running(report.id()).stream())
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.INVALID.error(
                            "No load of yours with the label '" + statement.label + "' is running on this frontend"))
                    .cancel();
        };
    }
}
