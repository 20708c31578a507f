package dev.varve.frontend.session;

import dev.varve.frontend.history.Job;
import java.util.function.Supplier;

/** A running statement's hold on the catalog. */
interface StatementScope {
    /** For a statement that reads or writes tables. With autocommit off, it begins a transaction. */
    StatementContext context();

    /** What is committed, whatever transaction is open. */
    StatementContext committed();

    /** Moves on to the newest commit. Contexts taken before are no longer pinned. */
    void repin();

    Job job();

    /** See {@link Session#hasLapsed}. */
    boolean hasLapsed();

    /** Does work when the {@link QueryQueue} lets it. Calls must not nest. It may be tried again after running out of memory. */
    <T> T inTurn(Supplier<T> work);
}
