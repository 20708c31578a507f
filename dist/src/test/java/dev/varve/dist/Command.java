package dev.varve.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program that a user has started, with its output and errors in one file. Closing it stops it. */
record Command(Process process, Path log) implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("-P (\\d+) ");

    static Command start(Path folder, Map<String, String> environment, Object... words) throws IOException {
        Path log = Files.createTempFile(folder, "output", ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(words).map(String::valueOf).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("LC_ALL", "C.UTF-8");
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        return new Command(process, log);
    }

    /** The output of a run that must succeed. */
    static String run(Path folder, Map<String, String> environment, Object... words) throws Exception {
        return start(folder, environment, words).exitsWith(0);
    }

    /** Waits for the end, and returns the output. */
    String exitsWith(int code) throws IOException, InterruptedException {
        try {
            assertThat(process.waitFor(15, TimeUnit.MINUTES)).as(output()).isTrue();
            assertThat(process.exitValue()).as(output()).isEqualTo(code);
            return output();
        } finally {
            close();
        }
    }

    /** Waits until a server is ready, and returns its port for MySQL clients. */
    int port() throws IOException {
        await().atMost(Duration.ofMinutes(15))
                .until(() -> !process.isAlive() || READY.matcher(output()).find());
        String output = output();
        return READY.matcher(output)
                .results()
                .map(ready -> Integer.parseInt(ready.group(1)))
                .findFirst()
                .orElseThrow(() -> new AssertionError(output));
    }

    String output() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}
