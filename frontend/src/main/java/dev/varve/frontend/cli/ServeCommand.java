package dev.varve.frontend.cli;

import static java.util.Objects.requireNonNull;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.api.load.PartitionService;
import dev.varve.api.node.StorageNode;
import dev.varve.frontend.base.Futures;
import dev.varve.frontend.base.Version;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.cluster.FrontendAddress;
import dev.varve.frontend.base.config.Setting;
import dev.varve.frontend.base.config.Settings;
import dev.varve.frontend.catalog.Journal;
import dev.varve.frontend.catalog.Pins;
import dev.varve.frontend.catalog.SoleJournal;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.catalog.sql.SharedJournal;
import dev.varve.frontend.catalog.sql.SqlCatalogStore;
import dev.varve.frontend.job.storage.VersionExpiry;
import dev.varve.frontend.server.Frontend;
import dev.varve.frontend.session.ClientSession;
import dev.varve.frontend.wire.http.HttpServer;
import dev.varve.frontend.wire.metrics.Metrics;
import dev.varve.frontend.wire.mysql.MySqlServer;
import dev.varve.frontend.wire.net.Certificates;
import dev.varve.frontend.wire.net.Tls;
import dev.varve.node.LocalNode;
import dev.varve.node.rpc.ClusterIdentity;
import dev.varve.node.rpc.Credentials;
import dev.varve.node.rpc.Endpoint;
import dev.varve.node.rpc.Roster;
import dev.varve.node.rpc.RpcServer;
import dev.varve.node.store.FolderStore;
import dev.varve.node.store.S3Store;
import dev.varve.node.store.Store;
import dev.varve.optimizer.planner.CalcitePlanner;
import io.netty.handler.ssl.SslContext;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code varve serve}: a frontend and a storage node in one process. */
@Command(
        name = "serve",
        description = "Run the server until it is stopped.",
        sortOptions = false,
        defaultValueProvider = SettingSources.class,
        modelTransformer = SettingOptions.class,
        footer = {
            "",
            "Each option can also be a variable, such as VARVE_HTTP_PORT, or a line of the settings file. docs/reference/settings.md has more, for limits and retention.",
            "Set VARVE_ROOT_PASSWORD to give root a password. It is required beyond loopback."
        })
final class ServeCommand implements Callable<Integer> {
    private static final int EMBEDDED_NODE = 1;

    @Spec
    private @Nullable CommandSpec spec;

    @Option(names = SettingSources.CONFIG, paramLabel = "FILE", description = SettingSources.CONFIG_DESCRIPTION)
    @Nullable
    Path config;

    @Option(names = "--data", paramLabel = "DIR", description = "Where the catalog and the files are kept.")
    private Path data = Path.of("data");

    @Option(names = "--port", paramLabel = "N", description = "The port for MySQL clients; 0 takes a free one.")
    private int port = 9030;

