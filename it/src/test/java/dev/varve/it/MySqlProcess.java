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

/** A real MySQL server, or MariaDB, from the path, on a free loopback port. */
public record MySqlProcess(Process process, int port) implements AutoCloseable {
    enum Kind {
        MYSQL_8("mysqld8"),
        MYSQL_9("mysqld"),
        MARIADB("mariadbd");

        private final String program;

        Kind(String program) {
            this.program = program;
        }
    }

    /** Keeps its data in a folder named mysql inside {@code folder}, which it makes if there is none. */
    public static MySqlProcess start(Path folder, String... options) throws IOException, InterruptedException {
        return start(folder, Ports.free(), options);
    }

    static MySqlProcess start(Path folder, int port, String... options) throws IOException, InterruptedException {
        List<String> all = new ArrayList<>(List.of(options));
        all.addAll(List.of(
                "--skip-log-bin",
                "--performance-schema=OFF",
                "--optimizer-switch=hash_set_operations=off",
                "--collation-server=utf8mb4_0900_bin"));
        return start(Kind.MYSQL_9, folder, port, all);
    }

    /** With no settings but these, and those that say where it lives. */
    static MySqlProcess start(Kind kind, Path folder, int port, List<String> options)
            throws IOException, InterruptedException {
        List<String> place = List.of(
                "--no-defaults", "--user=" + System.getProperty("user.name"), "--datadir=" + folder.resolve("mysql"));
        if (Files.notExists(Files.createDirectories(folder).resolve("mysql"))) {
            Program.run(
                            kind == Kind.MARIADB
                                    ? with(
                                            "mariadb-install-db",
                                            place,
                                            "--auth-root-authentication-method=normal",
                                            "--skip-test-db")
                                    : with(kind.program, place, "--initialize-insecure"))
                    .succeeded();
        }
        List<String> command = new ArrayList<>(place);
        command.addAll(options);

        Path log = folder.resolve("mysql.log");
        Process process = with(
                        kind.program,
                        command,
                        "--bind-address=127.0.0.1",
                        "--port=" + port,
                        "--socket=" + folder.resolve("mysql.sock"),
                        "--loose-mysqlx=OFF")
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

    private static ProcessBuilder with(String program, List<String> first, String... more) {
        return new ProcessBuilder(Stream.of(List.of(program), first, List.of(more))
                .flatMap(List::stream)
                .toList());
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
