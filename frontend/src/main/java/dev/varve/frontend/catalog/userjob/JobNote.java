package dev.varve.frontend.catalog.userjob;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.ByteString;
import dev.varve.optimizer.snapshot.AccountName;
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

    /**
     * One run of scheduled SQL. The note is stored before its first statement, and again with its outcome.
     *
     * @param at when it ended, or was found to be cut off; until then, when it began
     * @param account whose privileges it had
     * @param rows how many its statements changed
     */
    record Run(
            Instant at,
            Instant due,
            Instant began,
            AccountName account,
            State state,
            long rows,
            int errorNumber,
            String error)
            implements JobNote {
        /** For each job. */
        public static final int MOST_KEPT = 100;

        /** The catalog stores these names. */
        public enum State {
            RUNNING,
            SUCCEEDED,
            FAILED,
            CUT_OFF
        }

        public Run succeeded(Instant now, long changed) {
            return new Run(now, due, began, account, State.SUCCEEDED, changed, 0, "");
        }

        public Run failed(Instant now, VarveException cause) {
            return new Run(
                    now,
                    due,
                    began,
                    account,
                    cause.code() == ErrorCode.INTERRUPTED ? State.CUT_OFF : State.FAILED,
                    0,
                    cause.code().number(),
                    UserJob.Status.reasonOf(cause));
        }
    }
}
