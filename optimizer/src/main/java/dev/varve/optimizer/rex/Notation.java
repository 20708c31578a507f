package dev.varve.optimizer.rex;

/** How a literal was written, where that changes its meaning. */
public enum Notation {
    PLAIN,
    /** A prepared statement's value. Unlike a plain integer, it is no position in ORDER BY or GROUP BY. */
    PARAMETER,
    /** In hexadecimal or bits: a binary string, but a number wherever one is wanted. */
    HEXADECIMAL,
    /** A string or a number in a statement that changes rows. If it is read as a number or a time and is none, {@link StrictConversions} must see that. */
    STRICT,
    /** With COLLATE after it, or cast to BINARY, and so not giving way to a column that it meets. */
    COLLATED,
    /** TRUE or FALSE: 1 or 0, but a boolean in JSON. */
    BOOLEAN
}
