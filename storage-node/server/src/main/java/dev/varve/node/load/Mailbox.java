package dev.varve.node.load;

import dev.varve.api.VarveException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The single thread of control of one sink instance. Every step and every reply runs on its lane, so the instance's state
 * needs no lock. The first failure ends the instance: after it, no step runs and no message is sent again.
 */
final class Mailbox {
    private static final Duration FIRST_RESEND = Duration.ofSeconds(1);
    private static final Duration LONGEST_RESEND = Duration.ofSeconds(8);

    private final Scheduler scheduler;
    private final Lane lane;
    private final Consumer<VarveException> onFailure;
    private boolean ended;

    /** {@code threads} may run a step on the thread that posts it: no step waits, and none is posted under a lock. */
    Mailbox(Scheduler scheduler, Executor threads, Consumer<VarveException> onFailure) {
        this.scheduler = scheduler;
        this.onFailure = onFailure;
        lane = new Lane(threads);
    }

    /** Runs a step, from any thread. */
    void post(Runnable step) {
        lane.execute(() -> {
            if (ended) {
                return;
            }
            try {
                step.run();
            } catch (RuntimeException | Error failure) {
                ended = true;
                onFailure.accept(VarveException.from(failure));
            }
        });
    }

    /** Fails the instance, from any thread. */
    void fail(Throwable failure) {
        post(() -> {
            throw VarveException.from(failure);
        });
    }

    /** Ends the instance without a failure. Only a step may call it. */
    void end() {
        ended = true;
    }

    /** Goes on when a future has its value. */
    <T> void await(CompletableFuture<T> future, Consumer<T> then) {
        Futures.listen(future, value -> post(() -> then.accept(value)), this::fail);
    }

    /** Sends a message, again and again while no answer comes, and goes on with the first answer. */
    <T> void call(Supplier<CompletableFuture<T>> message, Consumer<T> then) {
        new Call<>(message, then).send(FIRST_RESEND);
    }

    private final class Call<T> {
        private final Supplier<CompletableFuture<T>> message;
        private final Consumer<T> then;
        private Scheduler.@Nullable Timer resend;
        private boolean answered;

        Call(Supplier<CompletableFuture<T>> message, Consumer<T> then) {
            this.message = message;
            this.then = then;
        }

        void send(Duration patience) {
            if (answered) {
                return;
            }
            CompletableFuture<T> reply = message.get();
            if (!reply.isDone()) {
                Duration longer = Collections.min(List.of(patience.multipliedBy(2), LONGEST_RESEND));
                resend = scheduler.schedule(patience, () -> post(() -> send(longer)));
            }
            Futures.listen(
                    reply,
                    value -> answer(() -> then.accept(value)),
                    failure -> answer(() -> {
                        throw failure;
                    }));
        }

        private void answer(Runnable step) {
            post(() -> {
                if (!answered) {
                    answered = true;
                    if (resend != null) {
                        resend.cancel();
                    }
                    step.run();
                }
            });
        }
    }
}
