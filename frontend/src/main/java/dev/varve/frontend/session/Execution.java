package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.client.Warning;
import dev.varve.frontend.base.client.WriteId;
import dev.varve.frontend.base.history.AuditLog;
import dev.varve.frontend.base.history.AuditedText;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.base.history.StatementText;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.account.Allowance;
import dev.varve.frontend.statement.Connection;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.Scope;
import dev.varve.frontend.statement.Transactions;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.write.Receipts;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Limit;
import dev.varve.optimizer.statement.SessionStatement;
import dev.varve.optimizer.statement.Statement;
import dev.varve.optimizer.statement.TransactionStatement;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One statement, from its pin to its last row. It hands the statement to the handler of its kind. */
public final class Execution implements Scope {

    private final Executions server;
    private final Session session;
    private final Transactions transactions;

    private final @Nullable WriteId writeId;
    private final StatementText text;

    private final Operation operation;
    private final String term;
    private final List<Warning> warnings;
    private final Cancellation cancellation = new Cancellation();
    private final TimeLimit timeLimit = new TimeLimit(cancellation);
    private final TimeLimit accountsTime = new TimeLimit(cancellation);
    /** Gives back the turn of the account. */
    private Runnable turn = () -> {};

    private Pins.Reader pin;

    /** A query's own pin on the older state of its transaction, which a cursor may outlive. */
    private Pins.@Nullable Reader older;

    /** From the connection's state to the one that this statement sees. */
    private Function<SessionState, SessionState> adjustment = Function.identity();

    private @Nullable VarveException failure;
    private AuditLog.@Nullable Change audited;
    private OptionalLong found = OptionalLong.empty();

    Execution(Executions server, Session session, StatementText text, List<Warning> warnings) {
        this.server = server;
        this.session = session;
        this.transactions = session.transactions();
        this.text = text;
        this.writeId = session.takeWriteId();
        this.warnings = warnings;
        this.term = server.catalog.pins().term();
        this.operation = server.history.begin(session.state().origin(), text, cancellation::cancel);
        this.pin = server.catalog.pinCurrent();
    }

    String sql() {
        return text.shown();
    }

    @Override
    public Operation operation() {
        return operation;
    }

    @Override
    public <T> T inTurn(Supplier<T> work) {
        endTurn();
        turn = server.queue.takeAccountsTurn(allowance(), operation, cancellation);
        boolean streams = false;
        try {
            T result = server.stalled.makingRoomFor(
                    cancellation, () -> server.queue.inTurn(operation, cancellation, work));
            streams = result instanceof Result.Rows;
            return result;
        } finally {
            // A write goes on to wait for locks, whose holder may be waiting for this turn.
            if (!streams) {
                endTurn();
            }
        }
    }

    private void endTurn() {
        Runnable held = turn;
        turn = () -> {};
        held.run();
    }

    private Allowance allowance() {
        return server.catalog.current().accounts().allowanceOf(session.state().account());
    }

    /** Parses and runs its text, once the heap has room for that. */
    <T> T withRoom(int length, Supplier<T> work) {
        return server.queue.withRoomFor(length, operation, cancellation, work);
    }

    /** Runs a statement on a state with every commit of other frontends. One that only stops work does not wait for the catalog. */
    Result start(Statement statement, String sql) {
        text.parsedAs(statement, sql);
        if (!(statement instanceof SessionStatement.Kill
                || (statement instanceof TransactionStatement control && control.rollsBack()))) {
            try {
                catchUp();
            } catch (VarveException unreachable) {
                throw writeId == null ? unreachable : Receipts.unknown(unreachable);
            }
        }
        Allowance allowance = allowance();
        allowance
                .of(Limit.MAX_STATEMENT_TIME)
                .ifPresent(
                        millis -> accountsTime.set(millis, ". " + allowance.describeExcess(Limit.MAX_STATEMENT_TIME)));
        Result result = run(statement, sql);
        if (result instanceof Result.Rows rows) {
            older = transactions.pinnedState().map(pin::on).orElse(null);
            session.opened(this);
            return new OpenRows(rows, this, cancellation);
        }
        return result;
    }

    @Override
    public Result run(Statement statement, String sql) {
        if (AuditedText.isAudited(statement)) {
            audited = server.audit.begin(operation, AuditedText.of(statement, sql));
        }
        return run(statement);
    }

    @Override
    public Result run(Statement statement) {
        return server.handlers.run(statement, this);
    }

    @Override
    public List<ResultColumn> describe(Statement statement) {
        return server.handlers.describe(statement, this);
    }

    @Override
    public Connection connection() {
        return session;
    }

    @Override
    public @Nullable WriteId writeId() {
        return writeId;
    }

    @Override
    public void limitTime(long millis) {
        timeLimit.set(millis, "");
    }

    @Override
    public void adjust(UnaryOperator<SessionState> change) {
        adjustment = adjustment.andThen(change);
    }

    private SessionState state() {
        return adjustment.apply(session.state());
    }

    @Override
    public void quietIfAsked() {
        if (state().variables().isOn(SystemVariable.LOG_OFF)) {
            operation.beQuiet();
        }
    }

    void catchUp() {
        if (server.catalog.peers().arePossible()) {
            repin();
        }
    }

    @Override
    public Request request() {
        return requestOn(() -> transactions.enter(pin.state(), session.state().variables()));
    }

    @Override
    public Request withoutBeginning() {
        return requestOn(() -> transactions.view(pin.state()));
    }

    @Override
    public Request committed() {
        return requestOn(pin::state);
    }

    private Request requestOn(Supplier<CatalogState> seen) {
        return server.requests.of(seen, state(), cancellation, warnings);
    }

    @Override
    public void repin() {
        Pins.Reader newer = server.catalog.pin();
        pin.close();
        pin = newer;
    }

    void cancel(VarveException reason) {
        cancellation.cancel(reason);
    }

    /** Records a failure for SHOW WARNINGS, and returns it as the client should see it. */
    public VarveException failed(Throwable cause) {
        VarveException error = DamagedFiles.explain(
                VarveException.from(cause),
                server.catalog.current().snapshot(),
                !term.equals(server.catalog.pins().term()));
        if (error.code() == ErrorCode.INTERNAL) {
            error = ErrorCode.INTERNAL.error(error.getMessage() + " (query " + operation.id() + ")", error);
        }
        warnings.add(Warning.of(Warning.Level.ERROR, error));
        failure = error;
        return error;
    }

    /** Notes that a result was closed before its last row. Its reader may just have had enough. */
    public void abandoned() {
        if (failure == null) {
            failure = cancellation.reason().orElse(null);
        }
    }

    /** Keeps the pin, and lets the connection run other statements. */
    public void pause() {
        timeLimit.stop();
        accountsTime.stop();
        endTurn();
        session.paused(this);
    }

    public void resume() {
        session.resumed(this);
        timeLimit.restart();
        accountsTime.restart();
    }

    public void end() {
        if (older != null) {
            older.close();
        }
        pin.close();
        timeLimit.stop();
        accountsTime.stop();
        endTurn();
        cancellation.end();
        session.ended(this);
        operation.end(failure);
        if (audited != null) {
            audited.end(failure);
        }
    }

    @Override
    public void found(long rows) {
        found = OptionalLong.of(rows);
    }

    /** Notes that a result has been read to its end. */
    void sent(long rows) {
        session.setState(session.state().withFoundRows(found.orElse(rows)));
    }
}
