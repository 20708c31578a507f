package dev.varve.client.importing;

import dev.varve.client.Failure;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;

/** Tells the failures that time may mend from those that need a person. */
final class Setbacks {
    /** Conflicts, timeouts, shortages and shutdowns, of either server. */
    private static final Set<Integer> PASSING = Set.of(1030, 1040, 1041, 1053, 1180, 1205, 1213, 1317, 1927, 4031);

    private Setbacks() {}

    static boolean mayPass(Throwable failure) {
        Throwable cause = failure instanceof Failure ? failure.getCause() : failure;
        return cause instanceof SQLException sql
                ? Failure.isLostConnection(sql) || PASSING.contains(sql.getErrorCode())
                : failure instanceof IOException;
    }
}
