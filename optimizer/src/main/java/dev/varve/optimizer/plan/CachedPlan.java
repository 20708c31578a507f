package dev.varve.optimizer.plan;

import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.prune.Pruner;

/** What planning found for one text, in a form that can serve another execution. */
public sealed interface CachedPlan permits PreparedPlan, CachedPlan.Answer {
    boolean suits(PlanContext context);

    /** {@code caching} says whether nodes may keep and reuse results. */
    QueryPlan on(PlanContext context, Pruner pruner, boolean caching);

    /** The characters that it holds. */
    int length();

    /** The rows of a query that reads nothing at all. */
    record Answer(QueryPlan.Constant plan) implements CachedPlan {
        @Override
        public boolean suits(PlanContext context) {
            return true;
        }

        @Override
        public QueryPlan on(PlanContext context, Pruner pruner, boolean caching) {
            return plan;
        }

        @Override
        public int length() {
            return plan.result().rows().toString().length();
        }
    }
}
