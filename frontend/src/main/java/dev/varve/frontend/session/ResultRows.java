package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Value;
import dev.varve.frontend.cluster.Cluster;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A query's result on its way to the client. Closing it ends the statement. */
final class ResultRows implements ClientSession.Rows {
    private final List<ResultColumn> columns;
    private final Iterator<List<Value>> inMemory;
    private final @Nullable FragmentRows onNode;
    private final Execution execution;
    private final Cancellation cancellation;
    private final StalledResults stalled;
    private final CompletableFuture<Void> freed = new CompletableFuture<>();

    private boolean paused;
    private boolean closed;
    private boolean exhausted;
    private long count;

    ResultRows(
            QueryPlan plan, Cluster cluster, Cancellation cancellation, Execution execution, StalledResults stalled) {
        this.columns = plan.columns();
        if (plan instanceof QueryPlan.Constant constant) {
            this.inMemory = constant.result().rows().iterator();
            this.onNode = null;
        } else {
            this.inMemory = Collections.emptyIterator();
            this.onNode = FragmentRows.start(cluster, plan, cancellation);
        }
        this.execution = execution;
        this.cancellation = cancellation;
        this.stalled = stalled;
        execution.job().countRowsWith(this::count);
        if (onNode != null) {
            stalled.opened(this);
        }
    }

    @Override
    public List<ResultColumn> columns() {
        return columns;
    }

    @Override
    public @Nullable List<Value> next() {
        List<Value> row = nextInPlace();
        return row == null ? null : List.copyOf(row);
    }

    @Override
    public @Nullable List<Value> nextInPlace() {
        if (paused) {
            paused = false;
            execution.resume();
        }
        try {
            cancellation.check();
            List<Value> row = onNode != null ? onNode.nextInPlace() : inMemory.hasNext() ? inMemory.next() : null;
            if (row == null) {
                exhausted = true;
            } else {
                count++;
            }
            return row;
        } catch (RuntimeException failure) {
            throw execution.failed(failure);
        }
    }

    /** Another thread may see it a little behind. */
    long count() {
        return count;
    }

    /** Whether the client, and not the engine, is why no row has gone out since there were this many. */
    boolean isStalledAt(long earlier) {
        return count == earlier && onNode != null && !onNode.isFetching();
    }

    /** Completes when the engine's buffers are free. */
    CompletableFuture<Void> drop() {
        execution.disconnect(ErrorCode.OUT_OF_MEMORY.error(
                "The client stopped reading while other queries needed the memory that its result held"));
        return freed;
    }

    @Override
    public void pause() {
        paused = true;
        execution.pause();
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (!exhausted) {
            execution.abandoned();
        }
        try {
            if (onNode != null) {
                onNode.close();
            }
        } finally {
            stalled.closed(this);
            freed.complete(null);
            execution.end();
        }
    }
}
