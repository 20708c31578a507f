package dev.varve.frontend.statement.scheduled;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.control.ControlHandler;
import dev.varve.frontend.statement.system.NamedSchedule;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.statement.Command;
import java.util.List;

/** MySQL's DROP EVENT. */
record DropEvent(boolean ifExists, TableName event) implements Command {
    static final Syntax<DropEvent> SYNTAX = new Syntax<>(
            DropEvent.class, List.of("DROP", "EVENT"), in -> new DropEvent(in.accept("IF", "EXISTS"), in.tableName()));

    static ControlHandler<DropEvent> handler(Catalog catalog) {
        return (statement, scope) -> {
            Request request = scope.beforeDefinition();
            catalog.change(editor -> NamedSchedule.find(statement.event, editor.state(), request.view())
                    .ifPresentOrElse(found -> editor.jobs().delete(found.job().id()), () -> request.warnings()
                            .failUnless(
                                    statement.ifExists,
                                    statement.ifExists
                                            ? ErrorCode.NO_EVENT_TO_DROP.error(
                                                    "Event " + statement.event.name() + " does not exist")
                                            : NamedSchedule.unknown(statement.event))));
        };
    }
}
