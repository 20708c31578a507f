package dev.varve.frontend.statement;

import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.client.WriteId;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Statement;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A running statement's hold on the catalog and on its connection. */
public interface Scope {
    /** For a statement that reads or writes tables. With autocommit off, its first look at one begins a transaction. */
    Request request();

    /** Sees what an open transaction sees, but begins none. */
    Request withoutBeginning();

    /** What is committed, whatever transaction is open. */
    Request committed();

    /** For a statement that changes a definition. As in MySQL, it first commits the open transaction. */
    default Request beforeDefinition() {
        connection().transactions().beforeDefinition(committed());
        repin();
        return committed();
    }

    /** Moves on to the newest commit. Requests taken before are no longer pinned. */
    void repin();

    Connection connection();

    /** The statement's entry in the list of running work. */
    Operation operation();

    /** Keeps the statement out of that list if {@code sql_log_off} asks for it. */
    void quietIfAsked();

    /** The name under which a driver may send this statement again. */
    @Nullable
    WriteId writeId();

    /** Does work when the queue of queries lets it. Calls must not nest. It may be tried again after running out of memory. */
    <T> T inTurn(Supplier<T> work);

    /** Starts the statement's clock, unless a limit was set before. Zero is no limit. */
    void limitTime(long millis);

    /** Changes the connection's state as this statement alone sees it. */
    void adjust(UnaryOperator<SessionState> change);

    /** Gives FOUND_ROWS() another number than that of the rows which this statement sends. */
    void found(long rows);

    /** Runs a statement that this one holds, as a part of it. */
    Result run(Statement inner);

    /** Runs one that has a text of its own, such as a prepared one. */
    Result run(Statement inner, String sql);

    List<ResultColumn> describe(Statement inner);
}
