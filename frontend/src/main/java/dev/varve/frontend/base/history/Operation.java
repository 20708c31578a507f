package dev.varve.frontend.base.history;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.query.Work;
import dev.varve.optimizer.snapshot.AccountName;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A running statement, or a load over HTTP. Its owner describes it and ends it; any thread may look at it or cancel it. */
public final class Operation {
    public enum State {
        QUEUED,
        RUNNING,
        FINISHED,
        FAILED,
        CANCELLED
    }

    /** An INSERT is of both. */
    public enum Kind {
        STATEMENT,
        LOAD
    }

    /** {@code connectionId} is 0 outside a connection. */
    public record Origin(
            long connectionId,
            AccountName account,
            String host,
            @Nullable String database) {}

    /** What an operation that changes rows writes to. */
    public record Load(
            Type type,
            String database,
            String table,
            @Nullable String label) {
        public enum Type {
            INSERT,
            INSERT_OVERWRITE,
            CREATE_TABLE_AS,
            UPDATE_OR_DELETE,
            LOAD_DATA,
            BROKER,
            STREAM_LOAD
        }
    }

    public record Failure(ErrorCode code, String message) {}

    /**
     * An operation at one moment.
     *
     * @param took including the time in the queue
     * @param rows sent by a query, or written by a load
     * @param filtered the bad rows that a load has left out
     * @param work what the nodes did for a query that has given its last row
     */
    public record Report(
            String id,
            Origin origin,
            @Nullable StatementText statement,
            @Nullable Load load,
            State state,
            Instant start,
            Duration queued,
            Duration took,
            long rows,
            long filtered,
            @Nullable Work work,
            @Nullable Failure failure) {
        @JsonIgnore
        public boolean isRunning() {
            return state == State.RUNNING || state == State.QUEUED;
        }
    }

    private final History history;
    private final String id;
    private final Origin origin;
    private final @Nullable StatementText statement;
    private final Instant start;
    private final Consumer<VarveException> stop;

    private volatile @Nullable Load load;
    private volatile LongSupplier rows = () -> 0;
    private volatile LongSupplier filtered = () -> 0;
    private volatile @Nullable Work work;
    private volatile boolean waiting;
    private volatile Duration queued = Duration.ZERO;
    private volatile boolean quiet;

    Operation(
            History history,
            String id,
            Origin origin,
            @Nullable StatementText statement,
            Consumer<VarveException> stop) {
        this.history = history;
        this.id = id;
        this.origin = origin;
        this.statement = statement;
        this.stop = stop;
        this.start = history.now();
    }

    public String id() {
        return id;
    }

    public Origin origin() {
        return origin;
    }

    public Instant start() {
        return start;
    }

    public void loads(Load target) {
        load = target;
    }

    /** Other threads read the count too, and may see it a little behind. */
    public void countRowsWith(LongSupplier counter) {
        rows = counter;
    }

    public void countFilteredWith(LongSupplier counter) {
        filtered = counter;
    }

    public void did(Work done) {
        work = done;
    }

    /** Keeps it out of sight unless it fails or takes long. */
    public void beQuiet() {
        quiet = true;
    }

    boolean isQuiet() {
        return quiet;
    }

    /** Runs a wait for the operation's turn. */
    public void queue(Runnable wait) {
        Instant since = history.now();
        waiting = true;
        try {
            wait.run();
        } finally {
            queued = queued.plus(Duration.between(since, history.now()));
            waiting = false;
        }
    }

    public void cancel() {
        stop.accept(ErrorCode.INTERRUPTED.error("Query execution was interrupted"));
    }

    /** Only the first ending counts. */
    public void end(@Nullable VarveException error) {
        if (error == null) {
            history.ended(this, report(State.FINISHED, rows.getAsLong(), null));
        } else {
            history.ended(
                    this,
                    report(
                            error.code() == ErrorCode.INTERRUPTED ? State.CANCELLED : State.FAILED,
                            load == null ? rows.getAsLong() : 0,
                            new Failure(
                                    error.code(),
                                    statement == null ? Masks.message(error.getMessage()) : statement.shown(error))));
        }
    }

    /** Ends it without a trace. */
    public void forget() {
        history.forget(this);
    }

    Report report() {
        return report(waiting ? State.QUEUED : State.RUNNING, rows.getAsLong(), null);
    }

    private Report report(State state, long count, @Nullable Failure failure) {
        Duration took = Duration.between(start, history.now());
        return new Report(
                id,
                origin,
                statement,
                load,
                state,
                start,
                state == State.QUEUED ? took : queued,
                took,
                count,
                filtered.getAsLong(),
                work,
                failure);
    }
}
