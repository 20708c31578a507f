package dev.varve.frontend.job.user;

import java.time.Duration;

/** Does the work of one running {@link UserJob}, on a thread of its own. After a failure it is closed, and a new one starts from the stored progress. */
public interface Worker extends AutoCloseable {
    /**
     * One round. Returns how long to wait before the next. A failure that is the user's to mend pauses the job, and any other is tried again.
     * A wait inside it must end at its shift's cancellation.
     */
    Duration step();

    @Override
    default void close() {}
}
