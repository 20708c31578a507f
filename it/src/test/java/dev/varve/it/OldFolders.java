package dev.varve.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.stream.Stream;

/** A data folder and its backup as an earlier release wrote them, with every kind of table, type and entry of the catalog. */
record OldFolders(Path source) {
    /** The folders grow older with each year. */
    private static final List<String> FORGET_NOTHING =
            List.of("--catalog-trash-expire-second", "2000000000", "--label-keep-max-second", "2000000000");

    static List<OldFolders> all() throws IOException {
        try (Stream<Path> formats = Files.list(Path.of("src/test/resources/formats"))) {
            return formats.sorted().map(OldFolders::new).toList();
        }
    }

    /** As data and backup inside {@code folder}. */
    void unpack(Path folder) throws IOException, InterruptedException {
        Program.run("tar", "-xzf", source.resolve("folders.tar.gz").toString(), "-C", folder.toString())
                .succeeded();
    }

    static VarveProcess serve(Path folder, String... options) throws IOException {
        return VarveProcess.serve(
                folder,
                Stream.concat(FORGET_NOTHING.stream(), Stream.of(options)).toArray(String[]::new));
    }

    /** What {@code varve check} says of the rows that break a constraint; empty if none does. */
    String breaches() throws IOException {
        return Files.exists(source.resolve("breaches.txt")) ? Files.readString(source.resolve("breaches.txt")) : "";
    }

    /** Asks for all that was stored, and changes some of it. */
    void assertHeldBy(VarveProcess server) throws Exception {
        ProcessBuilder questions = new ProcessBuilder(Launched.LAUNCHER, "sql", "--port", "" + server.port())
                .redirectInput(source.resolve("questions.sql").toFile());
        assertThat(Program.run(questions).succeeded()).isEqualTo(Files.readString(source.resolve("answers.txt")));

        try (Sql reader = new Sql(DriverManager.getConnection(server.url(), "reader", "fixture"))) {
            assertThat(reader.lines("SELECT * FROM old.people")).containsExactly("1 first");
            assertThatThrownBy(() -> reader.rows("SELECT * FROM old.types")).hasMessageContaining("denied");
        }
        try (Sql sql = server.connect()) {
            assertThatThrownBy(() -> sql.run("INSERT INTO old.people WITH LABEL first_load VALUES (2, 'second')"))
                    .hasMessageContaining("first_load");
            assertThatThrownBy(() -> sql.run("INSERT INTO old.people VALUES (1, 'again')"))
                    .hasMessageContaining("Duplicate");
            sql.run("INSERT INTO old.people (id) VALUES (2)");
            assertThat(sql.lines("SELECT * FROM old.people ORDER BY id")).containsExactly("1 first", "2 nobody");

            HttpRequest commit = HttpRequest.newBuilder(
                            URI.create("http://127.0.0.1:" + server.httpPort() + "/api/old/_stream_load_2pc"))
                    .headers("Authorization", "Basic cm9vdDo=", "label", "prepared_load", "txn_operation", "commit")
                    .PUT(HttpRequest.BodyPublishers.noBody())
                    .build();
            assertThat(HttpClient.newHttpClient()
                            .send(commit, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("Success");
            assertThat(sql.lines("SELECT * FROM old.months ORDER BY day"))
                    .containsExactly("2020-03-15 1", "2020-04-01 2");
        }
    }
}
