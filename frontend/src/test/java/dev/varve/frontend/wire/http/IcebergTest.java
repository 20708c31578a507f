package dev.varve.frontend.wire.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.TestServer;
import dev.varve.frontend.base.cluster.Cluster;
import dev.varve.frontend.base.config.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The REST catalog, read with Iceberg's own parsers. */
class IcebergTest extends HttpTest {
    private static final String TABLE = "/iceberg/v1/namespaces/db/tables/t";

    @BeforeEach
    void fill() {
        server.frontend().cluster().setStore(new Cluster.Files(server.store() + "/", false));
        server.run("CREATE TABLE t (k INT, s TEXT) UNIQUE KEY (k)");
        server.run(TestServer.insert("t", 50_000, n -> n + ",'text'"));
    }

    private TableMetadata published() throws Exception {
        return LoadTableResponseParser.fromJson(json("GET", TABLE, "")).tableMetadata();
    }

    private static List<DataFile> files(TableMetadata metadata) {
        InMemoryFileIO copies = new InMemoryFileIO() {
            @Override
            public InputFile newInputFile(String location) {
                return org.apache.iceberg.Files.localInput(location);
            }
        };
        return StreamSupport.stream(
                        new BaseTable(new StaticTableOperations(metadata.metadataFileLocation(), copies), "t")
                                .newScan()
                                .planFiles()
                                .spliterator(),
                        false)
                .map(FileScanTask::file)
                .toList();
    }

    private int status(String method, String path) throws Exception {
        return send(method, path, new byte[0]).statusCode();
    }

    @Test
    void withoutCopiesATablesOwnFilesArePublishedAndOnlyTheRestIsWrittenAgain() throws Exception {
        server.frontend().settings().set(Setting.ICEBERG_COPY_FILES, 0);
        String own = server.files().get(0).toString();
        server.run(
                "INSERT INTO t VALUES (60000, 'old'); INSERT INTO t VALUES (60000, 'new'); ALTER TABLE t RENAME COLUMN s TO renamed");
        TableMetadata metadata = published();

        assertThat(files(metadata)).extracting(DataFile::recordCount).containsExactlyInAnyOrder(50_000L, 1L);
        assertThat(files(metadata)).extracting(DataFile::location).contains(own);
        assertThat(metadata.schema().findField("renamed").fieldId())
                .isEqualTo(server.table("t").schema().columns().get(1).id());
        assertThat(published().metadataFileLocation()).isEqualTo(metadata.metadataFileLocation());
    }

    @Test
    void publishedFilesOutlastADropAndARestartUntilTheirTimeIsUp() throws Exception {
        server.run("INSERT INTO t VALUES (60000, 'inline')");
        TableMetadata metadata = published();
        server.clock.advance(Duration.ofMinutes(50));
        published();
        server.run("DROP TABLE t FORCE");
        server.collect();
        restart();
        server.clock.advance(Duration.ofMinutes(50));
        server.frontend().jobs().runOnce("publishing");
        server.collect();
        assertThat(files(metadata)).isNotEmpty().allMatch(file -> Files.exists(Path.of(file.location())));

        server.clock.advance(Duration.ofMinutes(11));
        server.frontend().jobs().runOnce("publishing");
        server.collect();
        assertThat(server.files()).isEmpty();
    }

