package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Collation;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.catalog.access.Access;
import dev.varve.frontend.catalog.account.Level;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.catalog.userjob.UserJob;
import dev.varve.frontend.job.scheduled.ScheduledWorker;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.statement.state.Variables;
import dev.varve.optimizer.statement.Privilege;

/** Gives each run of scheduled SQL a session. It does not count as a client's connection, but its statements are listed as any others are. */
public record JobConnector(Sessions sessions) implements ScheduledWorker.Connector {
    @Override
    public long run(ScheduledSql.Body body, UserJob.Owner owner, String database, Cancellation cancellation) {
        SessionState start = sessions.globals.stateOf(owner).withDatabase(database);
        Access access = sessions.executions
                .requests
                .view(sessions.catalog::current, start)
                .access();
        if (access.accounts().find(owner.account()).isEmpty()) {
            throw ErrorCode.UNKNOWN_DEFINER.error(
                    "The user specified as a definer (" + owner.account() + ") does not exist");
        }
        access.require(Privilege.EVENT, new Level(database, null));
        Variables variables = start.variables()
                .with("sql_mode", Value.of(body.sqlMode()))
                .with(SystemVariable.AUTOCOMMIT, Value.of(1))
                .withConnection(Collation.named(body.collation()));
        try (Session session = new Session(sessions, start.with(variables, start.userVariables()), () -> {})) {
            session.cancelWith(cancellation);
            long rows = 0;
            for (String statement : body.statements()) {
                cancellation.check();
                rows += finish(session.execute(statement, false).next());
            }
            if (session.status().inTransaction()) {
                throw ErrorCode.INVALID.error(
                        "The statements left a transaction open, which was rolled back; end them with COMMIT");
            }
            return rows;
        }
    }

    private static long finish(Result result) {
        if (result instanceof Result.Rows rows) {
            try (rows) {
                while (rows.nextInPlace() != null) {
                    // Nobody reads them, but a query may fail late, or set variables.
                }
            }
        }
        return result instanceof Result.Done done ? done.affectedRows() : 0;
    }
}
