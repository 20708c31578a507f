package dev.varve.frontend;

import dev.varve.api.node.StorageNode;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.cluster.FrontendAddress;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.catalog.CatalogStore;
import dev.varve.frontend.catalog.Journal;
import dev.varve.frontend.catalog.SoleJournal;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.catalog.sql.SharedJournal;
import dev.varve.frontend.catalog.sql.SqlCatalogStore;
import dev.varve.frontend.job.storage.Compactor;
import dev.varve.frontend.server.Frontend;
import dev.varve.frontend.server.Parts;
import dev.varve.node.LocalNode;
import dev.varve.node.NodeLimits;
import dev.varve.node.store.FolderFiles;
import dev.varve.optimizer.Planner;
import dev.varve.optimizer.planner.CalcitePlanner;
import dev.varve.optimizer.snapshot.Partition;
import dev.varve.optimizer.snapshot.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A frontend and its nodes in this process, with no port and no background thread: a test runs each step itself. */
public final class TestServer implements AutoCloseable {
    public final TestClock clock = new TestClock();
    public final TestDisk disk = new TestDisk();
    public final Hooks nodeHooks = new Hooks();
    public final Hooks plannerHooks = new Hooks();
    public final Hooks storeHooks = new Hooks();

    private final Path folder;
    private final int nodeCount;
    private final @Nullable CatalogDatabase shared;
    private final String scratch;
    private final List<LocalNode> nodes = new ArrayList<>();

    private Journal journal;
    private Frontend frontend;
    private Client client;

    /** Starts with an empty database named db, which every client uses. */
    public TestServer(Path folder, int nodeCount) {
        this(folder, nodeCount, null, "scratch");
    }

    private TestServer(Path folder, int nodeCount, @Nullable CatalogDatabase shared, String scratch) {
        this.folder = folder;
        this.nodeCount = nodeCount;
        this.shared = shared;
        this.scratch = scratch;
        start();
    }

    /** One of the frontends that share a catalog and a folder, with a node of its own. */
    public static TestServer sharing(CatalogDatabase catalog, Path folder, String name) {
        return new TestServer(folder, 1, catalog, name);
    }

    private void start() {
        journal = shared != null
                ? SharedJournal.open(shared, "UTC", clock)
                : new SoleJournal(storeHooks.wrap(
                        CatalogStore.class, SqlCatalogStore.openSqlite(folder.resolve("catalog.db"), "UTC")));
        frontend = new Frontend(journal, plannerHooks.wrap(Planner.class, new CalcitePlanner()), clock, "");
        frontend.adjust();
        Cluster cluster = frontend.cluster();
        for (int id = 1; id <= nodeCount; id++) {
            LocalNode node = LocalNode.open(
                    id,
                    new FolderFiles(store(), disk),
                    folder.resolve(scratch + id),
                    cluster::node,
                    frontend.loads().partitionService(),
                    NodeLimits.standard());
            nodes.add(node);
            cluster.add(nodeHooks.wrap(StorageNode.class, node), "node " + id);
        }
        new Client(frontend.sessions().internal()).run("CREATE DATABASE IF NOT EXISTS db");
        client = connect();
    }

    /** Forgets everything that is not stored, as a crash does: open transactions are not rolled back. */
    public void restart() {
        close();
        start();
    }

    public Frontend frontend() {
        return frontend;
    }

    /** Tells the frontends that share its catalog where it listens. */
    public void announce(FrontendAddress address) {
        ((SharedJournal) journal).announce(address.toString());
    }

    public Parts parts() {
        return new Parts(frontend);
    }

    public Path store() {
        return folder.resolve("store");
    }

    public Client connect() {
        return connect("root", "localhost");
    }

    public Client connect(String user, String host) {
        Client connected =
                new Client(frontend.sessions().open(frontend.sessions().newConnectionId(), user, host, () -> {}));
        connected.run("USE db");
        return connected;
    }

    public void run(String sql) {
        client.run(sql);
    }

    public List<String> rows(String query) {
        return client.rows(query);
    }

    public String assertFails(int number, String sql) {
        return client.assertFails(number, sql);
    }

    public Table table(String name) {
        return frontend.catalog().current().snapshot().table("db", name);
    }

    public List<String> partitions(String table) {
        return table(table).partitions().all().stream().map(Partition::name).toList();
    }

    /** Lets every partition go quiet and compacts it, which also turns inline rows into files. */
    public void compact() {
        clock.advance(Compactor.QUIET_AFTER);
        frontend.jobs().runOnce("compaction");
    }

    /** Forgets the earlier versions of tables, and deletes every file that nothing else pins. */
    public void collect() {
        int kept = frontend.settings().get(Setting.HISTORY_SECONDS);
        frontend.settings().set(Setting.HISTORY_SECONDS, 0);
        frontend.jobs().runOnce("history");
        frontend.settings().set(Setting.HISTORY_SECONDS, kept);
        collectKeepingVersions();
    }

    public void collectKeepingVersions() {
        frontend.jobs().runOnce("collection");
        frontend.jobs().runOnce("sweep");
    }

    public List<Path> files() {
        try (Stream<Path> all = Files.walk(store())) {
            return all.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** A multi-row INSERT of the rows that a function gives for 0 to count - 1. */
    public static String insert(String table, int count, IntFunction<String> row) {
        return IntStream.range(0, count)
                .mapToObj(row)
                .collect(Collectors.joining("),(", "INSERT INTO " + table + " VALUES (", ")"));
    }

    @Override
    public void close() {
        nodes.forEach(LocalNode::close);
        nodes.clear();
        frontend.close();
    }
}
