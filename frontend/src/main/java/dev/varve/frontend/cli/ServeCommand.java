package dev.varve.frontend.cli;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.Frontend;
import dev.varve.frontend.Version;
import dev.varve.frontend.catalog.sql.SqlCatalogStore;
import dev.varve.frontend.cluster.Cluster;
import dev.varve.frontend.http.HttpServer;
import dev.varve.frontend.protocol.ClientSession;
import dev.varve.frontend.protocol.MySqlServer;
import dev.varve.node.LocalNode;
import dev.varve.optimizer.CalcitePlanner;
import dev.varve.optimizer.Planner;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code varve serve}: a frontend and a storage node in one process. */
@Command(
        name = "serve",
        description = "Run the server until it is stopped.",
        sortOptions = false,
        footer = "%nSet VARVE_ROOT_PASSWORD to give root a password. It is required beyond loopback.")
final class ServeCommand implements Callable<Integer> {
    private static final int EMBEDDED_NODE = 1;

    @Option(names = "--data", paramLabel = "DIR", description = "Where the catalog and the files are kept.")
    private Path data = Path.of("data");

    @Option(names = "--port", paramLabel = "N", description = "The port for MySQL clients; 0 takes a free one.")
    private int port = 9030;

    @Option(names = "--http-port", paramLabel = "N", description = "The HTTP port; 0 takes a free one.")
    private int httpPort = 8030;

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "The address to listen on.")
    private String bind = "127.0.0.1";

    @Option(names = "--demo", description = "Fill a database named demo with generated events.")
    private boolean demo;

    @Override
    public Integer call() throws IOException, InterruptedException {
        String password = Objects.requireNonNullElse(System.getenv("VARVE_ROOT_PASSWORD"), "");
        InetAddress address = Listening.address(bind);
        if (!address.isLoopbackAddress() && password.isEmpty()) {
            throw ErrorCode.INVALID.error(
                    "Listening on " + bind + " would let others in as root; set VARVE_ROOT_PASSWORD first");
        }
        try (Lifetime lifetime = new Lifetime()) {
            DataFolder folder = lifetime.own(DataFolder.lock(data));
            folder.checkCatalogBelongsTo(folder.store());
            Planner planner = new CalcitePlanner();
            Frontend frontend = lifetime.own(new Frontend(
                    SqlCatalogStore.openSqlite(
                            folder.catalog(), ZoneId.systemDefault().getId()),
                    planner,
                    Clock.systemUTC(),
                    password));
            Cluster cluster = frontend.services().cluster();
            cluster.add(lifetime.own(LocalNode.open(
                    EMBEDDED_NODE,
                    folder.store(),
                    folder.scratch(),
                    cluster::node,
                    frontend.services().loads().partitionService())));
            MySqlServer mysql = lifetime.own(
                    Listening.on(address, port, "--port", socket -> MySqlServer.start(socket, frontend.sessions())));
            HttpServer http = lifetime.own(Listening.on(
                    address,
                    httpPort,
                    "--http-port",
                    socket -> HttpServer.start(socket, () -> !cluster.members().isEmpty())));
            frontend.startBackgroundWork();
            lifetime.own(frontend::stopBackgroundWork);
            if (demo) {
                Demo.fill(frontend);
            }
            String host = address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
            String inUrl = host.contains(":") ? "[" + host + "]" : host;
            System.out.printf(
                    Locale.ROOT,
                    "Varve %s is ready. Data: %s. Time zone: %s.%n  mysql -h %s -P %d -u root%s%n  jdbc:varve://%s:%d/%n  http://%s:%d/health%n%s",
                    Version.NUMBER,
                    folder.root(),
                    frontend.services().catalog().current().timeZone(),
                    host,
                    mysql.port(),
                    password.isEmpty() ? "" : " -p",
                    inUrl,
                    mysql.port(),
                    inUrl,
                    http.port(),
                    demo ? Demo.SUGGESTIONS : "");
            warmUp(frontend);
            lifetime.awaitStop();
        }
        return 0;
    }

    /** The first plan loads most of the optimizer's classes; better that no user waits for it. */
    private static void warmUp(Frontend frontend) {
        try (ClientSession session = frontend.sessions().internal()) {
            Demo.run(
                    session,
                    "SELECT a.SCHEMA_NAME, COUNT(*) FROM information_schema.schemata a JOIN information_schema.schemata b"
                            + " ON a.SCHEMA_NAME = b.SCHEMA_NAME WHERE a.SCHEMA_NAME > '' GROUP BY 1 ORDER BY 2 LIMIT 1");
        } catch (VarveException stoppedMeanwhile) {
            LoggerFactory.getLogger(ServeCommand.class).debug("The warm-up query failed", stoppedMeanwhile);
        }
    }
}
