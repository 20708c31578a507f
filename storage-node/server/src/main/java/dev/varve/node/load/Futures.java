package dev.varve.node.load;

import dev.varve.api.VarveException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Callbacks on futures. */
final class Futures {
    private Futures() {}

    /** Calls one of two listeners, which must not throw. */
    @SuppressWarnings("FutureReturnValueIgnored") // The derived future could only repeat what a listener was told.
    static <T> void listen(CompletableFuture<T> future, Consumer<T> onValue, Consumer<VarveException> onFailure) {
        future.whenComplete((value, failure) -> {
            if (failure == null) {
                onValue.accept(value);
            } else {
                onFailure.accept(VarveException.from(failure));
            }
        });
    }

    /** Runs an action, which must not throw, however the future ends. */
    static void after(CompletableFuture<?> future, Runnable action) {
        listen(future, value -> action.run(), failure -> action.run());
    }

    /** Returns an action that runs {@code then} on its last of {@code count} calls. With a count of 0, that is now. */
    static Runnable countdown(int count, Runnable then) {
        if (count == 0) {
            then.run();
        }
        AtomicInteger left = new AtomicInteger(count);
        return () -> {
            if (left.decrementAndGet() == 0) {
                then.run();
            }
        };
    }
}
