package dev.varve.optimizer.rex;

/** How a literal was written, where that changes its meaning. */
public enum Notation {
    PLAIN,
    /** In hexadecimal or bits: a binary string, but a number wherever one is wanted. */
    HEXADECIMAL,
    /** TRUE or FALSE: 1 or 0, but a boolean in JSON. */
    BOOLEAN
}
