package dev.varve.dist;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is committed, as a newcomer gets it. Needs git and mvn. */
@Tag("programs")
class FreshCloneIT {
    private static final String VERSION = requireNonNull(System.getProperty("varve.version"));

    @TempDir
    Path folder;

    /** JUnit would warn of each link that leaves its folder. */
    @AfterEach
    void unlink() throws IOException {
        try (Stream<Path> entries = Files.walk(folder, 3)) {
            for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
                Files.delete(link);
            }
        }
    }

    @Test
    void aCloneBuildsAndServesAnotherProjectThatUsesItsDriver() throws Exception {
        Path clone = folder.resolve("a clone");
        Path checkout = Path.of("..").toRealPath();
        Command.run(folder, Map.of(), "git", "clone", "--quiet", "file://" + checkout, clone);
        String repository = "-Dmaven.repo.local=" + repositoryWithoutVarve();
        Map<String, String> maven = Map.of("MAVEN_OPTS", repository);

        try (Command server =
                Command.start(folder, maven, clone.resolve("bin/varve"), "serve", "--port=0", "--http-port=0")) {
            int port = server.port();
            assertThat(server.output()).contains("varve: building");

            // Also as an argument, since a user's .mavenrc can replace MAVEN_OPTS.
            Command.run(
                    clone, maven, "mvn", "-B", "-q", repository, "-DskipTests", "install", "-pl", "jdbc-driver", "-am");
            Path project = folder.resolve("project");
            Command.run(folder, Map.of(), "cp", "-R", checkout.resolve("dist/src/test/consumer"), project);
            Command.run(project, maven, "mvn", "-B", "-q", repository, "-Dvarve.version=" + VERSION, "package");

            String classPath = "target/classes:target/dependency/*";
            Path java = Path.of(System.getProperty("java.home"), "bin", "java");
            assertThat(Command.run(project, Map.of(), java, "-cp", classPath, "Consumer", port))
                    .isEqualTo("3 rows in 3 partitions\n");
            try (Stream<Path> jars = Files.list(project.resolve("target/dependency"))) {
                assertThat(jars.map(jar -> jar.getFileName().toString().replaceFirst("-\\d.*", "")))
                        .containsExactlyInAnyOrder("varve-jdbc", "mysql-connector-j", "protobuf-java", "jspecify");
            }
        }

        Command.run(clone, maven, "mvn", "-B", "-q", "-Dmaven.test.skip", "package", "-pl", "dist", "-am");
        Command.run(folder, Map.of(), "tar", "-xzf", clone.resolve("dist/target/varve-" + VERSION + ".tar.gz"));
        assertThat(Command.run(folder, Map.of(), folder.resolve("varve-" + VERSION + "/bin/varve"), "--version"))
                .isEqualTo("Varve " + VERSION + "\n");
    }

    /** Links to the user's libraries, so that none is downloaded again and no build of Varve is read or left there. */
    private Path repositoryWithoutVarve() throws IOException {
        Path users = Path.of(requireNonNull(System.getProperty("local.repository")));
        Path repository = folder.resolve("repository");
        linkAllBut("dev", users, repository);
        linkAllBut("varve", users.resolve("dev"), repository.resolve("dev"));
        return repository;
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectory(to);
        try (Stream<Path> entries = Files.isDirectory(from) ? Files.list(from) : Stream.empty()) {
            for (Path entry : entries.filter(entry -> !entry.endsWith(name)).toList()) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
            }
        }
    }
}
