package dev.varve.node.load;

import dev.varve.api.load.ReceiverReport;
import dev.varve.api.type.ByteString;
import java.util.List;

/** Stores what one receiver gets for one load. Calls may block on the disk, and only {@link #interrupt} overlaps another. */
public interface RowsetWriter {
    /** Takes the rows of a {@link LoadReceiver.Batch}. */
    void append(ByteString rows);

    /** Makes all rows durable. */
    Result finish();

    /** Makes a running or later {@link #finish} fail soon. Does not block. */
    void interrupt();

    /** Deletes all that was written, before or after {@link #finish}. May be repeated. */
    void discard();

    /** The rowsets, and how many rows went into them before any key merge. */
    record Result(long rows, List<ReceiverReport.Written> rowsets) {}
}
