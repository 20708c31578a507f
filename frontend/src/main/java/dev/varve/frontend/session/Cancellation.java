package dev.varve.frontend.session;

import dev.varve.api.VarveException;
import dev.varve.frontend.cluster.Futures;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Stops one statement, from any thread. The first reason wins. */
public final class Cancellation {
    private final CompletableFuture<Void> signal = new CompletableFuture<>();

    public void cancel(VarveException reason) {
        signal.completeExceptionally(reason);
    }

    Optional<VarveException> reason() {
        return signal.handle((never, reason) -> Optional.of(VarveException.from(reason)))
                .getNow(Optional.empty());
    }

    /** Fails with the reason, if there is one. */
    public void check() {
        if (signal.isCompletedExceptionally()) {
            Futures.get(signal);
        }
    }

    /** Fails when the statement is cancelled, and otherwise never completes. */
    public CompletionStage<Void> signal() {
        return signal;
    }
}
