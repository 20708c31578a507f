package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.frontend.protocol.WriteId;
import dev.varve.frontend.system.ShowStatement;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.AccountStatement;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.LoadData;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TransactionStatement;
import dev.varve.optimizer.statement.Write;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One statement, from its pin to its last row. It hands the statement to the code for its kind. */
final class Execution implements StatementScope {
    private static final ClientSession.Done DONE = new ClientSession.Done(0, "");

    private final Services services;
    private final Sessions sessions;
    private final Session session;
    private final Transactions transactions;

    private final @Nullable WriteId writeId;
    private final Instant since;
    private final List<Warning> warnings;
    private final Cancellation cancellation = new Cancellation();
    private final TimeLimit timeLimit = new TimeLimit(cancellation);
    private Pins.Reader pin;

    /** A query's own pin on the older state of its transaction, which a cursor may outlive. */
    private Pins.@Nullable Reader older;

    private volatile String sql;

    Execution(Services services, Sessions sessions, Session session, String sql, List<Warning> warnings) {
        this.services = services;
        this.sessions = sessions;
        this.session = session;
        this.transactions = session.transactions();
        this.sql = sql;
        this.writeId = session.takeWriteId();
        this.warnings = warnings;
        this.since = services.clock().instant();
        this.pin = services.catalog().pin();
    }

    String sql() {
        return sql;
    }

    Instant since() {
        return since;
    }

    ClientSession.Result run(Statement statement) {
        if (statement instanceof Statement.Timed timed) {
            timeLimit.set(timed.millis());
            return run(timed.query());
        } else if (statement instanceof SessionStatement.Execute execute) {
            StatementContext context = committed();
            return run(session.prepared()
                    .bind(
                            execute.name(),
                            execute.variables().stream()
                                    .map(name -> context.userVariable(name).value())
                                    .toList()));
        } else if (statement instanceof Statement.Assigning assigning) {
            return assign(assigning);
        } else if (statement instanceof Statement.Select
                || statement instanceof Statement.Explain
                || statement instanceof Show) {
            return query(statement);
        } else if (statement instanceof Write write) {
            WriteId id = transactions.isOpen() || !session.state().variables().isOn(SystemVariable.AUTOCOMMIT)
                    ? null
                    : writeId;
            WriteStatements writes = new WriteStatements(services, transactions, this, session.files(), id);
            Runnable hurry = write instanceof LoadData ? session::disconnect : () -> {};
            return id == null
                    ? writes.run(write)
                    : sessions.receipts().once(id, cancellation, hurry, () -> writes.run(write));
        } else if (statement instanceof TransactionStatement control) {
            if (control.rollsBack() || control instanceof TransactionStatement.RollbackTo) {
                session.cancelCursorsOfTransaction();
            }
            transactions.run(control, this);
        } else if (statement instanceof Ddl ddl) {
            return define(ddl);
        } else if (statement instanceof SessionStatement control) {
            control(control);
        }
        return DONE;
    }

    /** The columns that a statement would send. It reads no rows and begins no transaction. */
    List<ResultColumn> describe(Statement statement) {
        if (statement instanceof Statement.Timed timed) {
            return describe(timed.query());
        } else if (statement instanceof Statement.Assigning assigning) {
            List<ResultColumn> all = describe(new Statement.Select(assigning.query()));
            return all.subList(0, Math.max(0, all.size() - assigning.variables().size()));
        } else if (statement instanceof Statement.Select
                || statement instanceof Statement.Explain
                || statement instanceof Show) {
            return plan(statement, withoutBeginning(), false).columns();
        }
        return List.of();
    }

    private ClientSession.Rows query(Statement statement) {
        timeLimit.set(TimeLimit.of(session.state().variables()));
        QueryPlan plan = plan(statement, context(), true);
        older = transactions.pinnedState().map(pin::on).orElse(null);
        return rows(plan);
    }

    private QueryPlan plan(Statement statement, StatementContext context, boolean run) {
        OptionalLong limit = session.state().variables().limit(SystemVariable.SELECT_LIMIT);
        if (statement instanceof Statement.Select select) {
            return services.planner().plan(select.query(), context, limit);
        } else if (statement instanceof Statement.Explain explain) {
            return ExplainStatement.plan(explain, context, services, run);
        }
        return new ShowStatement((Show) statement, context, services, sessions, List.copyOf(warnings)).plan(limit);
    }

    private ClientSession.Rows rows(QueryPlan plan) {
        session.opened(this);
        return new ResultRows(plan, services.cluster(), cancellation, this);
    }

