package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The packaged server, started through its launcher on free loopback ports. */
final class VarveProcess implements AutoCloseable {
    static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
    static final String LAUNCHER = CHECKOUT.resolve("bin/varve").toString();

    private static final Pattern READY = Pattern.compile("-P (\\d+) .*:(\\d+)/health", Pattern.DOTALL);

    private final Process process;
    private final Path log;
    private final int port;
    private final int httpPort;

    private VarveProcess(Process process, Path log) {
        this.process = process;
        this.log = log;
        Matcher ready = READY.matcher(awaitOutput(READY));
        assertThat(ready.find()).isTrue();
        port = Integer.parseInt(ready.group(1));
        httpPort = Integer.parseInt(ready.group(2));
    }

    /** Keeps its data in a folder named data inside {@code folder}, and its output beside that. */
    static VarveProcess serve(Path folder, String... options) throws IOException {
        return serve(folder, Map.of(), options);
    }

    static VarveProcess serve(Path folder, Map<String, String> environment, String... options) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                LAUNCHER, "serve", "--data", folder.resolve("data").toString(), "--port", "0", "--http-port", "0"));
        command.addAll(List.of(options));
        Path log = Files.createTempFile(Files.createDirectories(folder), "server", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("TZ", "UTC");
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            return new VarveProcess(process, log);
        } catch (RuntimeException | AssertionError notReady) {
            process.destroyForcibly();
            throw notReady;
        }
    }

    String awaitOutput(Pattern wanted) {
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !process.isAlive() || wanted.matcher(output()).find());
        assertThat(output()).containsPattern(wanted);
        return output();
    }

    int port() {
        return port;
    }

    int httpPort() {
        return httpPort;
    }

    long pid() {
        return process.pid();
    }

    String url() {
        return "jdbc:varve://127.0.0.1:" + port + "/";
    }

    Sql connect() throws SQLException {
        return new Sql(DriverManager.getConnection(url(), "root", ""));
    }

    String output() {
        try {
            return Files.readString(log);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** SIGTERM, and waits for the process to end. */
    @Override
    public void close() {
        process.destroy();
        try {
            await().atMost(Duration.ofSeconds(60))
                    .pollInterval(Duration.ofMillis(20))
                    .until(() -> !process.isAlive());
        } finally {
            kill();
        }
    }
}