    @Option(names = "--http-port", paramLabel = "N", description = "The HTTP port; 0 takes a free one.")
    private int httpPort = 8030;

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "The address to listen on.")
    private String bind = "127.0.0.1";

    @Option(
            names = "--http-host",
            paramLabel = "NAME",
            split = ",",
            description = "Other names by which browsers and clients reach the HTTP port.")
    private @Nullable List<String> httpHosts;

    @Option(names = "--memory", paramLabel = "SIZE", description = MemoryBudget.DESCRIPTION)
    private @Nullable String memory;

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "A PEM certificate chain. Without it, a self-signed one is kept in the data folder.")
    private @Nullable Path tlsCertificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "That certificate's unencrypted PEM key.")
    private @Nullable Path tlsKey;

    @Option(
            names = "--require-tls",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Refuse clients that do not use TLS.")
    private boolean requireTls;

    @Option(
            names = "--demo",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Fill a database named demo with generated events.")
    private boolean demo;

    @Mixin
    private final CatalogOption catalog = new CatalogOption();

    @Mixin
    private final StoreOptions storeOptions = new StoreOptions();

    @Mixin
    private final ExternalOptions external = new ExternalOptions();

    @Mixin
    private final SparkOption spark = new SparkOption();

    @Mixin
    private final CacheOption cache = new CacheOption();

    @Mixin
    private final RpcOptions rpc = new RpcOptions();

    @Option(
            names = "--rpc-port",
            paramLabel = "N",
            description = "Let storage nodes join on this port. Needs VARVE_CLUSTER_TOKEN.")
    private @Nullable Integer rpcPort;

    @Option(
            names = "--no-node",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Leave all work on rows to the nodes that join.")
    private boolean noNode;

    @Override
    public Integer call() throws Exception {
        serve(
                Objects.requireNonNullElse(System.getenv("VARVE_ROOT_PASSWORD"), ""),
                (lifetime, mysqlPort) -> lifetime.awaitStop());
        return 0;
    }

    /** What the main thread does while the server runs. The server stops when it returns. */
    interface Meanwhile {
        void run(Lifetime lifetime, int port) throws Exception;
    }

    void serve(String password, Meanwhile meanwhile) throws Exception {
        InetAddress address = Listening.address(bind);
        if (!address.isLoopbackAddress() && password.isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Listening on " + bind + " would let others in as root; set VARVE_ROOT_PASSWORD first");
        }
        if (noNode && (rpcPort == null || demo)) {
            throw ErrorCode.INVALID.error("--no-node needs --rpc-port, and cannot be combined with --demo");
        }
        if ((tlsCertificate == null) != (tlsKey == null)) {
            throw ErrorCode.INVALID.error("--tls-cert and --tls-key must be given together");
        }
        MemoryBudget budget = MemoryBudget.of(memory);
        try (Lifetime lifetime = new Lifetime()) {
            DataFolder folder = lifetime.own(DataFolder.lock(data));
            // These need no catalog, and so run beside its opening.
            CompletableFuture<SslContext> identity = CompletableFuture.supplyAsync(
                    () -> tlsCertificate != null && tlsKey != null
                            ? Certificates.read(tlsCertificate, tlsKey)
                            : Certificates.selfSigned(folder.tls(), Instant.now()),
                    work -> beside(work));
            if (!noNode) {
                beside(LocalNode::loadEngine);
            }
            Store store = lifetime.own(storeOptions.open().orElse(new FolderStore(folder.store())));
            Journal journal = openCatalog(folder, store);
            Frontend frontend = lifetime.own(new Frontend(journal, new CalcitePlanner(), Clock.systemUTC(), password));
            configure(frontend, budget);
            frontend.adjust();
            frontend.audit().keepIn(folder.root().resolve("audit"));
            frontend.settings()
                    .allow(external.access(
                            folder,
                            Stream.of(
                                            Stream.ofNullable(config),
                                            Stream.ofNullable(tlsKey),
                                            rpc.secretFiles(),
                                            store instanceof FolderStore shared
                                                    ? Stream.of(shared.root())
                                                    : Stream.<Path>empty())
                                    .flatMap(paths -> paths)));
            frontend.cluster().setStore(new Cluster.Files(store.prefix(), store instanceof S3Store));
            // Planning needs no node, so it warms up while the engine loads.
            beside(() -> warmUp(frontend, "EXPLAIN "));
            Metrics metrics = lifetime.own(frontend.newMetrics());
            String joining = startNodes(frontend, folder, store, address, budget, metrics, lifetime);
            Tls tls = new Tls(Futures.get(identity), requireTls);
            MySqlServer mysql = lifetime.own(Listening.on(
                    address, port, "--port", socket -> MySqlServer.start(socket, frontend.sessions(), tls)));
            HttpServer http = lifetime.own(Listening.on(
                    address,
                    httpPort,
                    "--http-port",
                    socket -> HttpServer.start(socket, frontend.newRoutes(metrics), tls)));
            if (journal instanceof SharedJournal shared) {
                shared.announce(new FrontendAddress(
                                address.isAnyLocalAddress()
                                        ? InetAddress.getLocalHost().getHostName()
                                        : address.getHostAddress(),
                                mysql.port(),
                                http.port())
                        .toString());
            }
            frontend.jobs().start();
            lifetime.own(frontend.jobs()::stop);
            if (demo) {
                Demo.fill(frontend);
            }
            String host = address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
            String inUrl = host.contains(":") ? "[" + host + "]" : host;
            System.out.printf(
                    Locale.ROOT,
                    "Varve %s is ready. Data: %s. Time zone: %s.%n  mysql -h %s -P %d -u root%s%n  jdbc:varve://%s:%d/%n  http://%s:%d/health%n  Console: http://%9$s:%10$d/%n%s",
                    Version.NUMBER,
                    folder.root(),
                    frontend.catalog().current().timeZone(),
                    host,
                    mysql.port(),
                    password.isEmpty() ? "" : " -p",
                    inUrl,
                    mysql.port(),
                    inUrl,
                    http.port(),
                    joining + (demo ? Demo.SUGGESTIONS : ""));
            if (!noNode) {
                warmUp(frontend, "");
            }
            meanwhile.run(lifetime, mysql.port());
        }
    }

    private static void beside(Runnable work) {
        Thread thread = new Thread(work, "varve-start");
        thread.setDaemon(true);
        thread.start();
    }

    /** A start with the wrong store leaves no trace in a new catalog, which may be waiting for a restore. */
    private Journal openCatalog(DataFolder folder, Store store) {
        String zone = ZoneId.systemDefault().getId();
        Optional<CatalogDatabase> shared = catalog.shared(storeOptions);
        if (shared.isEmpty()) {
            if (!Files.exists(folder.catalog())) {
                store.checkNotForeign("");
            }
            return new SoleJournal(SqlCatalogStore.openSqlite(folder.catalog(), zone));

        } else if (Files.exists(folder.catalog())) {
            throw ErrorCode.INVALID.error(
                    "The data folder " + folder.root()
                            + " has a catalog of its own, which --catalog would leave behind; move it by backup and restore, and choose another --data");
        }
        return SharedJournal.open(shared.get(), zone, Clock.systemUTC(), store::checkNotForeign);
    }

    private void configure(Frontend frontend, MemoryBudget budget) {
        frontend.allocator().setLimit(budget.batches());
        Settings settings = frontend.settings();
        settings.set(Setting.MAX_RUNNING_QUERIES, budget.queries(Setting.MAX_RUNNING_QUERIES.defaultValue()));
        settings.set(Setting.SPARK_ABOVE_MEGABYTES, (int) (budget.node().engineMemory() >> 20));
        spark.open().ifPresent(frontend.engines()::use);
        settings.allowHttpHosts(httpHosts == null ? List.of() : httpHosts);
        SettingOptions.apply(requireNonNull(spec), settings);
    }

    /** Starts this process's node, and the port on which others join. Returns the line that says how they do. */
    private String startNodes(
            Frontend frontend,
            DataFolder folder,
            Store store,
            InetAddress address,
            MemoryBudget budget,
            Metrics metrics,
            Lifetime lifetime) {
        String storeId = frontend.catalog().storeId();
        frontend.watchDisk(VersionExpiry.shortageOf(folder.root()));
        if (store instanceof FolderStore shared) {
            frontend.watchDisk(VersionExpiry.shortageOf(shared.root()));
        }
        store.claim(storeId, !Pins.filesOf(frontend.catalog().current()).isEmpty());
        Cluster cluster = frontend.cluster();
        PartitionService partitions = frontend.loads().partitionService();
        // Other nodes may work for several frontends, and must tell their embedded nodes apart.
        int embedded = frontend.catalog().peers().arePossible() ? NodeCommand.newId() : EMBEDDED_NODE;
        if (!noNode) {
            LocalNode node = lifetime.own(LocalNode.open(
                    embedded,
                    cache.files(store, folder.root()),
                    folder.scratch(),
                    cluster::node,
                    partitions,
                    budget.node()));
            cluster.add(node, "embedded");
            metrics.watchNode(
                    node::batchBytes, budget.node().batchMemory(), budget.node().engineMemory());
        }
        if (rpcPort == null) {
            return "";
        }
        Credentials credentials = rpc.credentials();
        RpcServer server = lifetime.own(
                Listening.on(address, rpcPort, "--rpc-port", socket -> RpcServer.start(socket, credentials)));
        cluster.members().forEach(server::serve);
        lifetime.own(new Roster(
                server,
                credentials,
                new ClusterIdentity(Version.NUMBER, storeId),
                noNode ? OptionalInt.empty() : OptionalInt.of(embedded),
                frontend.catalog().pins().process(),
                partitions,
                new Roster.Listener() {
                    @Override
                    public void joined(StorageNode node, Endpoint endpoint) {
                        cluster.add(node, endpoint.toString());
                    }

                    @Override
                    public void left(int id) {
                        cluster.remove(id);
                    }
                }));
        return "  varve node --join " + new Endpoint(address.getHostAddress(), server.port()) + " --store " + store
                + System.lineSeparator();
    }

    /** The first plan loads most of the optimizer's classes; better that no user waits for it. */
    private static void warmUp(Frontend frontend, String prefix) {
        try (ClientSession session = frontend.sessions().internal()) {
            Demo.run(session, "SET sql_log_off = 1");
            Demo.run(
                    session,
                    prefix
                            + "SELECT a.SCHEMA_NAME, COUNT(*) FROM information_schema.schemata a JOIN information_schema.schemata b"
                            + " ON a.SCHEMA_NAME = b.SCHEMA_NAME WHERE a.SCHEMA_NAME > '' GROUP BY 1 ORDER BY 2 LIMIT 1");
        } catch (VarveException stoppedMeanwhile) {
            LoggerFactory.getLogger(ServeCommand.class).debug("The warm-up query failed", stoppedMeanwhile);
        }
    }
}
