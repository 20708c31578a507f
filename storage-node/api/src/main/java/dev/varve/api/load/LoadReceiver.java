package dev.varve.api.load;

import dev.varve.api.type.ByteString;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The receiving end of a sink's channel. No call blocks. A message may be repeated or overtaken: a repeat changes
 * nothing and gets the first answer.
 */
public interface LoadReceiver {
    /** The init open, which makes the node an anchor, or an incremental one. */
    record Open(LoadSpec load, int instance, boolean init, List<Long> routeIds) {}

    /**
     * Rows for opened routes.
     *
     * @param number counts the batches of this channel from 0
     * @param rows an Arrow IPC stream: the table's columns, then each row's route id and its place in the load's order
     */
    record Batch(String loadId, int instance, long number, ByteString rows) {}

    record Close(String loadId, int instance) {}

    CompletableFuture<Void> open(Open message);

    CompletableFuture<Void> write(Batch message);

    /** Answers when the node has finished the load. */
    CompletableFuture<ReceiverReport> close(Close message);
}
