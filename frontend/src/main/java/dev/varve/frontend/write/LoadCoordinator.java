package dev.varve.frontend.write;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.load.ColumnQuery;
import dev.varve.api.load.LoadSpec;
import dev.varve.api.load.PartitionService;
import dev.varve.api.load.ReceiverReport;
import dev.varve.api.load.Route;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.load.SinkReport;
import dev.varve.api.node.StorageNode;
import dev.varve.api.query.Fragment;
import dev.varve.api.table.Column;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Tuple;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.Pins;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.snapshot.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Runs the sink instances of loads, serves their partition requests, and checks the result. Nothing here blocks.
 *
 * <p>A load ends in one of two ways. Either every instance reports, and rows accepted, routed and written agree; or the
 * first failure aborts it on every node, which also releases the instances that wait for the failed one.
 */
public final class LoadCoordinator implements PartitionService {

    private static final int LARGEST_INLINE_ROWSET = 128 << 10;
    private static final long MOST_INLINE_BYTES_PER_TABLE = 16L << 20;

    private record Running(Table table, LoadRoutes routes, BatchPipe pipe) {}

    private final Catalog catalog;
    private final Cluster cluster;
    private final Settings settings;
    private final Planner planner;
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    public LoadCoordinator(Catalog catalog, Cluster cluster, Settings settings, Planner planner) {
        this.catalog = catalog;
        this.planner = planner;
        this.cluster = cluster;
        this.settings = settings;
    }

    /**
     * Writes a load's rows. On failure, the nodes that can be reached have deleted its files by the time the result completes.
     *
     * @param cancelled fails to stop the load
     */
    public CompletableFuture<WrittenLoad> write(LoadRequest request, CompletionStage<?> cancelled) {
        return write(request, cancelled, new BatchPipe());
    }

    CompletableFuture<WrittenLoad> write(LoadRequest request, CompletionStage<?> cancelled, BatchPipe pipe) {
        List<StorageNode> nodes = cluster.rotated();
        Table table = request.table();
        LoadRoutes routes =
                new LoadRoutes(request, nodes.stream().map(StorageNode::id).toList(), settings);
        List<Route> initial = routes.initial();
        Fragment partitionKey =
                table.schema().partitionExpressions().isEmpty() ? null : planner.partitionKeyQuery(table.schema());
        List<ColumnQuery> generated = planner.generatedColumns(table.schema());
        Set<Integer> weak = leftOut(request.weakColumns(), generated, table.schema());
        Pins.Writer writer = catalog.pins().writer();
        running.put(writer.id(), new Running(table, routes, pipe));
        pipe.countPartitionsWith(routes::asked);
        int inlineLimit = table.partitions().inlineBytes() < MOST_INLINE_BYTES_PER_TABLE ? LARGEST_INLINE_ROWSET : 0;
        LoadSpec spec = new LoadSpec(
                writer.id(),
                table.id(),
                request.schemaToWrite(),
                request.sources().size(),
                weak,
                inlineLimit,
                Loads.LONGEST,
                partitionKey,
                generated);

        CompletableFuture<List<SinkReport>> reports = new CompletableFuture<>();
        failOnFailure(cancelled, reports);
        List<CompletableFuture<SinkReport>> instances = new ArrayList<>();
        for (int i = 0; i < spec.instances(); i++) {
            SinkPlan plan = new SinkPlan(spec, i, initial, request.sources().get(i));
            CompletableFuture<SinkReport> instance = CompletableFuture.completedFuture(nodes.get(i % nodes.size()))
                    .thenCompose(node -> node.runSink(plan));
            failOnFailure(instance, reports);
            instances.add(instance);
        }
        CompletableFuture<Void> all = CompletableFuture.allOf(instances.toArray(CompletableFuture<?>[]::new));
        failOnFailure(
                all.thenRun(() -> reports.complete(
                        instances.stream().map(CompletableFuture::join).toList())),
                reports);

        return reports.thenApply(done -> checked(request.keeping(weak, request.storedKeysOnly()), writer, routes, done))
                .whenComplete((written, failure) -> {
                    running.remove(writer.id());
                    pipe.close();
                })
                .exceptionallyCompose(failure ->
                        abort(writer, nodes).thenCompose(aborted -> CompletableFuture.failedFuture(failure)));
    }

