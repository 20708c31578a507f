package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.query.Fragment;
import dev.varve.api.type.ValueText;
import dev.varve.frontend.backup.BackupSource;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Peers;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.history.Job;
import dev.varve.frontend.history.StatementText;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.frontend.protocol.WriteId;
import dev.varve.frontend.system.ShowStatement;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.LoadData;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Show;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TransactionStatement;
import dev.varve.optimizer.statement.Write;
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
    private final StatementText text;
    private final int length;
    private final Job job;
    private final String term;
    private final List<Warning> warnings;
    private final Cancellation cancellation = new Cancellation();
    private final TimeLimit timeLimit = new TimeLimit(cancellation);
    private Pins.Reader pin;

    /** A query's own pin on the older state of its transaction, which a cursor may outlive. */
    private Pins.@Nullable Reader older;

    /** The session's variables under the statement's SET_VAR hints, if it has any. */
    private @Nullable Variables hinted;

    private @Nullable String preparedIn;

    private @Nullable VarveException failure;

    Execution(Services services, Sessions sessions, Session session, String sql, List<Warning> warnings) {
        this.services = services;
        this.sessions = sessions;
        this.session = session;
        this.transactions = session.transactions();
        this.text = new StatementText(sql);
        this.length = sql.length();
        this.writeId = session.takeWriteId();
        this.warnings = warnings;
        this.term = services.catalog().pins().term();
        this.job = services.history().begin(session.state().origin(), text, cancellation::cancel);
        this.pin = services.catalog().pinCurrent();
    }

    /** Looks names up in the database that was current when the statement was prepared, if one was. */
    void use(@Nullable String database) {
        preparedIn = database;
    }

    String sql() {
        return text.shown();
    }

    @Override
    public Job job() {
        return job;
    }

    @Override
    public boolean hasLapsed() {
        return session.hasLapsed();
    }

    @Override
    public <T> T inTurn(Supplier<T> work) {
        return sessions.stalled()
                .makingRoomFor(cancellation, () -> services.queue().inTurn(job, cancellation, work));
    }

    /** Parses and runs its text, once the heap has room for that. */
    <T> T withRoom(Supplier<T> work) {
        return services.queue().withRoomFor(length, job, cancellation, work);
    }

    /** Runs a statement on a state with every commit of other frontends. One that only stops work does not wait for the catalog. */
    ClientSession.Result start(Statement statement) {
        text.parsedAs(statement);
        if (!(statement instanceof SessionStatement.Kill
                || (statement instanceof TransactionStatement control && control.rollsBack()))) {
            try {
                catchUp();
            } catch (VarveException unreachable) {
                throw writeId == null ? unreachable : Receipts.unknown(unreachable);
            }
        }
        return run(statement);
    }

    void catchUp() {
        if (services.catalog().peers().arePossible()) {
            repin();
        }
    }

    private ClientSession.Result run(Statement statement) {
        if (statement instanceof Statement.Timed timed) {
            timeLimit.set(timed.millis());
            return run(timed.query());
        } else if (statement instanceof Statement.Hinted hints) {
            return run(apply(hints));
        } else if (statement instanceof SessionStatement.Execute execute) {
            StatementContext context = committed();
            use(session.prepared().databaseOf(execute.name()));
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
        } else if (statement instanceof Statement.Backup backup) {
            return new BackupRows(backupSource(backup), cancellation, this);
        } else if (statement instanceof Write write) {
            WriteId id = transactions.isOpen() || !session.state().variables().isOn(SystemVariable.AUTOCOMMIT)
                    ? null
                    : writeId;
            if (id != null && hasLapsed()) {
                // The driver sends it again on a new connection, with its true age.
                session.disconnect();
                throw Receipts.unknown(Receipts.lapsed());
            }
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
            quietIfAsked();
        }
        return DONE;
    }

    private Statement apply(Statement.Hinted hints) {
        hinted = SetStatement.ofHints(hints.settings(), session.state(), committed());
        return hints.statement();
    }

    /** The session's state, as this statement sees it. */
    private SessionState state() {
        SessionState state =
                preparedIn == null ? session.state() : session.state().withDatabase(preparedIn);
        return hinted == null ? state : state.with(hinted, state.userVariables());
    }

    /** The columns that a statement would send. It reads no rows and begins no transaction. */
    List<ResultColumn> describe(Statement statement) {
        if (statement instanceof Statement.Timed timed) {
            return describe(timed.query());
        } else if (statement instanceof Statement.Hinted hints) {
            return describe(apply(hints));
        } else if (statement instanceof Statement.Assigning assigning) {
            List<ResultColumn> all = describe(new Statement.Select(assigning.query()));
            return all.subList(0, Math.max(0, all.size() - assigning.variables().size()));
        } else if (statement instanceof Statement.Select
                || statement instanceof Statement.Explain
                || statement instanceof Show) {
            return plan(statement, withoutBeginning(), false).columns();
        } else if (statement instanceof Statement.Backup) {
            return BackupRows.COLUMNS;
        }
        return List.of();
    }

    private ClientSession.Rows query(Statement statement) {
        timeLimit.set(TimeLimit.of(state().variables()));
        quietIfAsked();
        StatementContext context = context();
        QueryPlan plan = statement instanceof Statement.Explain explain && explain.analyze()
                ? inTurn(() -> plan(statement, context, true))
                : plan(statement, context, true);
        older = transactions.pinnedState().map(pin::on).orElse(null);
        return rows(plan);
    }

    private BackupSource backupSource(Statement.Backup backup) {
        BackupSource.authorize(committed().access());
        CatalogState pinned = transactions
                .pinnedState()
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "BACKUP must follow START TRANSACTION WITH CONSISTENT SNAPSHOT, which keeps the files"));
        if (backup.file() == null) {
            return BackupSource.ofCatalog(pinned, services.catalog().storeId());
        }
        job.beQuiet();
        return BackupSource.ofFile(backup.file(), services.cluster());
    }

    private void quietIfAsked() {
        if (state().variables().isOn(SystemVariable.LOG_OFF)) {
            job.beQuiet();
        }
    }

    private QueryPlan plan(Statement statement, StatementContext context, boolean run) {
        OptionalLong limit = state().variables().limit(SystemVariable.SELECT_LIMIT);
        if (statement instanceof Statement.Select select) {
            return run
                    ? context.engines().plan(select.query(), limit)
                    : services.planner().plan(select.query(), context, limit);
        } else if (statement instanceof Statement.Explain explain) {
            return ExplainStatement.plan(explain, context, services, run);
        }
        return new ShowStatement((Show) statement, context, services, sessions, List.copyOf(warnings)).plan(limit);
    }

    private ClientSession.Rows rows(QueryPlan plan) {
        session.opened(this);
        Supplier<ClientSession.Rows> start =
                () -> new ResultRows(plan, services.cluster(), cancellation, this, sessions.stalled());
        // System tables and health checks answer however busy the server is.
        boolean light = plan instanceof QueryPlan.Constant
                || (plan instanceof QueryPlan.OnNode onNode
                        && onNode.fragment().inputs().stream().allMatch(Fragment.ConstantRows.class::isInstance));
        return light ? start.get() : inTurn(start);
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
            Peers peers = services.catalog().peers();
            if (peers.members().size() > 1) {
                committed()
                        .warn("This changes only this frontend, which " + (peers.leads() ? "runs" : "does not run")
                                + " retention; SHOW FRONTENDS lists the others");
            }
        } else if (statement instanceof SessionStatement.Kill kill) {
            kill(textOf(kill.connectionId()), kill.queryOnly());
            cancellation.check();
        } else if (statement instanceof SessionStatement.Prepare prepare) {
            session.prepared().prepare(prepare.name(), textOf(prepare.text()), this::describe);
        } else if (statement instanceof SessionStatement.Deallocate deallocate) {
            session.prepared().deallocate(deallocate.name());
        } else if (statement instanceof SessionStatement.Flush) {
            transactions.commit(committed());
        }
    }

    private void kill(String id, boolean queryOnly) {
        if (id.matches("\\d{1,18}")) {
            sessions.kill(Long.parseLong(id), queryOnly, committed().access());
        } else if (queryOnly) {
            sessions.kill(id, committed().access());
        } else {
            throw ErrorCode.UNKNOWN_THREAD.error("Unknown thread id: " + id);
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
        return new StatementContext(services, sessions, seen, state(), cancellation, warnings);
    }

    @Override
    public void repin() {
        Pins.Reader newer = services.catalog().pin();
        pin.close();
        pin = newer;
    }

    void cancel(VarveException reason) {
        cancellation.cancel(reason);
    }

    /** Records a failure for SHOW WARNINGS, and returns it as the client should see it. */
    VarveException failed(Throwable cause) {
        VarveException error = DamagedFiles.explain(
                VarveException.from(cause),
                services.catalog().current().snapshot(),
                !term.equals(services.catalog().pins().term()));
        if (error.code() == ErrorCode.INTERNAL) {
            error = ErrorCode.INTERNAL.error(error.getMessage() + " (query " + job.id() + ")", error);
        }
        warnings.add(Warning.of(Warning.Level.ERROR, error));
        failure = error;
        return error;
    }

    /** Ends it from another thread, also if it is waiting to write to its client. */
    void disconnect(VarveException reason) {
        cancellation.cancel(reason);
        session.disconnect();
    }

    /** Notes that a result was closed before its last row. */
    void abandoned() {
        if (failure == null) {
            failure = cancellation
                    .reason()
                    .orElseGet(() -> ErrorCode.INTERRUPTED.error("The result was not read to its end"));
        }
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
        cancellation.end();
        session.ended(this);
        job.end(failure);
    }
}
