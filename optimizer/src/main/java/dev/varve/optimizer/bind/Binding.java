package dev.varve.optimizer.bind;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.type.Collation;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Value;
import dev.varve.optimizer.FileTable;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.PlanContext;
import dev.varve.optimizer.TableUse;
import dev.varve.optimizer.derive.ViewReading;
import dev.varve.optimizer.function.Arguments;
import dev.varve.optimizer.function.FunctionContext;
import dev.varve.optimizer.function.Functions;
import dev.varve.optimizer.parse.Syntax;
import dev.varve.optimizer.rex.Rex;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.Relationship;
import dev.varve.optimizer.snapshot.SqlDialect;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.snapshot.TableName;
import dev.varve.optimizer.snapshot.View;
import dev.varve.optimizer.statement.FileCall;
import dev.varve.optimizer.statement.Privilege;
import dev.varve.optimizer.statement.VersionClause;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** What binding one statement has seen, and so whether its plan could serve another. */
public final class Binding implements FunctionContext {
    private static final int MAX_RELATIONS = 2000;
    private static final int MAX_DEPTH = 250;

    private record Nesting(View view, @Nullable AccountName authority) {}

    /** A table or view where a query names it, with the columns that it has and those that the query sees. */
    record Source(
            Syntax.TableReference reference,
            TableName name,
            @Nullable View reader,
            List<String> present,
            List<String> seen) {}

    private final PlanContext context;
    private final RelOptCluster cluster;
    private final Use use;
    private final Collation collation;
    private final Map<Long, Table> tables = new LinkedHashMap<>();
    private final Map<View, SqlNode> views = new LinkedHashMap<>();
    private final List<Table> stores = new ArrayList<>();
    private final Set<TableUse> uses = new LinkedHashSet<>();
    private final SortedSet<Integer> unqualified = new TreeSet<>();
    private final Set<Source> sources = new LinkedHashSet<>();

    /** The views being bound, innermost first. */
    private final Deque<Nesting> nesting = new ArrayDeque<>();

    private boolean readSession;
    private boolean readsPast;
    private boolean readsStores;
    private boolean needsRows = true;
    private boolean takesFiles = true;
    private int relations;
    private int depth;

    /** {@code collation} is that of the statement's own literals. */
    public Binding(PlanContext context, RelOptCluster cluster, Use use, Collation collation) {
        this.collation = collation;
        this.context = context;
        this.cluster = cluster;
        this.use = use;
    }

    public List<Table> tables() {
        return List.copyOf(tables.values());
    }

    public List<View> views() {
        return List.copyOf(views.keySet());
    }

    public List<TableUse> uses() {
        return List.copyOf(uses);
    }

    /** Whether the plan holds something of this session or moment, such as a variable. */
    public boolean readSession() {
        return readSession;
    }

    /** Whether the plan holds a table that the snapshot lacks: an earlier version, or the rows of files. */
    public boolean readsPast() {
        return readsPast;
    }

    Table past(Table table, VersionClause version) {
        readsPast = true;
        return session().past(table, version);
    }

    /** For a statement that only needs the names and types of what it binds. */
    public Binding withoutRows() {
        needsRows = false;
        return this;
    }

    /** For the expressions of a load, which are planned for each batch and shown as they were written. */
    public Binding withoutFiles() {
        takesFiles = false;
        return this;
    }

    FileTable files(FileCall call) {
        if (!takesFiles) {
            throw VarveException.notSupported(call.function() + "() in the expressions of a load");
        }
        if (call.upload().isEmpty()) {
            TableUse wanted = new TableUse(Privilege.FILE, "", call.function().name(), authority());
            if (!context.allows(wanted)) {
                throw ErrorCode.PRIVILEGE_NEEDED.error(
                        "Access denied; you need (at least one of) the FILE privilege(s) for this operation");
            }
            uses.add(wanted);
        }
        readsPast = true;
        return session().files(call, needsRows);
    }

    @Override
    public PlanContext session() {
        readSession = true;
        return context;
    }

    @Override
    public ZoneId zone() {
        return context.zone();
    }

    @Override
    public boolean isStored() {
        return use instanceof Use.Stored;
    }

    /** Of the literals being bound. A view's keep that of the connection that made it. */
    Collation collation() {
        return nesting.isEmpty() ? collation : nesting.getFirst().view().collation();
    }

    @Override
    public SqlDialect dialect() {
        return nesting.isEmpty() ? context.dialect() : nesting.getFirst().view().dialect();
    }

    @Override
    public int divisionDigits() {
        return context.divisionDigits();
    }

    /** A function that is no aggregate, as the dialect has it. */
    RexNode call(String function, RexNode... arguments) {
        return Functions.named(function, arguments.length, dialect())
                .bind(new Arguments(function, List.of(arguments), this));
    }

    /** A value as it goes into a column of some type. */
    RexNode storedAs(RexNode value, DataType column) {
        return call("STORED AS", value, Rex.constant(Value.NULL, column));
    }

    RelOptCluster cluster() {
        return cluster;
    }

    MemoryTable shownRows() {
        return ((Use.OverRows) use).rows();
    }

