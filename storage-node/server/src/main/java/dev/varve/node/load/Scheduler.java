package dev.varve.node.load;

import java.time.Duration;
import java.util.concurrent.Executor;

/** Where the load protocol gets its threads and its time. Tasks may run in any order. */
public interface Scheduler extends Executor {
    Timer schedule(Duration delay, Runnable task);

    /** A task that waits for its time. */
    interface Timer {
        /** The task may still run, if its time has come. */
        void cancel();
    }
}
