package dev.varve.frontend.statement.control;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.statement.Handler;
import dev.varve.frontend.statement.PreparedStatements;
import dev.varve.frontend.statement.Scope;
import dev.varve.optimizer.statement.SessionStatement;

/** EXECUTE, which looks names up in the database that was current at the PREPARE. */
public record ExecuteHandler() implements Handler<SessionStatement.Execute> {
    @Override
    public Result run(SessionStatement.Execute statement, Scope scope) {
        PreparedStatements prepared = scope.connection().prepared();
        String database = prepared.databaseOf(statement.name());
        if (database != null) {
            scope.adjust(state -> state.withDatabase(database));
        }
        Planning variables = scope.committed().planning();
        return scope.run(
                prepared.bind(
                        statement.name(),
                        statement.variables().stream()
                                .map(name -> variables.userVariable(name).value())
                                .toList()),
                prepared.textOf(statement.name()));
    }
}
