package dev.varve.node.store;

import java.time.Duration;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttribute;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;

/**
 * Ends a call's retries once two attempts have each hung. A quick failure is cheap to try again, but a hung attempt costs a whole timeout.
 * The SDK's limit on a whole call would not do, since it also cuts off a large file that is arriving well.
 */
record Silence(Duration timeout) implements ExecutionInterceptor {
    private static final int MOST_HUNG = 2;

    private record Attempt(long startNanos, int hungBefore) {}

    private static final ExecutionAttribute<Attempt> LAST = new ExecutionAttribute<>("varve.attempt");

    @Override
    public void beforeTransmission(Context.BeforeTransmission context, ExecutionAttributes call) {
        long now = System.nanoTime();
        int hung = call.getOptionalAttribute(LAST)
                .map(last -> last.hungBefore() + (now - last.startNanos() >= timeout.toNanos() ? 1 : 0))
                .orElse(0);
        if (hung >= MOST_HUNG) {
            throw NonRetryableException.create("the store was silent for " + timeout.toSeconds() + " seconds, twice");
        }
        call.putAttribute(LAST, new Attempt(now, hung));
    }
}
