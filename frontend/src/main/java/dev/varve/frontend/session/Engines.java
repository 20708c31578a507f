package dev.varve.frontend.session;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.config.Setting;
import dev.varve.frontend.export.Spark;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.SparkPlan;
import dev.varve.optimizer.statement.Query;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses between the nodes and Spark for one statement's query. */
public record Engines(Services services, StatementContext context) {
    private static final long MEBIBYTE = 1 << 20;

    /** Failures that the nodes may not have. Their decimals have a little more room. */
    private static final Set<ErrorCode> SPARKS_OWN =
            Set.of(ErrorCode.STORAGE_FAILURE, ErrorCode.NOT_SUPPORTED, ErrorCode.VALUE_OUT_OF_RANGE);

    /** A plan for the nodes. If Spark has a part in it, that has been run. */
    public QueryPlan plan(Query query, OptionalLong defaultLimit) {
        Optional<SparkPlan> onSpark =
                forSpark(query, defaultLimit).filter(plan -> !plan.parts().isEmpty());
        if (onSpark.isPresent()) {
            try {
                return spark().run(onSpark.get(), services, context.cancellation());
            } catch (VarveException failure) {
                if (isSetTo("spark") || !SPARKS_OWN.contains(failure.code())) {
                    throw failure;
                }
                context.warn(failure.code().error("The query ran on the nodes instead. " + failure.getMessage()));
            }
        }
        return services.planner().plan(query, context, defaultLimit);
    }

    /** The first lines of EXPLAIN; none on a server that has no Spark. */
    List<String> explain(Query query) {
        Optional<SparkPlan> plan = forSpark(query, OptionalLong.empty());
        return services.cluster().spark().isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of("Engine: "
                                        + (plan.filter(found -> !found.parts().isEmpty())
                                                        .isPresent()
                                                ? "spark"
                                                : "local")),
                                plan.stream().flatMap(found -> found.explanation().stream()))
                        .toList();
    }

    private Optional<SparkPlan> forSpark(Query query, OptionalLong defaultLimit) {
        if (isSetTo("local") || (isSetTo("auto") && services.cluster().spark().isEmpty())) {
            return Optional.empty();
        }
        Optional<SparkPlan> plan = services.planner()
                .planForSpark(
                        query,
                        context,
                        defaultLimit,
                        new SparkPlan.Policy(
                                isSetTo("spark"), services.settings().get(Setting.SPARK_ABOVE_MEGABYTES) * MEBIBYTE));
        plan.ifPresent(wanted -> spark());
        return plan;
    }

    private Spark spark() {
        return services.cluster()
                .spark()
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "The variable engine is 'spark', but the server was started without --spark"));
    }

    private boolean isSetTo(String engine) {
        return context.variables(false).text(SystemVariable.ENGINE).equals(engine);
    }
}
