package dev.varve.node.load;

import dev.varve.api.load.LoadReceiver;
import dev.varve.api.load.ReceiverReport;
import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Timer;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One thread and simulated time. Tasks and messages take random times, and messages are repeated and lost. */
final class SimulatedNetwork implements Scheduler {
    private record Event(long millis, long number, Runnable task) {}

    private final Random random;
    private final NavigableSet<Event> events =
            new TreeSet<>(Comparator.comparingLong(Event::millis).thenComparingLong(Event::number));
    private long now;
    private long scheduled;

    SimulatedNetwork(Random random) {
        this.random = random;
    }

    @Override
    public void execute(Runnable task) {
        schedule(Duration.ofMillis(random.nextInt(5)), task);
    }

    @Override
    public Timer schedule(Duration delay, Runnable task) {
        Event event = new Event(now + delay.toMillis(), scheduled++, task);
        events.add(event);
        return () -> events.remove(event);
    }

    void runUntilQuiet() {
        for (Event event = events.pollFirst(); event != null; event = events.pollFirst()) {
            now = event.millis();
            event.task().run();
        }
    }

    /** A call whose request and reply each travel. */
    <T> CompletableFuture<T> call(Supplier<CompletableFuture<T>> handler) {
        CompletableFuture<T> reply = new CompletableFuture<>();
        carry(() -> Futures.listen(
                handler.get(),
                value -> carry(() -> reply.complete(value)),
                failure -> carry(() -> reply.completeExceptionally(failure))));
        return reply;
    }

    /** A node that never answers while it is not {@code alive}. */
    LoadReceiver reach(LoadReceiver node, BooleanSupplier alive) {
        return new LoadReceiver() {
            @Override
            public CompletableFuture<Void> open(Open message) {
                return ifAlive(() -> node.open(message));
            }

            @Override
            public CompletableFuture<Void> write(Batch message) {
                return ifAlive(() -> node.write(message));
            }

            @Override
            public CompletableFuture<ReceiverReport> close(Close message) {
                return ifAlive(() -> node.close(message));
            }

            private <T> CompletableFuture<T> ifAlive(Supplier<CompletableFuture<T>> handler) {
                return call(() -> alive.getAsBoolean() ? handler.get() : new CompletableFuture<>());
            }
        };
    }

    private void carry(Runnable delivery) {
        int fate = random.nextInt(10);
        int copies = fate == 0 ? 0 : fate == 1 ? 2 : 1;
        for (int copy = 0; copy < copies; copy++) {
            schedule(Duration.ofMillis(random.nextInt(random.nextInt(8) == 0 ? 5000 : 50)), delivery);
        }
    }
}
