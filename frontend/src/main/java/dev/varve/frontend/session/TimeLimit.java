package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Cancellation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** Cancels a query that runs too long. A cursor's clock stops while it waits for the client, and starts afresh at each fetch. */
final class TimeLimit {
    private final Cancellation cancellation;
    private long millis;
    private String reason = "";
    private CompletableFuture<Void> stopped = CompletableFuture.completedFuture(null);

    TimeLimit(Cancellation cancellation) {
        this.cancellation = cancellation;
    }

    /** Starts the clock, unless a limit was set before. */
    void set(long limit, String why) {
        if (millis == 0) {
            reason = why;
            millis = limit;
            restart();
        }
    }

    void restart() {
        if (millis > 0) {
            stopped = new CompletableFuture<>();
            CompletionStage<Void> timed = stopped.orTimeout(millis, TimeUnit.MILLISECONDS);
            timed.whenComplete((done, late) -> {
                if (late != null) {
                    cancellation.cancel(ErrorCode.TIMED_OUT.error(
                            "Query execution was interrupted, maximum statement execution time exceeded" + reason));
                }
            });
        }
    }

    void stop() {
        stopped.complete(null);
    }
}
