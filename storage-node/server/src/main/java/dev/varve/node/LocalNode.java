package dev.varve.node;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.load.PartitionService;
import dev.varve.api.load.ReceiverReport;
import dev.varve.api.load.SinkPlan;
import dev.varve.api.load.SinkReport;
import dev.varve.api.node.KeyMatches;
import dev.varve.api.node.StorageNode;
import dev.varve.api.query.Fragment;
import dev.varve.api.query.ResultStream;
import dev.varve.api.table.FileNames;
import dev.varve.api.table.Positions;
import dev.varve.api.table.Rowset;
import dev.varve.api.table.TableSchema;
import dev.varve.api.type.ByteString;
import dev.varve.api.type.Tuple;
import dev.varve.node.cache.CachedStream;
import dev.varve.node.cache.ResultCache;
import dev.varve.node.engine.Contention;
import dev.varve.node.engine.Engine;
import dev.varve.node.hot.HotTier;
import dev.varve.node.keys.IndexLookups;
import dev.varve.node.keys.KeyIndexes;
import dev.varve.node.keys.RepeatedKeys;
import dev.varve.node.load.BatchSource;
import dev.varve.node.load.Receiver;
import dev.varve.node.load.RowSource;
import dev.varve.node.load.Sinks;
import dev.varve.node.load.StreamedSource;
import dev.varve.node.scan.FragmentStream;
import dev.varve.node.scan.RepeatedStream;
import dev.varve.node.scan.SameRows;
import dev.varve.node.source.GeneratedSource;
import dev.varve.node.source.KeyedSource;
import dev.varve.node.source.QuerySource;
import dev.varve.node.store.Disk;
import dev.varve.node.store.FileStore;
import dev.varve.node.store.FolderFiles;
import dev.varve.node.write.Compactor;
import dev.varve.node.write.LoadWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** A storage node in this process. It only wires the parts together. */
public final class LocalNode implements StorageNode, AutoCloseable {
    private final int id;
    private final BufferAllocator allocator;

    /** Not all of the batches' memory, so that a large result leaves room for loads. */
    private final BufferAllocator results;

    private final ThreadScheduler scheduler;
    private final FileStore store;
    private final Engine engine;
    private final Contention contention = new Contention();
    private final ResultCache cache;
    private final HotTier hotTier;
    private final KeyIndexes indexes;
    private final IndexLookups lookups;
    private final Compactor compactor;
    private final Receiver receiver;
    private final Sinks sinks;
    private final IntFunction<StorageNode> peers;
    private final PartitionService partitions;

    private LocalNode(
            int id,
            FileStore store,
            Path scratch,
            IntFunction<StorageNode> peers,
            PartitionService partitions,
            NodeLimits limits) {
        this.id = id;
        this.peers = peers;
        this.partitions = partitions;
        this.store = store;
        allocator = new RootAllocator(limits.batchMemory());
        results = allocator.newChildAllocator("results", 0, limits.batchMemory() / 4 * 3);
        scheduler = new ThreadScheduler("varve-node-" + id);
        engine = new Engine(store.root(), scratch, limits.engineMemory(), allocator);
        cache = new ResultCache(limits.resultCache());
        hotTier = new HotTier(
                engine,
                store,
                new HotTier.Surroundings(contention, scheduler, this::isIdle, System::nanoTime),
                limits.hotTier());
        indexes = new KeyIndexes(engine, store, scratch, limits.keyIndexes());
        lookups = new IndexLookups(engine, store, scratch, indexes, limits.keyIndexes() / 2);
        compactor = new Compactor(engine, store, scratch, limits.writes(), scheduler);
        receiver = new Receiver(
                id,
                scheduler,
                load -> new LoadWriter(
                        load, engine, contention, store, scratch, limits.writes(), scheduler, hotTier::offer));
        sinks = new Sinks(scheduler, allocator, peers::apply, partitions);
    }

    /**
     * Opens a node.
     *
     * @param store the folder of rowset files, which nodes may share
     * @param scratch this node's own folder for spilled data; it is emptied
     * @param peers finds any node by its id, this one too
     */
    public static LocalNode open(
            int id,
            Path store,
            Path scratch,
            IntFunction<StorageNode> peers,
            PartitionService partitions,
            NodeLimits limits) {
        return open(id, new FolderFiles(store), scratch, peers, partitions, limits);
    }

    public static LocalNode open(
            int id,
            FileStore store,
            Path scratch,
            IntFunction<StorageNode> peers,
            PartitionService partitions,
            NodeLimits limits) {
        return new LocalNode(id, store, Disk.emptyFolder(scratch), peers, partitions, limits);
    }

    /** Loads the engine's native code, which the first node to open would otherwise wait for. */
    public static void loadEngine() {
        Engine.load();
    }

    private boolean isIdle() {
        return engine.isIdle() && receiver.isIdle();
    }

    @Override
    public int id() {
        return id;
    }

    @Override
    public ResultStream execute(Fragment fragment) {
        ResultStream computed = new RepeatedStream(
                contention,
                fragment.inputs().stream().allMatch(Fragment.ConstantRows.class::isInstance)
                        ? Contention.Kind.LIGHT
                        : Contention.Kind.QUERY,
                () -> new FragmentStream(
                        engine.session(), results, store, cache, hotTier, lookups, fragment, peers, scheduler));
        return fragment.cached() ? new CachedStream(cache, fragment, computed, allocator) : computed;
    }

