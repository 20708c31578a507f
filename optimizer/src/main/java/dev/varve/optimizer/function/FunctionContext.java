package dev.varve.optimizer.function;

import dev.varve.optimizer.PlanContext;
import java.time.ZoneId;

/** What a function may know of the statement. */
public interface FunctionContext {
    ZoneId zone();

    /** Whether the result goes into a table, where MySQL's strict mode makes division by zero an error. */
    boolean isStored();

    /** A plan that has looked at the session is not cached. */
    PlanContext session();
}
