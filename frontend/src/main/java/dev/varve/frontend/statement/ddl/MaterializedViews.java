package dev.varve.frontend.statement.ddl;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.table.Column;
import dev.varve.api.table.TableSchema;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.base.client.Warnings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogEditor;
import dev.varve.frontend.catalog.Stores;
import dev.varve.frontend.catalog.access.CatalogView;
import dev.varve.frontend.job.retention.Keepers;
import dev.varve.frontend.job.view.Refresher;
import dev.varve.frontend.statement.Handlers;
import dev.varve.frontend.statement.Request;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.StorePlan;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Materialization;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.Ddl;
import dev.varve.optimizer.statement.Materializing;
import dev.varve.optimizer.statement.Privilege;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** CREATE, REFRESH, ALTER and DROP MATERIALIZED VIEW. */
public record MaterializedViews(Catalog catalog, Planner planner, Refresher refresher) {
    /** As mysqldump and mariadb-dump write it, with a line for each column. */
    private static final Pattern STAND_IN =
            Pattern.compile("SELECT *+(?:\\R *+(?:1|NULL) AS `(?:[^`]++|``)++`,?)++\\s*+");

    public void addTo(Handlers.Builder handlers) {
        handlers.add(
                Materializing.Create.class,
                DdlHandler.of(
                        (statement, view) -> view.require(statement.view().view(), Privilege.CREATE_VIEW),
                        this::create));
        handlers.add(
                Materializing.Refresh.class,
                DdlHandler.of(
                        (statement, view) -> view.require(statement.view(), Privilege.ALTER),
                        (statement, request) ->
                                refresh(named(statement.view(), request.view().snapshot(), request), request)));
        handlers.add(
                Materializing.Alter.class,
                DdlHandler.of((statement, view) -> view.require(statement.view(), Privilege.ALTER), this::alter));
        handlers.add(
                Materializing.Drop.class,
                DdlHandler.of((statement, view) -> view.require(statement.view(), Privilege.DROP), this::drop));
    }

    private void create(Materializing.Create statement, Request request) {
        TableName name = statement.view().view();
        statement.view().columns().forEach(column -> Names.check(column, "column", ErrorCode.WRONG_COLUMN_NAME));
        try {
            String database = TableNames.free(
                    new CatalogEditor(request.view().state(), request.planning().now()), request.view(), name);
            View plain = planner.defineView(
                    statement.view(), database, request.view().access().name(), request.planning());
            long id = catalog.commit(editor -> freeId(editor, database));
            TableName only = plain.sources().size() == 1
                    ? plain.sources().keySet().iterator().next()
                    : null;
            boolean belongs = statement.bare()
                    && only != null
                    && database.equals(only.database())
                    && request.view()
                            .snapshot()
                            .findTable(database, only.name())
                            .isPresent();
            View view = plain.with(new Materialization(
                    id,
                    statement.refresh(),
                    request.asOwner().timeZone(),
                    true,
                    null,
                    ViewProperties.merged(List.of(), statement.properties(), request.warnings()),
                    statement.comment(),
                    statement.clauses(),
                    belongs ? requireNonNull(only).name() : null));
            boolean early = readsStandIn(view, request.view().snapshot());
            boolean filled = view.materialized().lags() && !statement.deferred();
            if (!early) {
                check(view, request);
            } else if (filled) {
                request.warnings()
                        .warn(
                                "The view is empty until it is refreshed, since it reads a view that the dump has not defined yet");
            }
            refresher.create(
                    view,
                    filled && !early,
                    editor -> TableNames.free(editor, request.view(), name),
                    request.cancellation());
        } catch (VarveException failure) {
            NewTable.excuse(failure, statement.view().ifExists() == Ddl.CreateView.IfExists.KEEP, request.warnings());
        }
    }

    /** The views of a database from another server's backup have that server's ids. */
    static long freeId(CatalogEditor editor, String database) {
        Set<Long> taken = editor.snapshot().database(database).views().values().stream()
                .filter(View::isMaterialized)
                .map(view -> view.materialized().id())
                .collect(Collectors.toSet());
        return LongStream.generate(editor::reserveId)
                .filter(id -> !taken.contains(id))
                .findFirst()
                .orElseThrow();
    }

    /** A dump makes its views in the order of their names, so one may still read the stand-in for another. */
    private static boolean readsStandIn(View view, CatalogSnapshot snapshot) {
        return Keepers.tablesOf(view, snapshot)
                .flatMap(name -> snapshot.findView(requireNonNull(name.database()), name.name()).stream())
                .anyMatch(inner -> STAND_IN.matcher(inner.sql()).matches());
    }

    private void check(View view, Request request) {
        List<StorePlan> plans = refresher.plan(view, request.view().state(), request.cancellation());
        if (view.materialized().keepsExpired()) {
            // It outlasts the table's TTL, and can hold that back.
            plans.stream().flatMap(plan -> Stream.ofNullable(plan.source())).forEach(source -> request.view()
                    .require(source, Privilege.ALTER));
            Keepers.check(view, plans, request.view().snapshot());
        } else if (plans.isEmpty()) {
            request.warnings()
                    .warn(
                            "The view stores nothing, since its rows depend on the clock, on chance or on files; with a manual or timed refresh it would");
        }
    }

