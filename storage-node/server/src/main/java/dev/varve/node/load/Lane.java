package dev.varve.node.load;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs tasks one at a time, in order, and holds no thread while it has none. Tasks report their own failures. */
public final class Lane implements Executor {
    private final Executor threads;

    // Guarded by this.
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private boolean draining;

    public Lane(Executor threads) {
        this.threads = threads;
    }

    @Override
    public void execute(Runnable task) {
        synchronized (this) {
            tasks.add(task);
            if (draining) {
                return;
            }
            draining = true;
        }
        threads.execute(this::drain);
    }

    private void drain() {
        for (Runnable task = take(); task != null; task = take()) {
            task.run();
        }
    }

    private synchronized @Nullable Runnable take() {
        draining = !tasks.isEmpty();
        return tasks.poll();
    }
}
