package dev.varve.node.scan;

import dev.varve.api.ErrorCode;
import dev.varve.api.query.ResultStream;
import dev.varve.api.query.Work;
import dev.varve.node.engine.Contention;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** A fragment that starts again if other work takes its memory before its first batch. */
public final class RepeatedStream implements ResultStream {
    private final Contention contention;
    private final Contention.Kind kind;
    private final Supplier<ResultStream> streams;
    private volatile ResultStream current;
    private volatile boolean cancelled;
    private boolean started;

    public RepeatedStream(Contention contention, Contention.Kind kind, Supplier<ResultStream> streams) {
        this.contention = contention;
        this.kind = kind;
        this.streams = streams;
        current = streams.get();
    }

    @Override
    public @Nullable VectorSchemaRoot next() {
        return started
                ? current.next()
                : contention.run(kind, this::checkNotCancelled, this::start).orElse(null);
    }

    private Optional<VectorSchemaRoot> start() {
        if (started) {
            current = streams.get();
        }
        started = true;
        try {
            checkNotCancelled();
            return Optional.ofNullable(current.next());
        } catch (RuntimeException failure) {
            current.close();
            throw failure;
        }
    }

    private void checkNotCancelled() {
        if (cancelled) {
            throw ErrorCode.INTERRUPTED.error("Query execution was interrupted");
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
        current.cancel();
    }

    @Override
    public Work work() {
        return current.work();
    }

    @Override
    public void close() {
        current.close();
    }
}
