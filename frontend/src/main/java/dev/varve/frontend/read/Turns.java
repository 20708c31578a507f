package dev.varve.frontend.read;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.Futures;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.base.history.Operation;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Lets work through in the order of its arrival, while the weights of what runs stay within a capacity. Work that is
 * heavier than the capacity runs alone.
 */
final class Turns {
    private record Turn(long weight, CompletableFuture<Void> granted) {}

    private final Settings settings;
    private final LongSupplier capacity;
    private final Supplier<String> limit;

    // Guarded by this.
    private final Set<Turn> waiting = new LinkedHashSet<>();
    private long running;

    /** {@code limit} names what work waits for. */
    Turns(Settings settings, LongSupplier capacity, Supplier<String> limit) {
        this.settings = settings;
        this.capacity = capacity;
        this.limit = limit;
    }

    synchronized long running() {
        return running;
    }

    synchronized int queued() {
        return waiting.size();
    }

    <T> T run(long weight, Operation operation, Cancellation cancellation, Supplier<T> work) {
        Runnable leave = take(weight, queued -> {}, operation, cancellation);
        try {
            return work.get();
        } finally {
            leave.run();
        }
    }

    /**
     * Waits for a turn, and returns what gives it back, once.
     *
     * @param checkQueue throws to refuse a place in the queue, by its number
     */
    Runnable take(long weight, IntConsumer checkQueue, Operation operation, Cancellation cancellation) {
        Turn turn = enter(weight, checkQueue);
        try {
            if (!turn.granted().isDone()) {
                operation.queue(() -> await(turn.granted(), cancellation));
            }
            return () -> leave(turn);
        } catch (RuntimeException | Error failure) {
            leave(turn);
            throw failure;
        }
    }

    private synchronized Turn enter(long weight, IntConsumer checkQueue) {
        if (!waiting.isEmpty() || !fits(weight)) {
            checkQueue.accept(waiting.size() + 1);
        }
        Turn turn = new Turn(weight, new CompletableFuture<>());
        waiting.add(turn);
        admit();
        if (!turn.granted().isDone() && waiting.size() > settings.get(Setting.MAX_QUEUED_QUERIES)) {
            waiting.remove(turn);
            throw ErrorCode.OUT_OF_RESOURCES.error("Too many queries: " + settings.describe(Setting.MAX_QUEUED_QUERIES)
                    + " are already waiting for " + limit.get());
        }
        return turn;
    }

    private void await(CompletableFuture<Void> granted, Cancellation cancellation) {
        CompletableFuture<Object> ended =
                CompletableFuture.anyOf(granted, cancellation.signal().toCompletableFuture());
        Futures.get(ended.completeOnTimeout(false, settings.get(Setting.QUEUE_SECONDS), TimeUnit.SECONDS));
        if (!granted.isDone()) {
            throw ErrorCode.TIMED_OUT.error(
                    "The query waited " + settings.describe(Setting.QUEUE_SECONDS) + " for " + limit.get());
        }
    }

    private synchronized void leave(Turn turn) {
        if (!waiting.remove(turn)) {
            running -= turn.weight();
        }
        admit();
    }

    synchronized void admit() {
        while (!waiting.isEmpty()) {
            Turn next = waiting.iterator().next();
            if (!fits(next.weight())) {
                return;
            }
            waiting.remove(next);
            running += next.weight();
            next.granted().complete(null);
        }
    }

    private boolean fits(long weight) {
        return running == 0 || running + weight <= capacity.getAsLong();
    }
}
