package dev.varve.frontend.statement.system;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.job.view.TimedRefresh;
import dev.varve.frontend.statement.Request;
import dev.varve.frontend.statement.TableBuilder;
import dev.varve.frontend.statement.ddl.DdlPrinter;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.sql.LikePattern;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The materialized views that an account sees, under StarRocks' names for the columns that it has too. */
public record ViewListing(Planner planner, Request request) {

    /**
     * One view.
     *
     * @param problem why its query does not work; empty if it does
     */
    private record Row(View view, List<Table> stores, List<StorePlan> plans, String problem) {
        Materialization how() {
            return view.materialized();
        }
    }

    MemoryTable all() {
        return columns(
                        "TABLE_SCHEMA",
                        "TABLE_NAME",
                        "MATERIALIZED_VIEW_DEFINITION",
                        name -> name.toUpperCase(Locale.ROOT))
                .build(views().map(this::row));
    }

    public MemoryTable shown(@Nullable String named, @Nullable String like) {
        String database = request.view().databaseOr(named);
        request.view().access().requireSight(database);
        request.view().snapshot().database(database);
        return columns("database_name", "name", "text", name -> name)
                .build(views().filter(view -> view.database().equals(database)
                                && (like == null || new LikePattern(like, false).matches(view.name())))
                        .map(this::row));
    }

    public MemoryTable definition(TableName name) {
        request.view().require(name, Privilege.SHOW_VIEW, Privilege.SELECT);
        View view = request.view()
                .snapshot()
                .findView(request.view().databaseOf(name), name.name())
                .filter(View::isMaterialized)
                .orElseThrow(() -> ErrorCode.UNKNOWN_TABLE.error("Materialized view '"
                        + request.view().databaseOf(name) + "." + name.name() + "' doesn't exist"));
        return new TableBuilder<View>()
                .text("Materialized View", View::name)
                .longText("Create Materialized View", this::text)
                .build(Stream.of(view));
    }

    private String text(View view) {
        return request.view().access().seesDefinition(view)
                ? DdlPrinter.view(view, new Views(planner, request).queryOf(view))
                : "";
    }

    private Stream<View> views() {
        return request.view().visible().databases().values().stream()
                .flatMap(database -> database.views().values().stream())
                .filter(View::isMaterialized);
    }

    private Row row(View view) {
        List<Table> stores = Stores.of(view, request.view().snapshot());
        try {
            Planning planning = request.with(request.view().listingNothing())
                    .inZone(view.materialized().timeZone())
                    .planning();
            return new Row(view, stores, planner.planStores(view, planning).complete(planning::evaluate), "");
        } catch (VarveException broken) {
            if (broken.code().kind() != ErrorCode.Kind.USER) {
                throw broken;
            }
            /* The message may quote the query. */
            return new Row(
                    view,
                    stores,
                    List.of(),
                    request.view().access().seesDefinition(view)
                            ? String.valueOf(broken.getMessage())
                            : "its query does not work");
        }
    }

    private TableBuilder<Row> columns(String database, String name, String text, UnaryOperator<String> label) {
        ZoneId zone = request.planning().zone();
        return new TableBuilder<Row>()
                .number(label.apply("id"), row -> row.how().id())
                .text(database, row -> row.view().database())
                .text(name, row -> row.view().name())
                .text(
                        label.apply("refresh_type"),
                        row -> DdlPrinter.refresh(row.how().refresh()))
                .text(
                        label.apply("is_active"),
                        row -> "" + (row.how().active() && row.problem().isEmpty()))
                .text(
                        label.apply("inactive_reason"),
                        row -> row.how().active() ? row.problem() : "it was made inactive")
                .text(label.apply("method"), row -> row.plans().stream()
                        .map(plan -> plan.method().name())
                        .distinct()
                        .reduce((first, next) -> first + ", " + next)
                        .orElse("NOT_STORED"))
                .time(label.apply("last_refresh_finished_time"), zone, row -> row.how()
                        .refreshed())
                .time(label.apply("next_refresh_time"), zone, row -> TimedRefresh.next(row.view())
                        .orElse(null))
                .number(label.apply("rows"), row -> row.stores().stream()
                        .mapToLong(store -> store.partitions().rows())
                        .sum())
                .number(label.apply("bytes"), row -> row.stores().stream()
                        .mapToLong(store -> store.partitions().bytes())
                        .sum())
                .number(label.apply("pending_pieces"), row -> row.plans().stream()
                        .mapToLong(plan -> plan.missing().size())
                        .sum())
                .number(label.apply("kept_pieces"), row -> row.stores().stream()
                        .flatMap(Stores::pieces)
                        .filter(piece -> piece.kept() != null)
                        .count())
                .longText(text, row -> text(row.view()));
    }
}
