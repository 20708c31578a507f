package dev.varve.frontend.read;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.query.Fragment;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.Cancellation;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.Planning;
import dev.varve.optimizer.FileTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.SparkPlan;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.Query;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/** Runs queries: on the storage nodes, and in part on Spark where a server has one. */
public final class Engines {
    /** Where a statement wants its queries to run. */
    public enum Choice {
        AUTO,
        LOCAL,
        SPARK
    }

    /** Gives the rows of files outside the store as tables. */
    public interface Outside {
        FileTable table(FileCall call, boolean withRows, Queries asker);
    }

    private static final long MEBIBYTE = 1 << 20;

    /** Failures that the nodes may not have. Their decimals have a little more room. */
    private static final Set<ErrorCode> SPARKS_OWN =
            Set.of(ErrorCode.STORAGE_FAILURE, ErrorCode.NOT_SUPPORTED, ErrorCode.VALUE_OUT_OF_RANGE);

    private final Planner planner;
    private final Cluster cluster;
    private final Pins pins;
    private final Settings settings;
    private final BufferAllocator allocator;
    final Outside outside;
    private volatile @Nullable Spark spark;

    public Engines(
            Planner planner,
            Cluster cluster,
            Pins pins,
            Settings settings,
            BufferAllocator allocator,
            Outside outside) {
        this.outside = outside;
        this.planner = planner;
        this.cluster = cluster;
        this.pins = pins;
        this.settings = settings;
        this.allocator = allocator;
    }

    public void use(Spark given) {
        spark = given;
    }

    /** Runs a fragment, and gives each of its rows to an action. */
    public void forEachRow(Fragment fragment, Cancellation cancellation, Consumer<List<Value>> action) {
        try (FragmentRows result = FragmentRows.start(cluster, live -> fragment.readRowByRow(), cancellation)) {
            for (List<Value> row = result.next(); row != null; row = result.next()) {
                action.accept(row);
            }
        }
    }

    /** Starts a plan that needs a node, and waits for its first rows. */
    public FragmentRows start(QueryPlan plan, Cancellation cancellation) {
        return FragmentRows.start(cluster, plan, false, cancellation);
    }

    /** As {@link #start}, with the steps in its {@link FragmentRows#work}. */
    public FragmentRows startTimed(QueryPlan plan, Cancellation cancellation) {
        return FragmentRows.start(cluster, plan, true, cancellation);
    }

    QueryPlan planRow(List<Expression> expressions, Planning planning) {
        return planner.planRow(expressions, planning).complete(planning::evaluate);
    }

    QueryPlan plan(Query query, OptionalLong defaultLimit, Queries asker) {
        Optional<SparkPlan> onSpark = forSpark(query, defaultLimit, asker)
                .filter(plan -> !plan.parts().isEmpty());
        if (onSpark.isPresent()) {
            asker.limit().check(onSpark.get());
            try {
                return spark().run(
                                onSpark.get(),
                                new PlainFiles(pins, cluster, asker.cancellation()),
                                allocator,
                                asker.cancellation());
            } catch (VarveException failure) {
                if (asker.engine() == Choice.SPARK || !SPARKS_OWN.contains(failure.code())) {
                    throw failure;
                }
                asker.warnings()
                        .warn(failure.code().error("The query ran on the nodes instead. " + failure.getMessage()));
            }
        }
        return planner.plan(query, asker.planning(), defaultLimit).complete(asker.planning()::evaluate);
    }

    List<String> explain(Query query, Queries asker) {
        Optional<SparkPlan> plan = forSpark(query, OptionalLong.empty(), asker);
        if (spark == null) {
            return List.of();
        }
        boolean onSpark = plan.filter(found -> !found.parts().isEmpty()).isPresent();
        return Stream.concat(
                        Stream.of("Engine: " + (onSpark ? "spark" : "local")),
                        plan.stream().flatMap(found -> found.explanation().stream()))
                .toList();
    }

    private Optional<SparkPlan> forSpark(Query query, OptionalLong defaultLimit, Queries asker) {
        if (asker.engine() == Choice.LOCAL || (asker.engine() == Choice.AUTO && spark == null)) {
            return Optional.empty();
        }
        Optional<SparkPlan> plan = planner.planForSpark(
                        query,
                        asker.planning(),
                        defaultLimit,
                        new SparkPlan.Policy(
                                asker.engine() == Choice.SPARK, settings.get(Setting.SPARK_ABOVE_MEGABYTES) * MEBIBYTE))
                .complete(asker.planning()::evaluate);
        plan.ifPresent(wanted -> spark());
        return plan;
    }

    private Spark spark() {
        return Optional.ofNullable(spark)
                .orElseThrow(() -> ErrorCode.INVALID.error(
                        "The variable engine is 'spark', but the server was started without --spark"));
    }

    public Planner planner() {
        return planner;
    }
}