    @Test
    void thePartsOfNestedColumnsHaveIdsOfTheirOwn() throws Exception {
        server.run(
                "ALTER TABLE t ADD COLUMN m MAP<TEXT, ARRAY<INT>>, ADD COLUMN r STRUCT<x DATE>, ADD COLUMN b BITMAP");
        server.run("INSERT INTO t VALUES (60000, '', map{'a': [1]}, ROW('2024-01-02'), TO_BITMAP(1))");
        TableMetadata metadata = published();
        assertThat(Stream.of("m.element.key", "m.element.value.element", "r.x", "b")
                        .map(name -> metadata.schema().findType(name).toString()))
                .containsExactly("string", "int", "date", "binary");
        String file = files(metadata).stream().findFirst().orElseThrow().location();

        try (Connection engine = DriverManager.getConnection("jdbc:duckdb:");
                java.sql.Statement statement = engine.createStatement();
                ResultSet ids = statement.executeQuery(
                        "SELECT field_id FROM parquet_schema('" + file + "') WHERE type IS NOT NULL")) {
            for (String leaf : List.of("k", "s", "m.element.key", "m.element.value.element", "r.x", "b")) {
                assertThat(ids.next()).isTrue();
                assertThat(ids.getInt(1))
                        .as(leaf)
                        .isEqualTo(metadata.schema().findField(leaf).fieldId());
            }
        }
    }

    @Test
    void grantsHoldAndNothingCanBeWritten() throws Exception {
        server.run("CREATE TABLE hidden (n INT); CREATE DATABASE other; CREATE USER u; GRANT INSERT ON db.t TO u");
        assertThat(status("DELETE", TABLE)).isEqualTo(403);
        assertThat(status("GET", TABLE + "2")).isEqualTo(404);
        account = "u:wrong";
        assertThat(status("GET", "/iceberg/v1/config")).isEqualTo(401);

        account = "u:";
        assertThat(json("GET", "/iceberg/v1/namespaces", "").get("namespaces")).hasToString("[[\"db\"]]");
        assertThat(json("GET", "/iceberg/v1/namespaces/db/tables", "").findValuesAsText("name"))
                .containsExactly("t");
        assertThat(List.of(status("GET", TABLE), status("HEAD", TABLE), status("GET", "/iceberg/v1/namespaces/other")))
                .containsOnly(403);
        server.run("GRANT SELECT ON db.t TO u");
        assertThat(send("HEAD", TABLE, new byte[0], "Authorization: Bearer dTo=")
                        .statusCode())
                .isEqualTo(204);
        assertThat(files(published())).hasSize(1);
    }

    private List<String> publishedPaths() throws Exception {
        return files(published()).stream().map(DataFile::location).toList();
    }

    @Test
    void publishedFilesHaveNoCodecOrEncodingThatTrinoLacks() throws Exception {
        try (Connection engine = DriverManager.getConnection("jdbc:duckdb:");
                java.sql.Statement statement = engine.createStatement();
                ResultSet forms = statement.executeQuery(
                        "SELECT string_agg(compression || ' ' || encodings, ',' ORDER BY column_id) FROM parquet_metadata('"
                                + publishedPaths().get(0) + "')")) {
            assertThat(forms.next()).isTrue();
            assertThat(forms.getString(1)).isEqualTo("ZSTD PLAIN,ZSTD PLAIN_DICTIONARY");
        }
    }

    @Test
    void aCopyServesLaterSnapshotsUntilItsRowsChangeAndOutlastsThoseThatNameIt() throws Exception {
        List<String> first = publishedPaths();
        server.clock.advance(Duration.ofMinutes(50));
        server.run("INSERT INTO t VALUES (60000, 'new')");
        server.collect();
        assertThat(publishedPaths()).hasSize(2).containsAll(first);

        server.clock.advance(Duration.ofMinutes(20));
        server.run("DELETE FROM t WHERE k = 7");
        assertThat(publishedPaths()).doesNotContainAnyElementsOf(first);
        assertThat(files(published())).extracting(DataFile::recordCount).containsExactlyInAnyOrder(49_999L, 1L);
        server.frontend().jobs().runOnce("publishing");
        server.collect();
        assertThat(Path.of(first.get(0))).exists();

        server.run("DROP TABLE t FORCE");
        server.clock.advance(Duration.ofMinutes(61));
        server.frontend().jobs().runOnce("publishing");
        server.collect();
        assertThat(server.files()).isEmpty();
    }
}
