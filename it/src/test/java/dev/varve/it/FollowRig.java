package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.varve.client.importing.ImportCommand;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;

/** Varve and the servers that it follows, each started when it is first needed, and followers that run in this JVM. */
final class FollowRig implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Path folder;
    private final Map<MySqlProcess.Kind, MySqlProcess> sources = new EnumMap<>(MySqlProcess.Kind.class);
    private final int port = Ports.free();
    private final List<Run> runs = new ArrayList<>();
    private Launched varve;

    /** A follower. */
    record Run(Thread thread, FutureTask<Integer> exit, StringWriter text) {
        String output() {
            return text.toString();
        }

        /** The output, once it has stopped by itself. */
        String failure() throws Exception {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .untilAsserted(() -> assertThat(exit.isDone()).as(output()).isTrue());
            assertThat(exit.get()).as(output()).isOne();
            return output();
        }

        void stop() throws InterruptedException {
            thread.interrupt();
            thread.join();
        }

        Run following() {
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofMillis(50))
                    .until(() -> exit.isDone() || output().contains("Following "));
            assertThat(exit.isDone()).as(output()).isFalse();
            return this;
        }

        /** How often it has copied this table. */
        long copies(String table) {
            return output().lines()
                    .filter(line -> line.startsWith(table + ": ") && line.endsWith("as in MySQL"))
                    .count();
        }
    }

    FollowRig(Path folder) throws IOException, SQLException {
        this.folder = folder;
        varve = serve();
        try (Sql sql = target()) {
            sql.run("SET GLOBAL time_zone = 'America/New_York'");
        }
    }

    private Launched serve() throws IOException {
        return new Launched(
                folder,
                Map.of(),
                List.of("serve", "--data", folder.resolve("data").toString(), "--port", "" + port, "--http-port", "0"),
                Pattern.compile("/health"));
    }

    void killAndStartVarve() throws IOException {
        varve.kill();
        varve = serve();
    }

    void killAndStart(MySqlProcess.Kind kind) throws IOException, InterruptedException {
        MySqlProcess old = server(kind);
        old.close();
        sources.put(kind, MySqlProcess.start(kind, folder.resolve(kind.name()), old.port(), settings(kind)));
    }

    private static List<String> settings(MySqlProcess.Kind kind) {
        return kind == MySqlProcess.Kind.MARIADB ? List.of("--log-bin=binlog", "--binlog-format=ROW") : List.of();
    }

    private MySqlProcess server(MySqlProcess.Kind kind) throws IOException, InterruptedException {
        if (!sources.containsKey(kind)) {
            sources.put(kind, MySqlProcess.start(kind, folder.resolve(kind.name()), Ports.free(), settings(kind)));
        }
        return sources.get(kind);
    }

    /** Of the database d, for an account that is still to be named. */
    String url(MySqlProcess.Kind kind) throws IOException, InterruptedException {
        return "jdbc:mysql://127.0.0.1:" + server(kind).port() + "/d?user=";
    }

    Sql source(MySqlProcess.Kind kind) throws IOException, InterruptedException, SQLException {
        Sql sql = connect(server(kind).port());
        sql.run("CREATE DATABASE IF NOT EXISTS d", "USE d");
        return sql;
    }

    Sql target() throws SQLException {
        return connect(port);
    }

    private static Sql connect(int port) throws SQLException {
        Sql sql = new Sql(DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + port + "/?user=root&characterEncoding=UTF-8&characterSetResults=UTF-8"));
        sql.run("SET time_zone = '+00:00'");
        return sql;
    }

    List<String> arguments(String url, String... options) {
        return Stream.concat(Stream.of("--port", "" + port, "--from", url), Stream.of(options))
                .toList();
    }

    /** Runs in the follower's thread, which so waits for it. */
    interface Listener {
        void printed(String line) throws SQLException;
    }

    Run follow(String url, String... options) {
        return follow(line -> {}, url, options);
    }

    Run follow(Listener listener, String url, String... options) {
        StringWriter text = new StringWriter();
        PrintWriter writer = new PrintWriter(text, true) {
            @Override
            public void println(String line) {
                super.println(line);
                try {
                    listener.printed(line);
                } catch (SQLException failure) {
                    throw new IllegalStateException(failure);
                }
            }
        };
        FutureTask<Integer> exit = new FutureTask<>(() -> new CommandLine(new ImportCommand())
                .setOut(writer)
                .setErr(writer)
                .execute(Stream.concat(arguments(url, options).stream(), Stream.of("--follow"))
                        .toArray(String[]::new)));
        Run run = new Run(new Thread(exit), exit, text);
        run.thread().start();
        runs.add(run);
        return run;
    }

    /** A follower in a process of its own, with a small heap. */
    Launched launch(String url) throws IOException {
        return new Launched(
                folder,
                Map.of("VARVE_JAVA_OPTS", "-Xms16m -Xmx64m"),
                Stream.concat(Stream.of("import", "--follow"), arguments(url).stream())
                        .toList(),
                Pattern.compile("Following "));
    }

    /** Waits until the follower has committed all that the source has logged, and has nothing left to copy. */
    void awaitCaughtUp(Sql source, Supplier<String> output) throws SQLException {
        source.run("UPDATE d.tick SET n = n + 1");
        List<String> tick = source.lines("SELECT n FROM d.tick");
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .ignoreExceptionsInstanceOf(SQLException.class)
                .failFast(() -> assertThat(output.get()).doesNotContain("varve: ", "\tat "))
                .untilAsserted(() -> {
                    try (Sql target = target()) {
                        assertThat(
                                        target.lines(
                                                "SELECT n FROM d.tick WHERE NOT EXISTS (SELECT 1 FROM d._varve_follow_tables WHERE stale = 1)"))
                                .as(output.get())
                                .isEqualTo(tick);
                    }
                });
    }

    void stopFollowers() throws InterruptedException {
        for (Run run : runs) {
            run.stop();
        }
        runs.clear();
    }

    @Override
    public void close() {
        sources.values().forEach(MySqlProcess::close);
        varve.kill();
    }
}
