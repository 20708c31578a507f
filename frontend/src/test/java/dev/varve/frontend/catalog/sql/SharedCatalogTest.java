package dev.varve.frontend.catalog.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.api.ErrorCode;
import dev.varve.api.VarveException;
import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.base.client.WriteId;
import dev.varve.frontend.base.history.Operation;
import dev.varve.frontend.catalog.Catalog;
import dev.varve.frontend.catalog.CatalogState;
import dev.varve.frontend.catalog.Edit;
import dev.varve.frontend.catalog.Label;
import dev.varve.frontend.write.NamedLoads;
import dev.varve.optimizer.snapshot.AccountName;
import dev.varve.optimizer.snapshot.Partitions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two frontends on one catalog. The test sends each heartbeat itself, so a frontend that gets none is as if paused. */
class SharedCatalogTest {
    private static final String TABLE = "CREATE TABLE t (d DATE NOT NULL, n INT) PARTITION BY date_trunc('day', d)";
    private static final String LOAD = TestServer.insert("t", 50_000, n -> "'2031-06-15'," + n);
    private static final String COUNT = "SELECT COUNT(*) FROM t WHERE n % 2 = 0";

    @TempDir
    Path folder;

    private CatalogDatabase catalog;
    private TestServer first;
    private TestServer second;

    CatalogDatabase emptyCatalog() throws SQLException {
        return new CatalogDatabase.Sqlite(folder.resolve("catalog.db"));
    }

    @BeforeEach
    void start() throws SQLException {
        catalog = emptyCatalog();
        first = TestServer.sharing(catalog, folder, "first");
        second = TestServer.sharing(catalog, folder, "second");
    }

    @AfterEach
    void stop() {
        first.close();
        second.close();
    }

    private static Catalog catalogOf(TestServer server) {
        return server.frontend().catalog();
    }

    private static void beat(TestServer... servers) {
        Stream.of(servers).forEach(server -> catalogOf(server).peers().heartbeat());
    }

    /** The other frontend is given up. */
    private static void outlast(TestServer survivor) {
        IntStream.rangeClosed(0, Membership.PATIENCE_BEATS).forEach(n -> beat(survivor));
        assertThat(catalogOf(survivor).peers().members()).hasSize(1);
    }

    @Test
    void aRewriteCatchesUpWithAnotherFrontendAndItsLoadsFollow() {
        first.run(
                "CREATE TABLE t (k INT NOT NULL, s TEXT) PRIMARY KEY (k); INSERT INTO t VALUES (1, '01'), (2, '02'), (3, '03')");
        Client open = second.connect();
        open.run("BEGIN; INSERT INTO t VALUES (3, '030')");
        first.nodeHooks.before(
                "execute", () -> second.run("INSERT INTO t VALUES (4, '04'); DELETE FROM t WHERE k = 1"));
        first.run("ALTER TABLE t MODIFY s INT; ALTER TABLE t ADD n INT DEFAULT 5");
        open.run("COMMIT");
        assertThat(List.of(first, second)).allSatisfy(server -> assertThat(server.rows("SELECT * FROM t ORDER BY k"))
                .containsExactly("2 2 5", "3 30 5", "4 4 5"));
    }

    @Test
    void aPasswordHoldsOnEveryFrontendUntilOneChangesIt() {
        first.run("CREATE USER ann IDENTIFIED BY 'old'");
        assertThat(second.frontend().sessions().authenticate("ann", "old", "127.0.0.1"))
                .isPresent();
        first.run("ALTER USER ann IDENTIFIED BY 'new'");
        assertThat(second.frontend().sessions().authenticate("ann", "old", "127.0.0.1"))
                .isEmpty();
        assertThat(second.frontend().sessions().authenticate("ann", "new", "127.0.0.1"))
                .isPresent();
    }