    @Override
    public CompletableFuture<SinkReport> runSink(SinkPlan plan) {
        Fragment partitionKey = plan.load().partitionKey();
        return sinks.run(
                plan,
                () -> partitionKey == null
                        ? rowsOf(plan)
                        : new KeyedSource(rowsOf(plan), plan.load().schema(), partitionKey, this::execute, scheduler));
    }

    private RowSource rowsOf(SinkPlan plan) {
        return plan.load().generated().isEmpty()
                ? givenRows(plan)
                : new GeneratedSource(givenRows(plan), plan.load(), this::execute, scheduler, allocator);
    }

    private RowSource givenRows(SinkPlan plan) {
        return plan.source() instanceof SinkPlan.Query query
                ? new QuerySource(query, plan.load().schema(), execute(query.fragment()), scheduler, allocator)
                : plan.source() instanceof SinkPlan.Batches batches
                        ? new BatchSource(batches, allocator)
                        : new StreamedSource(plan.load().id(), partitions, scheduler, allocator);
    }

    @Override
    public CompletableFuture<Void> open(Open message) {
        return receiver.open(message);
    }

    @Override
    public CompletableFuture<Void> write(Batch message) {
        return receiver.write(message);
    }

    @Override
    public CompletableFuture<ReceiverReport> close(Close message) {
        return receiver.close(message);
    }

    @Override
    public CompletableFuture<Void> abort(String loadId) {
        VarveException reason = ErrorCode.INTERRUPTED.error("Load " + loadId + " was aborted");
        return CompletableFuture.allOf(sinks.abort(loadId, reason), receiver.abort(loadId, reason));
    }

    @Override
    public CompletableFuture<List<Rowset>> compact(String jobId, long tableId, TableSchema schema, List<Rowset> run) {
        return CompletableFuture.supplyAsync(
                () -> {
                    List<Rowset> merged = compactor.compact(jobId, tableId, schema, run);
                    hotTier.offer(schema, merged);
                    return merged;
                },
                scheduler);
    }

    @Override
    public CompletableFuture<KeyMatches> matchKeys(KeyMatches.Question question) {
        // Waking another thread would take longer than a quick answer.
        return indexes.isQuick(question)
                ? CompletableFuture.completedFuture(question).thenApply(indexes::match)
                : forWrite(() -> indexes.match(question));
    }

    @Override
    public CompletableFuture<List<Rowset>> fill(
            String jobId, long tableId, TableSchema schema, List<Rowset> donors, Rowset partial) {
        return forWrite(() -> compactor.fill(
                jobId,
                tableId,
                schema,
                donors.stream().map(donor -> lookups.inlined(schema, donor)).toList(),
                partial));
    }

    @Override
    public CompletableFuture<List<Positions>> findRows(TableSchema schema, List<Rowset> among, List<Rowset> sought) {
        return forWrite(() -> SameRows.find(engine, store, schema, among, sought));
    }

    @Override
    public CompletableFuture<List<Rowset>> flatten(
            String jobId, long tableId, TableSchema schema, List<List<Rowset>> partitions) {
        return CompletableFuture.supplyAsync(() -> compactor.flatten(jobId, tableId, schema, partitions), scheduler);
    }

    @Override
    public CompletableFuture<Void> writeFile(String path, ByteString bytes) {
        return CompletableFuture.runAsync(() -> store.write(path, bytes), scheduler);
    }

    @Override
    public CompletableFuture<Optional<Tuple>> repeatedKey(TableSchema schema, List<Rowset> stored, List<Rowset> added) {
        return forWrite(() -> RepeatedKeys.between(engine, store, indexes, schema, stored, added));
    }

    private <T> CompletableFuture<T> forWrite(Supplier<T> work) {
        return CompletableFuture.supplyAsync(() -> contention.run(Contention.Kind.WRITE, () -> {}, work), scheduler);
    }

    @Override
    public CompletableFuture<List<StoredFile>> listFiles() {
        return CompletableFuture.supplyAsync(store::list, scheduler);
    }

    @Override
    public CompletableFuture<ByteString> readFile(String path, long offset, int length) {
        return CompletableFuture.supplyAsync(() -> store.read(path, offset, length), scheduler);
    }

    @Override
    public CompletableFuture<Void> deleteFiles(List<String> paths) {
        hotTier.forget(paths);
        engine.forget(paths);
        lookups.forget(paths.stream().map(FileNames::nameOf).toList());
        return CompletableFuture.runAsync(() -> store.delete(paths), scheduler);
    }

    /** Fails the running loads of a frontend that was lost. Finished ones keep their files, because they may have been committed. */
    public void abandon(String loadPrefix) {
        VarveException reason =
                ErrorCode.NODE_LOST.error("Storage node " + id + " lost touch with the frontend of this load");
        sinks.failAll(loadPrefix, reason);
        receiver.failAll(loadPrefix, reason);
    }

    /** The bytes of Arrow batches that running work holds. Zero when the node is idle. */
    public long batchBytes() {
        return allocator.getAllocatedMemory();
    }

    /** Stops all work. Loads that have finished here keep their files, because they may have been committed. */
    @Override
    public void close() {
        VarveException reason = ErrorCode.SHUTTING_DOWN.error("Storage node " + id + " is shutting down");
        sinks.shutDown(reason);
        receiver.shutDown(reason);
        lookups.close();
        indexes.close();
        engine.close();
        scheduler.close();
    }

    @Override
    public CompletableFuture<Void> writePart(long tableId, String path, long offset, ByteString bytes, boolean last) {
        return CompletableFuture.runAsync(
                () -> {
                    store.writePart(path, offset, bytes);
                    if (last) {
                        store.seal(path);
                        store.syncFolder(tableId);
                    }
                },
                scheduler);
    }
}
