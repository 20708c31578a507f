package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.frontend.cluster.Futures;
import dev.varve.frontend.config.Setting;
import dev.varve.frontend.config.Settings;
import dev.varve.frontend.history.Job;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Limits how many statements compute at once. The others wait in the order of their arrival.
 *
 * <p>A turn covers only work that needs nothing from a client or a lock: a query until its first rows, which is after
 * its joins are built and its sorts are done, and a write until its rows are written. So no client that stops reading,
 * and no open transaction, can keep a turn.
 */
public final class QueryQueue {
    private final Settings settings;

    // Guarded by this.
    private final Set<CompletableFuture<Void>> waiting = new LinkedHashSet<>();
    private int running;

    public QueryQueue(Settings settings) {
        this.settings = settings;
        settings.onChange(Setting.MAX_RUNNING_QUERIES, this::admit);
    }

    public synchronized int running() {
        return running;
    }

    public synchronized int queued() {
        return waiting.size();
    }

    <T> T inTurn(Job job, Cancellation cancellation, Supplier<T> work) {
        CompletableFuture<Void> turn = enter();
        try {
            if (!turn.isDone()) {
                job.queue(() -> await(turn, cancellation));
            }
            return work.get();
        } finally {
            leave(turn);
        }
    }

    private synchronized CompletableFuture<Void> enter() {
        if (running >= settings.get(Setting.MAX_RUNNING_QUERIES)
                && waiting.size() >= settings.get(Setting.MAX_QUEUED_QUERIES)) {
            throw ErrorCode.OUT_OF_RESOURCES.error("Too many queries: " + describe(Setting.MAX_RUNNING_QUERIES)
                    + " are running, and " + describe(Setting.MAX_QUEUED_QUERIES) + " are waiting");
        }
        CompletableFuture<Void> turn = new CompletableFuture<>();
        waiting.add(turn);
        admit();
        return turn;
    }

    private void await(CompletableFuture<Void> turn, Cancellation cancellation) {
        CompletableFuture<Object> ended =
                CompletableFuture.anyOf(turn, cancellation.signal().toCompletableFuture());
        Futures.get(ended.completeOnTimeout(false, settings.get(Setting.QUEUE_SECONDS), TimeUnit.SECONDS));
        if (!turn.isDone()) {
            throw ErrorCode.TIMED_OUT.error("The query waited for " + describe(Setting.QUEUE_SECONDS) + " while "
                    + describe(Setting.MAX_RUNNING_QUERIES) + " were running");
        }
    }

    private synchronized void leave(CompletableFuture<Void> turn) {
        if (!waiting.remove(turn)) {
            running--;
            admit();
        }
    }

    private synchronized void admit() {
        for (Iterator<CompletableFuture<Void>> next = waiting.iterator();
                next.hasNext() && running < settings.get(Setting.MAX_RUNNING_QUERIES); ) {
            running++;
            next.next().complete(null);
            next.remove();
        }
    }

    private String describe(Setting limit) {
        return limit.key() + " (" + settings.get(limit) + ")";
    }
}
