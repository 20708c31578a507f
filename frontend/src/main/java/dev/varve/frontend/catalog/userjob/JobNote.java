package dev.varve.frontend.catalog.userjob;

import dev.varve.api.type.ByteString;
import java.time.Instant;

/** Something that a job keeps for people to read. It is stored in the commit that it tells of. */
public sealed interface JobNote {
    Instant at();

    /**
     * A message of which a routine load could not load some or all rows.
     *
     * @param start the message, or its first {@link #LONGEST} bytes
     */
    record BadMessage(Instant at, int partition, long offset, int errorNumber, String cause, ByteString start)
            implements JobNote {
        public static final int LONGEST = 16 << 10;
        /** For each job. */
        public static final int MOST_KEPT = 1000;
    }

    /**
     * What a pipe last did with a file.
     *
     * @param began when the attempt did
     * @param error empty if this version's rows were loaded
     * @param wasLoaded whether the rows of any version were
     */
    record PipeFile(
            Instant at,
            String url,
            String version,
            long size,
            Instant modified,
            Instant began,
            String error,
            boolean wasLoaded)
            implements JobNote {}
}
