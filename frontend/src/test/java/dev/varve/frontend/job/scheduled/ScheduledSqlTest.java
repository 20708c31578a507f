package dev.varve.frontend.job.scheduled;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.varve.frontend.Client;
import dev.varve.frontend.TestServer;
import dev.varve.frontend.catalog.sql.CatalogDatabase;
import dev.varve.frontend.catalog.userjob.ScheduledSql;
import dev.varve.frontend.job.user.UserJobRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clock starts at noon on 2031-06-15. MySQL 9 gave the errors and listings that are expected of events. */
class ScheduledSqlTest {
    private static final String TICK = " DO INSERT INTO t VALUES (NOW())";
    private static final String TICKS = "SELECT at FROM t ORDER BY at";
    private static final String RUNS =
            "SELECT state, error_code FROM information_schema.task_runs ORDER BY create_time, job_id";
    private static final String COPY = " DO INSERT INTO t SELECT NOW() FROM TABLE(generate_series(1, 1))";

    @TempDir
    Path folder;

    private TestServer server;

    @BeforeEach
    void start() {
        server = new TestServer(folder, 1);
        server.run("CREATE TABLE t (at DATETIME NOT NULL)");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    /** Lets time pass, and waits until all that is due has run. */
    private static void pass(TestServer server, Duration time) {
        server.clock.advance(time);
        await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(() -> {
            server.frontend().jobs().runOnce(UserJobRunner.NAME);
            return server.frontend()
                    .catalog()
                    .certain()
                    .jobs()
                    .ofKind(ScheduledSql.class)
                    .noneMatch(job -> job.hasWork(server.clock.instant()));
        });
    }

    private void pass(long minutes) {
        pass(server, Duration.ofMinutes(minutes));
    }

    private String created(String event) {
        String row = server.rows("SHOW CREATE EVENT " + event).get(0);
        return row.substring(row.indexOf("CREATE DEFINER"), row.indexOf(" utf8mb4 "));
    }

    @Test
    void anEventRunsOnceForEachTimeAndOnceForAllThatItMissed() {
        server.run("CREATE EVENT e ON SCHEDULE EVERY 10 MINUTE ENDS NOW() + INTERVAL 1 HOUR" + TICK);
        pass(0);
        pass(9);
        pass(1);
        server.restart();
        pass(0);
        pass(35);
        server.run("ALTER EVENT e DISABLE");
        pass(10);
        server.run("ALTER EVENT e ENABLE");
        pass(0);
        assertThat(server.rows("SELECT status, last_executed FROM information_schema.events"))
                .containsExactly("ENABLED 2031-06-15 12:45:00");
        pass(5);

        assertThat(server.rows("SELECT TIME(at) FROM t ORDER BY 1"))
                .containsExactly("12:00:00", "12:10:00", "12:45:00", "13:00:00");
        assertThat(server.rows("SHOW EVENTS")).isEmpty();
        assertThat(server.rows(
                        "SELECT TIME(create_time), state, affected_rows FROM information_schema.task_runs ORDER BY 1"))
                .containsExactly(
                        "12:00:00 SUCCESS 1", "12:10:00 SUCCESS 1", "12:20:00 SUCCESS 1", "13:00:00 SUCCESS 1");
        pass(server, Duration.ofDays(30));
        assertThat(server.rows(RUNS)).isEmpty();
    }

    @Test
    void nothingRunsLongAfterItsEnd() {
        server.run("CREATE EVENT e ON SCHEDULE EVERY 1 MINUTE ENDS NOW() + INTERVAL 5 MINUTE ON COMPLETION PRESERVE"
                + TICK);
        pass(7);
        server.run("ALTER EVENT e ENABLE");
        assertThat(server.rows("SELECT status, last_executed FROM information_schema.events"))
                .containsExactly("DISABLED NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1 MONTH STARTS '2031-01-31 09:00:00'         | 2031-06-30 09:00:00 | 2031-07-31 09:00:00
            1 DAY STARTS '2031-10-25 09:00:00'           | 2031-10-25 09:00:00 | 2031-10-26 09:00:00
            12 HOUR STARTS '2031-10-25 21:00:00'         | 2031-10-25 21:00:00 | 2031-10-26 08:00:00
            '1:30' HOUR_MINUTE STARTS '2031-06-15 13:00' | 2031-06-15 14:30:00 | 2031-06-15 16:00:00
            """)
    void aTimetableFollowsTheCalendarOfItsZone(String every, String first, String second) {
        server.run("SET time_zone = 'Europe/Oslo'; CREATE EVENT e ON SCHEDULE EVERY " + every + TICK);
        for (int run = 0; run < 2; run++) {
            pass(
                    server,
                    Duration.ofSeconds(Long.parseLong(server.rows(
                                    "SELECT ROUND(UNIX_TIMESTAMP(next_run_time) - UNIX_TIMESTAMP()) FROM information_schema.tasks")
                            .get(0))));
        }
        assertThat(server.rows(TICKS)).containsExactly(first, second);
    }

    @Test
    void aDefinitionReadsBackAsMySqlShowsIt() {
        server.run(
                "CREATE DEFINER = zed@localhost EVENT `a b` ON SCHEDULE EVERY '1-14' YEAR_MONTH STARTS '2037-01-01' ENDS '2047-02-01'"
                        + " ON COMPLETION PRESERVE DISABLE COMMENT 'why' DO INSERT /*+ SET_VAR(time_zone = 'UTC') */ INTO t /* note */ VALUES (NOW())");
        String shown = created("`A B`");
        assertThat(shown)
                .isEqualTo(
                        "CREATE DEFINER=`zed`@`localhost` EVENT `a b` ON SCHEDULE EVERY '2-2' YEAR_MONTH STARTS '2037-01-01 00:00:00'"
                                + " ENDS '2047-02-01 00:00:00' ON COMPLETION PRESERVE DISABLE COMMENT 'why' DO INSERT /*+ SET_VAR(time_zone = 'UTC') */ INTO t VALUES (NOW())");
        server.run("DROP EVENT `a b`;" + shown);
        assertThat(created("`a b`")).isEqualTo(shown);

        server.run("CREATE DATABASE other; SET sql_dialect = 'doris'");
        server.run("ALTER EVENT `a b` ON SCHEDULE EVERY 5 DAY_HOUR RENAME TO other.e DO SELECT 1 / 3");
        assertThat(created("other.e"))
                .contains("`root`@`%` EVENT `e` ON SCHEDULE EVERY '0 5' DAY_HOUR")
                .endsWith("BEGIN\n  SET sql_dialect = 'doris';\n  SELECT 1 / 3;\nEND");
        assertThat(server.rows("SHOW EVENTS FROM other LIKE 'E'"))
                .singleElement()
                .asString()
                .contains("RECURRING NULL '0 5' DAY_HOUR 2031-06-15 12:00:00 NULL DISABLED 1");
    }

    @Test
    void aTimeInThePastIsNotedAsMySqlDoes() {
        server.run("CREATE EVENT e ON SCHEDULE AT '2020-01-01'" + TICK);
        assertThat(server.rows("SHOW WARNINGS").get(0)).startsWith("Note 1588");
        server.run("CREATE EVENT e ON SCHEDULE AT '2020-01-01' ON COMPLETION PRESERVE" + TICK);
        assertThat(server.rows("SHOW WARNINGS").get(0)).startsWith("Note 1544");
        pass(1);
        for (int time = 0; time < 2; time++) {
            server.run("ALTER EVENT e ENABLE");
            pass(1);
        }
        assertThat(server.rows(TICKS)).containsExactly("2031-06-15 12:02:00");
    }

    @Test
    void badDefinitionsAreRefusedAndChangeNothing() {
        server.run(
                "CREATE EVENT a ON SCHEDULE EVERY 1 DAY DO SELECT 1; CREATE EVENT b ON SCHEDULE EVERY 1 DAY DO SELECT 1");
        List<String> before = server.rows("SELECT * FROM information_schema.events");
        """
        1537 CREATE EVENT A ON SCHEDULE EVERY 1 DAY DO SELECT 1
        1542 CREATE EVENT e ON SCHEDULE EVERY 0 DAY DO SELECT 1
        1542 CREATE EVENT e ON SCHEDULE EVERY -1 DAY DO SELECT 1
        1542 CREATE EVENT e ON SCHEDULE EVERY 1000000001 SECOND DO SELECT 1
        1542 CREATE EVENT e ON SCHEDULE EVERY 'x' DAY DO SELECT 1
        1525 CREATE EVENT e ON SCHEDULE EVERY NULL DAY DO SELECT 1
        1235 CREATE EVENT e ON SCHEDULE EVERY 1 MICROSECOND DO SELECT 1
        1543 CREATE EVENT e ON SCHEDULE EVERY 1 DAY ENDS '2020-01-01' DO SELECT 1
        1525 CREATE EVENT e ON SCHEDULE AT 'x' DO SELECT 1
        1049 CREATE EVENT nowhere.e ON SCHEDULE AT NOW() DO SELECT 1
        1064 CREATE EVENT e ON SCHEDULE AT NOW() DO SELEKT 1
        1064 CREATE EVENT e ON SCHEDULE AT NOW() DO BEGIN SELECT 1;
        1064 CREATE EVENT e ON SCHEDULE AT NOW() DO SELECT 'x
        1576 CREATE EVENT e ON SCHEDULE AT NOW() DO CREATE EVENT f ON SCHEDULE AT NOW() DO SELECT 1
        1314 CREATE EVENT e ON SCHEDULE AT NOW() DO USE db
        1314 CREATE EVENT e ON SCHEDULE AT NOW() DO LOCK TABLES t READ
        1235 CREATE EVENT e ON SCHEDULE AT NOW() DO CALL p()
        1235 CREATE EVENT e ON SCHEDULE AT NOW() DO BEGIN DECLARE n INT; END
        1235 CREATE EVENT e ON SCHEDULE AT NOW() DO BEGIN SELECT 1; IF 1 THEN SELECT 2; END IF; END
        1235 CREATE EVENT e ON SCHEDULE AT NOW() DO top: BEGIN SELECT 1; END
        1235 CREATE EVENT e ON SCHEDULE AT NOW() DO CREATE USER u IDENTIFIED BY 'hush'
        1064 ALTER EVENT a
        1539 ALTER EVENT e ENABLE
        1551 ALTER EVENT a RENAME TO a
        1537 ALTER EVENT a RENAME TO b
        1589 ALTER EVENT a ON SCHEDULE AT '2020-01-01'
        1539 DROP EVENT e
        1539 SHOW CREATE EVENT e
        1525 CREATE JOB j ON SCHEDULE AT '2020-01-01' DO SELECT 1
        1542 CREATE JOB j ON SCHEDULE EVERY 9000 YEAR DO SELECT 1
        1235 CREATE JOB j ON STREAMING DO SELECT 1
        1539 PAUSE JOB WHERE jobName = 'j'
        1235 SELECT * FROM jobs('type' = 'other')
        1235 SUBMIT TASK PROPERTIES ('colour' = 'red') AS SELECT 1
        1193 SUBMIT TASK PROPERTIES ('session.colour' = 'red') AS SELECT 1
        1298 SUBMIT /*+ SET_VAR(time_zone = 'nowhere') */ TASK AS SELECT 1
        1235 SET GLOBAL event_scheduler = OFF
        """.lines().forEach(line -> server.assertFails(Integer.parseInt(line.substring(0, 4)), line.substring(5)));
        server.run(
                "CREATE EVENT IF NOT EXISTS a ON SCHEDULE AT NOW() DO SELECT 2; DROP EVENT IF EXISTS e; SET GLOBAL event_scheduler = ON");
        assertThat(server.rows("SELECT * FROM information_schema.events")).isEqualTo(before);
    }

    @Test
    void aBlockEndsAtItsFirstFailureAndItsOpenTransactionIsRolledBack() {
        server.run(
                "CREATE EVENT e ON SCHEDULE EVERY 1 MINUTE DO BEGIN SELECT NOW() INTO @now; START TRANSACTION; INSERT INTO t VALUES (@now);"
                        + " INSERT INTO u VALUES (CASE WHEN 1 THEN ';' END); COMMIT; END; SELECT 1");
        pass(0);
        server.run("CREATE TABLE u (s TEXT)");
        pass(1);
        server.run("ALTER EVENT e DO BEGIN START TRANSACTION; DELETE FROM t; END");
        pass(1);
        assertThat(server.rows(RUNS)).containsExactly("FAILED 1146", "SUCCESS 0", "FAILED 1105");
        assertThat(server.rows("SELECT * FROM t, u")).containsExactly("2031-06-15 12:01:00 ;");
        assertThat(server.rows("SELECT last_error FROM information_schema.tasks")
                        .get(0))
                .contains("left a transaction open");
    }

    @Test
    void aRunHasItsOwnersPresentPrivileges() {
        server.run("CREATE USER ann, bob; GRANT SELECT ON db.* TO ann, bob");
        Client ann = server.connect("ann", "localhost");
        Client bob = server.connect("bob", "localhost");
        String create = "CREATE EVENT e ON SCHEDULE EVERY 1 MINUTE" + TICK;
        Stream.of(
                        create,
                        "SHOW EVENTS",
                        "DROP EVENT e",
                        "SUBMIT TASK AS SELECT 1",
                        "CREATE JOB j ON SCHEDULE AT NOW() DO SELECT 1")
                .forEach(sql -> ann.assertFails(1044, sql));
        server.run("GRANT EVENT ON db.* TO ann");
        ann.assertFails(1227, create.replace("CREATE", "CREATE DEFINER = root"));
        ann.run(create.replace("CREATE", "CREATE DEFINER = CURRENT_USER()"));
        pass(0);
        assertThat(bob.rows(RUNS)).isEmpty();
        bob.assertFails(1539, "DROP TASK e");

        server.run("GRANT EVENT ON db.* TO bob; PAUSE JOB WHERE jobName = 'e'");
        assertThat(ann.rows("SELECT last_error FROM information_schema.tasks").get(0))
                .contains("INSERT command denied");
        assertThat(bob.rows("SELECT last_error FROM information_schema.tasks").get(0))
                .startsWith("Error 1142; only");
        bob.assertFails(1227, "RESUME JOB WHERE jobName = 'e'");
        for (String change : List.of(
                "ALTER TASK e RESUME; GRANT INSERT ON db.t TO ann", "REVOKE EVENT ON db.* FROM ann", "DROP USER ann")) {
            server.run(change);
            pass(1);
        }
        bob.run("ALTER EVENT e COMMENT 'mine'");
        pass(1);
        assertThat(server.rows("SELECT User, Status FROM tasks('type' = 'insert') ORDER BY TaskId"))
                .containsExactly("ann FAILED", "ann SUCCESS", "ann FAILED", "ann FAILED", "bob FAILED");
        assertThat(server.rows(RUNS))
                .containsExactly("FAILED 1142", "SUCCESS 0", "FAILED 1044", "FAILED 1449", "FAILED 1142");
    }

    @Test
    void keysAreNeverListed() {
        server.run(
                "SUBMIT TASK k AS INSERT INTO t SELECT * FROM FILES('path' = 'file:///nowhere', 'format' = 'csv', 'aws.s3.secret_key' = 'hush')");
        String shown = created("k");
        pass(0);
        assertThat(shown
                        + Stream.of("tasks", "task_runs", "insert_jobs", "queries")
                                .map(table -> server.rows("SELECT * FROM information_schema." + table))
                                .toList())
                .contains("secret_key")
                .doesNotContain("hush");
    }

    @Test
    void aDorisJobWaitsOnePeriodAndIsSteeredByName() {
        server.run("CREATE JOB j ON SCHEDULE EVERY 1 MINUTE COMMENT 'ticks'" + TICK
                + "; CREATE JOB once ON SCHEDULE AT CURRENT_TIMESTAMP DO SELECT 1");
        pass(0);
        pass(1);
        server.run("CREATE DATABASE other; USE other; PAUSE JOB WHERE jobname = 'j'; USE db");
        pass(5);
        assertThat(
                        server.rows(
                                "SELECT Name, ExecuteType, Status, SucceedTaskCount, Comment FROM jobs(\"type\" = \"insert\") ORDER BY 1"))
                .containsExactly("j RECURRING PAUSED 1 ticks", "once ONE_TIME FINISHED 1 ");
        server.assertFails(1105, "RESUME JOB WHERE jobName = 'once'");
        server.run("RESUME JOB WHERE jobName = 'j'");
        pass(0);
        server.run(
                "CREATE VIEW v AS SELECT r.Status FROM tasks('type' = 'insert') r JOIN jobs('type' = 'insert') ON jobs.Id = r.JobId WHERE Name = 'j'");
        assertThat(server.rows("SELECT * FROM v")).containsExactly("SUCCESS", "SUCCESS");
        server.run("DROP JOB WHERE jobName = 'j'; DROP JOB IF EXISTS WHERE jobName = 'j'");
        pass(1);
        assertThat(server.rows(TICKS)).containsExactly("2031-06-15 12:01:00", "2031-06-15 12:06:00");
    }

    @Test
    void aStarRocksTaskRunsWithItsSettings() {
        assertThat(
                        server.rows(
                                "SUBMIT /*+ SET_VAR(time_zone = '+01:00') */ TASK once AS CREATE TABLE u AS SELECT NOW() AS at"))
                .containsExactly("once SUBMITTED");
        server.run(
                "SUBMIT TASK SCHEDULE START ('2031-06-15 12:02:00') EVERY (INTERVAL 1 HOUR) PROPERTIES ('session.query_timeout' = '100') AS INSERT OVERWRITE t SELECT * FROM u");
        pass(0);
        pass(2);
        assertThat(server.rows(TICKS)).containsExactly("2031-06-15 13:00:00");
        assertThat(server.rows("SELECT state, next_run_time FROM information_schema.tasks ORDER BY job_id"))
                .containsExactly("FINISHED NULL", "ACTIVE 2031-06-15 13:02:00");
        server.run("DROP TASK once; DROP TASK IF EXISTS once");
        assertThat(server.rows(RUNS)).containsExactly("SUCCESS 0");
    }

    @Test
    void itRestsWhileItsDatabaseIsInTheBin() {
        server.run("CREATE EVENT e ON SCHEDULE EVERY 1 MINUTE" + TICK + "; DROP DATABASE db");
        server.frontend().jobs().runOnce(UserJobRunner.NAME);
        assertThat(server.rows("SELECT * FROM information_schema.tasks")).isEmpty();
        server.run("RECOVER DATABASE db; USE db");
        pass(1);
        assertThat(server.rows(TICKS)).containsExactly("2031-06-15 12:01:00");
    }

    @Test
    void alterEventLetsARunFinishAndCancelTaskCutsItOff() {
        server.run("CREATE EVENT e ON SCHEDULE EVERY 1 MINUTE" + COPY);
        Client other = server.connect();
        for (String change : List.of("ALTER EVENT e DISABLE", "CANCEL TASK WHERE jobName = 'e' AND taskId = 2")) {
            server.nodeHooks.before("runSink", () -> {
                other.run(change);
                server.frontend().jobs().runOnce(UserJobRunner.NAME);
            });
            pass(1);
            server.run("ALTER EVENT e ENABLE");
        }
        pass(1);
        assertThat(server.rows(RUNS)).containsExactly("SUCCESS 0", "FAILED 1317", "SUCCESS 0");
        assertThat(server.rows(TICKS)).containsExactly("2031-06-15 12:01:00", "2031-06-15 12:03:00");
    }

    @Test
    void aFrontendThatTakesOverRecordsTheLostRunAndDoesNotRepeatIt() {
        Path shared = folder.resolve("shared");
        CatalogDatabase catalog = new CatalogDatabase.Sqlite(folder.resolve("shared.db"));
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (TestServer first = TestServer.sharing(catalog, shared, "first");
                TestServer second = TestServer.sharing(catalog, shared, "second")) {
            try {
                second.run("CREATE TABLE t (at DATETIME); CREATE EVENT e ON SCHEDULE EVERY 1 MINUTE" + COPY);
                first.nodeHooks.before("runSink", () -> {
                    stalled.complete(null);
                    released.join();
                });
                await().pollInterval(Duration.ofMillis(5)).until(() -> {
                    Stream.of(first, second).forEach(each -> {
                        each.frontend().catalog().peers().heartbeat();
                        each.frontend().jobs().runOnce(UserJobRunner.NAME);
                    });
                    return stalled.isDone();
                });
                assertThat(second.rows(RUNS)).containsExactly("RUNNING 0");
                while (!second.frontend().catalog().peers().leads()) {
                    second.frontend().catalog().peers().heartbeat();
                }
                pass(second, Duration.ZERO);
                pass(second, Duration.ofMinutes(1));
            } finally {
                released.complete(null);
            }
            await().ignoreExceptions().until(() -> {
                first.frontend().catalog().peers().heartbeat();
                return first.connect()
                        .rows("SELECT COUNT(*) FROM information_schema.queries WHERE state = 'RUNNING'")
                        .equals(List.of("1"));
            });
            assertThat(second.rows("SELECT Status, LEFT(ErrorMsg, 19) FROM tasks('type' = 'insert') ORDER BY TaskId"))
                    .containsExactly("CANCELED The run was cut off", "SUCCESS NULL");
            assertThat(second.rows(TICKS)).containsExactly("2031-06-15 12:01:00");
        }
    }
}