    private void refresh(View view, Request request) {
        if (!view.materialized().active()) {
            throw ErrorCode.INVALID.error(
                    "Materialized view '" + view.name() + "' is inactive; see ALTER MATERIALIZED VIEW ... ACTIVE");
        }
        refresher.refresh(view, request.cancellation());
    }

    private void alter(Materializing.Alter statement, Request request) {
        View seen = named(statement.view(), request.view().snapshot(), request);
        if (statement.action() instanceof Materializing.Rename rename) {
            TableName to = new TableName(seen.database(), rename.name());
            TableNames.authorizeRename(statement.view(), to, request.view());
            catalog.change(editor -> {
                View view = named(statement.view(), editor.snapshot(), request);
                TableNames.free(editor, request.view(), to);
                editor.dropView(view);
                editor.putView(view.renamed(rename.name()));
            });
            return;
        }
        Materialization before = seen.materialized();
        View next = altered(seen, statement.action(), request.warnings());
        UnaryOperator<View> change = view -> altered(view, statement.action(), Warnings.unread());
        if (before.keepsExpired() && !next.materialized().keepsExpired()) {
            request.view().require(statement.view(), Privilege.DROP);
        }
        if (next.materialized().keepsExpired()) {
            check(next, request);
        }
        if (next.materialized().lags() != before.lags()
                || next.materialized().keepsExpired() != before.keepsExpired()) {
            refresher.redefine(seen, change, request.cancellation());
        } else {
            catalog.change(editor -> {
                View view = named(statement.view(), editor.snapshot(), request);
                if (view.materialized().lags() != before.lags()
                        || view.materialized().keepsExpired() != before.keepsExpired()) {
                    throw ErrorCode.CONFLICT.error(
                            "Materialized view '" + view.name() + "' changed while it was altered; try again");
                }
                editor.putView(change.apply(view));
            });
        }
    }

    private static View altered(View view, Materializing.Action action, Warnings warnings) {
        Materialization how = view.materialized();
        Materialization next = how.with(
                action instanceof Materializing.SetRefresh set ? set.refresh() : how.refresh(),
                action instanceof Materializing.SetActive set ? set.active() : how.active(),
                action instanceof Materializing.SetViewProperties set
                        ? ViewProperties.merged(how.properties(), set.properties(), warnings)
                        : how.properties());
        return view.with(next.lags() ? next : next.refreshedAt(null));
    }

    private void drop(Materializing.Drop statement, Request request) {
        catalog.change(editor -> {
            try {
                Stores.dropWith(named(statement.view(), editor.snapshot(), request), editor);
            } catch (VarveException failure) {
                request.warnings()
                        .failUnless(statement.ifExists() && failure.code() == ErrorCode.UNKNOWN_TABLE, failure);
            }
        });
    }

    private static View named(TableName name, CatalogSnapshot snapshot, Request request) {
        String database = CatalogView.writable(request.view().databaseOf(name));
        return snapshot.findView(database, name.name())
                .filter(View::isMaterialized)
                .orElseThrow(() -> snapshot.findView(database, name.name()).isPresent()
                                || snapshot.findTable(database, name.name()).isPresent()
                        ? ErrorCode.WRONG_OBJECT.error(
                                "'" + database + "." + name.name() + "' is not MATERIALIZED VIEW")
                        : ErrorCode.UNKNOWN_TABLE.error(
                                "Materialized view '" + database + "." + name.name() + "' doesn't exist"));
    }

    /** Statements about plain views may take a materialized one's place or drop it, unless it holds the only copy of some figures. */
    static void dropAsPlain(View view, CatalogEditor editor) {
        if (view.isMaterialized() && view.materialized().keepsExpired()) {
            throw ErrorCode.WRONG_OBJECT.error(
                    "'" + view.database() + "." + view.name() + "' keeps expired figures; use DROP MATERIALIZED VIEW");
        }
        Stores.dropWith(view, editor);
    }

    /** Refuses to take from a table, or to change, a column that a materialized view reads. */
    static void checkColumnsKept(Table table, TableSchema next, Planner planner, Request request) {
        List<Column> lost = table.schema().columns().stream()
                .filter(column -> next.byId(column.id())
                        .filter(kept -> kept.name().equalsIgnoreCase(column.name())
                                && kept.type().equals(column.type())
                                && kept.merge() == column.merge())
                        .isEmpty())
                .toList();
        TableName name = new TableName(table.database(), table.name());
        for (View view : lost.isEmpty()
                ? List.<View>of()
                : request.view().snapshot().databases().values().stream()
                        .flatMap(database -> database.views().values().stream())
                        .filter(View::isMaterialized)
                        .toList()) {
            Set<String> read = columnsRead(view, name, planner, request);
            lost.stream()
                    .filter(column -> read.contains(column.name()))
                    .findFirst()
                    .ifPresent(column -> {
                        throw ErrorCode.INVALID.error(
                                "Column '" + column.name() + "' cannot be changed or dropped: the materialized view '"
                                        + view.database() + "." + view.name() + "' needs it");
                    });
        }
    }

    private static Set<String> columnsRead(View view, TableName table, Planner planner, Request request) {
        try {
            return planner.columnsReadBy(view, request.planning()).getOrDefault(table, Set.of());
        } catch (VarveException broken) {
            if (broken.code().kind() != ErrorCode.Kind.USER) {
                throw broken;
            }
            return Set.of();
        }
    }
}