    @Test
    void followingCommitsGivesTheStateThatAWholeReadGives() {
        List<String> statements = List.of(
                "CREATE TABLE IF NOT EXISTS t% (d DATE NOT NULL, n INT) UNIQUE KEY (d) PARTITION BY date_trunc('day', d)",
                "INSERT INTO t% (d, n) VALUES ('2031-06-1#', #), ('2031-06-1#', #)",
                "INSERT INTO t% WITH LABEL l## (d, n) VALUES ('2031-06-1#', #)",
                "INSERT INTO t% (d, n) VALUES ('2031-06-1#', #)",
                "INSERT OVERWRITE t% PARTITION (*) (d, n) VALUES ('2031-06-1#', #)",
                "UPDATE t% SET n = # WHERE n > #",
                "DELETE FROM t% WHERE n = #",
                "ALTER TABLE t% DROP PARTITION p2031061#",
                "RECOVER PARTITION p2031061# FROM t%",
                "ALTER TABLE t% ADD COLUMN c# VARCHAR(9) DEFAULT 'é😀'",
                "ALTER TABLE t% SET ('partition_live_number' = '3')",
                "ALTER TABLE t% RENAME t%",
                "TRUNCATE t%",
                "ALTER TABLE t% ADD TEMPORARY PARTITION s# VALUES [('2031-06-10'), ('2031-06-11'))",
                "ALTER TABLE t0 ADD TEMPORARY PARTITION IF NOT EXISTS s VALUES [('2031-06-11'), ('2031-06-12'));"
                        + "INSERT INTO t0 TEMPORARY PARTITION (s) (d, n) VALUES ('2031-06-11', #);"
                        + "ALTER TABLE t0 REPLACE PARTITION (p20310611) WITH TEMPORARY PARTITION (s)",
                "ALTER TABLE t% SWAP WITH t%",
                "DROP TABLE t%",
                "RECOVER TABLE t%",
                "CREATE OR REPLACE VIEW v% AS SELECT n FROM t%",
                "DROP VIEW v%",
                "CREATE DATABASE d%; CREATE TABLE d%.t (n INT)",
                "DROP DATABASE d%",
                "RECOVER DATABASE d%",
                "CREATE USER u%; GRANT SELECT ON db.* TO u%",
                "DROP USER u%",
                "SET GLOBAL time_zone = '+0#:00'");
        Random random = new Random(1);
        int succeeded = 0;
        for (int step = 0; step < 240; step++) {
            TestServer writer = random.nextInt(3) == 0 ? first : second;
            String sql = Pattern.compile("[%#]")
                    .matcher(statements.get(random.nextInt(random.nextBoolean() ? 4 : statements.size())))
                    .replaceAll(mark -> "" + random.nextInt(mark.group().equals("%") ? 2 : 5));
            try {
                writer.run(sql);
                succeeded++;
            } catch (VarveException refused) {
                assertThat(refused.code().kind()).as(refused.getMessage()).isEqualTo(ErrorCode.Kind.USER);
            }
            if (step % 20 == 0) {
                first.compact();
                first.frontend().jobs().runOnce("retention");
                beat(first, second);
                try (SharedJournal fresh = SharedJournal.open(catalog, "UTC", first.clock)) {
                    for (TestServer server : List.of(first, second)) {
                        assertThat(content(catalogOf(server).refreshed())).isEqualTo(content(fresh.current()));
                    }
                }
            }
        }
        assertThat(succeeded).isGreaterThan(120);
    }

    /** A table's index of partitions has no equality, so a table stands for its other parts. */
    private static Set<Object> content(CatalogState state) {
        return WholeState.edits(state).stream()
                .map(edit -> edit instanceof Edit.PutTable put
                        ? Arrays.asList(
                                put.databaseId(),
                                put.table().with(Partitions.EMPTY),
                                put.table().partitions().rows(),
                                put.dropped() == null ? null : put.dropped().order())
                        : edit)
                .collect(Collectors.toSet());
    }

    @Test
    void partitionsLabelsAndAccountsAreTheSameThroughEitherFrontend() {
        first.run(TABLE + "; CREATE USER reader; GRANT SELECT ON db.* TO reader");
        Client open = first.connect();
        open.run("BEGIN; INSERT INTO t VALUES ('2031-06-15', 1)");
        second.run("INSERT INTO t WITH LABEL once VALUES ('2031-06-15', 2)");
        open.run("COMMIT");
        assertThatThrownBy(() -> first.run("INSERT INTO t WITH LABEL once VALUES ('2031-06-15', 3)"))
                .hasMessageContaining("once");

        Client reader = second.connect("reader", "localhost");
        assertThat(reader.rows("SELECT n FROM t ORDER BY n")).containsExactly("1", "2");
        assertThat(second.partitions("t")).containsExactly("p20310615");
        first.run("REVOKE SELECT ON db.* FROM reader");
        reader.assertFails(1142, "SELECT n FROM t");
    }

