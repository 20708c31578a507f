package dev.varve.client.read;

import dev.varve.client.Failure;

/** A value that its column cannot take. The message completes "the value ...". */
public final class BadValue extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean ambiguous;

    public BadValue(String reason) {
        this(reason, false);
    }

    BadValue(String reason, boolean ambiguous) {
        super(reason, null, false, false);
        this.ambiguous = ambiguous;
    }

    /** Whether it has two readings. Such a row is not bad, so it is never skipped. */
    public boolean isAmbiguous() {
        return ambiguous;
    }

    public String describe(String column, String value) {
        return "column " + Failure.quote(column) + ": " + Failure.quote(value) + " " + getMessage();
    }
}