    /** The database of a table that is named without one. */
    @Nullable
    String defaultDatabase() {
        return nesting.isEmpty()
                ? context.database()
                : nesting.getFirst().view().database();
    }

    /** Where the statement's own text names a table without its database. */
    SortedSet<Integer> unqualified() {
        return unqualified;
    }

    Instant now() {
        return context.now();
    }

    String database(Syntax.TableReference reference) {
        TableName name = reference.table();
        if (name.database() == null && nesting.isEmpty()) {
            unqualified.add(reference.offset());
        }
        String database = name.database() != null ? name.database() : defaultDatabase();
        if (database == null) {
            throw ErrorCode.NO_DATABASE_SELECTED.error("No database selected");
        }
        return database;
    }

    /** Comes before any look at the catalog, so that a refusal does not tell whether the table exists. */
    void require(Privilege privilege, String database, String name) {
        if (temporary(database, name).isPresent()) {
            return;
        }
        TableUse wanted = new TableUse(privilege, database, name, authority());
        if (!context.allows(wanted)) {
            throw privilege.deniedOn(name, context.user());
        }
        uses.add(wanted);
    }

    /** As {@link #require}, for which a privilege on any column will do. Returns what must then check each column that is used. */
    ColumnGuard requireForColumns(Privilege privilege, String database, String name) {
        TableUse whole = new TableUse(privilege, database, name, authority());
        if (temporary(database, name).isPresent()
                || context.allows(whole)
                || !context.allows(whole.ofColumn(TableUse.ANY_COLUMN))) {
            require(privilege, database, name);
            return ColumnGuard.NONE;
        }
        uses.add(whole.ofColumn(TableUse.ANY_COLUMN));
        return column -> {
            if (!context.allows(whole.ofColumn(column))) {
                throw privilege.deniedOnColumn(column, name, context.user());
            }
            uses.add(whole.ofColumn(column));
        };
    }

    Source source(Syntax.TableReference reference, String database, List<String> present) {
        TableName name = new TableName(database, reference.table().name());
        View reader = nesting.isEmpty() ? null : nesting.getFirst().view();
        Source source = new Source(
                reference,
                name,
                reader,
                present,
                reader == null ? present : reader.sources().getOrDefault(name, present));
        sources.add(source);
        return source;
    }

    /** What a view's own text names; for null, the statement's. */
    Stream<Source> sourcesOf(@Nullable View reader) {
        return sources.stream().filter(source -> Objects.equals(source.reader(), reader));
    }

    Optional<View> view(String database, String name) {
        return context.snapshot().findView(database, name).filter(view -> temporary(database, name)
                .isEmpty());
    }

    /** Binds a view's query, in the view's database and with its definer's privileges. */
    BoundQuery inside(View view, Function<SqlNode, BoundQuery> binder) {
        if (nesting.stream().anyMatch(outer -> outer.view().equals(view))) {
            throw ViewBinder.recursive(view.database(), view.name());
        }
        nesting.push(
                new Nesting(view, view.asInvoker() || use instanceof Use.Explained ? authority() : view.definer()));
        BoundQuery bound = binder.apply(views.computeIfAbsent(view, first -> ViewBinder.parse(view.sql())));
        nesting.pop();
        return bound;
    }

    boolean isInsideMaterializedView() {
        return nesting.stream().anyMatch(outer -> outer.view().isMaterialized());
    }

    /** What stands for the query of a materialized view. */
    RelNode reading(View view, RelNode query) {
        readsStores = true;
        return ViewReading.of(view, query, context.snapshot(), zone(), new ViewReading.Dependencies() {
            @Override
            public void store(Table store) {
                stores.add(store);
            }

            @Override
            public void snapshot() {
                readSession = true;
            }
        });
    }

    /** Whether it has read a materialized view. */
    public boolean readsStores() {
        return readsStores;
    }

    public List<Table> stores() {
        return List.copyOf(stores);
    }

    private @Nullable AccountName authority() {
        return nesting.isEmpty() ? null : nesting.getFirst().authority();
    }

    boolean isReferenced(Table table) {
        return !Relationship.to(context.snapshot(), table).isEmpty();
    }

    Table table(String database, String name) {
        context.snapshot().database(database);
        Table table =
                temporary(database, name).orElseGet(() -> context.snapshot().table(database, name));
        tables.put(table.id(), table);
        return table;
    }

    private Optional<Table> temporary(String database, String name) {
        Optional<Table> own = nesting.isEmpty()
                ? context.temporaryTables().find(database, name, context.snapshot())
                : Optional.empty();
        readSession |= own.isPresent();
        return own;
    }

    /** A common table expression counts at each use, since each is planned on its own. */
    void countRelation() {
        if (++relations > MAX_RELATIONS) {
            throw ErrorCode.TOO_MANY_TABLES.error("Too many tables in one statement: the limit is " + MAX_RELATIONS);
        }
    }

    /** Runs a step that is {@code levels} deeper in the statement's tree. */
    <T> T deeper(int levels, Supplier<T> step) {
        depth += levels;
        if (depth > MAX_DEPTH) {
            throw ErrorCode.TOO_DEEP.error("Too high level of nesting: the limit is " + MAX_DEPTH + " operators");
        }
        T result = step.get();
        depth -= levels;
        return result;
    }
}
