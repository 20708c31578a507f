package dev.varve.api;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.apache.arrow.memory.OutOfMemoryException;
import org.jspecify.annotations.Nullable;

/** A failure with a code and a message fit to show a client. */
public final class VarveException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    VarveException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    /** Refuses, by name, something that Varve has not built. */
    public static VarveException notSupported(String feature) {
        return ErrorCode.NOT_SUPPORTED.error("This version of Varve doesn't yet support '" + feature + "'");
    }

    public static VarveException outOfMemory(String detail, Throwable cause) {
        return ErrorCode.OUT_OF_MEMORY.error("Out of memory within the server's --memory budget: " + detail, cause);
    }

    /** Unwraps what futures wrap. Anything without a code is an internal error. */
    public static VarveException from(Throwable failure) {
        if (failure instanceof VarveException known) {
            return known;
        }
        boolean wrapper = failure instanceof CompletionException || failure instanceof ExecutionException;
        if (wrapper && failure.getCause() != null) {
            return from(failure.getCause());
        }
        // Arrow wraps its own refusal while it reads a batch.
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof OutOfMemoryError || cause instanceof OutOfMemoryException) {
                return outOfMemory(String.valueOf(cause.getMessage()), failure);
            }
        }
        return ErrorCode.INTERNAL.error("Internal error: " + failure, failure);
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
