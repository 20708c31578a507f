package dev.varve.frontend.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.varve.frontend.Client;
import dev.varve.frontend.job.user.UserJobRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PipeTest extends FolderTest {
    private static final String FILES =
            "SELECT SUBSTRING_INDEX(file_name, '/', -1), load_state FROM information_schema.pipe_files ORDER BY 1";
    private static final String STATE = "SELECT state FROM information_schema.pipes";
    private static final String ROWS = "SELECT id FROM t ORDER BY id";

    @BeforeEach
    void createTable() {
        server.run("CREATE TABLE t (id INT NOT NULL, day DATE)");
    }

    private String pipe(String properties) {
        return " PIPE p PROPERTIES (" + properties + ") AS INSERT INTO t BY NAME SELECT * FROM "
                + files("in", "schema", "id INT", "aws.s3.access_key", "hush", "aws.s3.secret_key", "hush");
    }

    private void awaitRows(String query, String... rows) {
        await().pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> {
                    server.frontend().jobs().runOnce(UserJobRunner.NAME);
                    assertThat(server.rows(query)).containsExactly(rows);
                });
    }

    /** Has the pipe look at once. */
    private void look() {
        server.run("ALTER PIPE p RESUME");
    }

    @Test
    void eachNewFileIsLoadedOnceThroughSuspensionsRestartsAndReplacements() {
        server.run("CREATE" + pipe("'POLL_INTERVAL' = '1', 'BATCH_FILES' = '2'"));
        Stream.of(1, 2, 3).forEach(id -> write("in/day=2031-01-0" + id + "/" + id + ".csv", "id\n" + id + "\n"));
        awaitRows("SELECT * FROM t ORDER BY id", "1 2031-01-01", "2 2031-01-02", "3 2031-01-03");
        server.run("ALTER PIPE p SUSPEND");
        write("in/4.csv", "id\n4\n");
        server.restart();
        allowTheFolder();
        awaitRows(STATE, "SUSPENDED");
        assertThat(server.rows(ROWS)).hasSize(3);
        look();
        awaitRows(ROWS, "1", "2", "3", "4");
        server.assertFails(1537, "CREATE" + pipe("'auto_ingest' = 'false'"));
        server.run("CREATE OR REPLACE" + pipe("'auto_ingest' = 'false'"));
        awaitRows(STATE, "FINISHED");
        assertThat(server.rows(ROWS)).hasSize(4);
        assertThat(server.rows("SHOW PIPES WHERE NAME = 'p'"))
                .singleElement()
                .asString()
                .contains("FINISHED db.t {\"loadedFiles\":4,\"loadedBytes\":20");
        assertThat(server.rows(
                                "SELECT definition FROM information_schema.pipes UNION ALL SELECT statement FROM information_schema.queries")
                        .toString())
                .contains("CREATE")
                .doesNotContain("hush");
        server.run("DROP PIPE p; DROP PIPE IF EXISTS p");
        assertThat(server.rows(FILES)).isEmpty();
    }

    @Test
    void aBadFileIsPassedOverUntilItIsMendedAndAChangedOneWaitsToBeAskedFor() {
        Path first = write("in/1.csv", "id\n1\n");
        write("in/2.csv", "id\n2\nx\n");
        write("in/3.csv", "id\n3\n");
        write("in/4.csv", "");
        server.run("CREATE" + pipe("'poll_interval' = '3600'"));
        awaitRows(FILES, "1.csv FINISHED", "2.csv ERROR", "3.csv FINISHED", "4.csv FINISHED");
        assertThat(server.rows("SELECT last_error FROM information_schema.pipes")
                        .get(0))
                .contains("2.csv line 3");
        server.run("ALTER PIPE p SUSPEND");
        write("in/1.csv", "id\n1\n10\n");
        write("in/2.csv", "id\n2\n");
        write("in/4.csv", "id\n4\n");
        look();
        awaitRows(ROWS, "1", "2", "3", "4");
        server.run("ALTER PIPE p RETRY ALL");
        awaitRows(FILES, "1.csv ERROR", "2.csv FINISHED", "3.csv FINISHED", "4.csv FINISHED");
        server.assertFails(1105, "ALTER PIPE p RETRY FILE 'file://" + lake + "/in/3.csv'");
        server.run("ALTER PIPE p RETRY FILE 'file://" + first + "'");
        awaitRows(ROWS, "1", "1", "2", "3", "4", "10");
    }

    @Test
    void aFileThatIsStillBeingWrittenWaits() throws IOException {
        write("in/1.csv", "id\n1\n");
        Files.setLastModifiedTime(write("in/2.csv", "id\n2"), FileTime.from(server.clock.instant()));
        server.run("CREATE" + pipe("'poll_interval' = '3600'"));
        awaitRows(FILES, "1.csv FINISHED");
        server.clock.advance(Duration.ofSeconds(2));
        look();
        awaitRows(ROWS, "1", "2");
    }

    @Test
    void rowsAreNotStoredWithoutTheirFilesNotes() {
        write("in/1.csv", "id\n1\n");
        server.run("CREATE" + pipe("'batch_size' = '1MB'"));
        Client other = server.connect();
        server.nodeHooks.before("runSink", () -> other.run("ALTER PIPE p SET PROPERTY ('auto_ingest' = 'false')"));
        awaitRows(STATE, "FINISHED");
        assertThat(server.rows(ROWS)).containsExactly("1");
    }

    @Test
    void itHasItsOwnersPresentPrivileges() {
        server.run("CREATE USER ann, bob; GRANT ALL ON db.* TO ann, bob");
        Client ann = server.connect("ann", "localhost");
        String create = "CREATE" + pipe("'poll_interval' = '3600'");
        ann.assertFails(1227, create);
        server.run("GRANT FILE ON *.* TO ann, bob");
        ann.assertFails(1235, "CREATE" + pipe("'colour' = 'red'"));
        ann.assertFails(1290, create.replace("/in", "/own"));
        ann.assertFails(1105, "CREATE PIPE p AS INSERT INTO t SELECT 1, NULL");
        ann.run(create);
        Client bob = server.connect("bob", "localhost");
        assertThat(bob.rows("SHOW PIPES")).isEmpty();
        bob.assertFails(1539, "DROP PIPE p");
        bob.assertFails(1227, create.replace("CREATE", "CREATE OR REPLACE"));
        server.run("REVOKE FILE ON *.* FROM ann");
        write("in/1.csv", "id\n1\n");
        awaitRows(STATE, "ERROR");
        assertThat(server.rows(ROWS)).isEmpty();
        server.run("GRANT FILE ON *.* TO ann");
        look();
        awaitRows(ROWS, "1");
    }
}
