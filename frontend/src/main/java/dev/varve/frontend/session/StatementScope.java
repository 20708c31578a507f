package dev.varve.frontend.session;

/** A running statement's hold on the catalog. */
interface StatementScope {
    /** For a statement that reads or writes tables. With autocommit off, it begins a transaction. */
    StatementContext context();

    /** What is committed, whatever transaction is open. */
    StatementContext committed();

    /** Moves on to the newest commit. Contexts taken before are no longer pinned. */
    void repin();
}