    @Test
    void aSnapshotOnOneFrontendKeepsItsFilesFromTheOther() {
        first.run(TABLE + ";" + LOAD);
        Client reader = second.connect();
        reader.run("START TRANSACTION WITH CONSISTENT SNAPSHOT");
        first.run("DROP TABLE t FORCE");
        beat(second, first);
        first.collect();
        assertThat(reader.rows(COUNT)).containsExactly("25000");

        reader.run("COMMIT");
        beat(second, first);
        first.collect();
        assertThat(first.files()).isEmpty();
    }

    @Test
    void theLeaderSparesAnotherFrontendsUncommittedFiles() {
        first.run(TABLE);
        Client writer = second.connect();
        writer.run("BEGIN; " + LOAD);
        beat(second, first);
        first.collect();
        writer.run("COMMIT");

        assertThat(first.rows(COUNT)).containsExactly("25000");
    }

    @Test
    void aFrontendThatWasGivenUpCannotCommitItsOldFilesAndThenWorksAgain() {
        first.run(TABLE);
        Client writer = second.connect();
        writer.run("BEGIN; " + LOAD);
        outlast(first);
        first.collect();
        assertThat(first.files()).isEmpty();

        assertThat(writer.assertFails(1213, "COMMIT")).contains("out of touch");
        writer.run(LOAD);
        assertThat(first.rows(COUNT)).containsExactly("25000");
    }

    @Test
    void aLeaderThatWasGivenUpDropsNothing() {
        first.run(TABLE + " PROPERTIES ('partition_live_number' = '1')");
        first.run("INSERT INTO t VALUES ('2001-01-01', 1), ('2001-01-02', 2)");
        second.frontend().jobs().runOnce("retention");
        assertThat(second.rows("SELECT COUNT(*) FROM t")).containsExactly("2");

        outlast(second);
        assertThat(catalogOf(first).peers().leads()).as("it has not heard yet").isTrue();
        assertThatThrownBy(() -> first.frontend().jobs().runOnce("retention")).hasMessageContaining("taken over");
        assertThat(first.rows("SELECT COUNT(*) FROM t")).containsExactly("2");

        second.frontend().jobs().runOnce("retention");
        assertThat(first.rows("SELECT n FROM t")).containsExactly("2");
    }

    @Test
    void tableLocksHoldAcrossFrontendsUntilTheirHolderIsGivenUp() {
        first.run(TABLE);
        Client holder = first.connect();
        holder.run("LOCK TABLES t WRITE");
        second.run("SET lock_wait_timeout = 1, innodb_lock_wait_timeout = 1");
        second.assertFails(1205, "INSERT INTO t VALUES ('2031-06-15', 1)");

        outlast(second);
        second.run("INSERT INTO t VALUES ('2031-06-15', 2)");
        holder.assertFails(1213, "INSERT INTO t VALUES ('2031-06-15', 3)");
        assertThat(second.rows("SELECT n FROM t")).containsExactly("2");
    }

    @Test
    void updatesThroughBothFrontendsLoseNoIncrement() {
        first.run("CREATE TABLE t (k INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 0)");
        Stream.of(first, second, first, second)
                .map(TestServer::connect)
                .map(client -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 10).forEach(n -> client.run("UPDATE t SET n = n + 1")),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(second.rows("SELECT n FROM t")).containsExactly("40");
    }

    @Test
    void aWriteResentToAnotherFrontendIsStoredOnce() {
        first.run(TABLE);
        Client late = first.connect();
        Client resent = second.connect();
        Stream.of(late, resent)
                .forEach(client -> client.session().identifyNext(new WriteId("client", 1, Duration.ZERO)));
        first.nodeHooks.after("runSink", () -> resent.run(LOAD));

        assertThat(late.write(LOAD).affectedRows()).isEqualTo(50_000);
        assertThat(first.rows(COUNT)).containsExactly("25000");
        assertThat(first.files()).hasSize(1);
    }

