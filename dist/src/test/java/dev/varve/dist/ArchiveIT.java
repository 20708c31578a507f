package dev.varve.dist;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The release archive, unpacked outside the checkout under a name with spaces, and run through links. */
@Tag("programs")
class ArchiveIT {
    private static final String VERSION = requireNonNull(System.getProperty("varve.version"));
    private static final Pattern THIRD_PARTY = Pattern.compile("\\([\\w.-]+:([\\w.-]+):([\\w.-]+) - ");

    @TempDir
    static Path installed;

    private static Path release;
    private static Path varve;

    @TempDir
    Path work;

    @BeforeAll
    static void unpack() throws Exception {
        Path programs = Files.createDirectory(installed.resolve("my programs"));
        Path archive = Path.of("target", "varve-" + VERSION + ".tar.gz").toAbsolutePath();
        Command.run(programs, Map.of(), "tar", "-xzf", archive);
        release = programs.resolve("varve-" + VERSION);
        Files.createSymbolicLink(programs.resolve("current"), release);
        varve = Files.createSymbolicLink(
                Files.createDirectory(installed.resolve("on the path")).resolve("varve"),
                Path.of("../my programs/current/bin/varve"));
        Files.writeString(
                release.resolve("conf/varve.conf"),
                "data = my data\nport = 0\nhttp-port = 0\nmemory = 1G\n",
                StandardOpenOption.APPEND);
    }

    /** This build's Java, and the one that -Dother.java.home names. */
    static Stream<String> javaHomes() {
        return Stream.of(System.getProperty("java.home"), System.getProperty("other.java.home", ""))
                .filter(home -> !home.isEmpty());
    }

    @ParameterizedTest
    @MethodSource("javaHomes")
    void everyCommandRunsWithoutAWarning(String javaHome) throws Exception {
        Map<String, String> java = Map.of("JAVA_HOME", javaHome);
        Files.writeString(work.resolve("visits.csv"), "at,page\n2031-01-01 10:00:00,/ä\n2031-01-02 10:00:00,/b\n");
        try (Command server = Command.start(work, java, varve, "serve")) {
            String port = "--port=" + server.port();
            assertThat(server.process().info().command().map(Path::of))
                    .contains(Path.of(javaHome, "bin/java").toRealPath());
            assertThat(server.process().info().arguments().orElseThrow()).contains("-Xmx307m");

            assertThat(Command.run(work, java, varve, "sql", port, "-e", "CREATE DATABASE web"))
                    .isEmpty();
            assertQuiet(Command.run(work, java, varve, "load", port, "visits.csv", "--table=web.visits", "--create"));
            assertQuiet(Command.run(work, java, varve, "export", port, "--table=web.visits", "--to=out.parquet"));
            assertThat(Command.run(work, java, varve, "sql", port, "-Ne", "SELECT page FROM web.visits ORDER BY at"))
                    .isEqualTo("/ä\n/b\n");
            assertQuiet(Command.run(work, java, varve, "backup", port, "--to=backup"));

            server.process().destroy();
            // The systemd unit takes this code for success.
            assertQuiet(server.exitsWith(143));
        }
        assertThat(work.resolve("my data/catalog.db")).exists();
        assertQuiet(Command.run(work, java, varve, "restore", "--from=backup", "--data=restored"));
        assertThat(Command.run(work, java, varve, "check", "--data=restored"))
                .matches("No damage .* which hold 2 rows.\n");
    }

    @Test
    void itHoldsItsDocumentsAndTheLicenceOfEveryLibrary() throws IOException {
        for (String file : List.of(
                "LICENSE",
                "CHANGELOG.md",
                "dbt/pyproject.toml",
                "dbt/src/dbt/include/varve/macros/materializations.sql",
                "docs/reference/install.md",
                "systemd/varve.service",
                "licenses/README.txt",
                "jdbc/varve-jdbc-" + VERSION + ".jar")) {
            assertThat(release.resolve(file)).isNotEmptyFile();
        }
        String list = Files.readString(release.resolve("licenses/THIRD-PARTY.txt"));
        assertThat(list).doesNotContainIgnoringCase("unknown licen");
        List<String> listed = THIRD_PARTY
                .matcher(list)
                .results()
                .map(library -> library.group(1) + "-" + library.group(2))
                .toList();
        // Beside the jars are DuckDB's native libraries, unpacked, and the class archive of the first start.
        assertThat(Stream.concat(names("lib").stream(), names("jdbc").stream())
                        .filter(jar -> !jar.startsWith("varve") && jar.endsWith(".jar")))
                .isNotEmpty()
                .allSatisfy(jar -> assertThat(listed).anyMatch(jar::startsWith));
        assertThat(names("licenses"))
                .anyMatch(name -> name.startsWith("calcite-core"))
                .anyMatch(name -> name.startsWith("mysql-connector-j"));
        assertThat(names("lib")).noneMatch(jar -> jar.contains("junit") || jar.startsWith("varve-jdbc"));
    }

    @Test
    void aMissingJavaOrACopiedLauncherIsNamed() throws Exception {
        assertThat(Command.start(work, Map.of("JAVA_HOME", work.toString()), varve, "--version")
                        .exitsWith(1))
                .startsWith("varve: Java 17 or newer is needed");
        Path copy = Files.copy(
                varve, Files.createDirectory(work.resolve("bin")).resolve("varve"), StandardCopyOption.COPY_ATTRIBUTES);
        assertThat(Command.start(work, Map.of(), copy, "--version").exitsWith(1))
                .contains("link to bin/varve rather than copy it");
    }

    private static void assertQuiet(String output) {
        assertThat(output).doesNotContain("WARN", "Exception", "SLF4J");
    }

    private static List<String> names(String folder) throws IOException {
        try (Stream<Path> entries = Files.list(release.resolve(folder))) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }
}
