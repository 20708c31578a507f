package dev.varve.optimizer.planner;

import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.bind.Binding;
import dev.varve.optimizer.bind.Use;
import dev.varve.optimizer.plan.Rewriter;
import dev.varve.optimizer.prune.Pruner;

/** How planning starts to bind a statement. */
final class Bindings {
    private Bindings() {}

    static Binding binding(PlanContext context, Pruner pruner, Use use) {
        return new Binding(context, Rewriter.cluster(pruner), use, context.collation());
    }

    /** For names and types alone. */
    static Binding describing(PlanContext context) {
        return binding(context, new Pruner(context), new Use.Shown()).withoutRows();
    }
}
