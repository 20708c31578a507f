package dev.varve.frontend.load;

import dev.varve.api.ErrorCode;
import dev.varve.api.arrow.Vectors;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.Column;
import dev.varve.api.type.Assignment;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.DataType;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.partition.AutoPartitions;
import dev.varve.frontend.session.StatementContext;
import dev.varve.optimizer.MemoryTable;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.TypedValue;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Expression;
import dev.varve.optimizer.statement.Insert;
import dev.varve.optimizer.statement.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** Turns an INSERT into a load: which columns it feeds, which partitions it may reach, and what each sink instance reads. */
public final class InsertPlanner {
    private static final int BATCH_ROWS = 4096;
    private static final int ROWS_PER_INSTANCE = 4 * BATCH_ROWS;
    private static final int MOST_INSTANCES = 8;

    /** Expression cells are planned this many at a time. */
    private static final int CELLS_PER_PLAN = 200;

    private final Insert insert;
    private final StatementContext context;

    private final BufferAllocator allocator;
    private final Table table;
    private final List<Column> columns;

    /** For each column of the table, its position among the given values, or -1. */
    private final int[] givenAt;

    private final int givenCount;
    private final PartialInsert partial;

    public InsertPlanner(Insert insert, Table table, StatementContext context, BufferAllocator allocator) {
        this.insert = insert;
        this.context = context;

        this.allocator = allocator;
        this.table = table;
        this.columns = table.schema().columns();
        List<String> names = insert.columns();
        boolean allDefaults = insert.source() instanceof Insert.Rows values
                && values.rows().get(0).isEmpty()
                && (names == null || names.isEmpty());
        this.givenAt = IntStream.range(0, columns.size())
                .map(i -> (names == null || names.isEmpty()) && !allDefaults ? i : -1)
                .toArray();
        for (int i = 0; names != null && i < names.size(); i++) {
            int position =
                    table.schema().position(column(names.get(i), "field list").id());
            if (givenAt[position] >= 0) {
                throw ErrorCode.COLUMN_NAMED_TWICE.error("Column '" + names.get(i) + "' specified twice");
            }
            givenAt[position] = i;
        }
        this.givenCount = (int) Arrays.stream(givenAt).filter(at -> at >= 0).count();
        this.partial = PartialInsert.of(
                insert,
                table.schema(),
                IntStream.range(0, columns.size())
                        .filter(i -> givenAt[i] < 0)
                        .mapToObj(columns::get)
                        .toList(),
                context.variables(false));
    }

    public LoadRequest plan(boolean dynamicOverwrite) {
        List<Bounds> confinedTo = confinedTo();
        LoadRequest.Replaces replaces = LoadRequest.Replaces.NOTHING;
        if (insert.overwrite()) {
            boolean touchedOnly = insert.target() instanceof Insert.Touched
                    || (confinedTo == null && dynamicOverwrite && table.isPartitioned());
            replaces = touchedOnly ? LoadRequest.Replaces.WHERE_IT_WRITES : LoadRequest.Replaces.ALL_IN_REACH;
        }

        List<SinkPlan.Source> sources = insert.source() instanceof Insert.Rows values
                ? batches(values.rows().size(), cells(values.rows()))
                : fromQuery(((Insert.FromQuery) insert.source()).query());
        return new LoadRequest(
                table,
                confinedTo,
                replaces,
                label(),
                partial.kept(),
                sources,
                sources.size() > 1 || sources.get(0) instanceof SinkPlan.Query,
                insert.target() instanceof Insert.Named named
                        && named.partitions().temporary(),
                partial.storedKeysOnly());
    }

    /** The statement as one that may share a load with others, if it is of that kind. */
    public Optional<SmallInsert> small() {
        return insert.source() instanceof Insert.Rows values
                        && values.rows().size() <= SmallInsert.MOST_ROWS
                        && !insert.overwrite()
                        && !partial.storedKeysOnly()
                        && insert.target() instanceof Insert.WholeTable
                ? Optional.of(new SmallInsert(
                        table,
                        label(),
                        partial.kept(),
                        converted(0, values.rows().size(), cells(values.rows()))))
                : Optional.empty();
    }

    private @Nullable Label label() {
        String name = insert.label();
        return name == null
                ? null
                : new Label(context.snapshot().database(table.database()).id(), name);
    }

    private @Nullable List<Bounds> confinedTo() {
        if (insert.target() instanceof Insert.WholeTable) {
            return null;
        }
        List<Partition> named =
                insert.target() instanceof Insert.Named list ? table.named(list.partitions()) : table.named(List.of());
        if (insert.target() instanceof Insert.Holding holding) {
            Tuple values = partitionValues(holding);
            Optional<Bounds> existing = table.partitions().holding(values).map(Partition::bounds);
            if (existing.isEmpty() && !table.definition().partitioning().isAutomatic()) {
                throw LoadRoutes.noPartition(values, table);
            }
            return List.of(existing.orElseGet(() -> AutoPartitions.boundsFor(values, table)));
        }
        return insert.target() instanceof Insert.Touched
                ? null
                : named.stream().map(Partition::bounds).toList();
    }

