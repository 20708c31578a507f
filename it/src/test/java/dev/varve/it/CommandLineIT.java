package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher and the serve command, as a newcomer meets them. */
class CommandLineIT {
    @TempDir
    Path folder;

    @Test
    void printsItsVersionAndHelpAlsoThroughALink() throws Exception {
        Path link = Files.createSymbolicLink(folder.resolve("varve link"), Path.of(Launched.LAUNCHER));
        assertThat(Program.run(link.toString(), "--version").succeeded()).matches("Varve \\d+\\.\\d+\\.\\d+\\n");
        assertThat(Program.run(Launched.LAUNCHER, "--help").succeeded()).contains("serve");
        assertThat(Program.run(Launched.LAUNCHER, "serve", "--help").succeeded())
                .contains("--data", "--port", "9030", "--http-port", "--bind", "--demo");
    }

    @Test
    void theDemosSuggestedQueriesReturnRowsAndARestartDoesNotDoubleIt() throws Exception {
        Path awkward = folder.resolve("it's a [folder] 100%?");
        long events;
        try (VarveProcess server = VarveProcess.serve(awkward, "--demo");
                Sql sql = server.connect()) {
            List<String> suggestions = server.process()
                    .find(Pattern.compile("(?s)Try:.*SHOW PARTITIONS.*;"))
                    .group()
                    .lines()
                    .filter(line -> line.endsWith(";"))
                    .toList();
            assertThat(suggestions).hasSizeGreaterThan(2);
            for (String query : suggestions) {
                assertThat(sql.rows(query.strip())).as(query).isNotEmpty();
            }
            events = sql.number("SELECT COUNT(*) FROM demo.events");
            assertThat(events).isPositive();
        }
        try (VarveProcess server = VarveProcess.serve(awkward, "--demo");
                Sql sql = server.connect()) {
            assertThat(sql.number("SELECT COUNT(url) FROM demo.events WHERE url LIKE '/%'"))
                    .isEqualTo(events);
        }
    }

    @Test
    void aTakenPortOrFolderIsOneLineAndSigtermIsQuiet() throws Exception {
        VarveProcess server = VarveProcess.serve(folder);
        try (server;
                Sql idle = server.connect()) {
            String other = folder.resolve("other").toString();
            assertRefused("port " + server.port(), "--data", other, "--port", "" + server.port(), "--http-port", "0");
            assertRefused("--http-port", "--data", other, "--port", "0", "--http-port", "" + server.httpPort());
            assertRefused(
                    "in use by another Varve process",
                    "--data",
                    folder.resolve("data").toString(),
                    "--port",
                    "0",
                    "--http-port",
                    "0");
            HttpRequest health = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.httpPort() + "/health"))
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(health, HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(200);
            assertThat(idle.number("SELECT 1")).isOne();
        }
        assertThat(server.output()).contains("Time zone: UTC").doesNotContain("Exception", "WARN", "ERROR");
        assertThat(folder.resolve("data/catalog.db-wal")).doesNotExist();
    }

    @Test
    void aStoreWithoutItsCatalogIsLeftAlone() throws Exception {
        Path file = Files.createFile(
                Files.createDirectories(folder.resolve("store/t1")).resolve("a-0123456789abcdef.parquet"));
        assertRefused("does not belong", "--data", folder.toString(), "--port", "0", "--http-port", "0");
        assertThat(file).exists();
    }

    @Test
    void aRootPasswordIsEnforced() throws Exception {
        try (VarveProcess server = VarveProcess.serve(folder, Map.of("VARVE_ROOT_PASSWORD", "pass word"));
                Sql sql = new Sql(DriverManager.getConnection(server.url(), "root", "pass word"))) {
            assertThat(sql.number("SELECT 1")).isOne();
            assertThatThrownBy(server::connect)
                    .isInstanceOfSatisfying(SQLException.class, error -> assertThat(error.getErrorCode())
                            .isEqualTo(1045));
        }
    }

    /** The port cannot be bound, so nothing listens even if a check is lost. */
    @Test
    void unsafeOrIncompleteOptionsAreRefused() throws Exception {
        assertRefused("set VARVE_ROOT_PASSWORD", "--data", folder.toString(), "--bind", "0.0.0.0", "--port=-1");
        assertRefused("--tls-key", "--data", folder.toString(), "--tls-cert", "cert.pem", "--port=-1");
    }

    private static void assertRefused(String cause, String... options) throws Exception {
        Program refused = Program.run(Stream.concat(Stream.of(Launched.LAUNCHER, "serve"), Stream.of(options))
                .toArray(String[]::new));
        assertThat(refused.exitCode()).isOne();
        assertThat(refused.output()).startsWith("varve: ").contains(cause).hasLineCount(1);
    }
}