    private ClientSession.Result assign(Statement.Assigning statement) {
        AssigningRows rows = new AssigningRows(
                query(new Statement.Select(statement.query())),
                statement.variables(),
                (name, value) -> session.setState(session.state().withUserVariable(name, value)));
        if (!statement.into()) {
            return rows;
        }
        try (rows) {
            if (rows.into()) {
                return new ClientSession.Done(1, "");
            }
        }
        warnings.add(Warning.of(
                Warning.Level.WARNING, ErrorCode.NO_DATA.error("No data - zero rows fetched, selected, or processed")));
        return DONE;
    }

    private ClientSession.Result define(Ddl ddl) {
        if (ddl instanceof AccountStatement) {
            sql = "<a statement about accounts>";
        }
        long affected = DdlStatements.run(ddl, services, sessions, transactions, this);
        if (ddl instanceof Ddl.DropDatabase drop
                && drop.name().equals(session.state().database())) {
            session.setState(session.state().withDatabase(null));
        }
        return new ClientSession.Done(affected, "");
    }

    private void control(SessionStatement statement) {
        if (statement instanceof SessionStatement.SetVariables set) {
            set(set);
        } else if (statement instanceof SessionStatement.SetNextTransaction next) {
            transactions.setNext(
                    before -> {
                        SessionState state =
                                session.state().with(before, session.state().userVariables());
                        return new SetStatement(next.characteristics(), state, committed())
                                .applyTo(state)
                                .variables();
                    },
                    session.state().variables());
        } else if (statement instanceof SessionStatement.Use use) {
            session.useDatabase(use.database());
        } else if (statement instanceof SessionStatement.SetConfig config) {
            committed().access().require(Privilege.SUPER);
            services.settings().set(config.settings());
        } else if (statement instanceof SessionStatement.Kill kill) {
            String id = textOf(kill.connectionId());
            if (!id.matches("\\d{1,18}")) {
                throw ErrorCode.UNKNOWN_THREAD.error("Unknown thread id: " + id);
            }
            sessions.kill(Long.parseLong(id), kill.queryOnly(), committed().access());
            cancellation.check();
        } else if (statement instanceof SessionStatement.Prepare prepare) {
            session.prepared().prepare(prepare.name(), textOf(prepare.text()), this::describe);
        } else if (statement instanceof SessionStatement.Deallocate deallocate) {
            session.prepared().deallocate(deallocate.name());
        } else if (statement instanceof SessionStatement.Flush) {
            transactions.commit(committed());
        }
    }

    private void set(SessionStatement.SetVariables set) {
        SessionState state = session.state();
        SetStatement changes = new SetStatement(set, state, withoutBeginning());
        SessionState next = changes.applyTo(state);
        if (next.variables().isOn(SystemVariable.AUTOCOMMIT)
                && !state.variables().isOn(SystemVariable.AUTOCOMMIT)) {
            transactions.commit(committed());
        }
        changes.globalChanges().forEach(sessions::setGlobal);
        session.setState(next);
    }

    private String textOf(Expression expression) {
        return ValueText.of(
                expression instanceof Expression.Literal literal
                        ? literal.value()
                        : withoutBeginning()
                                .valuesOf(List.of(expression))
                                .get(0)
                                .value());
    }

    @Override
    public StatementContext context() {
        return contextOf(() -> transactions.enter(pin.state(), session.state().variables()));
    }

    /** Sees what an open transaction sees, but begins none. */
    private StatementContext withoutBeginning() {
        return contextOf(() -> transactions.view(pin.state()));
    }

    @Override
    public StatementContext committed() {
        return contextOf(pin::state);
    }

    private StatementContext contextOf(Supplier<CatalogState> seen) {
        return new StatementContext(services, sessions, seen, session.state(), cancellation, warnings);
    }

    @Override
    public void repin() {
        pin.close();
        pin = services.catalog().pin();
    }

    void cancel(VarveException reason) {
        cancellation.cancel(reason);
    }

    /** Records a failure for SHOW WARNINGS, and returns it as the client should see it. */
    VarveException failed(Throwable failure) {
        VarveException error = DamagedFiles.explain(
                VarveException.from(failure), services.catalog().current().snapshot());
        warnings.add(Warning.of(Warning.Level.ERROR, error));
        return error;
    }

    /** Keeps the pin, and lets the connection run other statements. */
    void pause() {
        timeLimit.stop();
        session.paused(this);
    }

    void resume() {
        session.resumed(this);
        timeLimit.restart();
    }

    void end() {
        if (older != null) {
            older.close();
        }
        pin.close();
        timeLimit.stop();
        session.ended(this);
    }
}