    private Tuple partitionValues(Insert.Holding holding) {
        List<Integer> given = holding.columns().stream()
                .map(name -> column(name, "PARTITION").id())
                .toList();
        List<Column> wanted = table.schema().columns(table.schema().partitionColumns());
        if (given.size() != wanted.size() || !given.containsAll(table.schema().partitionColumns())) {
            throw ErrorCode.INVALID.error("PARTITION (col = value) must name each partition column once: "
                    + wanted.stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        return new Tuple(wanted.stream()
                .map(column -> column.assignment(context.zone())
                        .convert(holding.values().get(given.indexOf(column.id())), 1))
                .toList());
    }

    private List<SinkPlan.Source> fromQuery(Query query) {
        QueryPlan plan = context.engines().plan(query, OptionalLong.empty());
        checkCount(plan.columns().size(), 1);
        if (plan instanceof QueryPlan.Constant constant) {
            MemoryTable result = constant.result();
            List<DataType> types = result.types();
            return batches(
                    result.rows().size(),
                    (row, at, target) -> target.convert(result.rows().get(row).get(at), types.get(at), row + 1L));
        }
        List<SinkPlan.Feed> feeds = IntStream.range(0, columns.size())
                .<SinkPlan.Feed>mapToObj(i -> givenAt[i] >= 0
                        ? new SinkPlan.Output(givenAt[i])
                        : new SinkPlan.Constant(defaultOf(columns.get(i))))
                .toList();
        return fragments(plan).stream()
                .<SinkPlan.Source>map(fragment -> new SinkPlan.Query(fragment, feeds, context.zone()))
                .toList();
    }

    /** One for each sink instance. */
    private List<Fragment> fragments(QueryPlan plan) {
        if (plan instanceof QueryPlan.Divided divided) {
            return divided.shares().apply(context.nodes().size());
        }
        return List.of(
                plan instanceof QueryPlan.Gathering gathering
                        ? gathering.fragment().apply(context.nodes())
                        : ((QueryPlan.OnNode) plan).fragment());
    }

    private Cells cells(List<List<Expression>> rows) {
        List<Expression> computed = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            checkCount(rows.get(row).size(), row + 1);
            for (Expression cell : rows.get(row)) {
                // Testing for a class is several times quicker than failing a test for an interface.
                if (!(cell instanceof Expression.Literal) && cell instanceof Expression.Computed) {
                    computed.add(cell);
                }
            }
        }
        IdentityHashMap<Expression, TypedValue> results = new IdentityHashMap<>();
        for (int from = 0; from < computed.size(); from += CELLS_PER_PLAN) {
            List<Expression> cells = computed.subList(from, Math.min(computed.size(), from + CELLS_PER_PLAN));
            List<TypedValue> values = context.valuesOf(cells);
            IntStream.range(0, cells.size()).forEach(i -> results.put(cells.get(i), values.get(i)));
        }
        return (row, at, target) -> {
            Expression cell = rows.get(row).get(at);
            if (cell instanceof Expression.Literal literal) {
                return target.convert(literal.value(), row + 1L);
            }
            TypedValue result = results.get(cell);
            return result == null ? null : target.convert(result.value(), result.type(), row + 1L);
        };
    }

    private interface Cells {
        /** The converted value at a position of a row; null for DEFAULT. */
        @Nullable
        Value get(int row, int at, Assignment target);
    }

    /** Converts row by row, so that the first error is the one that MySQL reports. */
    private List<List<Value>> converted(int from, int to, Cells cells) {
        context.cancellation().check();
        List<Assignment> targets = columns.stream()
                .map(column -> column.assignment(context.zone()))
                .toList();
        Map<Integer, Value> defaults = new HashMap<>();
        List<List<Value>> rows = new ArrayList<>();
        for (int row = from; row < to; row++) {
            Value[] values = new Value[columns.size()];
            for (int i = 0; i < values.length; i++) {
                Value given = givenAt[i] < 0 ? null : cells.get(row, givenAt[i], targets.get(i));
                values[i] = given != null
                        ? given
                        : defaults.computeIfAbsent(i, position -> defaultOf(columns.get(position)));
            }
            rows.add(Arrays.asList(values));
        }
        return rows;
    }

    /** Deals the batches out in order. */
    private List<SinkPlan.Source> batches(int rowCount, Cells cells) {
        List<ByteString> batches = new ArrayList<>();
        for (int from = 0; from < rowCount; from += BATCH_ROWS) {
            List<List<Value>> rows = converted(from, Math.min(rowCount, from + BATCH_ROWS), cells);
            try (VectorSchemaRoot batch = Vectors.batch(table.schema().types(), rows, allocator)) {
                batches.add(Vectors.serialize(batch));
            }
        }
        int instances = Math.max(
                1, Math.min(MOST_INSTANCES, Math.floorDiv(rowCount + ROWS_PER_INSTANCE - 1, ROWS_PER_INSTANCE)));
        return IntStream.range(0, instances)
                .<SinkPlan.Source>mapToObj(i -> new SinkPlan.Batches(
                        batches.subList(i * batches.size() / instances, (i + 1) * batches.size() / instances)))
                .toList();
    }

    private Value defaultOf(Column column) {
        return partial.fills(column) ? PartialInsert.filler(column) : column.defaultAt(context.now(), context.zone());
    }

    private void checkCount(int count, int row) {
        if (count != givenCount) {
            throw ErrorCode.VALUE_COUNT_MISMATCH.error("Column count doesn't match value count at row " + row);
        }
    }

    private Column column(String name, String clause) {
        return table.schema()
                .find(name)
                .orElseThrow(() -> ErrorCode.UNKNOWN_COLUMN.error("Unknown column '" + name + "' in '" + clause + "'"));
    }
}