    /** A partial update leaves a generated column out with the columns that it reads, so it must give all of those or none. */
    private static Set<Integer> leftOut(Set<Integer> given, List<ColumnQuery> generated, TableSchema schema) {
        Set<Integer> weak = new HashSet<>(given);
        for (ColumnQuery each : generated) {
            Map<Boolean, List<Column>> read = each.inputs().stream()
                    .map(schema.columns()::get)
                    .filter(input -> !schema.keyColumns().contains(input.id()))
                    .collect(Collectors.groupingBy(input -> weak.contains(input.id())));
            List<Column> missing = read.get(true);
            weak.remove(each.column().id());
            if (missing != null && (read.containsKey(false) || schema.identifies(each.column()))) {
                throw VarveException.notSupported(
                        "a partial update without '" + missing.get(0).name() + "', which the generated column '"
                                + each.column().name() + "' needs");
            } else if (missing != null) {
                weak.add(each.column().id());
            }
        }
        return Set.copyOf(weak);
    }

    /** Deletes the files of a load that will not commit. Those that no node can delete now are left to the orphan sweep. */
    public CompletableFuture<Void> discard(WrittenLoad load) {
        return abort(load.writer(), cluster.members());
    }

    @Override
    public CompletableFuture<List<Route>> routes(String loadId, List<Tuple> values) {
        return CompletableFuture.completedFuture(loadId).thenApply(id -> {
            Running load = running.get(id);
            if (load == null) {
                throw ErrorCode.INTERRUPTED.error("The load has ended");
            }
            Table newest = catalog.current()
                    .snapshot()
                    .follow(
                            load.table().id(),
                            load.table().database(),
                            load.table().name())
                    .orElse(load.table());
            return load.routes().routes(values, newest);
        });
    }

    @Override
    public CompletableFuture<Optional<ByteString>> nextBatch(String loadId) {
        Running load = running.get(loadId);
        return load != null
                ? load.pipe().take()
                : CompletableFuture.failedFuture(ErrorCode.INTERRUPTED.error("The load has ended"));
    }

    private static CompletableFuture<Void> abort(Pins.Writer writer, List<StorageNode> nodes) {
        return CompletableFuture.allOf(nodes.stream()
                        .map(node -> node.abort(writer.id()).exceptionally(unreachable -> null))
                        .toArray(CompletableFuture<?>[]::new))
                .thenRun(writer::close);
    }

    private static void failOnFailure(CompletionStage<?> stage, CompletableFuture<?> target) {
        stage.whenComplete((result, failure) -> {
            if (failure != null) {
                target.completeExceptionally(failure);
            }
        });
    }

    private static WrittenLoad checked(
            LoadRequest request, Pins.Writer writer, LoadRoutes routes, List<SinkReport> reports) {
        Map<Integer, ReceiverReport> receivers = new TreeMap<>();
        reports.forEach(
                report -> report.receivers().forEach(receiver -> receivers.putIfAbsent(receiver.node(), receiver)));
        long accepted = reports.stream().mapToLong(SinkReport::rowsAccepted).sum();
        long routed = reports.stream().mapToLong(SinkReport::rowsRouted).sum();
        long written = receivers.values().stream()
                .mapToLong(ReceiverReport::rowsWritten)
                .sum();
        Map<Long, List<Rowset>> byRoute = new TreeMap<>();
        receivers.values().forEach(receiver -> receiver.rowsets()
                .forEach(item -> byRoute.computeIfAbsent(item.routeId(), id -> new ArrayList<>())
                        .add(item.rowset().withCondition(request.condition()))));
        long stored = byRoute.values().stream()
                .flatMap(List::stream)
                .mapToLong(Rowset::rowCount)
                .sum();
        if (accepted != routed
                || routed != written
                || (request.table().schema().keyModel().merges() ? stored > written : stored != written)) {
            throw ErrorCode.INTERNAL.error("The load was refused because its row counts differ: " + accepted
                    + " accepted, " + routed + " routed, " + written + " written, " + stored + " stored");
        }
        List<WrittenLoad.Piece> pieces = byRoute.entrySet().stream()
                .map(route -> new WrittenLoad.Piece(routes.bounds(route.getKey()), List.copyOf(route.getValue())))
                .toList();
        return new WrittenLoad(request.with(request.label(), List.of()), writer, accepted, pieces, new Merges());
    }
}
