package dev.varve.frontend.statement;

import dev.varve.api.ErrorCode;
import dev.varve.api.node.StorageNode;
import dev.varve.api.query.Fragment;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.Names;
import dev.varve.frontend.catalog.Past;
import dev.varve.frontend.catalog.Planning;
import dev.varve.frontend.catalog.version.AsOf;
import dev.varve.frontend.statement.state.SessionState;
import dev.varve.frontend.statement.state.SystemVariable;
import dev.varve.frontend.statement.state.Variables;
import dev.varve.optimizer.FileTable;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.TableUse;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.snapshot.CatalogSnapshot;
import dev.varve.optimizer.snapshot.Database;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TemporaryTables;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.VersionClause;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers the planner's questions from a connection's state. */
final class SessionPlanning implements Planning {
    private final Requests server;
    private final Request request;
    private final SessionState session;
    private final Variables globals;
    private final Instant now;
    private final ZoneId zone;
    private final List<Integer> nodes;
    private final Map<Map.Entry<Long, AsOf>, Past.Found> versions = new HashMap<>();

    SessionPlanning(Requests server, Request request, SessionState session, Instant now) {
        this.server = server;
        this.request = request;
        this.session = session;
        this.globals = server.globals.current();
        this.now = now;
        this.zone = ZoneId.of(session.variables().text(SystemVariable.TIME_ZONE));
        this.nodes = server.cluster.members().stream().map(StorageNode::id).toList();
    }

    @Override
    public CatalogSnapshot snapshot() {
        return request.view().snapshot();
    }

    @Override
    public @Nullable String database() {
        return session.database();
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public ZoneId zone() {
        return zone;
    }

    @Override
    public TypedValue systemVariable(String name, boolean global) {
        SystemVariable variable = SystemVariable.named(name);
        return variable.typed(valueOf(variable, global));
    }

    /** Those that describe the current database follow it. */
    private Value valueOf(SystemVariable variable, boolean global) {
        boolean collation = variable.name().equals("collation_database");
        Database current = global
                        || session.database() == null
                        || !(collation || variable.name().equals("character_set_database"))
                ? null
                : server.catalog.current().snapshot().databases().get(session.database());
        return current == null
                ? (global || variable.isGlobal() ? globals : session.variables()).get(variable)
                : Value.of(
                        collation
                                ? current.collation().sql()
                                : current.collation().charset());
    }

    @Override
    public Collation collation() {
        return Collation.named(session.variables().text("collation_connection"));
    }

    @Override
    public SqlDialect dialect() {
        return session.variables().dialect();
    }

    @Override
    public int divisionDigits() {
        return (int) session.variables().number(SystemVariable.DIVISION_DIGITS);
    }

    @Override
    public long recursionLimit() {
        return session.variables().number(SystemVariable.RECURSION_LIMIT);
    }

    @Override
    public TypedValue userVariable(String name) {
        return session.userVariables()
                .getOrDefault(name.toLowerCase(Locale.ROOT), new TypedValue(Value.NULL, DataType.NULL));
    }

    @Override
    public long connectionId() {
        return session.connectionId();
    }

    @Override
    public boolean usesHotTier() {
        return session.variables().isOn(SystemVariable.PAGE_CACHE);
    }

    @Override
    public boolean cachesResults() {
        return session.variables().isOn(SystemVariable.QUERY_CACHE);
    }

    @Override
    public long lastRowCount() {
        return session.lastRowCount();
    }

    @Override
    public List<Integer> nodes() {
        return nodes;
    }

    @Override
    public boolean nodesFetchFiles() {
        return server.cluster.files().cached();
    }

    @Override
    public String user() {
        return request.view().access().user();
    }

    @Override
    public String account() {
        return request.view().account();
    }

    @Override
    public boolean allows(TableUse use) {
        return request.view().access().allows(use);
    }

    @Override
    public Optional<MemoryTable> systemTable(String name) {
        return server.systemTables.table(name, request);
    }

    @Override
    public Table past(Table table, VersionClause version) {
        return find(table, version).table();
    }

    Past.Found find(Table table, VersionClause version) {
        QueryPlan plan = server.planner.planRow(List.of(version.value()), this).complete(this::evaluate);
        Value given = rowsOf(plan).get(0).get(0);
        if (given.isNull()) {
            throw ErrorCode.WRONG_ARGUMENTS.error("Incorrect arguments to AS OF: the value is NULL");
        }
        Value value = new Assignment("AS OF", version.byTime() ? DataType.datetime(6) : DataType.BIGINT, false, zone)
                .convert(given, 1);
        AsOf point = version.byTime()
                ? new AsOf.Time(
                        value.asDateTime().toLocalDateTime().atZone(zone).toInstant())
                : new AsOf.Commit(value.asDecimal().longValue());
        return versions.computeIfAbsent(
                Map.entry(table.id(), point), first -> new Past(server.catalog).at(table, point, zone));
    }

    @Override
    public List<List<Value>> evaluate(Fragment fragment) {
        return request.queries().evaluate(fragment);
    }

    @Override
    public FileTable files(FileCall call, boolean rows) {
        return request.queries().files(call, rows);
    }

    @Override
    public ViewUse viewUse() {
        return switch (session.variables().isOn(SystemVariable.VIEW_REWRITE)
                ? session.variables().text(SystemVariable.VIEW_REWRITE_MODE)
                : "disable") {
            case "disable" -> ViewUse.NEVER;
            case "force" -> ViewUse.WHEN_POSSIBLE;
            case "force_or_error", "default_or_error" -> ViewUse.OR_FAIL;
            default -> ViewUse.BY_COST;
        };
    }

    @Override
    public long foundRows() {
        return session.foundRows();
    }

    @Override
    public TemporaryTables temporaryTables() {
        return session.temporaryTables();
    }

    @Override
    public String roles() {
        return request.view().access().accounts().find(session.account()).stream()
                .flatMap(account -> account.selected(session.roles()).stream())
                .map(Names::quoted)
                .reduce((first, next) -> first + "," + next)
                .orElse("NONE");
    }
}
