package dev.varve.it;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two frontends and three nodes on loopback, with the catalog in MySQL, the files in S3 and TLS between them. */
final class Deployment implements AutoCloseable {
    static final int FRONTENDS = 2;
    static final int PROCESSES = FRONTENDS + 3;
    static final String PREFIX = "a/store";

    private final Path folder;
    private final List<Integer> ports =
            Stream.generate(Ports::free).limit(FRONTENDS).toList();
    private final List<Integer> rpcPorts =
            Stream.generate(Ports::free).limit(FRONTENDS).toList();
    private final Map<Integer, Launched> processes = new ConcurrentHashMap<>();
    private final List<Launched> everStarted = new CopyOnWriteArrayList<>();
    private final List<String> nodeOptions;
    private SeaweedProcess s3;
    private MySqlProcess mysql;

    /** Starts nothing yet. */
    Deployment(Path folder, String... nodeOptions) {
        this.folder = folder;
        this.nodeOptions = List.of(nodeOptions);
    }

    void startStorage() throws Exception {
        Certificate.in(folder).issue("DNS", "varve");
        s3 = new SeaweedProcess(folder);
        mysql = MySqlProcess.start(folder);
        try (Sql sql = new Sql(DriverManager.getConnection("jdbc:mysql://127.0.0.1:" + mysql.port(), "root", ""))) {
            sql.run("CREATE DATABASE varve");
        }
    }

    void startVarve() throws Exception {
        for (int process = 0; process < PROCESSES; process++) {
            start(process);
        }
        awaitNodes();
    }

    Map<String, String> environment() {
        Map<String, String> all = new HashMap<>(SeaweedProcess.CREDENTIALS);
        all.putAll(Map.of(
                "VARVE_CLUSTER_TOKEN",
                "a secret",
                "VARVE_MEMORY",
                "2G",
                "VARVE_RPC_TLS_CERT",
                Certificate.in(folder).file(),
                "VARVE_RPC_TLS_KEY",
                Certificate.in(folder).key()));
        return all;
    }

    List<String> storeOptions() {
        return List.of("--store", "s3://" + SeaweedProcess.BUCKET + "/" + PREFIX, "--s3-endpoint", s3.endpoint());
    }

    static String catalogAt(String host) {
        return "jdbc:mysql://" + host + "/varve?user=root&sslMode=DISABLED&allowPublicKeyRetrieval=true";
    }

    String catalog() {
        return catalogAt("127.0.0.1:" + mysql.port());
    }

    String join() {
        return rpcPorts.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
    }

    Path home(int process) {
        return folder.resolve("process" + process);
    }

    void start(int process) throws IOException {
        List<String> arguments = new ArrayList<>(
                process < FRONTENDS
                        ? List.of(
                                "serve",
                                "--no-node",
                                "--catalog",
                                catalog(),
                                "--port",
                                "" + port(process),
                                "--http-port",
                                "0",
                                "--rpc-port",
                                "" + rpcPorts.get(process))
                        : List.of("node", "--join", join()));
        arguments.addAll(List.of("--data", home(process).toString()));
        arguments.addAll(storeOptions());
        arguments.addAll(process < FRONTENDS ? List.of() : nodeOptions);
        Launched started = new Launched(folder, environment(), arguments, Pattern.compile("is ready|has joined"));
        processes.put(process, started);
        everStarted.add(started);
    }

    void awaitNodes() throws SQLException {
        for (int frontend = 0; frontend < FRONTENDS; frontend++) {
            try (Sql sql = connect(frontend)) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() ->
                                sql.rows("SHOW BACKENDS WHERE Alive = 'true'").size() == PROCESSES - FRONTENDS);
            }
        }
    }

    Launched process(int number) {
        return processes.get(number);
    }

    SeaweedProcess s3() {
        return s3;
    }

    int mySqlPort() {
        return mysql.port();
    }

    /** After SIGKILL. */
    void restartMySql() throws Exception {
        mysql.close();
        mysql = MySqlProcess.start(folder, mysql.port());
    }

    int port(int frontend) {
        return ports.get(frontend);
    }

    /** To this frontend alone. */
    Sql connect(int frontend) throws SQLException {
        return new Sql(DriverManager.getConnection(
                "jdbc:varve://127.0.0.1:" + port(frontend) + "/?reconnectTimeout=0", "root", ""));
    }

    /** Of all frontends, beginning with one. */
    String url(int first) {
        return "jdbc:varve://127.0.0.1:" + port(first) + ",127.0.0.1:" + port(1 - first) + "/";
    }

    String output() {
        return everStarted.stream().map(Launched::output).collect(Collectors.joining());
    }

    @Override
    public void close() {
        everStarted.forEach(Launched::kill);
        Optional.ofNullable(mysql).ifPresent(MySqlProcess::close);
        Optional.ofNullable(s3).ifPresent(SeaweedProcess::close);
    }
}
