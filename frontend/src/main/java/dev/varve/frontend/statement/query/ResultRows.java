package dev.varve.frontend.statement.query;

import dev.varve.api.ErrorCode;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.account.Allowance;
import dev.varve.frontend.read.Engines;
import dev.varve.frontend.read.FragmentRows;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.ResultColumn;
import dev.varve.optimizer.statement.Limit;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A query's result on its way to the client. */
public final class ResultRows implements Result.Rows {
    private final List<ResultColumn> columns;
    private final Iterator<List<Value>> inMemory;
    private final @Nullable FragmentRows onNode;
    private final Runnable disconnect;
    private final Cancellation cancellation;
    private final StalledResults stalled;
    private final Allowance allowance;
    private final long mostRows;
    private final CompletableFuture<Void> freed = new CompletableFuture<>();

    private long count;

    ResultRows(
            QueryPlan plan,
            Engines engines,
            Cancellation cancellation,
            Runnable disconnect,
            StalledResults stalled,
            Operation operation,
            Allowance allowance) {
        this.allowance = allowance;
        this.mostRows = allowance.of(Limit.MAX_RESULT_ROWS).orElse(Long.MAX_VALUE);
        this.columns = plan.columns();
        if (plan instanceof QueryPlan.Constant constant) {
            this.inMemory = constant.result().rows().iterator();
            this.onNode = null;
        } else {
            this.inMemory = Collections.emptyIterator();
            this.onNode = engines.start(plan, cancellation);
            onNode.reportTo(operation::did);
        }
        this.disconnect = disconnect;
        this.cancellation = cancellation;
        this.stalled = stalled;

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
        List<Value> row = onNode != null ? onNode.nextInPlace() : inMemory.hasNext() ? inMemory.next() : null;
        if (row != null && count == mostRows) {
            throw allowance.exceeded(Limit.MAX_RESULT_ROWS);
        }
        count += row == null ? 0 : 1;
        return row;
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
        cancellation.cancel(ErrorCode.OUT_OF_MEMORY.error(
                "The client stopped reading while other queries needed the memory that its result held"));
        disconnect.run();
        return freed;
    }

    @Override
    public void close() {
        try {
            if (onNode != null) {
                onNode.close();
            }
        } finally {
            stalled.closed(this);
            freed.complete(null);
        }
    }
}