    @Test
    void aPausedWriteIsNotStoredAgainAfterItsReceiptHasExpired() {
        String insert = "INSERT INTO t SELECT '2031-06-15', 1";
        first.run(TABLE);
        Client paused = second.connect();
        Client unread = second.connect();
        Client resent = first.connect();
        Stream.of(paused, unread, resent)
                .forEach(client -> client.session().identifyNext(new WriteId("client", 1, Duration.ZERO)));
        second.nodeHooks.after("runSink", () -> {
            resent.run(insert);
            outlast(first);
            first.clock.advance(Duration.ofHours(2));
            first.frontend().jobs().runOnce("retention");
        });

        assertThat(paused.assertFails(1030, insert)).contains("out of touch");
        unread.assertFails(1180, insert);
        assertThat(first.rows("SELECT n FROM t")).containsExactly("1");
    }

    @Test
    void aLoadThatIsOpenHereIsNotMistakenForOnePreparedElsewhere() {
        first.run(TABLE);
        Label label =
                new Label(catalogOf(first).current().snapshot().database("db").id(), "both");
        List<NamedLoads.Open> loads = Stream.of(first, second)
                .map(server -> server.parts()
                        .namedLoads()
                        .begin(
                                label,
                                first.table("t"),
                                Duration.ofHours(1),
                                new Operation.Origin(0, new AccountName("root", "%"), "localhost", null)))
                .toList();
        loads.get(0).prepare(Duration.ofHours(1));

        assertThat(second.parts().namedLoads().prepared(label)).isEmpty();
        assertThatThrownBy(() -> loads.get(1).prepare(Duration.ofHours(1))).hasMessageContaining("is prepared");
        assertThat(second.parts().namedLoads().prepared(label)).isPresent();
    }

    @Test
    void anAttemptThatAFailedOneOvertookStoresNothingAndMayBeTriedAgain() {
        first.run(TABLE);
        Client slow = first.connect();
        Client failing = second.connect();
        Stream.of(slow, failing)
                .forEach(client -> client.session().identifyNext(new WriteId("client", 1, Duration.ZERO)));
        first.nodeHooks.after("runSink", () -> failing.assertFails(1146, "INSERT INTO absent VALUES (1)"));

        slow.assertFails(1213, LOAD);
        assertThat(first.rows(COUNT)).containsExactly("0");
    }

    @Test
    void twoFrontendsShareNumbersAndUpserts() {
        first.run("CREATE TABLE t (id INT AUTO_INCREMENT, n INT); CREATE TABLE total (k INT PRIMARY KEY, n INT)");
        beat(first, second);
        Stream.of(first, second)
                .map(server -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 10)
                                .forEach(
                                        n -> server.run(
                                                "INSERT INTO t (n) VALUES (1), (2); INSERT INTO total VALUES (1, 1) ON DUPLICATE KEY UPDATE n = n + 1")),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(second.rows("SELECT COUNT(*), COUNT(DISTINCT id), (SELECT n FROM total) FROM t"))
                .containsExactly("40 40 20");
    }

    @Test
    void anAlteredDatabaseKeepsItsTablesAndConstraintsHoldAcrossFrontends() {
        first.run(
                "CREATE TABLE p (id INT PRIMARY KEY); CREATE TABLE c (p INT REFERENCES p (id) ON DELETE CASCADE); INSERT INTO p VALUES (1), (2)");
        second.run("INSERT INTO c VALUES (1)");
        first.run("ALTER DATABASE db CHARACTER SET utf8mb4");
        assertThat(second.rows("SELECT @@collation_database, COUNT(*) FROM c")).containsExactly("utf8mb4_0900_ai_ci 1");
        second.run("BEGIN; INSERT INTO c VALUES (2)");
        first.run("DELETE FROM p");
        second.assertFails(1452, "COMMIT");
        assertThat(second.rows("SELECT * FROM c")).isEmpty();
    }
}
