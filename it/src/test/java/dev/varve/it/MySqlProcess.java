package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A real MySQL server, from the {@code mysqld} on the path, on a free loopback port. */
public record MySqlProcess(Process process, int port) implements AutoCloseable {
    /** Keeps its data in a folder named mysql inside {@code folder}, which it makes if there is none. */
    public static MySqlProcess start(Path folder, String... options) throws IOException, InterruptedException {
        return start(folder, Ports.free(), options);
    }

    static MySqlProcess start(Path folder, int port, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                "mysqld",
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("mysql")));
        if (Files.notExists(folder.resolve("mysql"))) {
            Program.run(with(command, "--initialize-insecure")).succeeded();
        }
        command.addAll(List.of(options));

        Path log = folder.resolve("mysql.log");
        Process process = with(
                        command,
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--socket=" + folder.resolve("mysql.sock"),
                        "--mysqlx=OFF",
                        "--skip-log-bin",
                        "--performance-schema=OFF",
                        "--optimizer-switch=hash_set_operations=off",
                        "--collation-server=utf8mb4_0900_bin")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        MySqlProcess server = new MySqlProcess(process, port);
        try {
            await().atMost(Duration.ofMinutes(3))
                    .until(() -> !process.isAlive() || Files.readString(log).contains("ready for connections"));
            assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
        } catch (RuntimeException | AssertionError notReady) {
            server.close();
            throw notReady;
        }
        return server;
    }

    ProcessBuilder client(String program, String... options) {
        return Program.client(program, port, options);
    }

    private static ProcessBuilder with(List<String> command, String... options) {
        return new ProcessBuilder(
                Stream.concat(command.stream(), Stream.of(options)).toList());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
