package dev.varve.optimizer.statement;

/** UPDATE or DELETE. Only the planner can see inside it. */
public non-sealed interface Change extends Write {
    /** Whether it has a WHERE or a LIMIT. */
    boolean isRestricted();
}
