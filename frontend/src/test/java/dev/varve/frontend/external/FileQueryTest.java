package dev.varve.frontend.external;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.frontend.Client;
import dev.varve.frontend.base.client.Result;
import dev.varve.frontend.base.config.ExternalAccess;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileQueryTest extends FolderTest {
    @Override
    protected int nodes() {
        return 2;
    }

    @Test
    void filesAreReadByTheirExtensionsWithTheColumnsOfTheirFolders() throws IOException {
        write("s/day=2031-01-01/a.csv", "\uFEFFid;city;total\r\n1;Oslo;1,50\r\n2;\"a;b\";\r\n");
        write("s/day=2031-01-02/_SUCCESS", "x");
        write("s/day=2031-01-02/empty.csv", "");
        try (OutputStream out =
                new GZIPOutputStream(Files.newOutputStream(lake.resolve("s/day=2031-01-02/b.jsonl.gz")))) {
            out.write("{\"id\": 3, \"total\": 2.25}\n".getBytes(UTF_8));
        }
        assertThat(server.rows("DESC " + files("s")))
                .containsExactly("id bigint YES", "city text YES", "total decimal(18,2) YES", "day date YES");
        assertThat(server.rows("SELECT * FROM " + files("s") + " ORDER BY id"))
                .containsExactly("1 Oslo 1.50 2031-01-01", "2 a;b NULL 2031-01-01", "3 NULL 2.25 2031-01-02");
        assertThat(server.rows("SELECT MAX(id), COUNT(*) FROM " + files("s") + " WHERE day = '2031-01-01' AND id > 1"))
                .containsExactly("2 1");
        assertThat(server.rows("SELECT size FROM " + files("s/*/*.csv", "list_files_only", "true")
                        + " WHERE path LIKE '%/empty.csv'"))
                .containsExactly("0");
    }

    @Test
    void aNamedFormatIsReadAsStarRocksAndDorisReadIt() {
        write("k=7/a.txt", "title#1||'x||y'#2||\\N#3||#");
        String call = files(
                "k=7/a.txt",
                "format",
                "csv",
                "csv.column_separator",
                "||",
                "csv.row_delimiter",
                "#",
                "csv.enclose",
                "''",
                "csv.skip_header",
                "1");
        assertThat(server.rows("SELECT * FROM " + call + " ORDER BY $1")).containsExactly("1 x||y", "2 NULL", "3 ");
        assertThat(server.rows("SELECT DISTINCT k FROM " + call)).containsExactly("7");
        write("k=8/b.csv", "id,n\nINT,INT\n1,1.50\n");
        String local = "LOCAL('file_path' = 'k=8/b.csv', 'backend_id' = '1', ";
        assertThat(server.rows("SELECT c2 FROM " + local + "'format' = 'csv')"))
                .containsExactlyInAnyOrder("n", "INT", "1.50");
        assertThat(server.rows("SELECT * FROM " + local
                        + "'format' = 'csv_with_names_and_types', 'path_partition_keys' = 'k') f WHERE f.id = 1"))
                .containsExactly("1 1.50 8");
        assertThat(server.rows("DESC FUNCTION " + local
                        + "'format' = 'csv', 'skip_lines' = '2', 'csv_schema' = 'a:int;b:decimal(9,3)')"))
                .containsExactly("a int YES  NULL ", "b decimal(9,3) YES  NULL ");
    }

    @Test
    void aColumnWhoseValuesDisagreeIsText() {

        write(
                "a.csv",
                "a,b,c,d\n1,007,2031-01-01,01/02/2031\n2,8,0000-00-00,03/04/2031\nn/a,9,2031-01-02,05/06/2031\n");
        assertThat(server.rows("SELECT * FROM " + files("a.csv")))
                .containsExactlyInAnyOrder(
                        "1 007 2031-01-01 01/02/2031", "2 8 0000-00-00 03/04/2031", "n/a 9 2031-01-02 05/06/2031");
    }

    @Test
    void badFilesAndPropertiesAreNamed() throws IOException {
        write("ragged.csv", "1,2\n3\n");
        write("twice.csv", "a,A\n1,2\n");
        write("m/1.csv", "a,b\n1,2\n");
        write("m/2.csv", "a\n3\n");
        write("text.parquet", "no Parquet");
        write("text.csv.gz", "no gzip");
        write("long.json", "{\"a\": [" + "1,".repeat(9 << 20) + "1]}");
        write("delta/_delta_log/0.json", "{}");
        Files.write(lake.resolve("latin.csv"), new byte[] {'a', '\n', (byte) 0xE9, '\n'});
        assertThat(fails(1366, files("ragged.csv", "format", "csv"))).contains("ragged.csv line 2", "1 fields");
        assertThat(fails(1366, files("twice.csv"))).contains("named twice");
        assertThat(fails(1054, files("m"))).contains("2.csv lacks the column 'b'");
        assertThat(server.rows("SELECT * FROM " + files("m", "fill_mismatch_column_with", "null")))
                .containsExactlyInAnyOrder("1 2", "3 NULL");
        assertThat(fails(1366, files("m/1.csv", "format", "csv", "schema", "a INT, b INT")))
                .contains("1.csv line 1", "is not a number")
                .doesNotContain("--");
        assertThat(fails(1366, files("text.parquet"))).contains("text.parquet");
        assertThat(fails(1366, files("text.csv.gz", "format", "csv"))).contains("text.csv.gz");
        assertThat(fails(1366, files("long.json"))).contains("16 MiB");
        assertThat(fails(1105, files("delta"))).contains("_delta_log");
        assertThat(fails(1366, files("latin.csv"))).contains("UTF-8", "\"encoding\"");
        assertThat(fails(1366, files("latin.csv", "format", "csv"))).contains("UTF-8");
        assertThat(server.rows("SELECT a FROM " + files("latin.csv", "encoding", "windows-1252")))
                .containsExactly("é");
        fails(1210, "FILES()");
        assertThat(fails(1017, files("none/*"))).contains("No file matches");
        assertThat(fails(1235, files("m", "format", "orc"))).contains("orc");
        assertThat(fails(1235, files("m", "colour", "red"))).contains("colour");

        assertThat(fails(1105, files("m", "columns_from_path", "day"))).contains("day=");
    }

    @Test
    void nothingIsServedStaleAndNothingIsLeft() throws IOException {
        server.run("CREATE TABLE t (id INT, name TEXT); INSERT INTO t VALUES (1, 'one'), (2, 'two')");
        write("a.csv", "id\n1\n");
        write("b.csv", "id\n2\n");
        server.run("CREATE VIEW v AS SELECT name FROM " + files("a.csv") + " f JOIN t USING (id)");
        assertThat(server.rows("SELECT * FROM v")).containsExactly("one");
        write("a.csv", "id\n2\n");
        assertThat(server.rows("SELECT * FROM v")).containsExactly("two");
        write("b.csv", "id\n5\n");
        assertThat(server.rows(
                        "SELECT SUM(id) FROM " + files("a.csv") + " UNION ALL SELECT SUM(id) FROM " + files("b.csv")))
                .containsExactlyInAnyOrder("2", "5");
        assertThat(String.join("\n", server.rows("EXPLAIN SELECT * FROM v"))).contains("Scan FILES");
        server.collect();
        assertThat(server.files()).noneMatch(file -> file.toString().endsWith(".parquet"));
        assertThat(scratch()).isEmptyDirectory();
    }

    @Test
    void filesFeedEveryKindOfWrite() {
        write("a.csv", "id,at\n1,2031-01-01 10:00:00\n2,2031-01-02T10:00:00+02:00\n");
        server.run("CREATE TABLE t AS SELECT * FROM " + files("a.csv"));
        assertThat(server.rows("SELECT * FROM t ORDER BY id"))
                .containsExactly("1 2031-01-01 10:00:00", "2 2031-01-02 08:00:00");
        server.run("BEGIN; INSERT INTO t BY NAME SELECT at, id + 2 AS id FROM " + files("a.csv"));
        server.collect();
        assertThat(server.rows("SELECT COUNT(*) FROM t")).containsExactly("4");
        server.run("ROLLBACK; UPDATE t JOIN " + files("a.csv") + " f ON f.id = t.id + 1 SET t.at = f.at");
        server.run("DELETE FROM t WHERE id = (SELECT MAX(id) FROM " + files("a.csv") + ")");
        assertThat(server.rows("SELECT * FROM t")).containsExactly("1 2031-01-02 08:00:00");
        server.assertFails(1288, "UPDATE " + files("a.csv") + " f SET f.id = 1");
        server.run("CREATE TABLE files (a INT); INSERT INTO files (a) VALUES (1); DESC files");
        assertThat(server.rows("SELECT a FROM files")).containsExactly("1");
    }

    @Test
    void aLargeFileIsStagedInPiecesAndCanBeKilled() {
        write(
                "big.csv",
                IntStream.range(0, 20_000)
                        .mapToObj(i -> i + "\t" + "x".repeat(1000) + "\n")
                        .collect(Collectors.joining()));
        String query = "SELECT COUNT(*), SUM($1) FROM " + files("big.csv", "format", "csv");
        assertThat(server.rows(query)).containsExactly("20000 199990000");
        Client other = server.connect();
        String id = other.rows("SELECT CONNECTION_ID()").get(0);
        server.nodeHooks.before("flatten", () -> server.run("KILL QUERY " + id));
        other.assertFails(1317, query);
        server.collect();
        assertThat(server.files()).noneMatch(file -> file.toString().endsWith(".parquet"));
    }

    @Test
    void onlyListedFoldersAreReached(@TempDir Path elsewhere) throws IOException {
        Path hidden = Files.writeString(elsewhere.resolve("a.csv"), "a\n1\n");
        write("own/a.csv", "a\n1\n");
        Path good = write("good/a.csv", "a\n1\n");
        Files.createSymbolicLink(lake.resolve("out"), elsewhere);
        Files.createSymbolicLink(lake.resolve("out.csv"), hidden);
        Files.createSymbolicLink(lake.resolve("mine"), lake.resolve("own"));
        Files.createSymbolicLink(lake.resolve("in.csv"), good);
        fails(1290, "FILES('path' = 'file://" + hidden + "')");
        fails(1290, "FILES('path' = 'file://" + elsewhere + "/missing.csv')");
        fails(1290, "FILES('path' = 'file://" + lake + "*/a.csv')");
        fails(1105, files("../" + elsewhere.getFileName() + "/a.csv"));
        Stream.of("out/a.csv", "out.csv", "o*.csv", "ou?/*", "own/a.csv", "ow*/a.csv", "mine/a.csv", "")
                .forEach(path -> fails(1290, files(path)));
        Stream.of("out/", "out/new/", "own/", "mine/x")
                .forEach(path -> server.assertFails(1290, "INSERT INTO " + files(path, "format", "csv") + " SELECT 1"));
        assertThat(filesIn(elsewhere)).containsExactly("a.csv");
        assertThat(server.rows("SELECT * FROM " + files("in.csv"))).containsExactly("1");
        try (ServerSocket unlisted = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + unlisted.getLocalPort();
            fails(1290, "S3('uri' = 's3://bucket/a.csv', 's3.endpoint' = 'http://" + address + "')");
            assertThat(fails(1235, "S3('uri' = 'http://ann:hush@" + address + "/bucket/a.csv')"))
                    .doesNotContain("hush");
            assertThat(fails(1235, "FILES('path' = 'hdfs://" + address + "/a')"))
                    .contains("hdfs");
        }
        server.frontend().settings().allow(ExternalAccess.NONE);
        assertThat(fails(1290, files("good"))).contains("--external-folders");
    }

    @Test
    void theyNeedTheFilePrivilegeOrAViewOfSomeoneWhoHasIt() {
        write("a.csv", "a\n1\n");
        server.run("CREATE USER ann, bob; GRANT ALL ON db.* TO ann, bob; GRANT FILE ON *.* TO bob");
        Client ann = server.connect("ann", "localhost");
        Stream.of(
                        "SELECT * FROM %s",
                        "EXPLAIN SELECT * FROM %s",
                        "DESC %s",
                        "INSERT INTO %s SELECT 1",
                        "CREATE VIEW w AS SELECT * FROM %s")
                .forEach(sql -> ann.assertFails(1227, sql.replace("%s", files("a.csv"))));
        server.connect("bob", "localhost").run("CREATE VIEW v AS SELECT * FROM " + files("a.csv"));
        assertThat(ann.rows("SELECT * FROM v")).containsExactly("1");
        server.run("REVOKE FILE ON *.* FROM bob");
        ann.assertFails(1227, "SELECT * FROM v");
    }

    @Test
    void secretsAreNeverShown() {
        write("a.csv", "a\n1\n");
        String call = files(
                "a.csv", "aws.s3.session_token", "hush1", "aws.s3.access_key", "hush2", "aws.s3.secret_key", "hush3");
        server.run("CREATE VIEW v AS SELECT (SELECT a FROM " + call + ")");
        List<String> shown = new ArrayList<>(List.of(
                server.assertFails(
                        1064, "SELECT * FROM " + call.replace("'aws.s3.access_key'", "! 'aws.s3.access_key'")),
                server.assertFails(1064, "SELECT * FROM " + call.replace("= 'hush3'", "'hush3'"))));
        try (Result.Rows rows = server.connect().open("SELECT (SELECT a FROM " + call + ")")) {
            shown.add(rows.columns().toString());
            shown.addAll(server.rows("SHOW FULL PROCESSLIST"));
        }
        Stream.of(
                        "SHOW CREATE VIEW v",
                        "DESC v",
                        "SELECT * FROM information_schema.views",
                        "EXPLAIN ANALYZE SELECT * FROM v",
                        "SELECT * FROM information_schema.queries")
                .forEach(sql -> shown.addAll(server.rows(sql)));
        assertThat(String.join("\n", shown)).contains("a.csv").doesNotContain("hush");
    }

    private String fails(int number, String call) {
        return server.assertFails(number, "SELECT * FROM " + call);
    }

    @Test
    void jsonRootAndJsonpathsPickTheRows() {
        write("a.json", "{\"data\": [{\"id\": 1, \"o\": {\"p\": 1.50}}, {\"id\": 2}]}\n[{\"data\": {\"id\": 3}}]");
        assertThat(server.rows("SELECT id FROM " + files("a.json", "format", "json", "json_root", "$.data")))
                .containsExactlyInAnyOrder("1", "2", "3");
        assertThat(server.rows("SELECT id, p FROM "
                        + files(
                                "a.json",
                                "format",
                                "json",
                                "json_root",
                                "$.data",
                                "jsonpaths",
                                "[\"$.id\", \"$.o.p\"]")))
                .containsExactlyInAnyOrder("1 1.50", "2 NULL", "3 NULL");
        assertThat(fails(1366, files("a.json", "format", "json", "json_root", "$.other")))
                .contains("a.json", "json_root");
    }

    @Test
    void aViewKeepsItsColumnsWhenTheFilesChangeTheirs() {
        write("a.csv", "a,b\n1,2\n");
        server.run("CREATE VIEW v AS SELECT 0 AS a, 0 AS b UNION ALL SELECT f.* FROM " + files("a.csv") + " f");
        server.restart();
        allowTheFolder();
        write("a.csv", "c,b,a\n3,2,1\n");
        assertThat(server.rows("SELECT * FROM v")).containsExactlyInAnyOrder("0 0", "1 2");
        assertThat(server.rows("SHOW CREATE VIEW v").get(0)).contains("SELECT f.* FROM FILES(");
        write("a.csv", "c,a\n3,1\n");
        server.assertFails(1356, "SELECT * FROM v");
        server.frontend().settings().allow(ExternalAccess.NONE);
        assertThat(server.rows("SELECT column_name FROM information_schema.columns WHERE table_name = 'v'"))
                .isEmpty();
    }

    @Test
    void aManualViewReadsItsFilesAgainAtEachRefresh() throws IOException {
        write("m/1.csv", "a,b\n1,x\n");
        server.run("CREATE MATERIALIZED VIEW m REFRESH MANUAL AS SELECT SUM(a) s FROM " + files("m/*.csv"));
        write("m/2.csv", "a,b\n5,x\n");
        assertThat(server.rows("SELECT s FROM m")).containsExactly("1");
        server.run("REFRESH MATERIALIZED VIEW m");
        assertThat(server.rows("SELECT s FROM m")).containsExactly("6");
        Files.delete(lake.resolve("m/1.csv"));
        Files.delete(lake.resolve("m/2.csv"));
        server.run("CREATE USER reader");
        server.run("GRANT SELECT ON db.m TO reader");
        String reason = "SELECT inactive_reason FROM information_schema.materialized_views";
        assertThat(server.rows(reason).get(0)).contains("m/*.csv");
        assertThat(server.connect("reader", "localhost").rows(reason)).containsExactly("its query does not work");
    }
}
