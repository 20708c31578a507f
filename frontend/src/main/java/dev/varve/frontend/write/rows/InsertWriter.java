package dev.varve.frontend.write.rows;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.table.Bounds;
import dev.varve.api.table.Column;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Tuple;
import dev.varve.api.type.Value;
import dev.varve.frontend.base.client.InsertId;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.catalog.partition.AutoPartitions;
import dev.varve.frontend.write.LoadRequest;
import dev.varve.frontend.write.LoadRoutes;
import dev.varve.frontend.write.Settlement;
import dev.varve.frontend.write.SmallInsert;
import dev.varve.frontend.write.WrittenLoad;
import dev.varve.optimizer.QueryPlan;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import dev.varve.optimizer.statement.Insert;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a plain INSERT as loads: which partitions it may reach, and what each sink instance reads. */
public final class InsertWriter {

    private static final int ROWS_PER_INSTANCE = 4 * RowBatch.MOST_ROWS;
    private static final int MOST_INSTANCES = 8;

    private final Insert insert;
    private final Table table;
    private final WriteContext context;
    private final RowWriters writers;
    private final InsertRows rows;
    private final AutoNumbers numbers;

    InsertWriter(Insert insert, Table table, WriteContext context, RowWriters writers) {
        this.insert = insert;
        this.table = table;
        this.context = context;
        this.writers = writers;
        rows = new InsertRows(insert, table, context, writers.planner);
        numbers = new AutoNumbers(writers.catalog, table, context);
    }

    public List<WrittenLoad> write() {
        LoadRequest request = request();
        Batches batches = new Batches();
        if (insert.source() instanceof Insert.Rows values) {
            numbers.expect(values.rows().size());
            rows.forEach(values, batches::add);
            return write(request, batches.dealt());
        }
        QueryPlan plan = context.queries()
                .plan(rows.inDialect(((Insert.FromQuery) insert.source()).query()), OptionalLong.empty());
        if (plan instanceof QueryPlan.Constant) {
            rows.forEach(plan, 0, (row, borrowed) -> batches.add(row));
            return write(request, batches.dealt());
        } else if (table.schema().autoIncrement().isEmpty() && !rows.drawsDefaults()) {
            return write(request, rows.onNodes(plan));
        }
        // Only the frontend can draw numbers and defaults, so these rows pass through it.
        try (RowStream stream = new RowStream(writers.loads, request.spread(true), context.cancellation())) {
            rows.forEach(plan, 0, (row, borrowed) -> {
                numbers.fill(row);
                stream.add(row);
            });
            return stream.finish();
        }
    }

    /** The statement as one that may share a load with others, if it is of that kind. */
    public Optional<SmallInsert> small() {
        if (!(insert.source() instanceof Insert.Rows values)
                || values.rows().size() > SmallInsert.MOST_ROWS
                || insert.overwrite()
                || insert.condition() != null
                || rows.partial().storedKeysOnly()
                || !(insert.target() instanceof Insert.WholeTable)) {
            return Optional.empty();
        }
        List<List<Value>> all = new ArrayList<>();
        rows.forEach(values, all::add);
        numbers.expect(all.size());
        all.forEach(numbers::fill);
        return Optional.of(new SmallInsert(table, label(), rows.partial().kept(), all));
    }

    /** Checks an ON DUPLICATE KEY UPDATE that never applies, since the table has no unique key. */
    public void checkUpdate() {
        writers.planner.planUpdate(insert, table, rows.given(), context.planning());
    }

    /** Of the rows so far. */
    public InsertId insertId() {
        return numbers.insertId();
    }

    private List<WrittenLoad> write(LoadRequest request, List<SinkPlan.Source> sources) {
        return List.of(writers.loads.write(
                request.with(request.label(), sources)
                        .spread(sources.size() > 1 || sources.get(0) instanceof SinkPlan.Query),
                context.cancellation().signal()));
    }

    /** Without its sources. */
    private LoadRequest request() {
        List<Bounds> confinedTo = confinedTo();
        LoadRequest.Replaces replaces = LoadRequest.Replaces.NOTHING;
        if (insert.overwrite()) {
            boolean touchedOnly = insert.target() instanceof Insert.Touched
                    || (confinedTo == null
                            && context.options().dynamicOverwrite()
                            && table.isPartitioned()
                            && (table.definition().partitioning().isAutomatic()
                                    || context.planning().dialect().overwritesAnyTableDynamically()));
            replaces = touchedOnly ? LoadRequest.Replaces.WHERE_IT_WRITES : LoadRequest.Replaces.ALL_IN_REACH;
        }
        return new LoadRequest(
                table,
                confinedTo,
                replaces,
                label(),
                rows.partial().kept(),
                List.of(),
                false,
                insert.target() instanceof Insert.Named named
                        && named.partitions().temporary(),
                rows.partial().storedKeysOnly(),
                condition());
    }

    private @Nullable Integer condition() {
        Integer id = MergeCondition.of(insert.condition(), table.schema());
        if (id != null && !rows.given().contains(table.schema().column(id))) {
            throw MergeCondition.notGiven(table.schema().column(id));
        }
        return id;
    }

    private @Nullable Label label() {
        String name = insert.label();
        return name == null
                ? null
                : new Label(context.view().snapshot().database(table.database()).id(), name);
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
            if (insert.overwrite()) {
                table.partitions().holding(values).ifPresent(partition -> Settlement.checkNotMerged(partition, table));
            }
            return List.of(existing.orElseGet(() -> AutoPartitions.boundsFor(values, table)));
        }
        return insert.target() instanceof Insert.Touched
                ? null
                : named.stream().map(Partition::bounds).toList();
    }

    private Tuple partitionValues(Insert.Holding holding) {
        if (!table.schema().partitionExpressions().isEmpty()) {
            throw VarveException.notSupported(
                    "PARTITION (col = value) on a table that is partitioned by an expression; name the partition");
        }
        List<Integer> given = holding.columns().stream()
                .map(name -> rows.column(name, "PARTITION").id())
                .toList();
        List<Column> wanted = table.schema().columns(table.schema().partitionColumns());
        if (given.size() != wanted.size() || !given.containsAll(table.schema().partitionColumns())) {
            throw ErrorCode.INVALID.error("PARTITION (col = value) must name each partition column once: "
                    + wanted.stream().map(Column::name).collect(Collectors.joining(", ")));
        }
        return new Tuple(wanted.stream()
                .map(column -> column.assignment(context.planning().zone())
                        .convert(holding.values().get(given.indexOf(column.id())), 1))
                .toList());
    }

    /** Rows that the statement itself holds, numbered and encoded as they come. */
    private final class Batches {
        private final List<ByteString> batches = new ArrayList<>();
        private final RowBatch open = new RowBatch();
        private int count;

        void add(List<Value> row) {
            numbers.fill(row);
            count++;
            if (open.add(row)) {
                endBatch();
            }
        }

        /** Deals the batches out in order. */
        List<SinkPlan.Source> dealt() {
            endBatch();
            int instances = Math.max(
                    1, Math.min(MOST_INSTANCES, Math.floorDiv(count + ROWS_PER_INSTANCE - 1, ROWS_PER_INSTANCE)));
            return IntStream.range(0, instances)
                    .<SinkPlan.Source>mapToObj(i -> new SinkPlan.Batches(
                            batches.subList(i * batches.size() / instances, (i + 1) * batches.size() / instances)))
                    .toList();
        }

        private void endBatch() {
            if (!open.isEmpty()) {
                batches.add(writers.loads.encode(table.schema().types(), open.take()));
            }
        }
    }
}
