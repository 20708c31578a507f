package dev.varve.optimizer.planner;

import static dev.varve.optimizer.planner.Bindings.binding;
import static dev.varve.optimizer.planner.Bindings.describing;

import dev.varve.api.table.Column;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.Planned;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.bind.Binding;
import dev.varve.optimizer.bind.QueryBinder;
import dev.varve.optimizer.bind.Use;
import dev.varve.optimizer.bind.ViewBinder;
import dev.varve.optimizer.derive.Decomposition;
import dev.varve.optimizer.parse.ParsedQuery;
import dev.varve.optimizer.plan.StorePlans;
import dev.varve.optimizer.prune.Pruner;
import dev.varve.optimizer.render.QueryRenderer;
import dev.varve.optimizer.rewrite.ViewRewrite;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/** Plans what materialized views store, and finds those that can answer a query. */
final class ViewPlanning {
    private ViewPlanning() {}

    /** Among the views of the tables that a query reads. */
    static ViewRewrite rewriting(List<Table> read, PlanContext context, Pruner pruner, RelNode query) {
        return new ViewRewrite(read, context, pruner, () -> new Binding(
                        context, query.getCluster(), new Use.Shown(), context.collation())
                .withoutRows());
    }

    static Planned<List<StorePlan>> stores(View view, PlanContext context) {
        Pruner pruner = new Pruner(context);
        RelNode query =
                ViewBinder.bind(binding(context, pruner, new Use.Shown()), view).rel();
        List<StorePlan> plans = new ArrayList<>();
        return Planned.afterEach(
                new Decomposition(view, query, context.snapshot(), context.zone())
                        .parts()
                        .iterator(),
                part -> StorePlans.of(part, view.materialized().keepsExpired(), context, pruner)
                        .map(plans::add),
                plans);
    }

    static Map<TableName, Set<String>> columnsReadBy(View view, PlanContext context) {
        return QueryRenderer.render(ViewBinder.bind(describing(context), view).rel())
                .reads()
                .collect(Collectors.groupingBy(
                        read -> new TableName(
                                read.access().database(), read.access().name()),
                        Collectors.flatMapping(
                                read -> read.access().schema().columns(read.columnIds()).stream()
                                        .map(Column::name),
                                Collectors.toSet())));
    }

    static Planned<List<String>> verdicts(Query query, PlanContext context) {
        Pruner pruner = new Pruner(context);
        Binding binding = binding(context, pruner, new Use.Explained());
        RelNode bound = QueryBinder.query(binding, ((ParsedQuery) query).tree(), OptionalLong.empty())
                .rel();
        return pruner.prepareEstimates(bound).map(ready -> {
            ViewRewrite views = rewriting(binding.tables(), context, pruner, bound);
            views.attempt(bound);
            return views.verdicts();
        });
    }
}
