package dev.varve.frontend.session;

import dev.varve.api.type.Value;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.client.Result;
import dev.varve.optimizer.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result on its way to the client. Closing it ends its statement. */
final class OpenRows implements Result.Rows {
    private final Result.Rows rows;
    private final Execution execution;
    private final Cancellation cancellation;
    private boolean paused;
    private boolean exhausted;
    private boolean closed;
    private long count;

    OpenRows(Result.Rows rows, Execution execution, Cancellation cancellation) {
        this.rows = rows;
        this.execution = execution;
        this.cancellation = cancellation;
        execution.operation().countRowsWith(() -> count);
    }

    @Override
    public List<ResultColumn> columns() {
        return rows.columns();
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
            List<Value> row = rows.nextInPlace();
            if (row == null) {
                exhausted = true;
                execution.sent(count);
            } else {
                count++;
            }
            return row;
        } catch (RuntimeException failure) {
            throw execution.failed(failure);
        }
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
            rows.close();
        } finally {
            execution.end();
        }
    }
}
