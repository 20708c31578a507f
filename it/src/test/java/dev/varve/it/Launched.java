package dev.varve.it;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/** A long-running {@code varve} command, whose output goes to a file. */
public final class Launched implements AutoCloseable {
    static final String LAUNCHER =
            Path.of("../bin/varve").toAbsolutePath().normalize().toString();

    private final Process process;
    private final Path log;

    /** Returns once the output matches {@code ready}. */
    Launched(Path folder, Map<String, String> environment, List<String> arguments, Pattern ready) throws IOException {
        log = Files.createTempFile(Files.createDirectories(folder), "varve", ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(Stream.of(LAUNCHER), arguments.stream()).toList())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("TZ", "UTC");
        builder.environment().putAll(environment);
        process = builder.start();
        try {
            find(ready);
        } catch (RuntimeException | AssertionError notReady) {
            kill();
            throw notReady;
        }
    }

    /** Waits until the output has a match. */
    MatchResult find(Pattern wanted) {
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> !process.isAlive() || wanted.matcher(output()).find());
        return wanted.matcher(output()).results().findFirst().orElseThrow(() -> new AssertionError(output()));
    }

    String output() {
        try {
            return Files.readString(log);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public long pid() {
        return process.pid();
    }

    private String threads() {
        try {
            return Program.run(
                            Path.of(System.getProperty("java.home"), "bin", "jstack")
                                    .toString(),
                            "" + pid())
                    .output();
        } catch (IOException | InterruptedException failure) {
            return failure.toString();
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
        } catch (ConditionTimeoutException hung) {
            throw new AssertionError("SIGTERM did not stop it:\n" + output() + threads(), hung);
        } finally {
            kill();
        }
    }
}
