package dev.varve.jdbc;

/** The kinds of SQL literal that a value can be, as finely as a column can tell them apart. */
enum Literal {
    NULL,
    TEXT,
    /** A string of white space or nothing. */
    BLANK,
    /** The string true or false. */
    TRUTH,
    BYTES,
    INTEGER,
    DECIMAL,
    /** A number that is read as a double. */
    REAL,
    /** A number with more digits than a DECIMAL has. */
    LONG;

    String description() {
        return switch (this) {
            case NULL -> "NULL";
            case TEXT -> "a string";
            case BLANK -> "a blank string";
            case TRUTH -> "the string true or false";
            case BYTES -> "bytes";
            case INTEGER -> "an integer";
            case DECIMAL -> "a number with a fraction";
            case REAL -> "a number with an exponent";
            case LONG -> "a number of more than 38 digits";
        };
    }
}
