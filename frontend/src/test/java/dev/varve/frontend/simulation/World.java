package dev.varve.frontend.simulation;

import dev.varve.api.ErrorCode;
import dev.varve.node.load.Scheduler;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.Timer;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * One thread, simulated time and an unreliable network, all driven by one seed. Place 0 is the frontend, which never dies;
 * the others are nodes. Nothing of a dead node ever runs again.
 */
final class World {
    static final int FRONTEND = 0;

    private record Event(long micros, long order, int place, Runnable task) {}

    private record OpenCall(int to, Runnable fail) {}

    final Random random;
    private final NavigableSet<Event> events =
            new TreeSet<>(Comparator.comparingLong(Event::micros).thenComparingLong(Event::order));
    private final Set<Integer> dead = new HashSet<>();
    private final List<OpenCall> calls = new ArrayList<>();
    private final double lossRate;
    private final double repeatRate;
    private long now;
    private long created;

    World(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        lossRate = random.nextInt(3) * 0.1;
        repeatRate = random.nextInt(3) * 0.15;
    }

    /** Runs until nothing is left to do. Returns a digest of what ran and when. */
    long run() {
        long digest = 0;
        while (!events.isEmpty()) {
            Event event = events.pollFirst();
            if (!dead.contains(event.place())) {
                now = event.micros();
                digest = digest * 31 + now + event.place();
                event.task().run();
            }
        }
        return digest;
    }

    Duration elapsed() {
        return Duration.of(now, ChronoUnit.MICROS);
    }

    /** From a microsecond to two seconds, spread evenly over the orders of magnitude. */
    long anyDelay() {
        return 1L + random.nextInt(1 << random.nextInt(22));
    }

    Scheduler.Timer after(long micros, int place, Runnable task) {
        Event event = new Event(now + micros, created++, place, task);
        events.add(event);
        return () -> events.remove(event);
    }

    Scheduler scheduler(int node) {
        return new Scheduler() {
            @Override
            public void execute(Runnable task) {
                after(random.nextInt(200), node, task);
            }

            @Override
            public Timer schedule(Duration delay, Runnable task) {
                return after(delay.toMillis() * 1000, node, task);
            }
        };
    }

    boolean isDead(int node) {
        return dead.contains(node);
    }

    /** Calls to the node fail once their callers notice. */
    void kill(int node) {
        dead.add(node);
        calls.stream().filter(call -> call.to() == node).forEach(call -> call.fail()
                .run());
    }

    /** A call on a connection: it is delayed, but arrives once, and is answered unless the callee dies. */
    <T> CompletableFuture<T> call(int from, int to, long delay, Supplier<CompletableFuture<T>> handler) {
        CompletableFuture<T> reply = expectReply(from, to);
        after(delay, to, () -> answer(handler, from, reply, 0));
        return reply;
    }

    /** A message that may be delayed, overtaken, repeated or lost, as may its reply. */
    <T> CompletableFuture<T> send(int from, int to, Supplier<CompletableFuture<T>> handler) {
        CompletableFuture<T> reply = expectReply(from, to);
        do {
            if (random.nextDouble() >= lossRate) {
                after(anyDelay(), to, () -> answer(handler, from, reply, lossRate));
            }
        } while (random.nextDouble() < repeatRate);
        return reply;
    }

    private <T> CompletableFuture<T> expectReply(int from, int to) {
        CompletableFuture<T> reply = new CompletableFuture<>();
        OpenCall call = new OpenCall(
                to,
                () -> after(
                        anyDelay(),
                        from,
                        () -> reply.completeExceptionally(
                                ErrorCode.STORAGE_FAILURE.error("Storage node " + to + " is gone"))));
        calls.add(call);
        if (dead.contains(to)) {
            call.fail().run();
        }
        return reply;
    }

    private <T> void answer(
            Supplier<CompletableFuture<T>> handler, int caller, CompletableFuture<T> reply, double replyLossRate) {
        CompletionStage<T> handled = handler.get();
        handled.whenComplete((value, failure) -> {
            if (random.nextDouble() >= replyLossRate) {
                after(
                        anyDelay(),
                        caller,
                        failure == null ? () -> reply.complete(value) : () -> reply.completeExceptionally(failure));
            }
        });
    }
}
