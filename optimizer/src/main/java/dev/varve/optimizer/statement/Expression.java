package dev.varve.optimizer.statement;

import dev.varve.api.type.Value;

/** A parsed scalar expression. */
public interface Expression {
    /** A literal, possibly signed. The rows of a large INSERT are only these, and never reach the planner. */
    record Literal(Value value) implements Expression {}

    /** The keyword DEFAULT, in VALUES or SET. */
    record Default() implements Expression {}

    /** Anything else. Only the planner can see inside it. */
    interface Computed extends Expression {}
}
